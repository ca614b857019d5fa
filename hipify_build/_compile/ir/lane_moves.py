"""AMD's instructions that move a word between lanes in a fixed pattern, and the cheapest of them for a given one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

ZERO, ANY = -1, -2  # in place of the lane that is read
_UNKNOWN = -3
_QUAD, _ROW, _HALF = 4, 16, 32  # lanes
_ALL = 0xF  # rows, or banks

Pattern = tuple[int, ...]  # the lane that each lane reads


class Gpu(NamedTuple):
    lanes: int
    is_rdna: bool
    can_select: bool  # by a constant set of lanes


class Move(NamedTuple):
    """A `dpp` writes some rows and banks, a `keep` zeroes all others, and a `select` writes the lanes of `control`."""

    kind: Literal["own", "zero", "dpp", "keep", "swizzle", "permlane16", "permlanex16", "select_own", "select_zero"]
    control: int = 0
    rows: int = _ALL
    banks: int = _ALL


# Beside the count of instructions, a swizzle goes through the shared-memory unit.
_COSTS = {"own": 0, "zero": 0, "dpp": 2, "permlane16": 4, "permlanex16": 4, "swizzle": 5}
_COSTS |= {"keep": 2, "select_own": 3, "select_zero": 3}
_COST_OF_BPERMUTE = 9


def cost_of(moves: tuple[Move, ...]) -> int:
    return sum(_COSTS[move.kind] for move in moves) if moves else _COST_OF_BPERMUTE


@cache
def pattern_of_dpp(control: int, gpu: Gpu) -> Pattern:
    """Empty if we have no use for that control. A lane with nothing to read may get anything."""
    quads = tuple(lane - lane % _QUAD + (control >> lane % _QUAD * 2 & 3) for lane in range(gpu.lanes))
    found = (pattern for move, pattern in _moves(quads, gpu) if move == Move("dpp", control))
    return tuple(source if source >= 0 else ANY for source in next(found, ()))


def pattern_of_swizzle(control: int, gpu: Gpu) -> Pattern:
    kept, added, flipped = control & 31 | _HALF, control >> 5 & 31, control >> 10
    return tuple((lane & kept | added) ^ flipped for lane in range(gpu.lanes)) if 0 <= flipped < _HALF else ()


@cache
def cheapest(wanted: Pattern, gpu: Gpu, may_swizzle: bool = False) -> tuple[Move, ...]:
    """One move, or one and another that corrects some lanes. Empty if no two will do."""
    moves = ((move, pattern) for move, pattern in _moves(wanted, gpu) if may_swizzle or move.kind != "swizzle")
    wrong = {move: _wrong_lanes(pattern, wanted) for move, pattern in moves}
    zero, own = wrong[Move("zero")], wrong[Move("own")]
    plans: list[tuple[Move, ...]] = []
    for first, missed in wrong.items():
        if not missed:
            plans.append((first,))
            continue
        rows, banks, written = _rows_and_banks(missed, gpu.lanes)
        fits = (move for move, lanes in wrong.items() if move.kind == "dpp" and not lanes & written)
        if second := next(fits, None):
            plans.append((first, second._replace(rows=rows, banks=banks)))
        rows, banks, kept = _rows_and_banks(zero, gpu.lanes)
        if not missed & kept:
            plans.append((first, Move("keep", _packed([*range(_QUAD)], 2), rows, banks)))
        if gpu.can_select and not (missed & own and missed & zero):
            plans.append((first, Move("select_zero" if missed & own else "select_own", missed)))
    return min(plans, key=lambda plan: (cost_of(plan), len(plan)), default=())


def _wrong_lanes(pattern: Iterable[int], wanted: Pattern) -> int:
    return sum(
        1 << lane for lane, (got, asked) in enumerate(zip(pattern, wanted, strict=True)) if asked not in (got, ANY)
    )


def _rows_and_banks(lanes: int, count: int) -> tuple[int, int, int]:
    """The least that hold these lanes, and all the lanes in them."""
    places = [(1 << lane // _ROW, 1 << lane % _ROW // _QUAD) for lane in range(count)]
    rows, banks = (sum({place[axis] for lane, place in enumerate(places) if lanes >> lane & 1}) for axis in (0, 1))
    return rows, banks, sum(1 << lane for lane, (row, bank) in enumerate(places) if row & rows and bank & banks)


def _moves(wanted: Pattern, gpu: Gpu) -> Iterator[tuple[Move, list[int]]]:
    lanes = range(gpu.lanes)
    yield Move("own"), [*lanes]
    yield Move("zero"), [ZERO] * gpu.lanes
    for control, places in _within_rows(wanted, gpu):
        yield Move("dpp", control), [_in_row(lane, places[lane % _ROW]) for lane in lanes]
    if gpu.is_rdna:
        places = _commonest(wanted, _ROW)
        yield Move("permlane16", _packed(places, 4)), [_in_row(lane, places[lane % _ROW]) for lane in lanes]
        yield Move("permlanex16", _packed(places, 4)), [_in_row(lane ^ _ROW, places[lane % _ROW]) for lane in lanes]
    else:
        yield Move("dpp", 0x130), [*lanes[1:], ZERO]  # wave_shl:1
        yield Move("dpp", 0x138), [ZERO, *lanes[:-1]]  # wave_shr:1
        yield (
            Move("dpp", 0x142),
            [lane - lane % _ROW - 1 if lane >= _ROW else _UNKNOWN for lane in lanes],
        )  # row_bcast:15
    kept, flipped = _commonest_bits(wanted)
    yield Move("swizzle", kept | flipped << 10), [lane & (kept | _HALF) ^ flipped for lane in lanes]


def _within_rows(wanted: Pattern, gpu: Gpu) -> Iterator[tuple[int, list[int]]]:
    """DPP's controls, each with the place that every lane of a row reads."""
    row = range(_ROW)
    for quad in ([*range(_QUAD)], _commonest(wanted, _QUAD)):
        yield _packed(quad, 2), [place - place % _QUAD + quad[place % _QUAD] for place in row]
    yield 0x140, [place ^ 15 for place in row]  # row_mirror
    yield 0x141, [place ^ 7 for place in row]  # row_half_mirror
    for step in row[1:]:
        yield 0x100 + step, [place + step for place in row]  # row_shl
        yield 0x110 + step, [place - step for place in row]  # row_shr
        yield 0x120 + step, [(place - step) % _ROW for place in row]  # row_ror
    for step in row if gpu.is_rdna else ():
        yield 0x150 + step, [step] * _ROW  # row_share
        yield 0x160 + step, [place ^ step for place in row]  # row_xmask


def _in_row(lane: int, place: int) -> int:
    return lane - lane % _ROW + place if 0 <= place < _ROW else ZERO


def _packed(places: list[int], bits: int) -> int:
    return sum(place << bits * index for index, place in enumerate(places))


def _commonest(wanted: Pattern, size: int) -> list[int]:
    """For each place in a group of that size, the place that most such lanes read."""
    counts = (Counter(source % size for source in wanted[place::size] if source >= 0) for place in range(size))
    return [max(each, key=each.__getitem__, default=0) for each in counts]


def _commonest_bits(wanted: Pattern) -> tuple[int, int]:
    """Masks such that `lane & kept ^ flipped` agrees with most lanes, bit by bit."""
    reads = [(lane, source) for lane, source in enumerate(wanted) if source >= 0]
    kept = flipped = 0
    for bit in (1, 2, 4, 8, 16):
        ways = Counter((keep, (lane & keep ^ source) & bit) for lane, source in reads for keep in (bit, 0))
        keep, flip = max(ways, key=ways.__getitem__, default=(0, 0))
        kept, flipped = kept | keep, flipped | flip
    return kept, flipped
