"""An opcode's modifiers, which PTX takes in any order, and the C++ types and headers of its types."""

import re
from typing import NamedTuple

from hipify_build._translate.ptx.program import Program

_C_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long long"}
C_TYPES = {f"{kind}{bits}": f"{'un' * (kind != 's')}signed {c}" for kind in "bsu" for bits, c in _C_INTEGERS.items()}
C_TYPES |= {"pred": "unsigned", "f32": "float", "f64": "double"}
C_TYPES |= {"f16": "__half", "f16x2": "__half2", "bf16": "__hip_bfloat16", "bf16x2": "__hip_bfloat162"}
SMALL_HEADERS = {"f16": "numeric/fp16.h", "bf1": "numeric/bf16.h"}
ROUNDINGS = {"rn": "rn", "rz": "rz", "rm": "rd", "rp": "ru"}  # as CUDA spells them

_TYPE = re.compile(r"[bsuf]\d+(?:x2)?|bf16(?:x2)?|tf32|e\dm\d(?:x2)?|pred")
_LATE = (*ROUNDINGS, "approx", "full", "wrap", "clamp", "ftz", "NaN", "xorsign", "abs", "sat", "relu")
_FLUSHES = {"f32": "@ftz", "f64": "@ftz", "f16": "@ftz16<0x7c00>", "bf1": "@ftz16<0x7f80>"}


class Opcode(NamedTuple):
    name: str
    modifiers: list[str]  # in the manual's order
    types: list[str]

    def __str__(self) -> str:
        return ".".join([self.name, *self.modifiers, *self.types])


def parsed(opcode: str) -> Opcode:
    name, *words = opcode.split(".")
    types = [word for word in words if _TYPE.fullmatch(word)]
    modifiers = (word for word in words if word not in types)
    return Opcode(name, sorted(modifiers, key=lambda word: _LATE.index(word) if word in _LATE else -1), types)


def flush(type_: str) -> str:
    """The function that makes a subnormal number of that type zero; "" for an integer."""
    return _FLUSHES.get(type_[:3], "")


def c_type(program: Program, type_: str) -> str:
    if "f16" in type_:
        program.headers.add(SMALL_HEADERS[type_[:3]])
    return C_TYPES[type_]


def numbers(program: Program, text: str, type_: str, flushed: bool = False) -> list[str]:
    """The one or two numbers in a register, lowest first. Half and bfloat16 are widened to float."""
    bits, one = program.value(text, type_), type_.removesuffix("x2")
    widen = "::hipify::detail::to_float" * ("f16" in one)
    lanes = [bits, f"{bits} >> 16"][: 1 + (one != type_)]
    return [f"{widen}({flush(one) * flushed}(@get<{c_type(program, one)}>({lane})))" for lane in lanes]
