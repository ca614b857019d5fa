"""Pair each CUDA name with its HIP name, and refuse the pairs whose meanings differ."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .declarations import Api, Signature
from .irregular import Irregular
from .libraries import Library

_SUFFIX = re.compile(r"(?:_t|_st|_enum|_v\d+)+$|_v2(?=_64$)")
# These describe NVIDIA's release or compiler, and only look like parts of the API.
_NOT_API = re.compile(r"^[A-Z]+_(?:VERSION|VER_\w+|MAJOR|MINOR|PATCHLEVEL)$|_H_*$|API$|DEPRECATED|^CUDA(?:RT)?_CB$")
_NVIDIA_DETAIL = (
    r"#\s*define\s+(?P<hip>(?:hip|HIP)\w+)[ \t]+(?P<cuda>(?:cu|CU)\w+)[ \t]*$",
    r"typedef\s+(?:enum\s+|struct\s+)?(?P<cuda>(?:cu|CU)\w+)\s+(?P<hip>(?:hip|HIP)\w+)\s*;",
    r"case\s+(?P<hip>hip\w+):\s*(?:return|\w+\s*=)\s*(?P<cuda>(?:cu|CU)\w+)\s*;",
)


def pairs_of_nvidia_detail(code: str) -> dict[str, list[str]]:
    """HIP's NVIDIA back end defines each HIP name by a CUDA one."""
    pairs = defaultdict(list)
    for pattern in _NVIDIA_DETAIL:
        for found in re.finditer(pattern, code, re.MULTILINE):
            pairs[found["cuda"]].append(found["hip"])
    return pairs


def _key(name: str) -> str:
    """What is left of a name without its spelling conventions."""
    key = _SUFFIX.sub("", name).replace("_", "").lower()
    return key.replace("maximum", "max").replace("attribute", "attr").replace("descriptor", "desc")


def _by_key(names: Iterable[str], skip: int = 0) -> dict[str, list[str]]:
    index = defaultdict(list)
    for name in sorted(names, key=lambda name: (not name.endswith("_t"), len(name), name)):
        index[_key(name[skip:])].append(name)
    return index


def _shared_prefix(names: Iterable[str]) -> int:
    prefix = os.path.commonprefix(list(names))  # noqa: RUF071 (these are identifiers, not paths)
    return len(prefix[: prefix.rfind("_") + 1] if prefix.isupper() else prefix)


