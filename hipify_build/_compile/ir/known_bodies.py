"""Functions that are loops in their headers, and one instruction in LLVM.

HIP's `memcpy` and `memset` for device code go byte by byte, where nvcc's are builtins. And clang has no atomic sum of a
pair of halves that returns the old pair.
"""

from collections.abc import Callable

from hipify_build._compile.ir.instructions import parameters_of, value_in
from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

_FIRST_WITH_PACKED_ATOMICS = 19


def shorten(module: Module, tools: Tools) -> None:
    writers: dict[str, tuple[Callable[..., list[str]], str]] = {
        "_ZL15__hip_hc_memcpyPvPKvm": (_filled, "ptr"),
        "_ZL15__hip_hc_memsetPvhm": (_filled, "i8"),
    }
    if tools.clang_version >= _FIRST_WITH_PACKED_ATOMICS:
        writers |= {"hipify_add_half2": (_added, "half"), "hipify_add_bfloat162": (_added, "bfloat")}
    for name, (writer, kind) in writers.items():
        if function := module.functions.get(name):
            lines = writer(module, kind, *map(value_in, parameters_of(function)))
            function.body = "".join(f"  {line}\n" for line in lines)


def _filled(module: Module, kind: str, to: str, source: str, size: str) -> list[str]:
    name = "llvm.memcpy.p0.p0.i64" if kind == "ptr" else "llvm.memset.p0.i64"
    call = module.declare("void", name, f"ptr, {kind}, i64, i1")
    return [f"{call}(ptr {to}, {kind} {source}, i64 {size}, i1 false)", f"ret ptr {to}"]


def _added(module: Module, kind: str, address: str, value: str) -> list[str]:
    """The back end writes a loop again where the instruction is missing, or would not reach the host's memory."""
    return [
        f"%hipify.pair = bitcast i32 {value} to <2 x {kind}>",
        f'%hipify.old = atomicrmw fadd ptr {address}, <2 x {kind}> %hipify.pair syncscope("agent") monotonic, align 4',
        f"%hipify.bits = bitcast <2 x {kind}> %hipify.old to i32",
        "ret i32 %hipify.bits",
    ]
