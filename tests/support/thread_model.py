"""A block whose threads each run on their own, in a random order, and wait by the rules of CUDA's manual for sm_80.

A thread is a generator. It yields None to let others run, or a `Meeting`; it gets back what the others brought to that.
"""

import random
from collections import defaultdict
from types import SimpleNamespace
from typing import NamedTuple

THREADS = 128
_PATIENCE = 3  # rounds in which no thread gets anywhere


class UndefinedError(Exception):
    """CUDA does not promise that this kernel ends, or what it computes."""


class Meeting(NamedTuple):
    kind: str
    members: frozenset
    brought: int = 0
    excuses_exited: bool = True


class Block:
    def __init__(self, kernel, seed):
        self.memory = defaultdict(int)
        self.progress = 0
        self.threads = [SimpleNamespace(x=t, phase=0) for t in range(THREADS)]
        self._order = random.Random(seed)
        self._running = {t: kernel(self, self.threads[t], t, t % 32, t // 32) for t in range(THREADS)}
        self._waiting, self._answers = {}, {}

    def run(self):
        """Returns each thread's `x`, and then the sums that locks guard."""
        idle = 0
        while self._running:
            before = self.progress
            for t in self._order.sample(sorted(self._running), len(self._running)):
                self._step(t)
            self._release()
            idle = idle + 1 if self.progress == before else 0
            if idle > _PATIENCE:
                raise UndefinedError("it hangs")
        return [each.x for each in self.threads] + [self.memory["sum", index] for index in range(8)]

    def write(self, place, value):
        self.memory[place] = value % 2**32
        self.progress += 1

    def until(self, place, wanted):
        while self.memory[place] != wanted:
            yield
        self.progress += 1

    def _step(self, t):
        if t in self._waiting:
            return
        try:
            if meeting := self._running[t].send(self._answers.pop(t, None)):
                if t not in meeting.members:
                    raise UndefinedError("a mask leaves out its own thread")
                self._waiting[t] = meeting
                self.progress += 1
        except StopIteration:
            del self._running[t]
            self.progress += 1

    def _release(self):
        arrived = defaultdict(dict)
        for t, meeting in self._waiting.items():
            arrived[meeting._replace(brought=0)][t] = meeting.brought
        for meeting, brought in arrived.items():
            if brought.keys() == (
                meeting.members & self._running.keys() if meeting.excuses_exited else meeting.members
            ):
                self.progress += 1
                for t in brought:
                    del self._waiting[t]
                    self._answers[t] = brought


def in_block(kind, brought=0):
    return Meeting(kind, frozenset(range(THREADS)), brought)


def in_warp(kind, warp, mask, brought=0):
    return Meeting(kind, frozenset(32 * warp + lane for lane in range(32) if mask >> lane & 1), brought)


def in_warps(number, *warps):
    members = frozenset(32 * warp + lane for warp in warps for lane in range(32))
    return Meeting(f"barrier {number}", members, excuses_exited=False)


def from_thread(brought, t):
    if t not in brought:
        raise UndefinedError("it reads from a thread that is not there")
    return brought[t]
