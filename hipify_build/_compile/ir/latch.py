"""What the lanes of a scheduled region do between two rounds: find those whose wait is over."""

from typing import NamedTuple

from hipify_build._compile.ir.flow import Body
from hipify_build._compile.ir.instructions import Instruction, phi
from hipify_build._compile.ir.markers import Wavefront

RUNNABLE, AT_BARRIER = "0", "1"  # keys; lanes with any higher one wait for the lanes that they name
DONE = "-1"  # a place
_FIRST_TO_KEEP_VOTES_APART = 17  # an older clang reuses a vote's outcome where fewer lanes run


class State(NamedTuple):
    """What a lane notes when it stops."""

    place: str = "undef"
    key: str = RUNNABLE  # what it waits for; lanes meet only if theirs are the same
    lanes: str = "undef"
    address: str = "undef"
    value: str = "undef"
    vote: str = "false"


STATE_TYPES = ("i32", "i32", "i64", "i32", "i32", "i1")


class Decided(NamedTuple):
    block: str
    key: str
    got: str = "undef"
    votes: str = "undef"


class Lines:
    """Instructions that are being written."""

    def __init__(self, body: Body, wavefront: Wavefront, clang_version: int) -> None:
        self.body, self.wavefront, self._clang_version = body, wavefront, clang_version
        self._lines: list[str] = []

    def take(self) -> list[Instruction]:
        lines, self._lines = self._lines, []
        return [*map(Instruction, lines)]

    def end(self, label: str, terminator: str, *phis: Instruction) -> None:
        self.body.blocks[label] = [*phis, *self.take(), Instruction(f"  {terminator}")]

    def add(self, text: str) -> str:
        self._lines.append(f"  {(name := self.body.new_name('v'))} = {text}")
        return name

    def do(self, name: str) -> None:
        self._lines.append(f"  {self.wavefront.call('void', name)}")

    def fence_off(self) -> None:
        """Keeps the back end from copying the block into the paths that lead to it."""
        self.do("amdgcn.wave.barrier")

    def ballot(self, vote: str, name: str = "") -> str:
        self._lines += self.wavefront.ballot(name := name or self.body.new_name("v"), vote)
        return name

    def nobody(self, vote: str) -> str:
        return self.add(f"icmp eq i64 {self.ballot(vote)}, 0")

    def live_lanes(self, name: str = "") -> str:
        vote = "true"
        if self._clang_version < _FIRST_TO_KEEP_VOTES_APART:
            one = self.add('call i32 asm sideeffect "", "=v,0"(i32 1)')
            vote = self.add(f"icmp ne i32 {one}, 0")
        return self.ballot(vote, name)

    def any_missing(self, lanes: str, live: str) -> str:
        absent = self.add(f"xor i64 {live}, {self.live_lanes()}")
        return self.add(f"icmp ne i64 {self.add(f'and i64 {absent}, {lanes}')}, 0")

    def read(self, address: str, value: str) -> str:
        self._lines.append(self.wavefront.read(name := self.body.new_name("v"), address, value))
        return name


def decide(lines: Lines, label: str, state: State, keys: set[int], head: str) -> Decided:
    """Writes the blocks from `label` to the head. `keys` are those that lanes may have."""
    decided = Decided(label, state.key)
    if max(keys, default=0) > int(AT_BARRIER):
        decided = _release_groups(lines, label, state, max(keys))
    phis = lines.body.blocks.pop(decided.block, [])
    if int(AT_BARRIER) not in keys:
        lines.end(decided.block, f"br label {head}", *phis)
        return decided
    meeting, last = lines.body.new_name("barrier"), lines.body.new_name("decided")
    have_all_come = lines.nobody(lines.add(f"icmp ne i32 {decided.key}, {AT_BARRIER}"))
    key = lines.add(f"select i1 {have_all_come}, i32 {RUNNABLE}, i32 {decided.key}")
    lines.end(decided.block, f"br i1 {have_all_come}, label {meeting}, label {last}", *phis)
    lines.do("amdgcn.s.barrier")
    lines.end(meeting, f"br label {last}")
    lines.end(last, f"br label {head}")
    return decided._replace(block=last, key=key)


