"""A function may hand out the address of its own local, which nvcc keeps alive by inlining the function."""

import re
from collections.abc import Iterator

from hipify_build._compile.ir.flow import Body
from hipify_build._compile.ir.instructions import CASTS, Instruction, leading_type, members, value_in
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.tools import Tools

_END_OF_LIFE = re.compile(r"(?m)^.*@llvm\.lifetime\.end.*\n")
_SAME_OBJECT = ("getelementptr", *CASTS)


def keep_viewed_locals(module: Module, tools: Tools) -> Iterator[str]:
    for function in module.functions.values():
        if _may_leak(module, function) and _Addresses(module, function).escape():
            function.body = _END_OF_LIFE.sub("", function.body)
            module.always_inline(function)
            yield function.header


def _may_leak(module: Module, function: Function) -> bool:
    if function.is_kernel or function.is_device_library or function.is_rocprim or "lifetime.end" not in function.body:
        return False
    return _holds_pointer(module, leading_type(function.signature[0])) or "ptr" in function.signature[1]


def _holds_pointer(module: Module, kind: str) -> bool:
    return kind.startswith("ptr") or any(_holds_pointer(module, member) for member in members(kind, module))


class _Addresses:
    """Follows the addresses of locals through fresh IR, where every variable is in memory."""

    def __init__(self, module: Module, function: Function) -> None:
        self._module, self._function = module, function
        self._instructions = [each for _, each in Body(function).instructions() if not each.is_debug]
        self._objects: dict[str, str] = {}  # the local that each pointer was derived from
        for each in self._instructions:
            if each.opcode == "alloca":
                self._objects[each.result] = each.result
            elif each.opcode in _SAME_OBJECT and (base := next(filter(self._objects.get, each.operands), None)):
                self._objects[each.result] = self._objects[base]
        self._addresses = set(self._objects)  # values that may be or hold the address of a local
        self._holders: set[str] = set()  # locals that may hold one

    def escape(self) -> bool:
        size = -1
        while size < (size := len(self._addresses) + len(self._holders)):
            if any(map(self._leaks, self._instructions)):
                return True
        return False

    def _leaks(self, each: Instruction) -> bool:
        if each.opcode == "ret":
            return not self._addresses.isdisjoint(each.operands)
        if each.opcode == "store":
            return value_in(each.fields[0]) in self._addresses and self._receives(value_in(each.pointer))
        if each.callee.startswith(("@llvm.memcpy", "@llvm.memmove")):
            target, source = map(value_in, each.arguments[:2])
            return self._objects.get(source) in self._holders and self._receives(target)
        if each.opcode == "load":
            carries = self._objects.get(value_in(each.pointer)) in self._holders
        else:
            carries = not self._addresses.isdisjoint(each.operands)
        if (
            carries
            and each.result
            and each.opcode != "alloca"
            and _holds_pointer(self._module, each.result_type(self._module))
        ):
            self._addresses.add(each.result)
        return carries and each.opcode == "call" and self._fills_first_argument(each)

    def _fills_first_argument(self, call: Instruction) -> bool:
        """A struct that is returned in memory, or constructed, may keep any address that the call is given."""
        if not call.arguments or self._addresses.isdisjoint(map(value_in, call.arguments[1:])):
            return False
        made = re.search(r"sret\((.*?)\)", call.arguments[0])
        is_built = _holds_pointer(self._module, made[1]) if made else re.search(r"C[12][EI]", call.callee)
        return bool(is_built) and self._receives(value_in(call.arguments[0]))

    def _receives(self, pointer: str) -> bool:
        """Notes that an address is put there. True if that is not one of the function's locals."""
        if pointer in self._objects:
            self._holders.add(self._objects[pointer])
        return pointer not in self._objects and pointer not in self._addresses
