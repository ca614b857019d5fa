"""Carry a lane's values from where it stops to where it comes back, round a scheduled region's loop.

A lane is at one stop at a time, so values that are never live at the same stop share a slot. That saves registers, and
much of the back end's time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hipify_build._compile.ir.flow import Body, Graph, reach
from hipify_build._compile.ir.instructions import PRIVATE, Instruction, phi
from hipify_build._compile.ir.module import Module

_UNSET = "undef"
# The back end keeps each stop's values apart, and beyond this it spills and takes minutes.
_MOST_STOPS_IN_REGISTERS = 24


class Round(NamedTuple):
    """The blocks of one scheduled region's loop."""

    start: str  # leads to the head from outside
    head: str
    idle: str  # where lanes that are still waiting sit out a round; empty if none do
    latch: str
    after: str  # where lanes come to when they are done
    leaving: Mapping[str, str]  # for each block at which lanes come back, `after` too, the one at which they stopped
    copies: Mapping[str, str]  # the names of blocks and values in a copy that runs ahead of the loop


@dataclass
class _Slot:
    kind: str
    at_head: str
    at_latch: str
    values: dict[str, str] = field(default_factory=dict)  # by the block at which the lane stops


def repair(body: Body, module: Module, rounds: Sequence[Round]) -> None:
    graph = Graph(body)
    renamed: dict[str, dict[str, str]] = {label: {} for label in graph.order}  # a value's name within each block
    phis = [each for one in rounds for each in _carry(graph, module, one, renamed)]
    for label in graph.order:
        body.blocks[label] = [_renamed(each, renamed, label) for each in body.blocks[label]]
    for label, each in phis:
        body.blocks[label].insert(0, each)


def _carry(
    graph: Graph, module: Module, loop: Round, renamed: dict[str, dict[str, str]]
) -> list[tuple[str, Instruction]]:
    """Returns new phis, each with its block."""
    phis, slots = list[tuple[str, Instruction]](), list[_Slot]()
    inside = reach(graph.successors[loop.head], graph.successors, before={loop.latch})
    sources = {**graph.predecessors, **{back: [leaving] for back, leaving in loop.leaving.items()}}
    for home, made in [*graph.body.instructions(sorted(inside, key=graph.rank.__getitem__))]:
        users = graph.users.get(name := made.result, ())
        places = {place for label, user in users for place in _places(name, label, user) if place in graph.rank}
        if not (stray := {place for place in places if not graph.dominators.is_above(home, place)}):
            continue
        live, kind = reach(stray, sources, before={home}), made.result_type(module)
        backs = live & loop.leaving.keys()
        stops = {loop.leaving[back] for back in backs}
        if len(loop.leaving) > _MOST_STOPS_IN_REGISTERS:
            stores = [(home, name), *((loop.copies[stop], loop.copies[name]) for stop in stops & loop.copies.keys())]
            for place, loaded in _through_memory(graph.body, kind, sorted(stores), stray).items():
                renamed[place][name] = loaded
            continue
        if not (slot := next((each for each in slots if each.kind == kind and stops.isdisjoint(each.values)), None)):
            slots.append(slot := _Slot(kind, graph.body.new_name("slot"), graph.body.new_name("slot")))
        given = {back: slot.at_latch if back == loop.after else slot.at_head for back in backs} | {home: name}
        names, needed = _versions(graph, live - backs, given)
        phis += [(label, phi(names[label], kind, incoming)) for label, incoming in needed.items()]
        slot.values |= {stop: names[stop] for stop in stops}
        slot.values |= {loop.copies[stop]: loop.copies[name] for stop in stops if stop in loop.copies}
        for place in stray:
            renamed[place][name] = names[place]
    for slot in slots:
        if not slot.values.keys() <= {finish := loop.leaving[loop.after], loop.copies.get(finish)}:
            slot.values[loop.idle] = slot.at_head
            again = [(_UNSET if each == loop.start else slot.at_latch, each) for each in graph.predecessors[loop.head]]
            phis.append((loop.head, phi(slot.at_head, slot.kind, again)))
        stopped = [(slot.values.get(each, _UNSET), each) for each in graph.predecessors[loop.latch]]
        phis.append((loop.latch, phi(slot.at_latch, slot.kind, stopped)))
    return phis


def _through_memory(body: Body, kind: str, stores: list[tuple[str, str]], places: set[str]) -> dict[str, str]:
    """Returns the value's name in each of `places`. Were the local not volatile, the back end would make phis of it."""
    local, names = body.new_name("saved"), {place: body.new_name("kept") for place in sorted(places)}
    body.blocks[body.entry].insert(0, Instruction(f"  {local} = alloca {kind}, addrspace(5)"))
    for label, value in stores:
        body.blocks[label].insert(-1, Instruction(f"  store volatile {kind} {value}, {PRIVATE} {local}"))
    for label, name in names.items():
        first = sum(each.opcode == "phi" for each in body.blocks[label])
        body.blocks[label].insert(first, Instruction(f"  {name} = load volatile {kind}, {PRIVATE} {local}"))
    return names


def _places(name: str, label: str, user: Instruction) -> list[str]:
    """A phi uses a value at the end of the block that it comes from."""
    return [source for value, source in user.incoming if value == name] if user.opcode == "phi" else [label]


def _renamed(each: Instruction, renamed: Mapping[str, Mapping[str, str]], label: str) -> Instruction:
    if each.opcode == "phi":
        return each.with_incoming(
            [(renamed.get(source, {}).get(value, value), source) for value, source in each.incoming]
        )
    return each if renamed[label].keys().isdisjoint(each.operands) else each.renamed(renamed[label])


def _versions(
    graph: Graph, live: set[str], given: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, list[tuple[str, str]]]]:
    """A value's name in each block where it is live, and the phis that this takes. It is `given` in some blocks."""
    names = {label: graph.body.new_name("kept") for label in sorted(live)} | dict(given)
    incoming = {label: graph.predecessors[label] for label in sorted(live, key=graph.rank.__getitem__)}
    same_as: dict[str, str] = {}

    def version(label: str) -> str:
        found = names.get(label, _UNSET)
        while found in same_as:
            found = same_as[found]
        return found

    is_changing = True
    while is_changing:
        is_changing = False
        for label, sources in [*incoming.items()]:
            if len(others := {*map(version, sources)} - {names[label]}) < 2:
                same_as[names[label]] = others.pop() if others else _UNSET
                del incoming[label]
                is_changing = True
    edges = {label: _each_edge(graph, label) for label in incoming}
    needed = {label: [(version(each), each) for each in edges[label]] for label in edges}
    return {label: version(label) for label in names}, needed


def _each_edge(graph: Graph, label: str) -> list[str]:
    """A switch may have several to one block, and a phi lists them all."""
    return [
        source
        for source in graph.predecessors[label]
        for each in graph.body.blocks[source][-1].targets
        if each == label
    ]
