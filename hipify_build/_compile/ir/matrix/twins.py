"""The values that may differ between a wavefront's two warps, lane for lane. Any other is fetched once for both."""

import re

from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.markers import WARP
from hipify_build._compile.ir.matrix import tiles
from hipify_build._compile.ir.matrix.whole import WholeBlocks
from hipify_build._compile.ir.module import Function
from hipify_build._compile.ir.operands import computed_from

THREAD = "@llvm.amdgcn.workitem.id.x"
_ALL = -1


def differing(whole: WholeBlocks) -> set[str]:
    graph, bits = whole.graph, dict[str, int]()
    is_in_one_row = is_flat(graph.body.function)
    pending = [each for _, each in graph.definitions.values() if each.result in whole.divergent.values][::-1]
    while pending:
        each = pending.pop()
        if (each.callee == THREAD and is_in_one_row) or is_lane(each, whole):
            found = WARP
        else:
            found = (
                _ALL if each.result in whole.divergent.chosen else _differing_bits(each, bits, graph.body.has_locals)
            )
        if found & ~bits.get(each.result, 0):
            bits[each.result] = bits.get(each.result, 0) | found
            pending += (user for _, user in graph.users.get(each.result, ()) if user.result)
    return set(bits)


def is_flat(function: Function) -> bool:
    """A kernel that never asks for y or z is launched in one dimension, or its rows would race for the same outputs."""
    return function.is_kernel and not re.search(
        r"@llvm\.amdgcn\.workitem\.id\.[yz]|call [^@\n]*@(?!llvm\.|hipify_)[\w.]+\(", function.body
    )


def is_lane(high: Instruction, whole: WholeBlocks) -> bool:
    if high.callee != "@llvm.amdgcn.mbcnt.hi":
        return False
    lows = [whole.graph.definitions[each][1] for each in high.operands if each in whole.graph.definitions]
    return high.arguments[0] == "i32 -1" and [(each.callee, each.arguments) for each in lows] == [
        ("@llvm.amdgcn.mbcnt.lo", ["i32 -1", "i32 0"])
    ]


def _differing_bits(each: Instruction, bits: dict[str, int], has_locals: bool) -> int:
    merged = 0
    for operand in each.operands:
        merged |= bits.get(operand, 0)
    is_load = each.opcode == "load" and not (has_locals or each.rest.startswith(("atomic", "volatile")))
    if not (each.opcode == "phi" or is_load or tiles.kind_of(each) or computed_from(each)):
        return _ALL
    last = each.fields[-1]
    if each.opcode in ("and", "shl", "lshr") and last.isdigit():
        return (
            merged & int(last)
            if each.opcode == "and"
            else merged << int(last)
            if each.opcode == "shl"
            else merged >> int(last)
        )
    if each.opcode in ("or", "xor", "and", "zext", "trunc", "freeze"):
        return merged
    return _ALL if merged else 0
