"""Translate a unit and the headers that it reads. The originals stay as they are.

Includes are followed ahead of the compile, so that most units are compiled once. The compiler has the last word:
`add_read` takes the files that it did read.
"""

import codecs
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hipify_build._base.findings import Diagnostic
from hipify_build._base.identity import Identity, identity, located
from hipify_build._base.paths import absolute, from_root
from hipify_build._base.text import encode, narrow, read_bytes
from hipify_build._base.tree_names import BANNER_START
from hipify_build._frontends.nvcc.project import Project
from hipify_build._project.classifier import Treatment
from hipify_build._project.includes import SearchPath
from hipify_build._project.third_party import Ownership
from hipify_build._project.translation import Request, Translated, Translator
from hipify_build._translate.options import Options
from hipify_build._translate.results import Mention, Mode, without_supplied
from hipify_build._tree.audit.selection import chosen, unknown_codes


class _Visit(NamedTuple):
    path: str
    mode: Mode = "reached"
    is_device_unit: bool = False
    gives_only_macros: bool = False  # under -imacros


class Sources:
    """Paths are spelt as the compiler will spell them."""

    def __init__(self, project: Project, translator: Translator, search: SearchPath, ownership: Ownership) -> None:
        self._project, self._translator, self._search, self._ownership = project, translator, search, ownership
        self._names: dict[Identity | None, str] = {}  # of the files that were translated or replaced
        self._passed_over: set[Identity | None] = set()  # the toolkit's own headers
        self.translations: dict[str, Translated] = {}
        self.replacements: dict[str, bytes] = {}  # what the compiler reads instead
        self.read: dict[str, None] = {}  # by the compiler, in order
        self.foreign_headers: set[str] = set()
        self.libraries: set[str] = set()  # the folders of installed ones that are included, and not followed

    @property
    def names(self) -> Iterable[str]:
        return self._names.values()

    @property
    def uses_openmp(self) -> bool:
        return any(each.uses_openmp for each in self.translations.values())

    def add_unit(self, path: str, is_device_unit: bool) -> None:
        self._walk(_Visit(path, "full", is_device_unit))

    def add_forced(self, name: str, is_device_unit: bool = False, gives_only_macros: bool = False) -> bool:
        """A header given with -include or -imacros; whether it is translated. nvcc reads CUDA's declarations first."""
        path, _ = self._find(name, beside=".")
        if not self._ownership.is_translated(path):
            return False
        self._walk(_Visit(path, "reached", is_device_unit, gives_only_macros))
        return True

    def add_headers(self, paths: Iterable[str]) -> None:
        for path in paths:
            if self._ownership.is_translated(path) and identity(path) not in self._passed_over:
                self._walk(_Visit(path))

    def add_read(self, paths: Iterable[str]) -> bool:
        """Whether the compiler read one of them untranslated, and so must start again."""
        fresh = {path: None for path in paths if path not in self.read}
        self.read |= fresh
        before = len(self.replacements)
        self.add_headers(fresh)
        return len(self.replacements) > before

    def has_seen(self, path: str) -> bool:
        return identity(path) in self._names

    def findings(self) -> list[Diagnostic]:
        """Those that the settings select, in the files that the compiler read."""
        found = {path: each for path, each in self.translations.items() if each.findings}
        settings, shown = self._project.settings, []
        read = {*map(identity, self.read)} if found else ()
        supplied = {name for each in self.translations.values() for name in each.supplied}
        for path in (path for path in found if identity(path) in read):
            file = from_root(settings.root, located(path))
            left = (each._replace(file=file, only_if="") for each in without_supplied(found[path].findings, supplied))
            shown += [each._replace(file=path) for each in chosen(settings, left)]
        return [each._replace(file=absolute(settings.root, each.file)) for each in unknown_codes(settings)] + shown

    def _walk(self, first: _Visit) -> None:
        """In the compiler's order, since a file's first name decides which folder it includes from."""
        pending = [first]
        while pending:
            visit = pending.pop()
            if (file := identity(visit.path)) not in self._names:
                self._names[file] = visit.path
                pending += reversed([*self._visit(visit)])

    def _visit(self, visit: _Visit) -> Iterator[_Visit]:
        """Yields the files that it includes."""
        treatment = self._project.treatment(located(visit.path))
        if treatment.counterpart:
            self.replacements[visit.path] = encode(f'#include "{treatment.counterpart}"\n')
            yield visit._replace(path=treatment.counterpart, mode="copy")
        elif treatment.excluded_by:
            problem = f"{treatment.excluded_by.place} excludes this file, and it has no counterpart"
            self.replacements[visit.path] = encode(f'#error "{problem}"\n')
        else:
            yield from map(_Visit, self._translate(visit, treatment))

    def _translate(self, visit: _Visit, treatment: Treatment) -> list[str]:
        original = read_bytes(visit.path, visit.path)
        if visit.mode == "reached" and original.startswith(BANNER_START):  # from a generated tree
            return []
        data, mode = narrow(original, visit.path), "copy" if treatment.is_copied else visit.mode
        options = self._project.settings.options._replace(native_warp=treatment.native_warp)
        request = Request(os.path.realpath(visit.path), mode, visit.is_device_unit, options)
        result = self._translator.translate(request, data)
        spellings: dict[tuple[str, bool], str] = {}
        included = [path for each in result.mentions if (path := self._follow(each, visit.path, result, spellings))]
        if spellings:
            result = self._translator.translate(request._replace(spellings=(*spellings.items(),)), data)
        if visit.gives_only_macros:
            result = result._replace(body=_only_directives(visit.path, result.body))
        self.translations[visit.path] = result
        if result.text != original.removeprefix(codecs.BOM_UTF8):
            self.replacements[visit.path] = result.text
        return included

    def _find(self, name: str, beside: str | None) -> tuple[str, bool]:
        """The path, or ""; and whether `name` is what the tree calls that file, and so leads the compiler nowhere."""

        def look_in(folder: str) -> str | None:
            path = os.path.join(folder, name)
            return path if os.path.isfile(path) else self._project.original_of(path)

        _, folder, path = self._search.find(beside, look_in) or (0, "", "")
        return path, path != os.path.join(folder, name)

    def _follow(
        self, mention: Mention, includer: str, result: Translated, spellings: dict[tuple[str, bool], str]
    ) -> str | None:
        """The file to translate for an include, if any. `spellings` gains what the translator must write for it."""
        replacement = dict(self._project.settings.options.headers).get(mention.name)
        name = mention.name if replacement is None else replacement.strip('<>"')
        path, is_renamed = self._find(name, None if mention.angled else os.path.dirname(includer) or ".")
        is_toolkit_name = name in result.toolkit_headers
        if path and is_toolkit_name and not self._ownership.hides_toolkits(path, name):
            self._passed_over.add(identity(path))
        elif path and self._ownership.is_translated(path):
            if replacement is None and (is_renamed or is_toolkit_name):
                spelling = f'"{path}"' if is_renamed else f"<{name}>" if mention.angled else f'"{name}"'
                spellings[name, mention.angled] = spelling
            return path if mention.live else None
        elif path and mention.live and "/" in name:
            self.libraries.add(path.removesuffix(name) + name.partition("/")[0])
        if mention.live:
            self.foreign_headers.add(name)
        return None


def _only_directives(path: str, text: bytes) -> bytes:
    """Each stays on its line."""
    from hipify_build._translate.lex.source import Source  # a warm run seldom needs the scanner

    source, kept, end = Source(path, text, Options()), [], 0
    for line in source.directives.all:
        kept += [b"\n" * source.data.count(b"\n", end, line.start), source.data[line.start : line.end]]
        end = line.end
    return b"".join([*kept, b"\n"])
