"""A reduction by fmaxf or fminf needs only one instruction a step.

AMD's instructions pass over a quiet NaN, as CUDA's do, but not over a signalling one. So clang first quietens each
operand whose origin it cannot see, and it cannot see through a shuffle. The flag `nnan` stops that and changes nothing
else, as long as no later instruction can draw conclusions from it.
"""

from collections.abc import Callable

from hipify_build._compile.ir.flow import Body, Graph
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.operands import typed

_EXTREMES = ("@llvm.maxnum.f32", "@llvm.minnum.f32")


def spare_quieting(body: Body, is_shuffle: Callable[[str], object]) -> None:
    graph, quiet, shuffled, spared = Graph(body), set[str](), set[str](), set[str]()
    for name, (_, made) in graph.definitions.items():
        if made.callee in _EXTREMES:
            quiet.add(name)
            operands = {typed(each).value for each in made.arguments}
            spared.update([name] if operands <= quiet and operands & shuffled else [])
        elif made.opcode == "bitcast" or is_shuffle(made.callee):
            moved = made.operands[-1:] if ".bpermute" not in made.callee else [typed(made.arguments[1]).value]
            if moved and moved[0] in quiet and ".update" not in made.callee:
                quiet.add(name)
                shuffled.update([name] if made.callee or moved[0] in shuffled else [])
    for label in {graph.definitions[name][0] for name in spared}:
        block, body.blocks[label] = body.blocks[label], []
        for each in block:
            body.blocks[label] += _flagged(each, graph, spared) if each.result in spared else [each]


def _flagged(call: Instruction, graph: Graph, spared: set[str]) -> list[Instruction]:
    users = [each for _, each in graph.users.get(call.result, ())]
    if all(each.opcode == "bitcast" or each.result in spared for each in users):
        return [Instruction(f"  {call.result} = call nnan {call.rest}")]
    hidden = graph.body.new_name("extreme")
    lines = (
        f"{hidden} = call nnan {call.rest}",
        f'{call.result} = call float asm "", "=v,0"(float {hidden}) nounwind readnone',
    )
    return [Instruction(f"  {line}") for line in lines]