class Matcher:
    """Adds one library to `renames`, which already holds the libraries that it builds on."""

    def __init__(
        self, library: Library, cuda: Api, rocm: Api, irregular: Irregular, detail: dict[str, list[str]]
    ) -> None:
        self.library, self.cuda, self.rocm = library, cuda, rocm
        self.irregular, self.detail = irregular, detail
        self.names = {name for name in cuda.names() if any(self._spellings(name)) and not _NOT_API.search(name)}
        self.names |= (cuda.names() | cuda.handles.keys()) & irregular.targets.keys()
        self.names -= irregular.kept
        self.refused: dict[str, str] = {}

    def add_to(self, renames: dict[str, str]) -> None:
        self.renames = renames
        self.names -= renames.keys()
        renames.update({name: self.irregular.targets[name] for name in self.names & self.irregular.targets.keys()})
        types = self.rocm.types
        macros_for_types = {name for name in self.rocm.macros if self.rocm.resolve(name) in types}
        self._match(self.cuda.typedefs, self.rocm.typedefs | macros_for_types)
        self._match(self.cuda.types, types)
        self._follow_aliases(self.cuda.types)
        self._follow_tags()
        self._match_enumerators()
        self._match(self.cuda.constants(), self.rocm.constants())
        self._match_twins()
        self._follow_equal_values()
        self._match_functions()
        self._follow_aliases(self.cuda.constants())
        self._follow_versioned_symbols()

    def _pending(self, names: Iterable[str]) -> list[str]:
        return sorted(self.names.intersection(names) - self.renames.keys() - self.irregular.unsupported)

    def _spellings(self, name: str) -> Iterator[str]:
        for prefix, replacements in self.library.prefixes.items():
            if found := re.match(prefix, name):
                yield from (replacement + name[found.end() :] for replacement in replacements.split())

    def _candidates(self, name: str, index: dict[str, list[str]]) -> Iterator[str]:
        for spelling in (*self._spellings(name), *self.detail.get(name, ())):
            alike = index.get(_key(spelling), [])
            plain = _SUFFIX.sub("", spelling) if re.search(r"_v\d", spelling) else spelling
            yield from sorted(alike, key=lambda hip: (hip != plain, hip[:4] != plain[:4]))

    def _match(self, names: Iterable[str], targets: Iterable[str]) -> None:
        index = _by_key(targets)
        for name in self._pending(names):
            if target := next(self._candidates(name, index), None):
                self.renames[name] = target

    def _follow_aliases(self, names: Iterable[str]) -> None:
        """Two names for one thing translate alike."""
        known = {self.cuda.resolve(name): self.renames[name] for name in sorted(self.names & self.renames.keys())}
        for name in self._pending(names):
            if target := known.get(self.cuda.resolve(name)):
                self.renames[name] = target

    def _follow_versioned_symbols(self) -> None:
        """After `#define f f_v2`, the declaration of f is all that f_v2 has."""
        for name, symbol in self.cuda.aliases.items():
            if name in self.renames and symbol not in self.names and re.fullmatch(rf"{name}_v\d", symbol):
                self.renames.setdefault(symbol, self.renames[name])

    def _follow_tags(self) -> None:
        """A name that is written after `struct` or `enum` has to become one that may be."""
        derived = self.names - self.cuda.typedefs - self.irregular.targets.keys()
        for tag in derived & self.cuda.types & self.renames.keys():
            if (target := self.rocm.tag_of(self.renames[tag])) in self.rocm.tags:
                self.renames[tag] = target
        for handle, tag in self.cuda.handles.items():
            if tag in derived and (pointee := self.rocm.handles.get(self.rocm.resolve(self.renames.get(handle, "")))):
                self.renames[tag] = self.rocm.tag_of(pointee)

    def _match_enumerators(self) -> None:
        """Look inside the corresponding enum first, where the vendors' prefixes may differ freely."""
        for enum, members in self.cuda.enums.items():
            if targets := self.rocm.enums.get(self.rocm.resolve(self.renames.get(enum, ""))):
                self._match(members, targets)
                endings, skip = _by_key(targets, _shared_prefix(targets)), _shared_prefix(members)
                for name in self._pending(members):
                    if len(members) > 1 and (alike := endings.get(_key(name[skip:]))):
                        self.renames[name] = alike[0]

    def _match_twins(self) -> None:
        """The driver repeats some of the runtime's enums, value for value."""
        for name, twin in self.irregular.twins_of(self.cuda):
            if twin in self.renames and self._pending([name]):
                self.renames[name] = self.renames[twin]

    def _follow_equal_values(self) -> None:
        """An enumerator that NVIDIA has renamed stays behind with the same value."""
        for members in self.cuda.enums.values():
            known = {
                key: self.renames[name] for name in members if name in self.renames for key in (name, members[name])
            }
            for name in self._pending(members):
                if members[name] and members[name] in known:
                    self.renames[name] = known[members[name]]

    def _match_functions(self) -> None:
        index = _by_key(name for name in self.rocm.names() if self.rocm.signatures(name))
        for name in self._pending(name for name in self.names if self.cuda.signatures(name)):
            for target in self._candidates(name, index):
                ours, theirs = self.cuda.signatures(name), self.rocm.signatures(target)
                if any(self._compatible(mine, other) for mine in ours for other in theirs):
                    self.renames[name] = target
                    self.refused.pop(name, None)
                    break
                self.refused.setdefault(name, f"{target}: {min(ours)} against {min(theirs)}")

    def _compatible(self, cuda: Signature, rocm: Signature) -> bool:
        return len(cuda) == len(rocm) and all(map(self._same_type, cuda, rocm))

    def _same_type(self, cuda: str, rocm: str) -> bool:
        name = cuda.rstrip("*")
        ours, theirs = self._plain(self.renames.get(name, name) + cuda[len(name) :]), self._plain(rocm)
        # Where HIP takes a kernel as void*, it wants the host address and not a module's handle.
        takes_any_pointer = theirs in ("void*", "StateType*") and cuda != "CUfunction"
        return ours == theirs or (takes_any_pointer and ours.endswith("*")) or (ours, theirs) == ("float", "double")

    def _plain(self, spelling: str) -> str:
        """One spelling for all the types that a caller can pass for each other."""
        name = spelling.rstrip("*")
        same = self.irregular.same_types
        resolved = self.rocm.resolve(name)
        plain = same.get(name) or same.get(resolved, resolved)
        if plain in self.rocm.handles:
            plain = f"{self.rocm.resolve(self.rocm.handles[plain])}*"
        if spelling == name and plain == "size_t":
            return "int"  # the width of an integer matters only behind a pointer
        return plain + spelling[len(name) :]
