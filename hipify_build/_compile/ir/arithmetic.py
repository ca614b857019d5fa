"""Shifts and casts whose results C++ leaves open, with the results that NVIDIA's instructions give."""

import re
from collections.abc import Iterator
from itertools import count

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.module import NAME, Function, Module
from hipify_build._compile.ir.tools import Tools

_METADATA = r"(?: #\d+)?(, !.*)?$"
_SHIFT = deferred(rf"(?m)^  (%{NAME}) = (shl|lshr|ashr)(?: \w+)*? i(32|64) (\S+), (%{NAME}|-?\d+){_METADATA}")
_CAST = deferred(
    rf"(?m)^  (%{NAME}) = call [^@\n]*@llvm\.fpto([su])i\.sat\.i(8|16|32|64)\.b?f(?:16|32|64)\((\w+) (\S+)\){_METADATA}"
)
_NATIVE_CAST = deferred(
    r"(?:tail )?call [^@\n]*?(i32|<\d+ x i32>) @llvm\.(fpto[su]i)\.sat\.(?:v\d+)?i32\.(?:v\d+)?f(?:32|64)"
    r"\(([^()]*)\)(?: #\d+)?"
)
_SUPPORT_HEADERS = deferred(r"_ZZ*NK?(?:6hipify|18cooperative_groups)")


def clamp_shifts(module: Module, tools: Tools) -> Iterator[str]:
    """A count of the width or more shifts everything out. AMD's instructions take it modulo the width."""
    for function in filter(_is_cuda, module.functions.values()):
        yield from _clamp(function)


def _is_cuda(function: Function) -> bool:
    return not (function.is_device_library or function.is_rocprim or _SUPPORT_HEADERS.match(function.name))


def _clamp(function: Function) -> list[str]:
    lines, numbers = [], count()

    def clamped(shift: re.Match[str]) -> str:
        result, operation, bits, value, distance, metadata = shift.groups("")
        if not distance.startswith("%") and 0 <= int(distance) < int(bits):
            return shift[0]
        lines.append(shift[0])
        name, kind, last = f"%hipify.shift.{next(numbers)}", f"i{bits}", int(bits) - 1
        # PTX reads 32 bits of the count.
        steps = [f"{name}.count = and {kind} {distance}, {2**32 - 1 if bits == '64' else -1}"]
        steps.append(f"{name}.fits = icmp ule {kind} {name}.count, {last}")
        if operation == "ashr":
            steps.append(f"{name} = select i1 {name}.fits, {kind} {name}.count, {kind} {last}")
            steps.append(f"{result} = ashr {kind} {value}, {name}")
        else:
            steps.append(f"{name} = {operation} {kind} {value}, {name}.count")
            steps.append(f"{result} = select i1 {name}.fits, {kind} {name}, {kind} 0")
        return "\n".join(f"  {step}{metadata}" for step in steps)

    function.body = _SHIFT.sub(clamped, function.body)
    return lines


def finish_casts(module: Module, tools: Tools) -> Iterator[str]:
    """clang saturates to the type itself, and makes NaN zero. nvcc converts to at least 32 bits, and then truncates.

    Where the source or the result has 64 bits, PTX makes NaN the number with only its top bit set.
    """
    for function in module.functions.values():
        if "i.sat." in function.body:
            yield from _finish(module, function)


def _finish(module: Module, function: Function) -> list[str]:
    lines, numbers = [], count()

    def finished(cast: re.Match[str]) -> str:
        result, sign, bits, source, value, metadata = cast.groups("")
        lines.append(cast[0])
        name, wide = f"%hipify.cast.{next(numbers)}", max(int(bits), 32)
        kind, suffix = ("double", "f64") if source == "double" else ("float", "f32")
        steps = [f"{name}.from = {'bitcast' if source == kind else 'fpext'} {source} {value} to {kind}"]
        call = module.declare(f"i{wide}", f"llvm.fpto{sign}i.sat.i{wide}.{suffix}", kind)
        steps.append(f"{name}.whole = {call}({kind} {name}.from)")
        steps.append(
            f"{name}.nan = fcmp {'uno' if wide == 64 or kind == 'double' else 'false'} {kind} {name}.from, 0.0"
        )
        steps.append(f"{name} = select i1 {name}.nan, i{wide} {-(2 ** (wide - 1))}, i{wide} {name}.whole")
        steps.append(f"{result} = {'bitcast' if wide == int(bits) else 'trunc'} i{wide} {name} to i{bits}")
        return "\n".join(f"  {step}{metadata}" for step in steps)

    function.body = _CAST.sub(finished, function.body)
    return lines


def use_native_casts(module: Module, tools: Tools) -> None:
    """AMD's conversions to 32 bits saturate of themselves, and nothing after this point takes them for undefined."""
    for function in module.functions.values():
        if "i.sat." in function.body:
            function.body = _NATIVE_CAST.sub(r"\2 \3 to \1", function.body)
