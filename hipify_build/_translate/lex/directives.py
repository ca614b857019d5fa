"""A file's preprocessor lines: what it includes, and which parts the ROCm build provably skips."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from itertools import islice
from typing import Literal, NamedTuple

from hipify_build._base import limits
from hipify_build._base.patterns import deferred
from hipify_build._base.presented import VERSION_MACROS
from hipify_build._base.suffixes import is_host_unit
from hipify_build._base.text import decode
from hipify_build._base.words import spaced_words
from hipify_build._translate.lex.if_expressions import Macros, evaluate, integer
from hipify_build._translate.options import Options

_DIRECTIVE = re.compile(rb"#[ \t]*(\w*)[ \t]*(?:\\\r?\n[ \t]*|(?!))*+([^\n]*(?:(?:(?<=\\)|(?<=\\\r))\n[^\n]*|(?!))*+)")
_HEADER_NAME = re.compile(rb'<[^>\n]{1,4096}>|"[^"\n]{1,4096}"')
_PROBE = re.compile(rb"__has_include(?:_next)?[\s\\]*\([\s\\]*")
_MEANS_ROCM = deferred(rb"\b(?:__HIP(?!\w*_NV)\w*|\w{0,40}(?:USE|WITH|ENABLE|HAVE|HAS)_(?:HIP|ROCM))\b")
_NAME = re.compile(rb"\w*")
_LINE_FEED = ord("\n")
_OPENERS = (b"if", b"ifdef", b"ifndef")
_TESTS = (*_OPENERS, b"elif", b"elifdef", b"elifndef")
_CONDITIONALS = frozenset((*_TESTS, b"else", b"endif"))
_NOT_TRANSLATED: Macros = dict.fromkeys((b"__CUDACC__", b"__NVCC__", b"__CUDA_ARCH__"))
TESTS_HIP = re.compile(rb"__HIP(?:CC|_DEVICE_COMPILE|_PLATFORM_\w+)?__")
_TESTS_ROCM = re.compile(rb"USE_ROCM|ROCM_VERSION|HIP_VERSION|" + TESTS_HIP.pattern)
# What tells code that it is being compiled for ROCm.
HIPS_MACRO = deferred(
    rb"__(?:HIP|HIPCC(?:_RTC)?|HCC|HIP_(?:DEVICE_COMPILE|CLANG_ONLY|PLATFORM_(?:AMD|HCC)|ARCH_\w+)|CLANG_RDC)__"
    rb"|__(?:AMD|AMDGPU|gfx\d\w+|GFX\d+|amdgcn_\w+)__|__AMDGCN_\w+|(?:TORCH_HIP|HIP|ROCM)_VERSION(?:_[A-Z]+)?|USE_ROCM"
)

UNPRESENTED_VERSIONS = (b"CUDNN_VERSION", b"CUDNN_MAJOR")
_VERSIONS = {name.encode(): value for name, value in VERSION_MACROS.items()}
_ON_ROCM: Macros = {
    **_VERSIONS,
    b"USE_ROCM": 1,
    b"__HIP_PLATFORM_AMD__": 1,
    **dict.fromkeys((b"__HIP_PLATFORM_NVIDIA__", b"__HIP_PLATFORM_NVCC__", b"__CUDA_ARCH__", *UNPRESENTED_VERSIONS)),
}


class Directive(NamedTuple):
    start: int
    end: int
    name: bytes
    operand: int  # the offset of what follows the name


IncludeKind = Literal["include", "include_next", "has_include"]
Chain = list[Directive]  # an #if, its #elif and #else lines, and its #endif


class Include(NamedTuple):
    """The span covers the name with its quotes or angle brackets."""

    name: str
    angled: bool
    start: int
    end: int
    kind: IncludeKind = "include"


class Directives:
    def __init__(self, path: str, data: bytes, code: bytes, options: Options) -> None:
        self._path, self._data, self._code, self._options = path, data, code, options
        lines = (
            Directive(start, found.end(), found[1], found.start(2))
            for found in _DIRECTIVE.finditer(code)
            if code[(start := found.start()) - 1] == _LINE_FEED
            or not code[code.rfind(b"\n", 0, start) + 1 : start].strip()
        )
        self.all = [*islice(lines, limits.DIRECTIVES.most + 1)]
        limits.DIRECTIVES.check(len(self.all), path)

    def at(self, offset: int) -> Directive | None:
        index = bisect_right(self.all, (offset + 1,)) - 1
        return self.all[index] if index >= 0 and offset < self.all[index].end else None

    def last_before(self, offset: int) -> Directive | None:
        index = bisect_right(self.all, (offset,)) - 1
        return self.all[index] if index >= 0 else None

    def contains(self, offset: int) -> bool:
        return self.at(offset) is not None

    def is_live(self, offset: int) -> bool:
        """False only where both the host pass and the device pass skip `offset`."""
        host, device = self._skipped_edges
        return bisect_right(host, offset) % 2 == 0 or bisect_right(device, offset) % 2 == 0

    def is_for_device_pass(self, offset: int) -> bool:
        """Whether the host pass skips `offset`, and the device pass may not."""
        return bisect_right(self._skipped_edges[0], offset) % 2 == 1 and self.is_live(offset)

    def is_compiled(self, offset: int) -> bool:
        """Live, and no part of a test of macros."""
        line = self.at(offset)
        return self.is_live(offset) and not (line and b"if" in line.name)

    def is_rocm_only(self, offset: int) -> bool:
        """Whether a CUDA build skips `offset` because it is written for ROCm."""
        return bisect_right(self._edges_on_cuda, offset) % 2 == 1 and self.is_live(offset)

    @property
    def has_rocm_only_part(self) -> bool:
        return bool(self._edges_on_cuda)

    def chain_at(self, offset: int) -> Chain:
        """The chain of the conditional line at `offset`; empty anywhere else."""
        line = self.at(offset)
        return self._chains.get(line.start, []) if line else []

    def branches_round(self, offset: int) -> list[Chain]:
        """Each chain that is open at `offset`, from the outermost, as far as the line that starts its branch there."""
        opened: list[Chain] = []
        for line in self.all[: bisect_right(self.all, (offset,))]:
            if line.name in _OPENERS:
                opened.append([line])
            elif opened and line.name == b"endif":
                opened.pop()
            elif opened and line.name in _CONDITIONALS:
                opened[-1].append(line)
        return opened

    def macros_set_after(self, offset: int) -> set[bytes]:
        """Those that the file defines or undefines from `offset` on."""
        lines = (line for line in self.all[bisect_right(self.all, (offset,)) :] if line.name in (b"define", b"undef"))
        return {name[0] for line in lines if (name := _NAME.match(self._code, line.operand))}

    def serves_hip(self, offset: int) -> bool:
        """A chain that tests HIP's macros too has already said what ROCm gets, and CUDA's stay undefined in it."""
        return bool(self._hip_chains and (chain := self.chain_at(offset)) and chain[0].start in self._hip_chains)

    def serves_rocm(self, offset: int) -> bool:
        """The same for CUDA's version macros, which a test of `USE_ROCM` or of ROCm's version leaves undefined too."""
        return bool(self._rocm_chains and (chain := self.chain_at(offset)) and chain[0].start in self._rocm_chains)

    def outcome(self, test: Directive, macros: Macros | None = None) -> bool | None:
        """Whether an `#if`, `#ifdef` or `#elif` holds on ROCm, in the host pass unless given `macros`."""
        operand = self._code[test.operand : test.end]
        macros = self.known_macros if macros is None else macros
        if self.serves_hip(test.start):
            macros = {**macros, **_NOT_TRANSLATED}
        if self.serves_rocm(test.start):
            macros = {
                **macros,
                **{name: None for name in _untranslated_versions(self._options.defines) if name in macros},
            }
        if not test.name.endswith(b"def"):
            return evaluate(operand, macros)
        name = operand.strip()
        return (macros[name] is None) == test.name.endswith(b"ndef") if name in macros else None

    @cached_property
    def conditions(self) -> list[tuple[int, int]]:
        return [(line.start, line.end) for line in self.all if line.name in _TESTS]

    @cached_property
    def includes(self) -> list[Include]:
        """Each header that is included, and then each that `__has_include` asks about."""
        found = [self._include(line.operand, "include") for line in self.all if line.name == b"include"]
        found += [self._include(line.operand, "include_next") for line in self.all if line.name == b"include_next"]
        probes = islice(_PROBE.finditer(self._code), limits.DIRECTIVES.most)
        found += [self._include(probe.end(), "has_include") for probe in probes]
        return [*filter(None, found)]

    def _include(self, offset: int, kind: IncludeKind) -> Include | None:
        name = _HEADER_NAME.match(self._data, offset)
        return name and Include(decode(name[0][1:-1]), name[0].startswith(b"<"), name.start(), name.end(), kind)

    @cached_property
    def defined_here(self) -> frozenset[bytes]:
        return frozenset(self.macros_set_after(0))

    @property
    def live_macros(self) -> set[bytes]:
        """Those that the ROCm build may define here."""
        lines = (line for line in self.all if line.name == b"define" and self.is_live(line.start))
        return {name[0] for line in lines if (name := _NAME.match(self._code, line.operand))}

    @cached_property
    def known_macros(self) -> Macros:
        known = _predefined(is_host_unit(self._path), self._options.defines)
        if self._options.hides_hip:
            known = {**known, **dict.fromkeys(filter(HIPS_MACRO.fullmatch, spaced_words(self._tests).split()))}
        if self.defined_here.isdisjoint(known):
            return known
        return {name: value for name, value in known.items() if name not in self.defined_here}

    @cached_property
    def _chains(self) -> dict[int, Chain]:
        chains: dict[int, Chain] = {}
        opened: list[Chain] = []
        for line in self.all:
            if line.name in _OPENERS:
                opened.append([])
            if opened and line.name in _CONDITIONALS:
                opened[-1].append(line)
                chains[line.start] = opened.pop() if line.name == b"endif" else opened[-1]
        return chains

    @cached_property
    def _hip_chains(self) -> set[int]:
        return self._chains_with(TESTS_HIP)

    @cached_property
    def _rocm_chains(self) -> set[int]:
        return self._chains_with(_TESTS_ROCM)

    def _chains_with(self, macros: re.Pattern[bytes]) -> set[int]:
        if self._options.hides_hip:
            return set()
        tests = (start for start, end in self.conditions if macros.search(self._code, start, end))
        return {chain[0].start for start in tests if (chain := self.chain_at(start))}

    @cached_property
    def _tests(self) -> bytes:
        return b" ".join(self._code[start:end] for start, end in self.conditions)

    @cached_property
    def _edges_on_cuda(self) -> list[int]:
        undefined = _MEANS_ROCM.findall(self._tests) if b"HIP" in self._tests or b"ROCM" in self._tests else ()
        return self._edges(dict.fromkeys(undefined)) if undefined else []

    @cached_property
    def _skipped_edges(self) -> tuple[list[int], list[int]]:
        """For the host pass and the device pass."""
        tests = self._tests
        host = self._edges(self.known_macros) if tests else []
        if b"__CUDA_ARCH__" not in tests:
            return host, host
        return host, self._edges({**self.known_macros, b"__CUDA_ARCH__": self._options.cuda_arch})

    def _edges(self, macros: Macros) -> list[int]:
        """The offsets at which skipping starts and stops, in turn."""
        edges: list[int] = []
        decided: list[bool] = []  # for each open #if, whether an earlier branch is sure to be taken
        skipping_at = 0  # the depth of the #if that is being skipped
        for line in self.all:
            if line.name in _OPENERS:
                decided.append(False)
            elif not decided or line.name not in _CONDITIONALS:
                continue
            if skipping_at == len(decided):
                edges.append(line.start)
                skipping_at = 0
            if line.name == b"endif":
                decided.pop()
            elif not skipping_at:
                taken = not decided[-1] and (line.name == b"else" or self.outcome(line, macros))
                if taken is False:
                    edges.append(line.start if decided[-1] else line.end)
                    skipping_at = len(decided)
                decided[-1] |= bool(taken)
        return edges


@cache
def _untranslated_versions(defines: tuple[str, ...]) -> set[bytes]:
    return _VERSIONS.keys() - {definition.encode().partition(b"=")[0] for definition in defines}


@cache
def _predefined(is_host: bool, defines: tuple[str, ...]) -> Macros:
    known = {**_ON_ROCM, **dict.fromkeys((b"__HIPCC__", b"__HIP__"), None if is_host else 1)}
    if is_host:  # nvcc gives a host file its version, and a host compiler does not
        known = {name: value for name, value in known.items() if not name.startswith(b"__CUDACC")}
    for definition in defines:
        name, _, value = definition.encode().partition(b"=")
        try:
            known[name] = integer(value or b"1")
        except ValueError:
            known.pop(name, None)
    return known
