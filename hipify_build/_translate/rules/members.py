"""Two ways to name a member that nvcc accepts and clang refuses."""

import re

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.source import Source

_CONSTANT_CONDITION = deferred(rb"\b(?:if\s++constexpr|static_assert)\s*+(?=\()")
_UNEVALUATED = deferred(rb"\b(?:decltype|sizeof|alignof|noexcept|requires)\b")
_OPERATOR_TEMPLATE = deferred(rb"(?:\.|->)\s*+(?=operator\s*+(?:\(\s*+\)|\[\s*+\])\s*+<(?![<=]))")
_LONGEST_CONDITION = 1000


def check(source: Source) -> None:
    if b"__device__" not in source.code and b"__global__" not in source.code:
        return
    for found in _OPERATOR_TEMPLATE.finditer(source.code) if b"operator" in source.code else ():
        source.replace(found.end(), found.end(), b"template ")
    for found in _CONSTANT_CONDITION.finditer(source.code) if b"this->" in source.code else ():
        _without_this(source, found.end(), min(source.closing(found.end()) or 0, found.end() + _LONGEST_CONDITION))


def _without_this(source: Source, start: int, end: int) -> None:
    """`this` is no constant, even on the way to a static member."""
    if not _UNEVALUATED.search(source.code, start, end):
        for found in re.compile(rb"\bthis->").finditer(source.code, start, end):
            source.replace(*found.span(), b"hipify::detail::pointee<decltype(this)>::type::")
            source.need("detail/pointee.h")
