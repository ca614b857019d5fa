"""What nvcc accepts and clang refuses."""

import re

from hipify_build._translate.rules._common import provided_by
from hipify_build._translate.source import Rule, Source

_SIZED_OR_SCALAR = rb"[^;\[]{1,200}(?:;|\[\s*[^\]\s])"
_LOOP_OR_MACRO = rb"(?:for|while|do)\b|#|\[\[|[A-Z_]|\w+\s*\([^;]*\)\s*\{"
_KERNEL_NAME = rb"__global__\s+(?:(?:static|inline|void|__launch_bounds__\s*\([^{;]{0,200}?\))\s+)+(\w+)\s*\("
_INSTANTIATION = rb"\s*(?:<\s*>\s*)?(?=void\s+(?:\w+::)*(\w+)\s*[<(])"
# Each only guides nvcc's optimiser, or spells a GNU attribute.
_SPECIFIERS = {
    "__grid_constant__": "",
    "__inline_hint__": "",
    "__nv_pure__": "__attribute__((pure))",
    "__no_return__": "__attribute__((noreturn))",
}


def _defined_as(value: str) -> Rule:
    def rule(source: Source, start: int, end: int) -> None:
        if (name := source.code[start:end]) not in source.directives.defined_here:
            source.define(name.decode(), value)

    return rule


def _register_limit(source: Source, start: int, end: int) -> None:
    opening = source.skip_space(end)
    if source.word_before(start) != b"define" and (closing := source.closing(opening)):
        source.replace(start, closing + 1, b"")


def _alignment(source: Source, start: int, end: int) -> None:
    """HIP defines __align__ for its own compiler only, and CUDA for the host's too."""
    if source.code[start:end] not in source.directives.defined_here:
        source.need("alignment.h")


def _shared(source: Source, start: int, end: int) -> None:
    """nvcc ignores `extern` on shared memory of a known size."""
    after = source.skip_space(end)
    if source.before(start).endswith(b"extern"):
        keyword = source.code.rfind(b"extern", 0, start)
    elif source.code.startswith(b"extern ", after):
        keyword = after
    else:
        return
    if not source.directives.contains(start) and re.compile(_SIZED_OR_SCALAR).match(source.code, end):
        source.replace(keyword, keyword + len(b"extern"), b"      ")


def _unroll(source: Source, start: int, end: int) -> None:
    """nvcc ignores the pragma where no loop follows."""
    line_end = source.code.find(b"\n", end, end + 200)
    if line_end < 0 or source.code.startswith(b"for", following := source.skip_space(line_end)):
        return
    line = source.directives.at(start)
    if line and line.name == b"pragma" and line.operand == start and following < len(source.code):
        if not re.compile(_LOOP_OR_MACRO).match(source.code, following, following + 400):
            source.replace(line.start, line.end, b"")


def _explicit_instantiation(source: Source, start: int, end: int) -> None:
    """nvcc lets an instantiation or specialisation of a kernel leave out __global__."""
    if source.code.find(b"void", end, end + 16) < 0 or not (
        found := re.compile(_INSTANTIATION).match(source.code, end)
    ):
        return
    kernels = source.memo.get("kernels")
    if not isinstance(kernels, set):
        kernels = source.memo["kernels"] = set(re.findall(_KERNEL_NAME, source.code))
    # A host function may share the kernel's name.
    if found[1] in kernels and not re.search(rb">\s*void\s+%b\s*\(" % found[1], source.code):
        source.replace(found.end(), found.end(), b"__global__ ")


RULES: dict[bytes, Rule] = {
    **{name.encode(): _defined_as(value) for name, value in _SPECIFIERS.items()},
    **dict.fromkeys((b"__maxnreg__", b"__local_maxnreg__"), _register_limit),
    **dict.fromkeys((b"__align__", b"__builtin_align__"), _alignment),
    b"__shared__": _shared,
    b"register": provided_by("dialect.h"),
    b"template": _explicit_instantiation,
    b"unroll": _unroll,
}
