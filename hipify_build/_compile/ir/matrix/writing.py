"""New instructions for a function. Each is given a block, and falls into place once what it needs is there."""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hipify_build._compile.ir import across, markers
from hipify_build._compile.ir.flow import Body
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.matrix import tiles
from hipify_build._compile.ir.operands import Operand, computed_from

_GATHER = f"  call void {markers.PREFIX}{markers.GATHER}(i64 -1, i32 0)"
_FENCE = '  fence syncscope("wavefront") acq_rel'
_ACROSS_LANES = re.compile(r"@llvm\.amdgcn\.(?:ds\.bpermute|mfma|wmma)")


class TangledError(Exception):
    """No order of the instructions keeps that of the accesses to memory."""


class Writer:
    def __init__(self, body: Body, wavefront: markers.Wavefront) -> None:
        self.body, self.wavefront = body, wavefront
        self._made: dict[tuple[str, str], str] = {}
        self._new: dict[str, list[Instruction]] = {label: [] for label in body.blocks}
        self._pinned: dict[Instruction, list[Instruction]] = {}
        self._before: dict[Instruction, list[Instruction]] = {}
        self._after: dict[Instruction, list[Instruction]] = {}
        self.rewritten: dict[Instruction, Instruction] = {}
        low = self.add(body.entry, wavefront.call("i32", "amdgcn.mbcnt.lo", "i32 -1", "i32 0"))
        self._lane = self.add(body.entry, wavefront.call("i32", "amdgcn.mbcnt.hi", "i32 -1", f"i32 {low}"))

    def add(self, label: str, text: str, name: str = "") -> str:
        if name or (label, text) not in self._made:
            self._made[label, text] = name or self.body.new_name("laid")
            self._new[label].append(Instruction(f"  {self._made[label, text]} = {text}"))
        return self._made[label, text]

    def alias(self, label: str, name: str, operand: Operand) -> None:
        self.add(label, f"bitcast {operand.kind} {operand.value} to {operand.kind}", name)

    def pin(self, after: Instruction, text: str) -> str:
        """For an access to memory, which keeps its place among the others."""
        self._pinned.setdefault(after, []).append(Instruction(f"  {(name := self.body.new_name('laid'))} = {text}"))
        return name

    def fence(self, first: Instruction, last: Instruction) -> None:
        self._before[first], self._after[last] = [Instruction(_FENCE)], [Instruction(_FENCE)]

    def read(self, label: str, operand: Operand, sources: Sequence[int]) -> str:
        address = self.table([4 * lane for lane in sources])
        return across.read(lambda text: self.add(label, text), self.wavefront, address, operand)

    def chosen(self, label: str, kind: str, values: Sequence[str], choices: Sequence[int]) -> str:
        result = values[0]
        for index, value in [*enumerate(values)][1:]:
            is_it = self.add(self.body.entry, f"icmp ne i32 {self.table([each == index for each in choices])}, 0")
            result = self.add(label, f"select i1 {is_it}, {kind} {value}, {kind} {result}")
        return result

    def table(self, entries: Sequence[int]) -> str:
        """An i32 that has each entry in its lane. None is negative."""
        result = "0"
        for piece in self._pieces(entries):
            result = self.add(self.body.entry, f"or i32 {result}, {piece}")
        return result

    def _pieces(self, entries: Sequence[int]) -> Iterator[str]:
        entry, lanes = self.body.entry, range(len(entries))
        lane_bits = {sum((lane >> bit & 1) << lane for lane in lanes): bit for bit in range(6)}
        masks: dict[int, int] = {}  # of the bits that are the lane's own, by how far they have moved
        for bit in range(max(entries).bit_length()):
            column = sum((entries[lane] >> bit & 1) << lane for lane in lanes)
            if column.bit_count() == len(entries):
                yield str(1 << bit)
            elif column and column in lane_bits:
                masks[bit - lane_bits[column]] = masks.get(bit - lane_bits[column], 0) | 1 << bit
            elif column:
                shifted = self.add(entry, f"lshr i64 {column}, {self.add(entry, f'zext i32 {self._lane} to i64')}")
                own = self.add(entry, f"and i32 {self.add(entry, f'trunc i64 {shifted} to i32')}, 1")
                yield self.add(entry, f"shl i32 {own}, {bit}")
        for distance, mask in masks.items():
            moved = self.add(entry, f"{'shl' if distance > 0 else 'lshr'} i32 {self._lane}, {abs(distance)}")
            yield self.add(entry, f"and i32 {moved}, {mask}")

    def merge(self) -> None:
        """Put them in their blocks, in no particular order yet."""
        for label, block in self.body.blocks.items():
            self.body.blocks[label] = merged = [*self._new[label]]
            for each in block:
                merged += [*self._before.get(each, ()), self.rewritten.get(each, each)]
                merged += [*self._pinned.get(each, ()), *self._after.get(each, ())]

    def put_in_order(self, label: str) -> None:
        block = self.body.blocks[label]
        rest = _in_order([each for each in block[:-1] if each.opcode != "phi"])
        self.body.blocks[label] = [*(each for each in block if each.opcode == "phi"), *_gathered(rest), block[-1]]


def is_movable(each: Instruction) -> bool:
    """Within a block that all lanes run."""
    is_matrix = tiles.kind_of(each) in (tiles.PRODUCT, tiles.PART) or _ACROSS_LANES.match(each.callee)
    is_number = each.callee.startswith(("@llvm.amdgcn.mbcnt", "@llvm.amdgcn.workitem"))
    return bool(is_matrix or is_number or each.is_debug or each.opcode == "extractvalue" or computed_from(each))


def _in_order(block: list[Instruction]) -> list[Instruction]:
    """Each as early as its place in the list and its operands allow."""
    makers = {each.result: index for index, each in enumerate(block) if each.result}
    needs = [{makers[name] for name in each.operands if name in makers} for each in block]
    fixed = [index for index, each in enumerate(block) if not is_movable(each)]
    for earlier, later in pairwise(fixed):
        needs[later].add(earlier)
    users: list[list[int]] = [[] for _ in block]
    for index, needed in enumerate(needs):
        for each in needed:
            users[each].append(index)
    ready, ordered = [index for index, needed in enumerate(needs) if not needed], []
    while ready:
        ordered.append(block[index := heapq.heappop(ready)])
        for user in users[index]:
            needs[user].remove(index)
            if not needs[user]:
                heapq.heappush(ready, user)
    if len(ordered) < len(block):
        raise TangledError
    return ordered


def _gathered(block: list[Instruction]) -> Iterator[Instruction]:
    """Should the scheduler take the block, the lanes must still come to these together."""
    are_together = False
    for each in block:
        if markers.kind_of(each) or each.callee == "@llvm.amdgcn.s.barrier":
            are_together = False
        elif not are_together and each.result.startswith("%hipify.laid") and _ACROSS_LANES.match(each.callee):
            are_together = True
            yield Instruction(_GATHER)
        yield each
