"""What nvcc accepts and clang refuses."""

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule, provided_by

_SIZED_OR_SCALAR = deferred(rb"[^;\[*]{1,200}(?:;|\[\s*[^\]\s])")
_LOOP_OR_MACRO = deferred(rb"(?:for|while|do)\b|#|\[\[|[A-Z_]|\w+\s*\([^;]*\)\s*\{")
_USUAL_UNROLL = deferred(rb"(?: [1-9]\d*+)?\s++for\b")
_IDLE_UNROLL = deferred(rb"[ \t(]++(?:0|-\d++)[ \t)\r]*+\n|[^\n]*+\s++#\s*+pragma\s++unroll\b")
_PRAGMA_MACRO = deferred(rb"\w++[\s\\]++(#)[ \t]*+")
# Each only guides nvcc's optimiser or its checks, or spells a GNU attribute.
_SPECIFIERS = {
    "__thrust_exec_check_disable__": "",
    "__grid_constant__": "",
    "__inline_hint__": "",
    "__nv_pure__": "__attribute__((pure))",
    "__no_return__": "__attribute__((noreturn))",
}
_NEIGHBOUR = 8
_LONGEST_STATEMENT = 400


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
        source.need("runtime/alignment.h")


def _shared(source: Source, start: int, end: int) -> None:
    """nvcc ignores __device__ beside __shared__, and `extern` on shared memory of a known size."""
    _drop_neighbour(source, start, end, b"__device__")
    near_extern = b"extern" in source.code[max(0, start - _NEIGHBOUR) : end + _NEIGHBOUR]
    if near_extern and not source.directives.contains(start) and _SIZED_OR_SCALAR.match(source.code, end):
        _drop_neighbour(source, start, end, b"extern")


def _drop_neighbour(source: Source, start: int, end: int, word: bytes) -> None:
    if source.code.endswith(word + b" ", 0, start):
        source.replace(start - len(word) - 1, start, b"")
    elif source.code.startswith(b" " + word + b" ", end):
        source.replace(end, end + len(word) + 1, b"")


def _unroll(source: Source, start: int, end: int) -> None:
    """nvcc ignores the pragma where no loop follows, where another does, and where its count is below one."""
    if _USUAL_UNROLL.match(source.code, end):
        return
    line = source.directives.at(start)
    if not line or line.name != b"pragma" or line.operand != start:
        return
    following = source.skip_space(line.end)
    may_be_loop = following == len(source.code) or _LOOP_OR_MACRO.match(
        source.code, following, following + _LONGEST_STATEMENT
    )
    if not may_be_loop or _IDLE_UNROLL.match(source.code, end):
        source.replace(line.start, line.end, b"")


def _pragma_in_a_macro(source: Source, start: int, end: int) -> None:
    """nvcc reads the preprocessor's output as source again, so `#define UNROLL #pragma unroll` works there."""
    line = source.directives.at(start)
    if line and line.name == b"define" and (head := _PRAGMA_MACRO.fullmatch(source.code, line.operand, start)):
        source.replace(head.start(1), end, b"HIPIFY_PRAGMA(")
        last = end + len(source.code[end : line.end].rstrip(b" \t\r\n\\"))
        source.replace(last, last, b")")
        source.need("runtime/dialect.h")


RULES: dict[bytes, Rule] = {
    **{name.encode(): _defined_as(value) for name, value in _SPECIFIERS.items()},
    **dict.fromkeys((b"__maxnreg__", b"__local_maxnreg__"), _register_limit),
    **dict.fromkeys((b"__align__", b"__builtin_align__"), _alignment),
    b"__shared__": _shared,
    b"pragma": _pragma_in_a_macro,
    b"register": provided_by("runtime/dialect.h"),
    b"unroll": _unroll,
}
