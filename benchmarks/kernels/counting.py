"""Count the instructions that a wavefront runs through a kernel, in clang's assembly."""

import heapq
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

_KERNEL = re.compile(r"^(\w+):.*?^\.Lfunc_end", re.MULTILINE | re.DOTALL)
_LINE = re.compile(r"^(?:(\.L\w+):|\t([a-z]\w+) ?([^;\n]*))", re.MULTILINE)
_LOAD = re.compile(r"(?:global|flat)_load_(?:dword|b32|b64|b96|b128)")

Flags = frozenset[tuple[str, bool]]  # the scalar registers that are known to be all ones, or zero


class Instruction(NamedTuple):
    opcode: str
    operands: list[str]


def bodies(assembly: str) -> dict[str, str]:
    return {found[1]: found[0] for found in _KERNEL.finditer(assembly)}


def way_through(body: str, loads: int = 0, through: str = "") -> tuple[str, ...]:
    """The opcodes on the shortest way that has so many loads, an opcode that starts so, and no call.

    Code that some lanes skip still counts, and a loop counts once.
    """
    code, labels = _parsed(body)
    order, seen = count(), set()
    ways: list[tuple[int, int, int, int, Flags, tuple[str, ...]]] = [(0, 0, 0, 0, frozenset(), ())]
    while ways:
        skips, length, _, at, flags, passed = heapq.heappop(ways)
        opcode, operands = code[at]
        passed = (*passed, opcode)
        progress = (
            min(sum(map(bool, map(_LOAD.match, passed))), loads),
            any(each.startswith(through) for each in passed),
        )
        if opcode == "s_endpgm" and progress == (loads, True):
            return passed
        if (at, flags, progress) not in seen and opcode not in ("s_endpgm", "s_swappc_b64", "s_trap"):
            seen.add((at, flags, progress))
            for is_taken in _choices(opcode, flags):
                following = labels[operands[0]] if is_taken else at + 1
                skipped = skips + (is_taken and "exec" in opcode)
                heapq.heappush(ways, (skipped, length + 1, next(order), following, _after(code[at], flags), passed))
    raise ValueError(f"no way through {body.partition(':')[0]} has {loads} loads and no call")


def _parsed(body: str) -> tuple[list[Instruction], dict[str, int]]:
    code: list[Instruction] = []
    labels: dict[str, int] = {}
    for label, opcode, operands in _LINE.findall(body):
        if label:
            labels[label] = len(code)
        else:
            code.append(Instruction(opcode, operands.strip().replace("vcc_lo", "vcc").split(", ")))
    return code, labels


def _choices(opcode: str, flags: Flags) -> Iterator[bool]:
    """Whether it may jump, or go on."""
    vcc = dict(flags).get("vcc")
    if opcode.startswith("s_cbranch_vcc") and vcc is not None:
        yield vcc == opcode.endswith("nz")
    else:
        yield from {"s_branch": [True]}.get(opcode, [False, True] if opcode.startswith("s_cbranch") else [False])


def _after(instruction: Instruction, flags: Flags) -> Flags:
    """clang makes `else` a second `if`, on a flag that the first sets. No way may skip both."""
    (opcode, (written, *read)), known = instruction, dict(flags)
    value = None
    if opcode.startswith("s_mov_b"):
        value = {"0": False, "-1": True, **known}.get(read[0])
    elif (
        opcode.startswith(("s_and_b", "s_andn2_b", "s_and_not1_b")) and read[0].startswith("exec") and read[1] in known
    ):
        value = known[read[1]] == opcode.startswith("s_and_b")
    known.pop(written, None)
    return frozenset((known if value is None else {**known, written: value}).items())