def _release_groups(lines: Lines, label: str, state: State, highest_key: int) -> Decided:
    body = lines.body
    grouping, forcing, released = (body.new_name(hint) for hint in ("groups", "stuck", "released"))
    is_waiting = lines.add(f"icmp ugt i32 {state.key}, {AT_BARRIER}")
    lines.end(label, f"br i1 {lines.nobody(is_waiting)}, label {released}, label {grouping}")
    is_ready = _is_group_complete(lines, state, is_waiting)
    got, votes = lines.read(state.address, state.value), lines.ballot(state.vote)
    key = lines.add(f"select i1 {is_ready}, i32 {RUNNABLE}, i32 {state.key}")
    is_stuck = lines.nobody(lines.add(f"icmp eq i32 {key}, {RUNNABLE}"))
    lines.end(grouping, f"br i1 {is_stuck}, label {forcing}, label {released}")
    # A mask names lanes that will never come. The earliest wait goes on without them, as it would in step.
    is_earliest = is_waiting
    for bit in (1 << power for power in reversed(range(highest_key.bit_length()))):
        is_lower = lines.add(f"icmp eq i32 {lines.add(f'and i32 {state.key}, {bit}')}, 0")
        is_lower = lines.add(f"and i1 {is_earliest}, {is_lower}")
        is_earliest = lines.add(f"select i1 {lines.nobody(is_lower)}, i1 {is_earliest}, i1 {is_lower}")
    forced = lines.add(f"select i1 {is_earliest}, i32 {RUNNABLE}, i32 {state.key}")
    lines.end(forcing, f"br label {released}")
    decided = Decided(released, *(body.new_name(hint) for hint in ("key", "got", "votes")))
    body.blocks[released] = [
        phi(decided.key, "i32", [(state.key, label), (key, grouping), (forced, forcing)]),
        phi(decided.got, "i32", [("undef", label), (got, grouping), (got, forcing)]),
        phi(decided.votes, "i64", [("undef", label), (votes, grouping), (votes, forcing)]),
    ]
    return decided


def _is_group_complete(lines: Lines, state: State, is_waiting: str) -> str:
    """Each lane compares its wait with that of the next in its group. If all of a group agree so, all are alike."""
    add, call = lines.add, lines.wavefront.call
    lane = add(
        call("i32", "amdgcn.mbcnt.hi", "i32 -1", f"i32 {add(call('i32', 'amdgcn.mbcnt.lo', 'i32 -1', 'i32 0'))}")
    )
    own = add(f"shl i64 1, {add(f'zext i32 {lane} to i64')}")
    named = add(f"select i1 {is_waiting}, i64 {state.lanes}, i64 0")
    group = add(f"and i64 {add(f'or i64 {named}, {own}')}, {lines.live_lanes()}")
    later = add(f"and i64 {group}, {add(f'mul i64 {own}, -2')}")
    candidates = add(f"select i1 {add(f'icmp eq i64 {later}, 0')}, i64 {group}, i64 {later}")
    following = add(f"trunc i64 {add(call('i64', 'cttz.i64', f'i64 {candidates}', 'i1 true'))} to i32")
    address, agrees = add(f"shl i32 {following}, 2"), is_waiting
    halves = [
        add(f"trunc i64 {add(f'lshr i64 {group}, {shift}')} to i32") for shift in range(0, lines.wavefront.lanes, 32)
    ]
    for word in (state.key, *halves):
        agrees = add(f"and i1 {agrees}, {add(f'icmp eq i32 {word}, {lines.read(address, word)}')}")
    return add(f"icmp eq i64 {add(f'and i64 {group}, {lines.ballot(agrees)}')}, {group}")
