"""The blocks that a warp's threads run all together, in a launch whose rows are whole warps."""

from hipify_build._compile.ir.dependence import divergence
from hipify_build._compile.ir.flow import Graph
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.lane_uses import THREAD_X
from hipify_build._compile.ir.markers import WARP

_OTHER_AXES = ("@llvm.amdgcn.workitem.id.y", "@llvm.amdgcn.workitem.id.z")
_KEEP_THE_LANE = ("add", "or", "zext", "sext", "trunc")


def blocks_of_whole_warps(graph: Graph) -> set[str]:
    """A likely guess. Nothing that CUDA defines may rest on it."""
    if not graph.body.function.is_kernel:
        return set()
    threads, uniform = set[str](), set[str]()
    for name, (_, made) in graph.definitions.items():
        is_from_thread = not threads.isdisjoint(made.operands)
        if made.callee == THREAD_X or (is_from_thread and made.opcode in _KEEP_THE_LANE):
            threads.add(name)
        elif (is_from_thread and _drops_the_lane(made)) or _is_from_other_axes(made, graph):
            uniform.add(name)
    parted = divergence(graph, uniform=uniform).branches
    return set(graph.order).difference(*map(graph.apart, parted))


def _is_from_other_axes(made: Instruction, graph: Graph) -> bool:
    return any(name in graph.definitions and graph.definitions[name][1].callee in _OTHER_AXES for name in made.operands)


def _drops_the_lane(made: Instruction) -> bool:
    if not made.fields[-1].removeprefix("-").isdigit():
        return False
    number, words = int(made.fields[-1]), made.rest.split()
    if made.opcode == "icmp":
        return not {0: {"ult", "slt"}, WARP - 1: {"ugt", "sgt"}}.get(number % WARP, set()).isdisjoint(words)
    if made.opcode in ("lshr", "ashr"):
        return number >= WARP.bit_length() - 1
    return made.opcode in ("udiv", "sdiv", "and") and number % WARP == 0
