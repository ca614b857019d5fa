"""Which lanes have a use for each value. After a reduction by `__shfl_down_sync`, that is often only the first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hipify_build._compile.ir.flow import Graph, reach
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.lane_moves import Pattern
from hipify_build._compile.ir.lane_tables import LaneTables, Table
from hipify_build._compile.ir.markers import WARP
from hipify_build._compile.ir.operands import Operand, computed_from, typed

THREAD_X = "@llvm.amdgcn.workitem.id.x"
_MOST_THREADS = 1024
_MAY_TRAP = ("udiv", "sdiv", "urem", "srem")


class Shuffle(NamedTuple):
    value: str
    pattern: Pattern


class Choice(NamedTuple):
    """Between two values, by nothing but the lane."""

    lanes: int  # those that take the first
    first: str
    second: str


class Tables(LaneTables):
    """With `by_threads`, it takes `threadIdx.x % 32` to be the lane within the warp, as it is in most launches.

    A table then has an entry for each thread that each lane may be. Only what leads to `wanted` is worked out.
    """

    def __init__(self, graph: Graph, lanes: int, wanted: list[str], by_threads: bool) -> None:
        self.lanes, self._by_threads = lanes, by_threads
        self._entries = range(lanes * (_MOST_THREADS // WARP if by_threads else 1))
        sources = {name: made.operands for name, (_, made) in graph.definitions.items() if computed_from(made)}
        sources |= {name: made.operands for name, (_, made) in graph.definitions.items() if ".mbcnt." in made.callee}
        self._wanted = reach(wanted, defaultdict(list, sources))
        super().__init__(graph, lanes, repeats=len(self._entries) // lanes)
        self._possible: dict[str, tuple[int, int]] = {}
        for _, made in graph.definitions.values():
            self._note_outcomes(made)

    def _computed(self, made: Instruction) -> Table | None:
        if made.result not in self._wanted:
            return None
        if made.callee == THREAD_X and self._by_threads:
            return tuple(entry // self.lanes * WARP + entry % WARP for entry in self._entries)
        return super()._computed(made)

    def by_lane(self, operand: Operand) -> Table | None:
        table = self.of(operand)
        return table[: self.lanes] if table and table[self.lanes :] == table[: -self.lanes] else None

    def outcomes(self, condition: str) -> tuple[int, int]:
        """The lanes in which it may be false, and those in which it may be true."""
        return self._possible.get(condition, (-1, -1))

    def _note_outcomes(self, made: Instruction) -> None:
        if made.opcode != "icmp" and not made.rest.startswith("i1 "):
            return
        if table := self.of(Operand("i1", made.result)):
            votes = [{*table[lane :: self.lanes]} for lane in range(self.lanes)]
            no, yes = (sum((vote in each) << lane for lane, each in enumerate(votes)) for vote in (0, 1))
            self._possible[made.result] = no, yes
        elif made.opcode in ("and", "or", "select") and len(made.operands) == 2:
            (no, yes), (other_no, other_yes) = map(self.outcomes, made.operands)
            if made.opcode == "and" or made.fields[-1] == "i1 false":
                self._possible[made.result] = -1, yes & other_yes
            elif made.opcode == "or" or made.fields[1] == "i1 true":
                self._possible[made.result] = no & other_no, -1

    def choice(self, each: Instruction) -> Choice | None:
        if each.opcode == "select":
            condition, first, second = map(typed, each.fields)
            no, yes = self.outcomes(condition.value)
            return None if no & yes else Choice(yes, first.value, second.value)
        for mask, value in (each.operands, each.operands[::-1]) if is_masking(each) else ():
            if (table := self.by_lane(Operand("i32", mask))) and {*table} <= {0, 2**32 - 1}:
                return Choice(sum(bool(bits) << lane for lane, bits in enumerate(table)), value, "0")
        return None


def has_no_effect(each: Instruction) -> bool:
    return each.opcode not in _MAY_TRAP and computed_from(each) is not None


def is_masking(each: Instruction) -> bool:
    return each.opcode == "and" and each.rest.startswith("i32 ") and len(each.operands) == 2


def lanes_that_use(graph: Graph, tables: Tables, shuffles: Mapping[str, Shuffle]) -> dict[str, int]:
    needed, running = defaultdict[str, int](int), _lanes_that_run(graph, tables)
    instructions = [*graph.body.instructions(graph.order)]
    for label, each in instructions:
        for value, source in each.incoming if each.opcode == "phi" else ():
            needed[value] |= -(graph.rank.get(source, -1) >= graph.rank[label])  # round a loop, all may
    for label, each in reversed(instructions):
        for name, lanes in _uses(each, needed[each.result] & running[label], running[label], tables, shuffles):
            needed[name] |= lanes
    return needed


def _uses(
    each: Instruction, wanted: int, running: int, tables: Tables, shuffles: Mapping[str, Shuffle]
) -> Iterator[tuple[str, int]]:
    """`wanted` are the lanes that use its result."""
    if shuffle := shuffles.get(each.result):
        sources = {source for lane, source in enumerate(shuffle.pattern) if wanted >> lane & 1 and source >= 0}
        yield shuffle.value, sum(1 << source for source in sources)
        yield from ((name, running) for name in each.operands if name != shuffle.value)
    elif choice := tables.choice(each):
        yield from ((choice.first, wanted & choice.lanes), (choice.second, wanted & ~choice.lanes))
    else:
        is_pure = each.opcode == "phi" or has_no_effect(each)
        # Some of AMD's instructions read lanes that are not running.
        is_special = each.opcode == "call" and (not each.callee or each.callee.startswith("@llvm.amdgcn."))
        yield from ((name, wanted if is_pure else -1 if is_special else running) for name in each.operands)


def _lanes_that_run(graph: Graph, tables: Tables) -> dict[str, int]:
    running = dict.fromkeys(graph.order, 0) | {graph.entry: -1}
    pending = [graph.entry]
    while pending:
        branch = graph.body.blocks[label := pending.pop()][-1]
        is_choice = branch.opcode == "br" and len(branch.targets) == 2
        ways = tables.outcomes(typed(branch.fields[0]).value)[::-1] if is_choice else [-1] * len(branch.targets)
        for target, lanes in zip(branch.targets, ways, strict=True):
            if running[label] & lanes & ~running[target]:
                running[target] |= running[label] & lanes
                pending.append(target)
    return running
