"""AMD's matrix instructions, and which of NVIDIA's registers each of their lanes stands for.

In NVIDIA's layout lane 4 g + t holds word t of row g, in one register for the upper eight rows and in another for the
lower. An instruction here makes the transposed product of 16 rows by 16 columns. So a lane has row `lane % 16`, both of
A and of the sums, and sums can be the next product's A as they lie. The two registers become two copies: on CDNA one
for each warp of the wavefront, and on RDNA one for even t and one for odd.
"""

import re
from typing import NamedTuple

from hipify_build._compile.ir.markers import WARP, Wavefront
from hipify_build._compile.ir.module import Function, Module

FORMATS = ("", "f16", "bf16", "tf32", "s8", "u8", "fp8", "bf8")  # numbered as in hipify/matrix/formats.h
COPIES = (0, 1)
_ROWS, _TILE, _QUAD = 16, 8, 4

# For each lane of the wavefront: which of some registers it stands for, and in which lane.
Pattern = tuple[tuple[int, int], ...]


class Unit(NamedTuple):
    """One instruction. Its first operand is B."""

    name: str
    operand: str  # the type
    words: int  # in an operand
    sums: str  # the type of one
    flags: tuple[str, str, str] = ("", "", ", i32 0, i32 0, i32 0")  # ahead of each operand, and after the sums


class Cores(NamedTuple):
    gpu: str
    lanes: int
    groups: int  # of 16 lanes, among which a row's words are shared out

    @property
    def warps(self) -> range:
        return range(self.lanes // WARP)

    @property
    def sums(self) -> int:
        """In each lane, for one instruction."""
        return _ROWS * _ROWS // self.lanes

    def unit(self, a: str, b: str) -> Unit | None:
        return self._mfma(a, b) if self.lanes > WARP else self._wmma(a, b)

    def _mfma(self, a: str, b: str) -> Unit | None:
        if a[-1] == "8" and a[0] in "fb" and self.gpu == "gfx950":  # gfx942's fp8 is not NVIDIA's
            return Unit(f"mfma.f32.16x16x32.{b}.{a}", "i64", 2, "float")
        bytes_ = ("16x16x16i8", "i32", 1) if self.gpu == "gfx90a" else ("16x16x32.i8", "i64", 2)
        units = {
            "f16": Unit("mfma.f32.16x16x16f16", "<4 x half>", 2, "float"),
            "bf16": Unit("mfma.f32.16x16x16bf16.1k", "<4 x i16>", 2, "float"),
            "tf32": Unit("mfma.f32.16x16x4f32", "float", 1, "float"),
            "s8": Unit(f"mfma.i32.{bytes_[0]}", *bytes_[1:], "i32"),
        }
        return units.get(a) if a == b else None

    def _wmma(self, a: str, b: str) -> Unit | None:
        words = (8 if a.endswith("16") else 4) // self.groups
        if a.endswith("16"):
            element, suffix = ("half", "f16") if a == "f16" else ("i16", "i16")
            name = f"wmma.f32.16x16x16.{a}.v8f32.v{2 * words}{suffix}"
            return Unit(name, f"<{2 * words} x {element}>", words, "float", ("", "", ""))
        if a in ("s8", "u8"):
            signs = (f"i1 {str(each == 's8').lower()}, " for each in (b, a))
            name = f"wmma.i32.16x16x16.iu8.v8i32.v{words}i32"
            return Unit(name, f"<{words} x i32>", words, "i32", (next(signs), next(signs), ", i1 false"))
        if a != "tf32" and self.groups > 1:
            return Unit(f"wmma.f32.16x16x16.{b}.{a}.v8f32.v2i32", "<2 x i32>", words, "float", ("", "", ""))
        return None

    def copy(self, number: int) -> Pattern:
        """Of a pair of registers: those for the upper and the lower rows."""
        is_cdna = self.lanes > WARP
        starts = (
            number * WARP + lane // _ROWS if is_cdna else lane // _ROWS * 2 + number for lane in range(self.lanes)
        )
        return tuple((lane // _TILE % 2, start + lane % _TILE * _QUAD) for lane, start in enumerate(starts))

    def place_of_sum(self, copy: int, tile: int, column: int) -> tuple[int, int]:
        """The warp whose instruction has it, and its number there. Two of NVIDIA's tiles lie side by side."""
        return (copy, 2 * tile + column) if self.lanes > WARP else (0, 4 * copy + 2 * tile + column)

    def words(self, depth: int) -> range:
        """Those that a lane holds of a row that is `depth` tiles long."""
        return range(depth * _QUAD // self.groups)

    def of_a(self, warp: int, word: int, depth: int, is_in_order: bool) -> Pattern:
        steps = self._along_k(word, depth, is_in_order)
        return tuple(
            (2 * step + lane // _TILE % 2, warp * WARP + lane % _TILE * _QUAD + t)
            for lane, (step, t) in enumerate(steps)
        )

    def of_b(self, warp: int, word: int, depth: int, is_in_order: bool) -> Pattern:
        """Its columns go in so shuffled that the sums come out as `copy` has them."""
        places = zip(map(self._column, range(self.lanes)), self._along_k(word, depth, is_in_order), strict=True)
        return tuple((tile * depth + step, warp * WARP + column * _QUAD + t) for (tile, column), (step, t) in places)

    def _along_k(self, word: int, depth: int, is_in_order: bool) -> list[tuple[int, int]]:
        """A and B need only agree. In order, a lane's words are neighbours in memory; else they lie as sums do."""
        groups, share = (lane // _ROWS % self.groups for lane in range(self.lanes)), _QUAD // self.groups
        if is_in_order:
            return [divmod(group * share * depth + word, _QUAD) for group in groups]
        return [(word // share, group * share + word % share) for group in groups]

    def _column(self, lane: int) -> tuple[int, int]:
        row = lane % _ROWS
        row = row % 2 * _TILE + row // 2 if self.groups == 1 else row  # RDNA3 deals rows out to its halves in turn
        return row // 2 % 2, row // _QUAD * 2 + row % 2


def of(module: Module, function: Function) -> Cores | None:
    found = re.search(r'"target-cpu"="(gfx(?:90a|9[45]\d|1(1[05]|20)\d))"', module.attributes(function))
    lanes = Wavefront(module, function).lanes
    if not found or (lanes == WARP) != bool(found[2]):
        return None
    return Cores(found[1], lanes, {None: 4, "20": 2}.get(found[2], 1))
