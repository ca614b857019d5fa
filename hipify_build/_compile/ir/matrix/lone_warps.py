"""A block with an odd number of warps leaves half of its last wavefront idle, and CDNA's cores need every lane.

So the kernel wakes those lanes, and gives them the thread numbers of the first half. They then do all that it does,
in step, and store the same values in the same places. Only what may not be done twice is kept from them.
"""

import re

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir import across, markers
from hipify_build._compile.ir.flow import Body, name_values
from hipify_build._compile.ir.instructions import Instruction, leading_type, phi
from hipify_build._compile.ir.latch import Lines
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.operands import Operand
from hipify_build._compile.ir.tools import Tools

MARK = '"hipify-whole-wavefronts"'
_NOT_TWICE = deferred(
    r"@llvm\.amdgcn\.(?:ds\.(?!bpermute)|\w+\.dpp|permlane|read\w*lane|ballot|[if]cmp|.*atomic|mfma|s\.send)"
)
_THREAD_NUMBER = "@llvm.amdgcn.workitem.id."
# The result has all bits set if the second warp was missing.
_WAKE = (
    r"s_cmp_eq_u32 exec_lo, -1\0As_cselect_b32 $0, -1, 0\0As_cmp_eq_u32 exec_hi, 0\0As_cselect_b32 $0, $0, 0\0A"
    r"s_or_b32 exec_hi, exec_hi, $0"
)


def can_be_doubled(body: Body, trapping: set[str]) -> bool:
    calls = (each for label, each in body.instructions() if each.opcode == "call" and label not in trapping)
    return body.function.is_kernel and not any(map(_would_show, calls))


def _would_show(call: Instruction) -> bool:
    if kind := markers.kind_of(call):
        return kind == markers.BALLOT and call.arguments[0].endswith(" -1")
    if not call.callee:
        return not any(start in call.text for start in ('asm sideeffect "hipify_', '"", "'))
    return not call.callee.startswith("@llvm.") or bool(_NOT_TWICE.match(call.callee))


def mark(function: Function) -> None:
    function.header = re.sub(r"\)[^)]*? #\d+", lambda group: f"{group[0]} {MARK}", function.header, count=1)


def is_marked(module: Module, function: Function) -> bool:
    return function.is_kernel and MARK in module.attributes(function)


def wake_idle_lanes(module: Module, tools: Tools) -> None:
    for function in module.functions.values():
        if is_marked(module, function):
            name_values(function)
            _wake(module, Body(function), tools.clang_version)


def _wake(module: Module, body: Body, clang_version: int) -> None:
    lines = Lines(body, markers.Wavefront(module, body.function), clang_version)
    add, call = lines.add, lines.wavefront.call
    body.isolate(_is_done_once)
    was_alone = add(f'call i32 asm sideeffect "{_WAKE}", "=&s,~{{scc}}"()')
    # The branch is never taken. It keeps the back end from moving work ahead of the assembly.
    is_never, waking = add(f"icmp eq i32 {was_alone}, 1"), lines.take()
    lane = add(
        call("i32", "amdgcn.mbcnt.hi", "i32 -1", f"i32 {add(call('i32', 'amdgcn.mbcnt.lo', 'i32 -1', 'i32 0'))}")
    )
    kept_bits = add(f"xor i32 {add(f'and i32 {was_alone}, 32')}, 63")
    twin = add(f"and i32 {lane}, {kept_bits}")
    is_real, address = add(f"icmp eq i32 {lane}, {twin}"), add(f"shl i32 {twin}, 2")
    axes = sorted({each.callee[-1] for _, each in body.instructions() if each.callee.startswith(_THREAD_NUMBER)})
    numbers = {axis: lines.read(address, add(call("i32", f"amdgcn.workitem.id.{axis}"))) for axis in axes}
    start, locals_ = lines.take(), [each for each in body.blocks[body.entry] if each.opcode == "alloca"]
    for label, block in [*body.blocks.items()]:
        body.blocks[label] = [_renumbered(each, numbers) for each in block if each not in locals_]
        if _is_done_once(block[0]):
            _keep_from_twins(module, lines, label, is_real, address)
    body.blocks[body.entry][:0] = start
    branch = Instruction(f"  br i1 {is_never}, label {body.new_block('never', '  ret void')}, label {body.entry}")
    body.blocks = {body.new_name("wake"): [*locals_, *waking, branch], **body.blocks}
    body.store()


def _renumbered(each: Instruction, numbers: dict[str, str]) -> Instruction:
    if not each.callee.startswith(_THREAD_NUMBER):
        return each
    return Instruction(f"  {each.result} = and i32 {numbers[each.callee[-1]]}, 1023")


def _is_done_once(each: Instruction) -> bool:
    """The halves of a wavefront might see different values in memory that others change."""
    is_watching = each.opcode == "load" and each.rest.startswith(("atomic", "volatile"))
    return each.opcode in ("atomicrmw", "cmpxchg") or (is_watching and "addrspace(5)" not in each.space)


def _keep_from_twins(module: Module, lines: Lines, label: str, is_real: str, address: str) -> None:
    body, add = lines.body, lines.add
    access, onward = body.blocks[label]
    kind, own, merged = access.result_type(module), body.new_name("own"), body.new_name("merged")
    join = body.interpose(label, "shared")
    real = body.new_block("real", access.text.replace(access.result, own, 1), f"  br label {join}")
    body.blocks[label] = [Instruction(f"  br i1 {is_real}, label {real}, label {join}")]
    if access.opcode == "cmpxchg":
        result = "undef"
        for index, member in enumerate((leading_type(access.fields[1]), "i1")):
            got = across.read(
                add, lines.wavefront, address, Operand(member, add(f"extractvalue {kind} {merged}, {index}"))
            )
            result = add(f"insertvalue {kind} {result}, {member} {got}, {index}")
    else:
        result = across.read(add, lines.wavefront, address, Operand(kind, merged))
    named = Instruction(f"  {access.result} = freeze {kind} {result}")
    body.blocks[join] = [phi(merged, kind, [(own, real), ("undef", label)]), *lines.take(), named, onward]
