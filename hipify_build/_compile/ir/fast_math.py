"""nvcc's --use_fast_math. The approximations are in hipify/numeric/fast_math.h, which defines them under that option.

A header alone could reach neither `/` nor the calls that the standard library's headers have already bound.
"""

import re

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.module import NAME, Function, Module
from hipify_build._compile.ir.tools import Tools

_PREFIX = "hipify_fast_"
_DIVIDE = f"{_PREFIX}division"
_DIVISION = deferred(r"(?m) = fdiv (?:[a-z]+ )*float ([^,\s]+), ([^,\s]+)((?:, !dbg !\d+)?).*$")
_MATHS_CALL = deferred(r"@_ZL\d+([a-z\d]+f)(?:f|ff|fPfS_)\(")  # clang's headers define them as static functions
# Intrinsics such as __fdiv_rn, the device library and the support headers mean what they say.
_EXACT = deferred(rf'"?(?:(?:_ZL?\d+)?__|{_PREFIX}|_ZZ*NK?6hipify){NAME}')


def approximate(module: Module, tools: Tools) -> None:
    supplied = {name: each for name, each in module.functions.items() if name.startswith(_PREFIX)}
    for function in supplied.values():
        function.header = re.sub(r"^define weak (?:hidden |protected )?", "define internal ", function.header)
    for function in module.functions.values() if supplied else ():
        if not _EXACT.match(function.name):
            _redirect(function, set(supplied))


def _redirect(function: Function, supplied: set[str]) -> None:
    def call(found: re.Match[str]) -> str:
        return f"@{_PREFIX}{found[1]}(" if _PREFIX + found[1] in supplied else found[0]

    function.body = _MATHS_CALL.sub(call, function.body)
    if _DIVIDE in supplied:
        function.body = _DIVISION.sub(rf" = call float @{_DIVIDE}(float \1, float \2)\3", function.body)
