"""Loops that read what other threads write, and yet wait for nobody."""

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.flow import Graph, Loop
from hipify_build._compile.ir.instructions import Instruction, value_in

_ORDERING = deferred(r" (?:syncscope\(.*|unordered|monotonic|acquire|seq_cst)$")
_KEEP_THE_BITS = ("bitcast", "freeze", "inttoptr", "ptrtoint", "addrspacecast")
_NO_ARITHMETIC = ("phi", "select", "load", "atomicrmw", "cmpxchg", "call")
_EQUALITIES = {"eq": True, "oeq": True, "ueq": True, "ne": False, "one": False, "une": False}


def follows_links(graph: Graph, loop: Loop, access: Instruction) -> bool:
    """Each round goes on to the place that the last one read, as in a list or a cuckoo table."""

    def leaves(value: str) -> set[str]:
        """What in the loop it is computed from, by arithmetic alone."""
        pending, found = [value], set()
        while pending:
            label, made = graph.definitions.get(name := pending.pop(), ("", None))
            if made and label in loop.blocks and name not in found:
                found.add(name)
                pending += made.operands if made.opcode not in _NO_ARITHMETIC else ()
        return {name for name in found if graph.definitions[name][1].opcode in _NO_ARITHMETIC}

    address = value_in(_ORDERING.sub("", access.pointer)) if access.opcode != "call" else ""
    chosen = [graph.definitions[name] for name in leaves(address)]
    if len(chosen) != 1 or chosen[0][0] != loop.header or chosen[0][1].opcode != "phi":
        return False
    return all(leaves(value) == {access.result} for value, source in chosen[0][1].incoming if source in loop.blocks)


def is_lock_free(graph: Graph, loop: Loop) -> bool:
    """It goes round only because another thread got ahead of its compare-and-swap."""
    swaps = (each for _, each in graph.body.instructions(loop.blocks) if each.opcode == "cmpxchg")
    return any(_Attempt(graph, loop, swap).always_progresses() for swap in swaps)


class _Attempt:
    def __init__(self, graph: Graph, loop: Loop, swap: Instruction) -> None:
        self._graph, self._loop, self._swap = graph, loop, swap
        self._expected = self._origin(value_in(swap.fields[1]))

    def always_progresses(self) -> bool:
        """It expects what was last seen there, and each round ends the loop if it succeeds."""
        every_round = (label for label in self._loop.blocks if self._dominates_latches(label))
        return self._is_last_seen(self._expected) and any(map(self._leaves_on_success, every_round))

    def _dominates_latches(self, label: str) -> bool:
        return all(self._graph.dominators.is_above(label, latch) for latch in self._loop.latches)

    def _is_last_seen(self, value: str) -> bool:
        made = self._made(value)
        if made and made.opcode == "phi" and self._graph.definitions[value][0] == self._loop.header:
            again = (self._origin(each) for each, source in made.incoming if source in self._loop.blocks)
            return all(self._is_part(each, "0") or self._is_reloaded(each) for each in again)
        return self._is_reloaded(value)

    def _is_reloaded(self, value: str) -> bool:
        made = self._made(value)
        return bool(made and made.opcode == "load" and self._address(made) == self._address(self._swap))

    def _address(self, access: Instruction) -> str:
        return self._origin(_ORDERING.sub("", access.pointer).partition(access.space)[2].strip())

    def _leaves_on_success(self, label: str) -> bool:
        branch = self._graph.body.blocks[label][-1]
        if branch.opcode != "br" or len(branch.targets) != 2:
            return False
        taken = self._on_success(value_in(branch.fields[0]))
        return taken is not None and branch.targets[not taken] not in self._loop.blocks

    def _on_success(self, condition: str) -> bool | None:
        """What it is once the swap has succeeded, if that settles it."""
        made = self._made(condition := self._origin(condition))
        if not made:
            return {"true": True, "false": False}.get(condition)
        if self._is_part(condition, "1"):
            return True
        operands = [*map(value_in, made.fields)]
        if made.opcode in ("icmp", "fcmp"):
            compared = {*map(self._origin, operands)} - {self._expected}
            if len(compared) != 1 or len({*operands}) != 2 or not self._is_part(compared.pop(), "0"):
                return None
            return next((_EQUALITIES[word] for word in made.rest.split() if word in _EQUALITIES), None)
        values = [*map(self._on_success, operands)] if made.opcode in ("select", "and", "or", "xor") else [None]
        if made.opcode == "select":
            chosen = {values[1 if values[0] else 2]} if values[0] is not None else {*values[1:]}
            return chosen.pop() if len(chosen) == 1 else None
        if made.opcode == "xor":
            return None if None in values else values[0] != values[1]
        deciding = made.opcode == "or"
        return deciding if deciding in values else None if None in values else not deciding

    def _is_part(self, value: str, index: str) -> bool:
        made = self._made(value)
        return bool(
            made and made.opcode == "extractvalue" and (made.operands[-1], made.fields[1]) == (self._swap.result, index)
        )

    def _made(self, value: str) -> Instruction | None:
        """The instruction, if it is in the loop."""
        label, made = self._graph.definitions.get(value, ("", None))
        return made if label in self._loop.blocks else None

    def _origin(self, value: str) -> str:
        while (made := self._graph.definitions.get(value)) and made[1].opcode in _KEEP_THE_BITS and made[1].operands:
            value = made[1].operands[0]
        return value
