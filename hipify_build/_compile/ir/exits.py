"""PTX's `exit` ends one thread. A wavefront's lane can do that only by returning from its kernel."""

import re

from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

# HIPIFY_PTX_EXIT of hipify/device/ptx.h, which stops the assembler wherever these passes leave it.
_MARK = "PTX's exit"
_EXIT = re.compile(rf'(?m)^.* asm sideeffect "\.error .*{_MARK}.*\n(?:.*(?:#dbg_|@llvm\.dbg).*\n)*  unreachable')


def inline_into_kernels(module: Module, tools: Tools) -> None:
    others = [each for each in module.functions.values() if not each.is_kernel]
    exiting = [each for each in others if _MARK in each.body]
    for function in exiting:  # it grows by the callers
        module.always_inline(function)
        exiting += [each for each in others if f"@{function.name}(" in each.body and each not in exiting]


def return_from_kernels(module: Module, tools: Tools) -> None:
    for function in module.functions.values():
        if function.is_kernel and _MARK in function.body:
            function.body = _EXIT.sub("  ret void", function.body)
