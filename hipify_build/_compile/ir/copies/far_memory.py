"""A copy of a kernel whose dynamic shared memory lies in global memory, for launches that ask for more than there is.

Addresses keep their 32 bits, since programs do sums with them. Each access tests whether its address lies past the
static shared memory, if there is any. A block takes a slot of a pool when it starts, and its last thread gives it back.
"""

import re
from collections.abc import Mapping

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.calls import Calls
from hipify_build._compile.ir.copies.far_addresses import REACH, FarAddresses
from hipify_build._compile.ir.flow import Body, name_values, reach
from hipify_build._compile.ir.instructions import ANY_SPACE, SHARED, Instruction, bracketed
from hipify_build._compile.ir.module import NAME, Function, Module
from hipify_build._compile.ir.operands import Operand, typed

_SLOT_BYTES = 164 * 1024  # as in hipify/runtime/kernel_copies.h; the pool's first holds a flag for each of the others
_DYNAMIC = rf"(?m)^(@{NAME}) = external [^\n]*addrspace\(3\) global"
_OUT_OF_REACH = deferred(r"@llvm\.amdgcn\.(?:groupstaticsize|[\w.]+\([^\n]*addrspace\(3\))")
_ORDERING = deferred(r' (?:syncscope\(".*"\) )?(?:unordered|monotonic|acquire|release|seq_cst)$')
_NO_LONGER_TRUE = deferred(
    r'"amdgpu-no-(?:workitem-id-.|flat-scratch-init)"'
    r"|\bmemory\([^)]*\)|\b(?:argmemonly|readonly|writeonly|readnone|nosync)\b"
)
_GLOBAL = "ptr addrspace(1)"
_PASSED = "ptr addrspace(1) %far.base, i32 %far.edge"
_STATIC = rf"(?m)^(@{NAME}) = (?!external )[^\n]*addrspace\(3\) global"
_STATE = "\n".join(f"@hipify.far.{name} = internal addrspace(3) global i32 undef" for name in ("slot", "left"))
_TAKE = """\
  %far.x = {x}()
  %far.y = {y}()
  %far.z = {z}()
  %far.xy = or i32 %far.x, %far.y
  %far.xyz = or i32 %far.xy, %far.z
  %far.is.first = icmp eq i32 %far.xyz, 0
  br i1 %far.is.first, label %far.seek, label %far.ready
far.seek:
  %far.try = phi i32 [ 0, %far.entry ], [ %far.next, %far.seek ]
  %far.flag = getelementptr i32, ptr addrspace(1) %far.pool, i32 %far.try
  %far.was = atomicrmw xchg ptr addrspace(1) %far.flag, i32 1 syncscope("agent") acquire, align 4
  %far.after = add i32 %far.try, 1
  %far.next = urem i32 %far.after, %far.slots
  %far.is.free = icmp eq i32 %far.was, 0
  br i1 %far.is.free, label %far.taken, label %far.seek
far.taken:
  store i32 %far.try, ptr addrspace(3) @hipify.far.slot
  store i32 %far.threads, ptr addrspace(3) @hipify.far.left
  br label %far.ready
far.ready:
  fence syncscope("workgroup") release
  {barrier}()
  fence syncscope("workgroup") acquire
  %far.slot = load i32, ptr addrspace(3) @hipify.far.slot
  %far.edge = ptrtoint ptr addrspace(3) {dynamic} to i32
  %far.start = mul i32 %far.slot, {size}
  %far.past = add i32 %far.start, {first}
  %far.offset = sub i32 %far.past, %far.edge
  %far.base = getelementptr i8, ptr addrspace(1) %far.pool, i32 %far.offset
  br label {entry}
far.leave:
  %far.count = atomicrmw sub ptr addrspace(3) @hipify.far.left, i32 1 syncscope("workgroup") acq_rel, align 4
  %far.is.last = icmp eq i32 %far.count, 1
  br i1 %far.is.last, label %far.give, label %far.end
far.give:
  %far.own = getelementptr i32, ptr addrspace(1) %far.pool, i32 %far.slot
  store atomic i32 0, ptr addrspace(1) %far.own syncscope("agent") release, align 4
  br label %far.end
far.end:
  ret void
"""


def able(module: Module) -> set[str]:
    """The kernels that have dynamic shared memory, and all of whose accesses can be found."""
    if not _named(module, _DYNAMIC):
        return set()
    calls = Calls(module)
    unable = calls.leading_to(calls.by_pointer) | calls.reaching(_OUT_OF_REACH.pattern)
    return {
        name for name in calls.reaching(_any_of(_named(module, _DYNAMIC))) - unable if module.functions[name].is_kernel
    }


