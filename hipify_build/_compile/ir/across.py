"""Read a value of any plain type from another lane, a word at a time."""

import re
from collections.abc import Callable

from hipify_build._compile.ir.instructions import PRIVATE, SHARED
from hipify_build._compile.ir.markers import Wavefront
from hipify_build._compile.ir.operands import Operand

_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, SHARED: 32, PRIVATE: 32}
_WORD = 32


def read(add: Callable[[str], str], wavefront: Wavefront, address: str, operand: Operand) -> str:
    """`add` writes an instruction, and returns its name."""
    kind, bits = operand.kind, _bits(operand.kind)
    words = -(-bits // _WORD)
    wide, vector, is_pointer = f"i{words * _WORD}", f"<{words} x i32>", kind.startswith("ptr")
    value = add(f"{'ptrtoint' if is_pointer else 'bitcast'} {kind} {operand.value} to i{bits}")
    value = add(f"zext i{bits} {value} to {wide}") if bits % _WORD else value
    value, got = add(f"bitcast {wide} {value} to {vector}"), "undef"
    for index in range(words):
        word = add(f"extractelement {vector} {value}, i32 {index}")
        word = add(wavefront.call("i32", "amdgcn.ds.bpermute", f"i32 {address}", f"i32 {word}"))
        got = add(f"insertelement {vector} {got}, i32 {word}, i32 {index}")
    got = add(f"bitcast {vector} {got} to {wide}")
    got = add(f"trunc {wide} {got} to i{bits}") if bits % _WORD else got
    return add(f"{'inttoptr' if is_pointer else 'bitcast'} i{bits} {got} to {kind}")


def _bits(kind: str) -> int:
    if vector := re.fullmatch(r"<(\d+) x (.*)>", kind):
        return int(vector[1]) * _bits(vector[2])
    return _BITS.get(kind) or (64 if kind.startswith("ptr") else int(kind[1:]))
