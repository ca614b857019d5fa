"""Where the threads of a function wait: at barriers, at `_sync` operations, and in loops that watch memory."""

import re
from collections.abc import Iterator
from functools import cached_property

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir import lockstep_libraries, markers, retries
from hipify_build._compile.ir.calls import Calls
from hipify_build._compile.ir.dependence import Dependence, may_be_private
from hipify_build._compile.ir.flow import Body, Graph, Loop, reach
from hipify_build._compile.ir.instructions import ANY_SPACE, PRIVATE, SHARED, Instruction, leading_type
from hipify_build._compile.ir.lockstep_libraries import SENSES
from hipify_build._compile.ir.module import Function, Module

BARRIER, SPIN = "barrier", "spin"  # beside the kinds of markers
NO_WAIT = '"hipify-no-wait"'  # on a call by pointer whose waiting targets have been taken out
BARRIER_CALL = "@llvm.amdgcn.s.barrier"
_MEETINGS = {BARRIER: rf"{re.escape(BARRIER_CALL)}\(\)"}
_MEETINGS |= {kind: markers.PREFIX + kind for kind in (markers.READ, markers.BALLOT, markers.MEET, markers.GATHER)}
_WRITES = r"\b(?:store|atomicrmw|cmpxchg)\b|@llvm\.mem"
_SENSES = deferred(SENSES)


class Summary:
    """What a call to each function of a module may do."""

    def __init__(self, module: Module) -> None:
        self.module, self.calls = module, Calls(module)
        self.sensing, self.writing = self.calls.reaching(SENSES + r"|\bfence\b"), self.calls.reaching(_WRITES)
        self._by_kind = {kind: self.calls.reaching(pattern) for kind, pattern in _MEETINGS.items()}
        self._by_kind[SPIN] = set()
        read = {name: Waits(module.functions[name], self) for name in self.sensing}
        self._by_kind[SPIN] = self.calls.leading_to({name for name, each in read.items() if each.spins})
        self._leaves = {name: each for name, each in read.items() if not self.calls.callees[name]}
        self.waiting = set[str]().union(*self._by_kind.values())

    def waits_in(self, name: str) -> "Waits":
        """The caller may change it."""
        return self._leaves.pop(name, None) or Waits(self.module.functions[name], self)

    def targets(self, call: Instruction) -> list[str]:
        if call.callee.startswith("%"):
            return [] if self._is_sifted(call) else self.calls.address_taken
        return [call.callee[1:]] if call.callee[1:] in self.module.functions else []

    def _is_sifted(self, call: Instruction) -> bool:
        group = re.search(r"\) (#\d+)", call.text)
        return bool(group and NO_WAIT in self.module.numbered(group[1]))

    def kinds(self, instruction: Instruction) -> set[str]:
        if not instruction.callee:
            return set()
        if instruction.callee == BARRIER_CALL:
            return {BARRIER}
        if kind := markers.kind_of(instruction):
            return {kind}
        targets = self.targets(instruction)
        return {kind for kind, names in self._by_kind.items() if not names.isdisjoint(targets)} if targets else set()


class Waits:
    """Each branch, and each wait that is one instruction, gets a block of its own."""

    def __init__(self, function: Function, summary: Summary) -> None:
        self.summary, self.body = summary, Body(function)
        start = self.body.blocks[self.body.entry][-1]  # a region may begin there, but the entry can be in no loop
        self.body.isolate(lambda each: each is start or len(each.targets) > 1 or (each.callee and summary.kinds(each)))
        self.kinds = {label: kinds for label, block in self.body.blocks.items() if (kinds := summary.kinds(block[0]))}
        whole = Graph(self.body)
        alive = [label for label in whole.order if label in self.kinds or self.body.blocks[label][-1].opcode == "ret"]
        # What leads only to a trap, as a failed assertion does, never comes back to meet anyone.
        self.graph = Graph(self.body, ignored=set(whole.order) - reach(alive, whole.predecessors))

    def of_kind(self, kind: str) -> set[str]:
        return {label for label, kinds in self.kinds.items() if kind in kinds and label in self.graph.rank}

    @cached_property
    def spins(self) -> list[Loop]:
        """The loops that may go round until another thread does something."""
        return [*filter(self._is_spin, self.graph.loops)]

    @cached_property
    def writes(self) -> set[str]:
        """The blocks whose effects another thread may see. A return may lead to any."""
        return {label for label, each in self.body.instructions(self.graph.order) if self._space_written(each)}

    @cached_property
    def signals(self) -> set[str]:
        """Those of them that may end some thread's spin. Other kernels and the host cannot see shared memory."""
        watched = (each for loop in self.spins for _, each in self._senses(loop))
        if self.of_kind(SPIN) or any(each.opcode == "call" or each.space in (ANY_SPACE, SHARED) for each in watched):
            return self.writes
        blocks = self.body.instructions(self.writes)
        return {label for label, each in blocks if self._space_written(each) not in ("", SHARED)}

    def _space_written(self, each: Instruction) -> str:
        space = ""
        if each.opcode in ("store", "atomicrmw", "cmpxchg"):
            space = each.space
        elif each.callee.startswith("@llvm.mem"):
            space = leading_type(each.arguments[0])
        elif (each.opcode == "ret" and not self.body.function.is_kernel) or (
            each.opcode == "call" and self._may_write(each)
        ):
            space = ANY_SPACE
        return "" if space == PRIVATE else space

    def _may_write(self, call: Instruction) -> bool:
        if not call.callee:
            return "~{memory}" in call.text and '"", "' not in call.text
        if call.callee.startswith("@llvm."):
            return "store" in call.callee or "atomic" in call.callee
        is_unknown = call.callee[1:] not in self.summary.module.functions and not markers.kind_of(call)
        return is_unknown or call.callee[1:] in self.summary.writing

    def _is_spin(self, loop: Loop) -> bool:
        senses = [each.result for _, each in self._senses(loop) if not retries.follows_links(self.graph, loop, each)]
        if not senses or retries.is_lock_free(self.graph, loop):
            return False
        if all(
            lockstep_libraries.runs_in_step(self.summary.module, self.body.blocks[latch][-1]) for latch in loop.latches
        ):
            return False
        inside = (each for _, each in self.body.instructions(loop.blocks))
        senses += [
            each.result for each in inside if each.opcode == "load" and may_be_private(each, self.body.has_locals)
        ]
        deciding = Dependence(self.graph, filter(None, senses), loop.blocks).branches
        return any(loop.header in self.graph.apart(branch) for branch in deciding)

    def _senses(self, loop: Loop) -> Iterator[tuple[str, Instruction]]:
        """After a fence, a plain load sees others' writes too. A barrier's fences do not make a loop a spin."""
        inside = [*self.body.instructions(loop.blocks)]
        calls = {each for _, each in inside if not self.summary.sensing.isdisjoint(self.summary.targets(each))}
        reloads = calls or any(each.opcode == "fence" or "~{memory}" in each.text for _, each in inside)
        reloads = reloads and loop.blocks.isdisjoint(self.of_kind(BARRIER))
        for label, each in inside:
            is_access = each.opcode in ("load", "atomicrmw", "cmpxchg") and each.space != PRIVATE
            if each in calls or (is_access and (reloads or _SENSES.search(each.text))):
                yield label, each
