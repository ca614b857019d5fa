"""Integers that depend on nothing but the number of the lane, as tables with an entry for each lane."""

import operator
from collections.abc import Callable

from hipify_build._compile.ir.flow import Graph
from hipify_build._compile.ir.instructions import Instruction, leading_type
from hipify_build._compile.ir.operands import Operand, computed_from, typed

Table = tuple[int, ...]  # unsigned

_OPERATIONS: dict[str, Callable[..., int]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor", "eq", "ne", "lt", "le", "gt", "ge")},
    **dict.fromkeys(("zext", "sext", "trunc", "freeze"), int),
    "and": operator.and_,
    "or": operator.or_,
    "shl": lambda value, count: value << min(count, 64),
    "lshr": operator.rshift,
    "ashr": operator.rshift,
    "select": lambda choice, yes, no: yes if choice else no,
    "min": min,
    "max": max,
}
_WORDS = {"true": "1", "false": "0"}
_FIRST_HALF = 32


class LaneTables:
    def __init__(self, graph: Graph, lanes: int, repeats: int = 1) -> None:
        self._lanes, self._known = [*range(lanes)] * repeats, dict[str, Table]()
        for name, (_, made) in graph.definitions.items():
            if (table := self._computed(made)) is not None:
                self._known[name] = table

    def of(self, operand: Operand) -> Table | None:
        """None if it depends on anything else."""
        number = _WORDS.get(operand.value, operand.value)
        if number.removeprefix("-").isdigit():
            return (int(number) % 2 ** int(operand.kind[1:]),) * len(self._lanes)
        return self._known.get(operand.value)

    def _computed(self, made: Instruction) -> Table | None:
        if made.callee.startswith("@llvm.amdgcn.mbcnt."):
            return self._counted(made)
        if self._known.keys().isdisjoint(made.operands) or not (operands := computed_from(made)):
            return None
        name = made.opcode
        if name in ("icmp", "call"):
            name = made.rest.removeprefix("samesign ").split()[0] if name == "icmp" else made.callee.split(".")[1]
        is_signed = name in ("sext", "ashr", "slt", "sle", "sgt", "sge", "smin", "smax")
        operation = _OPERATIONS.get(name) or (_OPERATIONS.get(name[1:]) if name[0] in "su" else None)
        kind = (
            "i1"
            if made.opcode == "icmp"
            else leading_type(made.fields[-1 if name == "select" else 0].split(" to ")[-1])
        )
        tables = [table for each in operands if (table := self.of(each))] if operation and kind[0] == "i" else []
        if not (operation and tables and len(tables) == len(operands)):
            return None
        if is_signed:
            half = 2 ** (int(operands[0].kind[1:]) - 1)
            tables = [tuple((entry ^ half) - half for entry in table) for table in tables]
        return tuple(operation(*entries) % 2 ** int(kind[1:]) for entries in zip(*tables, strict=True))

    def _counted(self, call: Instruction) -> Table | None:
        mask, addend = (self.of(typed(each)) for each in call.arguments)
        if not (mask and addend):
            return None
        first = _FIRST_HALF * (".hi" in call.callee)
        below = ((1 << max(lane - first, 0)) - 1 for lane in self._lanes)
        return tuple((bits & lower).bit_count() + more for bits, lower, more in zip(mask, below, addend, strict=True))
