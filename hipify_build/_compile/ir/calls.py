"""Which functions call which."""

import re
from functools import cached_property

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.flow import reach
from hipify_build._compile.ir.module import NAME, Module

_CALLED = deferred(rf"@({NAME})\(")
_NOT_CALLED = deferred(rf"@({NAME})(?![-\w$.(])")
INDIRECT_CALL = deferred(rf"(?m)^  (?:%{NAME} = )?(?:\w+ )?call [^@\"\n]*? %{NAME}\(.*")
_GLOBAL = deferred(rf"(?m)^@(?!llvm\.){NAME} = (.*)")


class Calls:
    """A call by pointer may lead to any function whose address is taken."""

    def __init__(self, module: Module) -> None:
        self._module, functions = module, module.functions
        self.by_pointer = {name for name, function in functions.items() if INDIRECT_CALL.search(function.body)}
        self.direct = {name: [*functions.keys() & _CALLED.findall(each.body)] for name, each in functions.items()}

    @cached_property
    def address_taken(self) -> list[str]:
        functions = self._module.functions
        texts = [each.body for each in functions.values()]
        texts += [value for part in self._module.outside_functions() for value in _GLOBAL.findall(part)]
        names = {name for text in texts for name in _NOT_CALLED.findall(text)}
        return [name for name, function in functions.items() if name in names and not function.is_kernel]

    @cached_property
    def callees(self) -> dict[str, list[str]]:
        return {
            name: [*called, *(self.address_taken if name in self.by_pointer else ())]
            for name, called in self.direct.items()
        }

    @cached_property
    def _callers(self) -> dict[str, list[str]]:
        callers: dict[str, list[str]] = {}
        for name, called in self.callees.items():
            for callee in called:
                callers.setdefault(callee, []).append(name)
        return callers

    def leading_to(self, names: set[str]) -> set[str]:
        """These functions, and all that call them however indirectly."""
        return reach(names, self._callers)

    def reaching(self, pattern: str) -> set[str]:
        search = re.compile(pattern).search
        return self.leading_to({name for name, function in self._module.functions.items() if search(function.body)})

    def is_recursive(self, name: str) -> bool:
        return name in reach(self.direct[name], self.direct)
