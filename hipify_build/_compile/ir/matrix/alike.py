"""Whether several registers are worked out in the same way, so that one instruction can do it for any of them."""

import re

from hipify_build._compile.ir import markers
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.lane_tables import LaneTables
from hipify_build._compile.ir.matrix.whole import WholeBlocks
from hipify_build._compile.ir.operands import Operand, computed_from, typed, with_operands, without_promises

_FULL_MASK = str(2**markers.WARP - 1)


class Likeness:
    def __init__(self, whole: WholeBlocks, lanes: int) -> None:
        self._whole, self._tables = whole, LaneTables(whole.graph, lanes)
        self._shapes: dict[str, object] = {}

    def made(self, values: tuple[str, ...]) -> list[Instruction]:
        """Their instructions, if they are alike."""
        first, *others = map(self.shape, values)
        is_alike = first and all(each == first for each in others)
        return [self._whole.graph.definitions[each][1] for each in values] if is_alike else []

    def shape(self, value: str) -> object:
        if value not in self._shapes:
            found = self._whole.graph.definitions.get(value)
            self._shapes[value] = found and self._shape(*found)
        return self._shapes[value]

    def operands(self, each: Instruction) -> list[Operand]:
        if each.opcode == "phi":
            kind = typed(each.rest).kind
            return [Operand(kind, value) for value, _ in sorted(each.incoming, key=lambda entry: entry[1])]
        return [typed(each.arguments[-1])] if markers.kind_of(each) else computed_from(each) or []

    def butterfly(self, each: Instruction) -> int:
        """The bits that a shuffle among a whole warp flips in each lane's number, or 0 if it is no such thing."""
        if markers.kind_of(each) != markers.READ or typed(each.arguments[0]).value != _FULL_MASK:
            return 0
        flipped = {address // 4 ^ lane for lane, address in enumerate(self._tables.of(typed(each.arguments[2])) or ())}
        return flipped.pop() if len(flipped) == 1 and max(flipped) < markers.WARP else 0

    def _shape(self, label: str, each: Instruction) -> object:
        whole = self._whole
        if each.opcode == "phi":
            is_plain = whole.labels.issuperset([label, *whole.graph.predecessors[label]]) and _is_plain(
                typed(each.rest)
            )
            return is_plain and (label, typed(each.rest).kind)
        if bits := self.butterfly(each):
            return label in whole.labels and (label, bits)
        operands = computed_from(each)
        if not operands or not all(map(_is_plain, operands)) or " = call {" in each.text:
            return None
        fixed = (
            operand.value if _must_be_constant(each, index, operand) else "_" for index, operand in enumerate(operands)
        )
        return without_promises(with_operands(each, [*fixed]))


def _is_plain(operand: Operand) -> bool:
    """It can pass between lanes."""
    return bool(re.fullmatch(r"ptr.*|(?:<\d+ x )?(?:i\d+|half|bfloat|float|double)>?", operand.kind))


def _must_be_constant(each: Instruction, index: int, operand: Operand) -> bool:
    if operand.value.startswith("%"):
        return False
    if each.opcode == "getelementptr":
        return index > 1
    is_index = each.opcode in ("extractelement", "insertelement", "shufflevector") and index == len(each.fields) - 1
    return is_index or (each.opcode == "call" and operand.kind.startswith("i"))
