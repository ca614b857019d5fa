"""PTX's matrix instructions as calls into hipify/matrix/ptx.h. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx import accesses, warp
from hipify_build._translate.ptx.program import Program, Untranslatable, assign, elements, spread

_HEADER = "matrix/ptx.h"
_TILE = 8  # rows
_TILE_WORDS = 4
_PER_WORD = {"f16": 2, "bf16": 2, "tf32": 1, "f64": 1, "s8": 4, "u8": 4, "s4": 8, "u4": 8, "b1": 32}
_FP8 = ("e4m3", "e5m2")
_PER_WORD |= dict.fromkeys(_FP8, 4)
_SUMS = {
    "f16": ("f16", "f32"),
    "bf16": ("f32",),
    "tf32": ("f32",),
    "f64": ("f64",),
    **dict.fromkeys(_FP8, ("f16", "f32")),
}
_TYPES = {*_PER_WORD, "f32", "s32"}
_SHAPE = re.compile(r"m(8|16)n8k([0-9]{1,3})")
_MOVED = {"x1": 1, "x2": 2, "x4": 4}
_TRANSFER_WORDS = {"sync", "aligned", "m8n8", "b16", "trans", *accesses.SHARED, *_MOVED}


class _Product:
    """The modifiers of `mma`, which PTX takes in any order."""

    def __init__(self, opcode: str) -> None:
        words = opcode.split(".")[1:]
        types = [word for word in words if word in _TYPES]
        shapes = [found for word in words if (found := _SHAPE.fullmatch(word))]
        self.layouts = [word for word in words if word in ("row", "col")]
        self.extras = set(words) - {"sync", "aligned", "rn", *types, *self.layouts, *(shape[0] for shape in shapes)}
        if (len(types), len(shapes), len(self.layouts)) != (4, 1, 2):
            raise Untranslatable(opcode)
        self.d, self.a, self.b, self.c = types
        self.m, self.k = int(shapes[0][1]), int(shapes[0][2])
        self.is_by_quads = (self.m, self.k, self.a) == (8, 4, "f16")
        self.rows, self.depth = self.m // _TILE, self.k // (_TILE_WORDS * _PER_WORD.get(self.a, 1))
        if not (self._has_known_types() and self._has_known_shape()):
            raise Untranslatable(opcode)

    def _has_known_types(self) -> bool:
        is_integer = self.a.startswith(("s", "u"))
        pair_up = (
            self.a == self.b
            or {self.a, self.b} == {*_FP8}
            or (is_integer and self.b[1:] == self.a[1:] and self.b[0] in "su")
        )
        if self.a == "b1":
            extras_fit = self.extras in ({"xor", "popc"}, {"and", "popc"})
        else:
            extras_fit = self.extras <= ({"satfinite"} if is_integer else set())
        return self.a in _PER_WORD and pair_up and extras_fit and {self.c, self.d} <= {*_SUMS.get(self.a, ("s32",))}

    def _has_known_shape(self) -> bool:
        if self.is_by_quads:
            return (self.d, self.c) != ("f16", "f32")
        # Those of double with 16 rows are Hopper's.
        tiles = [(1, 1)] if self.a == "f64" else [(1, 1)] * (self.a not in _FP8) + [(2, 1), (2, 2)]
        is_whole = self.k == self.depth * _TILE_WORDS * _PER_WORD[self.a]
        return is_whole and (self.rows, self.depth) in tiles and self.layouts == ["row", "col"]

    def register_counts(self) -> list[int]:
        """Of d, a, b and c."""
        sums, a, b = (8, 2, 2) if self.is_by_quads else (2 * self.rows, self.rows * self.depth, self.depth)
        return [sums // (1 + (self.d == "f16")), a, b, sums // (1 + (self.c == "f16"))]

    def call(self, operands: str) -> str:
        results = self.register_counts()[0]
        if self.is_by_quads:
            return f"@mma_quads<{self.layouts[0] == 'row':d}, {self.layouts[1] == 'col':d}, {results}>({operands})"
        formats = [*self.extras - {"popc"}] * 2 if self.a == "b1" else [self.a, self.b]
        shape = f"{self.rows}, {self.depth}, {results}"
        return f"@mma<@{formats[0]}, @{formats[1]}, {shape}>({operands}, {'satfinite' in self.extras:d})"


def multiply(program: Program, opcode: str, arguments: list[str]) -> str:
    product = _Product(opcode)
    registers = [elements(argument) for argument in arguments]
    if [len(group) for group in registers] != product.register_counts():
        raise Untranslatable(opcode)
    _need_header(program, opcode)
    types = (product.a, product.b, product.c)
    operands = (_listed(program, group, type_) for group, type_ in zip(registers[1:], types, strict=True))
    return spread(program, product.call(", ".join(operands)), registers[0])


def transfer(program: Program, opcode: str, arguments: list[str]) -> str:
    """`ldmatrix` and `stmatrix`. A generic address of shared memory has the shared one as its low half."""
    name, *words = opcode.split(".")
    counts = [_MOVED[word] for word in words if word in _MOVED]
    if len(arguments) != 2 or not {"m8n8", "b16"} <= set(words) <= _TRANSFER_WORDS:
        raise Untranslatable(opcode)
    vector, place = arguments if name == "ldmatrix" else arguments[::-1]
    if counts != [len(registers := elements(vector))]:
        raise Untranslatable(opcode)
    _need_header(program, opcode)
    function, address = (
        f"@{name}<{counts[0]}, {'trans' in words:d}>",
        " + ".join(accesses.address_parts(program, place)),
    )
    if name == "ldmatrix":
        return spread(program, f"{function}({address})", registers)
    return f"({function}({address}, {_listed(program, registers, 'b32')}));"


def transpose(program: Program, opcode: str, arguments: list[str]) -> str:
    if set(opcode.split(".")[1:]) != {"sync", "aligned", "m8n8", "trans", "b16"} or len(arguments) != 2:
        raise Untranslatable(opcode)
    _need_header(program, opcode)
    return assign(program, arguments[0], f"@movmatrix({program.unsigned(arguments[1])})")


def _need_header(program: Program, opcode: str) -> None:
    warp.need_32_lanes(program, opcode)
    program.headers.add(_HEADER)


def _listed(program: Program, registers: list[str], type_: str) -> str:
    bits = type_ if type_ in ("f32", "f64") else "b32"
    return f"{{{', '.join(program.value(register, bits) for register in registers)}}}"
