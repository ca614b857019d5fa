"""Shared memory and stacks, laid out as programs find them on NVIDIA's GPUs."""

from collections.abc import Iterator

from hipify_build._compile.ir.calls import Calls
from hipify_build._compile.ir.flow import reach
from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

_DYNAMIC_SHARED = r"^(@\S+ = external [^\n]*addrspace\(3\) global [^\n]*, align) [1248]\b"
_DEFAULT_STACK = 1024  # bytes, which the runtime gives a kernel whose need the compiler cannot tell
_RESERVE = """\
define internal void @{name}() noinline nounwind {target} {{
  %room = alloca [{size} x i8], align 16, addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %room)
  ret void
}}"""


def align_dynamic_shared(module: Module, tools: Tools) -> None:
    module.substitute(_DYNAMIC_SHARED, r"\1 16")


def reserve_stacks(module: Module, tools: Tools) -> Iterator[str]:
    """clang sizes a kernel's stack for the functions that it calls by name. So it calls one as large as the others."""
    calls = Calls(module)
    kernels = [module.functions[name] for name in sorted(calls.leading_to(calls.by_pointer))]
    if not (kernels := [each for each in kernels if each.is_kernel]) or not calls.address_taken:
        return
    sizes = tools.frame_sizes(module)
    for number, kernel in enumerate(kernels):
        depth = _deepest(kernel.name, calls, sizes)
        if depth > _DEFAULT_STACK:
            name, size = f"hipify.reserve.{number}", depth - sizes.get(kernel.name, 0)
            module.append(_RESERVE.format(name=name, target=module.target_of(kernel), size=size))
            kernel.run_first([f"call void @{name}()"])
            yield kernel.header


def _deepest(kernel: str, calls: Calls, sizes: dict[str, int]) -> int:
    """Functions that may call one another are each counted once. Deeper recursion is the program's to provide for."""
    below = {name: reach([name], calls.callees) for name in reach([kernel], calls.callees)}
    depths: dict[str, int] = {}
    for name in sorted(below, key=lambda each: len(below[each])):
        cycle = {each for each in below[name] if name in below[each]}
        deepest = max((depths[each] for each in below[name] - cycle), default=0)
        depths[name] = deepest + sum(sizes.get(each, 0) for each in cycle)
    return depths[kernel]
