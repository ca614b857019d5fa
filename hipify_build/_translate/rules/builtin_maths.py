"""Calls of `__builtin_hypotf` and its kin, which numeric/builtins.h sends to the device library."""

from hipify_build._base.suffixes import is_host_unit
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule

_FUNCTIONS = b"""
    acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fdim hypot lgamma log log10
    log1p log2 logb nextafter pow remainder sin sinh tan tanh tgamma
""".split()
_PREFIX = b"__builtin_"


def _call(source: Source, start: int, end: int) -> None:
    name = source.code[start:end]
    may_be_for_device = not is_host_unit(source.path) or b"__device__" in source.code or b"__global__" in source.code
    if may_be_for_device and source.followed_by(end, b"(") and name not in source.directives.defined_here:
        source.replace(start, end, b"HIPIFY_BUILTIN(%b, %b)" % (name.removeprefix(_PREFIX), name))
        source.need("numeric/builtins.h")


RULES: dict[bytes, Rule] = {_PREFIX + name + size: _call for name in _FUNCTIONS for size in (b"", b"f")}