def redirect(module: Module, copies: Mapping[str, Function]) -> None:
    """`copies` are those of the kernels and of all that they call, by the names of the originals."""
    calls = Calls(module)
    with_static = reach(calls.reaching(_any_of(_named(module, _STATIC))) & copies.keys(), calls.direct)
    for name, copy in copies.items():
        name_values(copy)
        body = Body(copy)
        definitions = {each.result: each for _, each in body.instructions()}
        for label, block in body.blocks.items():
            addresses = FarAddresses(body, definitions)
            moves = _Moves(module, addresses, name in with_static)
            phis = [each for each in block if each.opcode == "phi"]
            moved = [new for old in block[len(phis) :] for new in moves.of(old, copies)]
            body.blocks[label] = [*phis, *addresses.first, *moved]
        body.store()
        if copy.is_kernel:
            text = "".join(module.functions[each].body for each in reach([name], calls.direct))
            _take_a_slot(module, body, re.findall(_any_of(_named(module, _DYNAMIC)), text)[0])
        more = "ptr addrspace(1) %far.pool, i32 %far.slots, i32 %far.threads" if copy.is_kernel else _PASSED
        copy.header = _NO_LONGER_TRUE.sub("", _with_more(copy.header, f"@{copy.name}", more))
    if copies:
        module.append(_STATE)


def _named(module: Module, pattern: str) -> list[str]:
    return [name for part in module.outside_functions() for name in re.findall(pattern, part)]


def _any_of(names: list[str]) -> str:
    return rf"(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![\w.$])"


def _with_more(text: str, name: str, more: str) -> str:
    opening = text.index(f"{name}(") + len(name)
    old = bracketed(text, opening)
    return f"{text[:opening]}{old[:-1]}{', ' * (old != '()')}{more}){text[opening + len(old) :]}"


class _Moves:
    """Of one block's accesses."""

    def __init__(self, module: Module, addresses: FarAddresses, may_be_static: bool) -> None:
        self._module, self._addresses, self._may_be_static = module, addresses, may_be_static

    def of(self, each: Instruction, copies: Mapping[str, Function]) -> list[Instruction]:
        text = each.text
        if callee := copies.get(each.callee[1:]):
            text = re.sub(r"\) #\d+", ")", _with_more(text, each.callee, _PASSED))
            text = text.replace(f"{each.callee}(", f"@{callee.name}(", 1)
        elif each.opcode in ("load", "store", "atomicrmw", "cmpxchg"):
            pointer = typed(_ORDERING.sub("", each.pointer))
            before, _, after = (text.rpartition if each.opcode == "store" else text.partition)(each.pointer)
            text = before + each.pointer.replace(" ".join(pointer), " ".join(self._moved(pointer)), 1) + after
        elif each.callee.startswith(("@llvm.memcpy", "@llvm.memmove", "@llvm.memset")):
            operands = [self._moved(typed(one)) for one in each.arguments]
            spaces = "".join(f".p{kind[14:-1] or 0}" for kind, _ in operands if kind.startswith("ptr"))
            called = f"{re.split(r'[.]p[0-9]', each.callee[1:])[0]}{spaces}.{operands[2].kind}"
            start = self._module.declare("void", called, ", ".join(kind for kind, _ in operands))
            text = f"  {start}({', '.join(map(' '.join, operands))})"
        return [*self._addresses.take(), Instruction(text)]

    def _moved(self, pointer: Operand) -> Operand:
        if pointer.kind not in (SHARED, ANY_SPACE):
            return pointer
        if pointer.kind == SHARED and not self._may_be_static:
            return Operand(_GLOBAL, self._addresses.of(pointer.value))
        add, given = self._addresses.add, " ".join(pointer)
        far = self._addresses.at(address := add(f"ptrtoint {given} to i32"))
        near, is_far = pointer.value, add(f"icmp uge i32 {address}, %far.edge")
        if pointer.kind == SHARED:
            near = add(f"addrspacecast {given} to ptr")
        else:
            is_shared = add(f"{self._module.declare('i1', 'llvm.amdgcn.is.shared', 'ptr')}({given})")
            is_far = add(f"and i1 {is_far}, {is_shared}")
        far = add(f"addrspacecast {_GLOBAL} {far} to ptr")
        return Operand(ANY_SPACE, add(f"select i1 {is_far}, ptr {far}, ptr {near}"))


def _take_a_slot(module: Module, body: Body, dynamic: str) -> None:
    locals_ = [each for each in body.blocks[body.entry] if each.opcode == "alloca"]
    body.blocks[body.entry] = [each for each in body.blocks[body.entry] if each not in locals_]
    for block in (block for block in body.blocks.values() if block[-1].opcode == "ret"):
        block[-1] = Instruction("  br label %far.leave")
    body.store()
    calls = {axis: module.declare("i32", f"llvm.amdgcn.workitem.id.{axis}", "") for axis in "xyz"}
    barrier = module.declare("void", "llvm.amdgcn.s.barrier", "")
    start = _TAKE.format(
        **calls, barrier=barrier, dynamic=dynamic, size=_SLOT_BYTES, first=_SLOT_BYTES - REACH, entry=body.entry
    )
    body.function.body = "".join(("far.entry:\n", *(f"{each.text}\n" for each in locals_), start, body.function.body))
