"""Where running the arms of a branch one after another would go wrong, and the regions that must be scheduled.

A wavefront runs one side of a branch while the other lanes stand still. That is harmless unless the side that runs
waits for something that the standing lanes are yet to do.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations

from hipify_build._compile.ir import markers
from hipify_build._compile.ir.dependence import Dependence, divergence
from hipify_build._compile.ir.flow import END, reach
from hipify_build._compile.ir.instructions import value_in
from hipify_build._compile.ir.waits import BARRIER, SPIN, Waits

_EXCHANGES = (markers.READ, markers.BALLOT, markers.MEET)
_NARROWING = ("and", "lshr", "shl", "trunc", "zext", "freeze")


@dataclass
class Region:
    """Control enters it only at `entry`, and leaves it only for `exit`."""

    seeds: set[str]  # the blocks that it must hold
    waits: set[str]  # where it would go wrong
    exchanges: set[str] = field(default_factory=set)  # operations whose lanes may come from different places
    # Edges at which lanes let the others finish first. With None that is not enough, and every wait must be scheduled.
    yields: set[tuple[str, str]] | None = None
    entry: str = ""
    exit: str = ""
    blocks: set[str] = field(default_factory=set)

    def absorb(self, other: "Region") -> None:
        self.seeds, self.waits = self.seeds | other.seeds, self.waits | other.waits
        self.exchanges |= other.exchanges
        self.yields = None if self.yields is None or other.yields is None else self.yields | other.yields


class Hazards:
    def __init__(self, waits: Waits, divergent_parameters: Iterable[str] = (), is_one_warp: bool = False) -> None:
        self._waits, self._graph = waits, waits.graph
        self._barriers = waits.of_kind(BARRIER)
        self._spins = {loop.header for loop in waits.spins} | waits.of_kind(SPIN)
        is_one_warp |= markers.Wavefront(waits.summary.module, waits.body.function).lanes == markers.WARP
        self._meetings_of_all = self._barriers | set(self._with_masks("-1", *[str(2**markers.WARP - 1)] * is_one_warp))
        self.regions: list[Region] = []
        unsteady = set(divergent_parameters)
        uniform = set(self._first_lanes()) if is_one_warp else set()
        self.divergent: Dependence = divergence(self._graph, unsteady, uniform)
        while True:
            self.regions = self._merged(each for branch in sorted(self.divergent.branches) for each in self._at(branch))
            # Scheduled lanes come to a load at different times, and may then see different values at one address.
            blocks = (label for region in self.regions if region.yields is None for label in region.blocks)
            loads = (each for _, each in waits.body.instructions(blocks) if each.opcode == "load")
            changing = {each.result for each in loads if each.rest.startswith(("atomic", "volatile"))}
            if changing <= self.divergent.values:
                break
            unsteady |= changing
            self.divergent = divergence(self._graph, unsteady, uniform)

    def _first_lanes(self) -> Iterator[str]:
        """The values that say where a lane's warp starts."""
        definitions = self._graph.definitions
        for name, (_, made) in definitions.items():
            if made.opcode == "and" and made.fields[1] == str(markers.WARP):
                _, lane = definitions.get(value_in(made.fields[0]), ("", made))
                yield from [name] * (lane.callee.startswith("@llvm.amdgcn.mbcnt.") and lane.arguments[0] == "i32 -1")

    def _with_masks(self, *masks: str) -> Iterator[str]:
        calls = ((label, self._waits.body.blocks[label][0]) for label in self._waits.kinds)
        exchanges = ((label, call) for label, call in calls if markers.kind_of(call) in _EXCHANGES)
        return (label for label, call in exchanges if value_in(call.arguments[0]) in masks)

    def _at(self, branch: str) -> Iterator[Region]:
        graph = self._graph
        apart = graph.apart(branch)
        if apart.isdisjoint(self._waits.kinds) and apart.isdisjoint(self._spins):
            return
        for running, standing in permutations(graph.successors[branch], 2):
            own = reach([running], graph.successors, before={graph.post_dominators.parent[branch]})
            # No thread passes a barrier while another of its block spins, or waits for its warp.
            ahead = reach([standing], graph.successors, before=self._barriers)
            unaided = reach([standing], graph.successors, before=self._meetings_of_all)
            if (spins := own & self._spins) and (signals := unaided & self._waits.signals):
                loops = (loop.blocks for loop in self._waits.spins if loop.header in spins)
                yield Region({branch, *spins, *signals}.union(*loops), spins)
            yield from self._at_barriers(branch, running, standing, own)
            yield from self._at_exchanges(branch, running, standing, own, ahead)

    def _at_barriers(self, branch: str, running: str, standing: str, own: set[str]) -> Iterator[Region]:
        barriers, later = own & self._barriers, reach([standing], self._graph.successors)
        if not barriers:
            return
        if not later.isdisjoint(self._barriers):
            if not self._all_come_together(branch, self._barriers):
                # The sides may be any number of barriers apart from here on.
                later |= reach([running], self._graph.successors)
                yield Region({branch, *barriers, *(later & (self._barriers | self._waits.writes))}, barriers)
        elif writes := later & self._waits.writes:
            yield Region({branch, *barriers, *writes}, barriers, yields={(branch, running)})

    def _at_exchanges(
        self, branch: str, running: str, standing: str, own: set[str], ahead: set[str]
    ) -> Iterator[Region]:
        for kind in _EXCHANGES:
            alike = self._waits.of_kind(kind)
            if not (waiting := {label for label in own & alike if not self._names_only_its_side(label, branch)}):
                continue
            if not ahead.isdisjoint(alike):
                if not self._all_come_together(branch, alike | self._barriers):
                    later = ahead | reach([running], self._graph.successors, before=self._barriers)
                    everyones = set[str]().union(*map(self._waits.of_kind, _EXCHANGES)) & later
                    yield Region({branch, *waiting, *everyones}, waiting, exchanges=waiting | everyones)
            elif kind == markers.MEET and (writes := ahead & self._graph.apart(branch) & self._waits.writes):
                is_plain = ahead.isdisjoint(self._waits.kinds) and self._barriers.isdisjoint(
                    reach([standing], self._graph.successors)
                )
                yield Region({branch, *waiting, *writes}, waiting, yields={(branch, running)} if is_plain else None)

    def _all_come_together(self, branch: str, waits: set[str]) -> bool:
        """All lanes that go on come to one wait first. The back end runs a block once for all that reach it."""
        graph = self._graph
        ahead = reach(graph.successors[branch], graph.successors, through=waits)
        if len(firsts := ahead & waits) != 1:
            return False
        rounds = (loop for loop in graph.loops if branch in loop.blocks and firsts <= loop.blocks)
        return not any(loop.header in ahead for loop in rounds) and graph.is_reducible

    def _names_only_its_side(self, label: str, branch: str) -> bool:
        """Its mask was cut from the lanes that were running after the branch, as with `__activemask()`."""
        graph, call = self._graph, self._waits.body.blocks[label][0]
        pending = [value_in(call.arguments[0])] if markers.kind_of(call) else []
        while pending:
            place, made = graph.definitions.get(pending.pop(), ("", None))
            if made and made.callee.startswith(("@llvm.amdgcn.ballot", "@llvm.amdgcn.icmp", "@llvm.read_register")):
                is_between = graph.dominators.is_above(place, branch) and not graph.dominators.is_above(label, branch)
                if not is_between:
                    return True
            elif made and made.opcode in _NARROWING:
                pending += made.operands if made.opcode == "and" else made.operands[:1]
        return False

    def _merged(self, found: Iterable[Region]) -> list[Region]:
        regions: list[Region] = []
        for region in found:
            holder = next((each for each in regions if region.seeds <= each.blocks), None)
            if holder:
                holder.absorb(region)
                continue
            self._enclose(region)
            while touching := [each for each in regions if not each.blocks.isdisjoint(region.blocks)]:
                for each in touching:
                    regions.remove(each)
                    region.absorb(each)
                self._enclose(region)
            regions.append(region)
        return regions

    def _enclose(self, region: Region) -> None:
        graph, held = self._graph, set(region.seeds)
        while True:
            region.entry = graph.dominators.common(held)
            region.exit = graph.post_dominators.common([*held, region.entry])
            if region.exit in held or region.exit == region.entry:
                region.exit = graph.post_dominators.parent[region.exit]
            region.blocks = reach([region.entry], graph.successors, before={region.exit})
            side_doors = {each for label in region.blocks - {region.entry} for each in graph.predecessors[label]}
            if side_doors <= region.blocks and held <= region.blocks:
                return
            held |= region.blocks
            if graph.dominators.common(held) == region.entry:  # or else an earlier entry may be enough
                held |= side_doors | ({region.exit} - {END})
