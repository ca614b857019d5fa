"""Tests of the compiler and of the compute capability."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.directives import Chain
from hipify_build._translate.lex.source import Source
from hipify_build._translate.options import DEFAULT_CUDA_ARCH
from hipify_build._translate.rule import Rule

Span = tuple[int, int]

_NEWER = (750, 800, 860, 890, 900, 1000, 1030, 1100, 1200, 1210)
_GIVES_UP = rb"(?:return|(?:assert|printf|__trap|__builtin_trap|__builtin_unreachable)\s*\([^;]{0,200}\))\s*;"
# Launch overlap hints are no loss: without them a kernel simply starts after the one before has finished.
_DOES_NOTHING = (
    rb"\s+|[{};]|\(\s*void\s*\)\s*\(?\w+\)?|#\s*(?:pragma|include)[^\n]*"
    rb"|cuda(?:GridDependencySynchronize|TriggerProgrammaticLaunchCompletion)\s*\(\s*\)"
)
_HARDWARE_SPECIFIC = deferred(rb"\b(?:asm|__asm__|wmma)\b|cluster")
_IDLE = deferred(b"(?:%b|(?!))*+" % _DOES_NOTHING)
_IDLE_OR_GIVING_UP = deferred(b"(?:%b|%b|(?!))*+" % (_DOES_NOTHING, _GIVES_UP))
_SPECIFIER_MACRO = deferred(rb"#[ \t]*define[ \t]+(\w++)([\w \t]{0,200}+)(?=[\r\n])")
# `__device__` alone may mark a table, of which the host must keep its own copy.
_MARKS_A_FUNCTION = deferred(rb"__host__|__device__.*inline|inline.*__device__")
_LONGEST_BRANCH = 4000


def present_device(source: Source) -> None:
    """Give the file runtime/device.h, with the capability that `__CUDA_ARCH__` has."""
    source.define("HIPIFY_PRESENTED_ARCH", str(source.options.cuda_arch))
    source.need("runtime/device.h")


def _compiler_macro(name: bytes) -> Rule:
    def rule(source: Source, start: int, end: int) -> None:
        if not source.directives.serves_hip(start):
            source.replace(start, end, name)
            source.need("runtime/compiler.h")

    return rule


def _nvcc(source: Source, start: int, end: int) -> None:
    """nvcc defines this one for the C and C++ files that it is given, too."""
    _compiler_macro(b"HIPIFY_BY_NVCC" if source.options.hides_hip else b"__HIPCC__")(source, start, end)


def _arch_list(source: Source, start: int, end: int) -> None:
    if not source.directives.serves_hip(start):
        source.replace(start, end, b"HIPIFY_CUDA_ARCH_LIST")
        source.define("HIPIFY_PRESENTED_ARCH", str(source.options.cuda_arch))
        source.need("runtime/arch.h")


def _cuda_arch(source: Source, start: int, end: int) -> None:
    if source.directives.serves_hip(start):
        return
    source.replace(start, end, b"HIPIFY_CUDA_ARCH")
    source.define("HIPIFY_PRESENTED_ARCH", str(source.options.cuda_arch))
    source.need("runtime/arch.h")
    chain = source.directives.chain_at(start)
    if chain and chain[-1].name == b"endif" and source.is_first(_cuda_arch, chain[0].start):
        _report_lost_code(source, start, chain)
        _share_specifiers(source, chain)


def _share_specifiers(source: Source, chain: Chain) -> None:
    """A macro may mark functions for the device in the device pass alone. clang checks kernels in the host pass too."""
    for_device = _definitions(source, _branch_taken(source, chain, source.options.cuda_arch))
    names = {found[1] for found in for_device if _MARKS_A_FUNCTION.search(found[2])}
    for found in _definitions(source, _branch_taken(source, chain, None)) if names else ():
        if found[1] in names and b"__device__" not in found[2]:
            source.replace(found.start(2), found.start(2), b" HIPIFY_HOST_AND_DEVICE")


def _definitions(source: Source, branch: Span) -> Iterator[re.Match[bytes]]:
    return _SPECIFIER_MACRO.finditer(source.code, branch[0], min(branch[1], branch[0] + _LONGEST_BRANCH))


def _report_lost_code(source: Source, start: int, chain: Chain) -> None:
    presented = source.options.cuda_arch
    ours = _branch_taken(source, chain, presented)
    if not _IDLE_OR_GIVING_UP.fullmatch(source.code, *ours):
        return
    gives_up = not _IDLE.fullmatch(source.code, *ours)
    for newer in (arch for arch in _NEWER if arch > presented):
        theirs = _branch_taken(source, chain, newer)
        if theirs != ours and (gives_up or not _IDLE_OR_GIVING_UP.fullmatch(source.code, *theirs)):
            message = (
                f"__CUDA_ARCH__ is {presented} on ROCm, so the code for {newer} is left out and nothing replaces it"
            )
            source.report("cuda-arch", start, f"{message}; {_remedy(source, newer, theirs)}")
            return


def _remedy(source: Source, newer: int, lost: Span) -> str:
    """A lower capability was chosen on purpose, and a higher one is no help to code that needs NVIDIA's hardware."""
    if source.options.cuda_arch < DEFAULT_CUDA_ARCH or _HARDWARE_SPECIFIC.search(source.code, *lost):
        return "add a fallback"
    return f'add a fallback, or set compute-capability = "{newer // 100}.{newer % 100 // 10}"'


def _branch_taken(source: Source, chain: Chain, arch: int | None) -> Span:
    """The text of the first branch that may be taken in the device pass, or with no `arch` in the host pass."""
    macros = {**source.directives.known_macros, b"__CUDA_ARCH__": arch}
    for line, following in pairwise(chain):
        if line.name == b"else" or source.directives.outcome(line, macros) is not False:
            return line.end, following.start
    return 0, 0


RULES: dict[bytes, Rule] = {
    b"__CUDA_ARCH__": _cuda_arch,
    b"__CUDA_ARCH_LIST__": _arch_list,
    b"__NVCC__": _nvcc,
    b"__CUDACC_RDC__": _compiler_macro(b"__CLANG_RDC__"),
    b"__CUDACC_RTC__": _compiler_macro(b"__HIPCC_RTC__"),
    **dict.fromkeys(
        (b"__CUDACC__", b"__CUDACC_EXTENDED_LAMBDA__", b"__CUDACC_RELAXED_CONSTEXPR__"),
        _compiler_macro(b"__HIPCC__"),
    ),
}
