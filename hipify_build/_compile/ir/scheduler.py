"""Give each lane a program counter of its own, within one region.

The region becomes the body of a loop. In each round every lane that can runs on, in step with those that take the same
way, until it comes to a wait or to the end of a round of one of the region's own loops. There it notes where it is, and
goes to the latch. The latch lets go the lanes whose waits are over; the head sends each back to where it was.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hipify_build._compile.ir import latch, markers, shortcut, ssa
from hipify_build._compile.ir.flow import END, Body, reach
from hipify_build._compile.ir.hazards import Hazards, Region
from hipify_build._compile.ir.instructions import Instruction, phi
from hipify_build._compile.ir.latch import AT_BARRIER, DONE, RUNNABLE, Lines, State
from hipify_build._compile.ir.markers import WARP, Wavefront
from hipify_build._compile.ir.module import IrError
from hipify_build._compile.ir.waits import BARRIER_CALL, Waits

_EXCHANGE_KEYS = {kind: 2**20 + index for index, kind in enumerate((markers.READ, markers.BALLOT, markers.MEET))}
_EVERYONE = "-1"
FIRST_TO_HOIST_FROM_ARMS = 22  # of clang's versions
UNSCHEDULABLE = (
    "threads may wait here for one another, in a function that cannot be inlined, since it may call itself by name or "
    "by pointer; turn the recursion into a loop, or move the wait out of it"
)


class _Stop(NamedTuple):
    leaving: str
    back: str
    state: State


def schedule(waits: Waits, regions: list[Region], clang_version: int) -> None:
    body, module = waits.body, waits.summary.module
    lines = Lines(body, Wavefront(module, body.function), clang_version)
    regions = sorted(regions, key=lambda each: waits.graph.rank[each.entry])
    if lines.wavefront.lanes > WARP and (spinning := [each for each in regions if _has_spin(waits, each)]):
        in_one_warp = set[str]().union(*(each.blocks for each in Hazards(waits, is_one_warp=True).regions))
        for region in (each for each in spinning if each.blocks.isdisjoint(in_one_warp)):
            shortcut.add(body, module, region, lines)
    schedulers = [_Scheduler(waits, region, lines) for region in regions]
    ssa.repair(body, module, [each.rewrite() for each in schedulers])
    for each in schedulers:
        each.gather_at_latch()
    if clang_version >= FIRST_TO_HOIST_FROM_ARMS:
        _part_arms_from_phis(body)
    body.store()


def _part_arms_from_phis(body: Body) -> None:
    """The back end's structuriser lifts a free instruction, such as a cast, out of an arm that leads straight to a phi.

    It then takes that value for the phi's on other ways in too, and a scheduled loop has many (LLVM's PR 183792).
    """
    arms = {arm for block in body.blocks.values() if len(block[-1].targets) > 1 for arm in block[-1].targets}
    for arm in sorted(arms):
        targets = body.blocks[arm][-1].targets
        if len(targets) == 1 and body.blocks[targets[0]][0].opcode == "phi":
            body.split_edge(arm, targets[0])


def _has_spin(waits: Waits, region: Region) -> bool:
    return any(loop.header in region.blocks for loop in waits.spins)


class _Scheduler:
    def __init__(self, waits: Waits, region: Region, lines: Lines) -> None:
        self._waits, self._region, self._body, self._graph = waits, region, waits.body, waits.graph
        self._lines = lines
        self._head, self._latch = self._body.new_name("head"), self._body.new_name("latch")
        self._stops: list[_Stop] = []
        self._state = State(*(self._body.new_name(name) for name in State._fields))
        self._live, self._got, self._votes = (self._body.new_name(name) for name in ("live", "got", "votes"))
        self._is_hopeful = region.yields is None and not _has_spin(waits, region)
        self._copies: dict[str, str] = {}

    def rewrite(self) -> ssa.Round:
        region, body = self._region, self._body
        start = body.funnel(self._sources(region.entry, inside=False), region.entry, "start")
        finish, after = self._single_exit()
        stopping = set(self._stop_at_waits()) if region.yields is None else {source for source, _ in region.yields}
        if self._is_hopeful:
            self._copy_for_first_round(start)
        spinning = [loop for loop in self._waits.spins if region.yields is None]
        stopping |= {loop.header for loop in spinning}
        edges = set(region.yields or ())
        for loop in self._graph.loops:
            if loop.header in region.blocks and not loop.blocks.isdisjoint(stopping & region.blocks):
                edges |= {(source, loop.header) for source in loop.latches if source in region.blocks}
        for source, target in sorted(edges):
            self._stop(body.funnel([source], target, "aside"), State(key=RUNNABLE))
        first = self._leave(start, self._copies.get(region.entry, self._head))
        self._stops.append(_Stop(finish, after, State(place=DONE)))
        return self._close(start, first, after)

    def gather_at_latch(self) -> None:
        """After a copy, the latch starts the loop. All lanes must come into the loop at once, and round it at once."""
        blocks, copied = self._body.blocks, set(self._copies.values())
        sources = [label for label in blocks if self._latch in blocks[label][-1].targets] if copied else []
        for is_copied in (True, False) if copied else ():
            label = self._body.funnel(
                [each for each in sources if (each in copied) == is_copied], self._latch, "gather"
            )
            lines = self._lines
            lines.fence_off()
            blocks[label][-1:-1] = lines.take()

    def _copy_for_first_round(self, start: str) -> None:
        """With no spin, lanes that could part seldom do. So they start in a copy whose loops are whole."""
        body, lines = self._body, self._lines
        edges = {label: block[-1].targets for label, block in body.blocks.items()}
        labels = sorted(reach([self._region.entry], edges, before={self._latch}))
        self._copies = body.copy(labels, start, {self._live: lines.live_lanes()})
        body.blocks[start][-1:-1] = lines.take()

    def _sources(self, target: str, inside: bool) -> list[str]:
        blocks = self._body.blocks
        return [
            label
            for label in blocks
            if target in blocks[label][-1].targets and (label in self._region.blocks) == inside
        ]

    def _single_exit(self) -> tuple[str, str]:
        """The last block within the loop, and the first after it."""
        body, target = self._body, self._region.exit
        if target == END:
            target = body.new_block("return", "  ret void")
            for label in (label for label in self._region.blocks if body.blocks[label][-1].opcode == "ret"):
                body.blocks[label][-1] = Instruction(f"  br label {target}")
        finish = body.funnel(self._sources(target, inside=True), target, "finish")
        return finish, self._leave(finish, self._latch)

    def _leave(self, label: str, target: str) -> str:
        """Send a block to `target`. Returns a new block that takes its place before its one successor."""
        back = self._body.interpose(label, "back")
        self._body.blocks[label][-1] = Instruction(f"  br label {target}")
        return back

    def _stop(self, label: str, state: State) -> str:
        back = self._leave(label, self._latch)
        self._stops.append(_Stop(label, back, state._replace(place=str(len(self._stops) + 1))))
        return back

    def _stop_at_waits(self) -> Iterator[str]:
        together = self._already_together()
        for label in sorted(self._region.blocks & self._waits.kinds.keys(), key=self._graph.rank.__getitem__):
            call = self._body.blocks[label][0]
            if call.callee == BARRIER_CALL:
                self._stop_at_barrier(label, call)
            elif not markers.kind_of(call):
                raise IrError(UNSCHEDULABLE, call.text)
            elif label in self._region.exchanges or together[label] != _group(call):
                self._stop_for_lanes(label, call)
            else:
                continue
            yield label

    def _stop_at_barrier(self, label: str, call: Instruction) -> None:
        body, lines = self._body, self._lines
        del body.blocks[label][0]
        waiting = label
        if self._is_hopeful:
            onward = body.blocks[label][-1].text
            waiting, direct = body.new_block("wait", onward), body.new_block("direct", call.text, onward)
            lines.end(label, f"br i1 {lines.any_missing(_EVERYONE, self._live)}, label {waiting}, label {direct}")
        self._stop(waiting, State(key=AT_BARRIER))

    def _already_together(self) -> dict[str, object]:
        """For each block, the group whose lanes have met on every way to it, with no chance to part since."""
        known: dict[str, object] = {}
        after: dict[str, object] = {}
        for label in self._graph.order:
            arriving = {after.get(source) for source in self._graph.predecessors[label]}
            known[label] = after[label] = (
                arriving.pop() if len(arriving) == 1 and label in self._region.blocks else None
            )
            call = self._body.blocks[label][0]
            if label in self._waits.kinds and label in self._region.blocks:
                after[label] = _group(call) if markers.kind_of(call) and label not in self._region.exchanges else None
        return known

    def _stop_for_lanes(self, label: str, call: Instruction) -> None:
        """The lanes stop only if some that the mask names are missing."""
        body, kind = self._body, markers.kind_of(call)
        mask, first, *operands = map(markers.operand_of, call.arguments)
        lines = self._lines
        lanes = lines.add(f"shl i64 {mask}, {lines.add(f'zext i32 {first} to i64')}")
        following = body.continuation(label, "met")
        is_exchange = label in self._region.exchanges and kind != markers.GATHER
        state = State(key=str(_EXCHANGE_KEYS[kind] if is_exchange else len(self._stops) + 2), lanes=lanes)
        if is_exchange and kind == markers.READ:
            state = state._replace(address=operands[0], value=operands[1])
        elif is_exchange and kind == markers.BALLOT:
            state = state._replace(vote=operands[0])
        waiting = body.new_block("wait", f"  br label {following}")
        result_type, shared = ("i32", self._got) if kind == markers.READ else ("i64", self._votes)
        incoming = [(shared, self._stop(waiting, state))]
        branch = f"  br label {waiting}"
        # Unless the mask is a constant, lanes here may name groups that overlap, so any missing lane may matter.
        if self._is_hopeful or not mask.startswith("%"):
            awaited = _EVERYONE if mask.startswith("%") else lanes
            direct = body.new_block("direct", f"  br label {following}")
            branch = f"  br i1 {lines.any_missing(awaited, self._live)}, label {waiting}, label {direct}"
            if is_exchange and call.result:
                body.blocks[direct].insert(
                    0, own := Instruction(call.text.replace(call.result, body.new_name("own"), 1))
                )
                incoming.append((own.result, direct))
        if is_exchange and call.result:
            call = phi(call.result, result_type, incoming)
        body.blocks[following].insert(0, call)
        body.blocks[label] = [*lines.take(), Instruction(branch)]

    def _close(self, start: str, first: str, after: str) -> ssa.Round:
        body, state, stops = self._body, self._state, self._stops[:-1]
        noted = [(stop.state, stop.leaving) for stop in self._stops]
        noted += [
            (State._make(map(self._copies.get, values, values)), self._copies[label])
            for values, label in noted
            if label in self._copies
        ]
        is_idle = any(stop.state.key != RUNNABLE for stop in stops)
        idle = body.new_block("idle", f"  br label {self._latch}") if is_idle else ""
        noted += [(state, idle)] if is_idle else []
        arrived = State(*(body.new_name(name) for name in State._fields))
        lines = self._lines
        lines.fence_off()
        is_done, deciding = lines.add(f"icmp eq i32 {arrived.place}, {DONE}"), body.new_name("decide")
        body.blocks[self._latch] = [*_phis(arrived, noted), *lines.take()]
        body.blocks[self._latch].append(Instruction(f"  br i1 {is_done}, label {after}, label {deciding}"))
        keys = {int(stop.state.key) for stop in stops}
        decided = latch.decide(lines, deciding, arrived, keys, self._head)
        starting = [] if self._is_hopeful else [start]
        again = (arrived._replace(key=decided.key), decided.block)
        head = _phis(state, [*((State(place="0"), each) for each in starting), again])
        unset = [("undef", each) for each in starting]
        head.append(phi(self._got, "i32", [*unset, (decided.got, decided.block)]))
        head.append(phi(self._votes, "i64", [*unset, (decided.votes, decided.block)]))
        lines.live_lanes(self._live)
        place = state.place
        if is_idle:
            place = lines.add(f"select i1 {lines.add(f'icmp eq i32 {state.key}, {RUNNABLE}')}, i32 {place}, i32 {DONE}")
        cases = [f"i32 {stop.state.place}, label {stop.back}" for stop in stops] + [f"i32 0, label {first}"] * is_idle
        body.blocks[self._head] = [
            *head,
            *lines.take(),
            Instruction(f"  switch i32 {place}, label {idle or first} [ {' '.join(cases)} ]"),
        ]
        leaving = {stop.back: stop.leaving for stop in self._stops}
        return ssa.Round(start, self._head, idle, self._latch, after, leaving, self._copies)


def _group(call: Instruction) -> object:
    return tuple(map(markers.operand_of, call.arguments[:2]))


def _phis(names: State, incoming: list[tuple[State, str]]) -> list[Instruction]:
    return [
        phi(name, kind, [(state[index], label) for state, label in incoming])
        for index, (name, kind) in enumerate(zip(names, latch.STATE_TYPES, strict=True))
    ]
