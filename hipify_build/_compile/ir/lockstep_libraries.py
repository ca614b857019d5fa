"""Tell the scheduler about ROCm's libraries, which were written for lanes that run in step."""

import re

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir import markers
from hipify_build._compile.ir.calls import Calls
from hipify_build._compile.ir.flow import Body, Graph, reach
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.tools import Tools

SENSES = r"\b(?:load (?:atomic|volatile)|atomicrmw|cmpxchg)\b"  # what can see another thread's write
_IN_STEP = '!{!"hipify.in.step"}'
_ACROSS_LANES = r"@llvm\.amdgcn\.(?:ds\.(?:b?permute|swizzle)|\w+\.dpp|permlane|read\w*lane|ballot|icmp|wave\.barrier)"
_COLLECTIVE = deferred(r"_ZNK?6hipcub(?:\d+HIPCUB_\d+_NS)?\d+(Block|Warp)[A-Z]")
_LOOP = deferred(r", !llvm\.loop (!\d+)")


def mark_loops(module: Module, tools: Tools) -> None:
    """Their waits end of themselves, and would go wrong if lanes stepped aside in them."""
    calls, functions = Calls(module), module.functions
    theirs = reach((name for name, each in functions.items() if each.is_device_library), calls.direct)
    theirs |= {name for name, each in functions.items() if each.is_rocprim}
    mark = ""
    for name in sorted(theirs & calls.reaching(SENSES)) if theirs else ():
        body = Body(functions[name])
        loops = Graph(body).loops
        for loop in loops:
            mark = mark or module.new_metadata(_IN_STEP)
            old = _LOOP.search(body.blocks[loop.latches[0]][-1].text)
            hints = re.match(rf"distinct !\{{{old[1]}(.*)\}}", module.numbered(old[1])) if old else None
            node = module.new_metadata(f"distinct !{{!self{hints[1] if hints else ''}, {mark}}}")
            for block in map(body.blocks.__getitem__, loop.latches):
                block[-1] = Instruction(f"{_LOOP.sub('', block[-1].text)}, !llvm.loop {node}")
        if loops:
            body.store()


def runs_in_step(module: Module, latch: Instruction) -> bool:
    node = _LOOP.search(latch.text)
    return _IN_STEP in map(module.numbered, re.findall(r"!\d+", module.numbered(node[1]) if node else ""))


def gather_for_collectives(module: Module, tools: Tools) -> None:
    """hipCUB's take for granted that the lanes of the warp, or of the whole wavefront, arrive together."""
    collectives = {name: found[1] for name in module.functions if (found := _COLLECTIVE.match(name))}
    for name in sorted(collectives.keys() & Calls(module).reaching(_ACROSS_LANES)) if collectives else ():
        _gather_first(module, module.functions[name], is_block=collectives[name] == "Block")


def _gather_first(module: Module, function: Function, is_block: bool) -> None:
    wavefront, gather = markers.Wavefront(module, function), f"call void {markers.PREFIX}{markers.GATHER}"
    lines = [f"{gather}(i64 -1, i32 0)"]
    if not is_block:
        lines = [
            f"%hipify.low = {wavefront.call('i32', 'amdgcn.mbcnt.lo', 'i32 -1', 'i32 0')}",
            f"%hipify.lane = {wavefront.call('i32', 'amdgcn.mbcnt.hi', 'i32 -1', 'i32 %hipify.low')}",
            "%hipify.first = and i32 %hipify.lane, 32",
            f"{gather}(i64 {2**32 - 1}, i32 %hipify.first)",
        ]
    function.run_first(lines)
