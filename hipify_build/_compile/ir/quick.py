"""Quick mode. Most of a tuned kernel's compile time comes of the loops that it asks to have unrolled."""

from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools


def keep_loops_rolled(module: Module, tools: Tools) -> None:
    if tools.is_quick:
        module.substitute(r'"llvm\.loop\.unroll\.(?:enable"|full"|count", i32 \d+)', '"llvm.loop.unroll.disable"')
