"""Carry an instruction's sums round a loop as one vector. Apart, the back end would copy them into place each time."""

from collections.abc import Iterable

from hipify_build._compile.ir.flow import Body
from hipify_build._compile.ir.instructions import Instruction, leading_type, phi
from hipify_build._compile.ir.operands import computed_from


def join_phis(body: Body, addends: Iterable[tuple[str, ...]]) -> None:
    """The instructions that it adds are in no order yet."""
    definitions = {each.result: (label, each) for label, each in body.instructions()}
    pending, seen = [*addends], set[str]()
    replaced: dict[Instruction, Instruction] = {}
    while pending:
        values = pending.pop()
        if len(set(values) & definitions.keys()) < len(values) or not seen.isdisjoint(values):
            continue
        seen.update(values)
        labels, made = zip(*map(definitions.__getitem__, values), strict=True)
        if {each.opcode for each in made} == {"phi"} and len(set(labels)) == 1:
            replaced |= _joined(body, labels[0], made)
            pending += (tuple(_from(each, source) for each in made) for _, source in made[0].incoming)
        elif len({(each.opcode, each.callee) for each in made}) == 1:
            pending += zip(*([value for _, value in computed_from(each) or ()] for each in made), strict=False)
    for label, block in body.blocks.items():
        body.blocks[label] = [replaced.get(each, each) for each in block]


def _joined(body: Body, label: str, phis: tuple[Instruction, ...]) -> dict[Instruction, Instruction]:
    kind, name = leading_type(phis[0].rest), body.new_name("sums")
    if kind not in ("float", "i32"):
        return {}
    vector, incoming = f"<{len(phis)} x {kind}>", []
    for _, source in phis[0].incoming:
        value = "undef"
        for index, each in enumerate(phis):
            text = f"insertelement {vector} {value}, {kind} {_from(each, source)}, i32 {index}"
            body.blocks[source].insert(-1, Instruction(f"  {(value := body.new_name('sums'))} = {text}"))
        incoming.append((value, source))
    body.blocks[label].insert(0, phi(name, vector, incoming))
    return {
        each: Instruction(f"  {each.result} = extractelement {vector} {name}, i32 {at}") for at, each in enumerate(phis)
    }


def _from(each: Instruction, source: str) -> str:
    return next(value for value, label in each.incoming if label == source)
