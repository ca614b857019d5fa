"""PCIe carries an atomic addition and no other arithmetic. The optimiser rewrites some additions; this undoes that."""

import re
from itertools import count

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.instructions import SHARED, Instruction
from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

_CANDIDATE = deferred(r"(?m)^.* = atomicrmw (?:volatile )?(sub|or) .*")
_OPERAND = deferred(r'(i\d+) (.*?) (?:syncscope\(".*"\) )?\w+')


def restore_additions(module: Module, tools: Tools) -> None:
    """It makes `or` of adding zero, and clang 23's makes `sub` of adding a negation."""
    numbers = count()

    def restored(found: re.Match[str]) -> str:
        access = Instruction(found[0])
        operand = _OPERAND.fullmatch(access.fields[1])
        if not operand or access.space == SHARED or (found[1] == "or" and operand[2] != "0"):
            return found[0]
        (kind, value), negated = operand.groups(), f"%hipify.negated.{next(numbers)}"
        before, _, after = found[0].replace(f" {found[1]} ", " add ", 1).rpartition(f", {kind} {value} ")
        return f"  {negated} = sub {kind} 0, {value}\n{before}, {kind} {negated} {after}"

    for function in module.functions.values():
        if "atomicrmw" in function.body:
            function.body = _CANDIDATE.sub(restored, function.body)
