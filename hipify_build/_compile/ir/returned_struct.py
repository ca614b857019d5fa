"""A struct that is built in its caller's memory has a 32-bit address, and clang 21 stores that as if it had 64."""

import re
from collections.abc import Iterator
from itertools import count

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.module import NAME, Function, Module
from hipify_build._compile.ir.tools import Tools

_PRIVATE_RESULT = deferred(r"\(ptr addrspace\(5\) [^,]*\bsret\(")
_STORE = deferred(rf"(?m)^  store ptr addrspace\(5\) (%{NAME}), (ptr(?: addrspace\(5\))? (%{NAME}))")
_NARROW_SLOT = deferred(rf"(%{NAME}) = alloca ptr addrspace\(5\),")


def widen_stored_addresses(module: Module, tools: Tools) -> Iterator[str]:
    for function in module.functions.values():
        if _PRIVATE_RESULT.search(function.header) and _widen(function):
            yield function.header


def _widen(function: Function) -> bool:
    narrow = set(_NARROW_SLOT.findall(function.body))
    for slot in [*narrow]:
        narrow.update(re.findall(rf"(%{NAME}) = addrspacecast ptr addrspace\(5\) {re.escape(slot)} ", function.body))
    numbers = count()

    def widened(store: re.Match[str]) -> str:
        if store[3] in narrow:
            return store[0]
        wide = f"%hipify.wide.{next(numbers)}"
        return f"  {wide} = addrspacecast ptr addrspace(5) {store[1]} to ptr\n  store ptr {wide}, {store[2]}"

    function.body = _STORE.sub(widened, function.body)
    return next(numbers) > 0
