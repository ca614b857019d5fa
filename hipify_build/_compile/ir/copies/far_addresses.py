"""Addresses in a slot that cost few registers: one base for the wavefront, 32 bits for each lane, and a constant.

Left alone, the back end works out 64 bits for every access of a loop ahead of that loop, and then spills them.
"""

from collections.abc import Mapping

from hipify_build._compile.ir.flow import Body
from hipify_build._compile.ir.instructions import SHARED, Instruction
from hipify_build._compile.ir.operands import computed_from, with_operands, without_promises

# Of an instruction's own constant. %far.base lies as far below address 0, so that the lane's part is never negative.
REACH = 4096


class FarAddresses:
    """For one block. `first` must start it, and `take` gives what must stand ahead of the latest access."""

    def __init__(self, body: Body, definitions: Mapping[str, Instruction]) -> None:
        self._body, self._definitions = body, definitions
        self._names: dict[str, str] = {}
        self._lines: list[Instruction] = []
        self.first: list[Instruction] = []

    def add(self, text: str, lines: list[Instruction] | None = None) -> str:
        if text not in self._names:
            self._names[text] = self._body.new_name("far")
            (self._lines if lines is None else lines).append(Instruction(f"  {self._names[text]} = {text}"))
        return self._names[text]

    def take(self) -> list[Instruction]:
        taken, self._lines = self._lines, []
        return taken

    def of(self, shared: str) -> str:
        rest, constant = self._without_constants(shared)
        return self.at(self.add(f"ptrtoint {SHARED} {rest} to i32"), constant)

    def at(self, address: str, constant: int = 0) -> str:
        low = constant % REACH
        # No pass moves the assembly, and so none moves the sum out of this block.
        high = self.add(f'call i32 asm sideeffect "", "=s,0"(i32 {(REACH + constant - low) % 2**32})', self.first)
        offset = self.add(f"zext i32 {self.add(f'add i32 {address}, {high}')} to i64")
        start = self.add(f"getelementptr i8, ptr addrspace(1) %far.base, i64 {offset}")
        return self.add(f"getelementptr i8, ptr addrspace(1) {start}, i64 {low}")

    def _without_constants(self, pointer: str) -> tuple[str, int]:
        steps: list[tuple[Instruction, list[str]]] = []
        constant = 0
        while (made := self._definitions.get(pointer)) and made.opcode == "getelementptr":
            pointer, *indices = (each.value for each in computed_from(made) or ())
            if made.fields[0].split()[-1] == "i8" and indices and indices[0].removeprefix("-").isdigit():
                constant += int(indices[0])
            else:
                steps.append((made, indices))
        for made, indices in reversed(steps):
            pointer = self.add(without_promises(with_operands(made, [pointer, *indices])))
        return pointer, constant
