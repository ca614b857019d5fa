"""An `asm` statement's operands as C++ variables, which are set before its instructions and read back after them."""

import re
from typing import NamedTuple

from hipify_build._translate.lex.source import Source
from hipify_build._translate.ptx.asm import Operand
from hipify_build._translate.ptx.program import Register, Untranslatable

_CONSTRAINT = re.compile(r"([=+]?)&?([hrlfdn])")
_CASTS = {"f": "static_cast<float>", "d": "static_cast<double>"}
_REGISTER = "::hipify::ptx_register "


class Kept(NamedTuple):
    """A part of the statement that stays, and the code that goes round it."""

    start: int
    end: int
    before: str = ""
    after: str = ""


class Bindings:
    def __init__(self, source: Source, operands: list[Operand], are_conditional: bool) -> None:
        """Where the arms of an #if may leave operands out, all are declared first."""
        self.registers = {f"%{operand.number}": Register(_variable(operand.number)) for operand in operands}
        variables = [register.variable for register in self.registers.values()]
        self.declarations = "".join(f"{_REGISTER}{variable} = 0; " for variable in variables * are_conditional)
        outputs = dict.fromkeys(_variable(operand.number) for operand in operands if operand.is_output)
        self.results = "".join(f" ::hipify::ptx_set({variable}_out, {variable});" for variable in outputs)
        made = dict.fromkeys(operand.constraint for operand in operands if not operand.is_literal)
        self.unknown_constraints = [f"!{_letter(constraint)}" for constraint in made]  # conditions in C++
        self._type = "" if are_conditional else _REGISTER
        self.kept = [_placed(source, operand, *self._code_round(operand)) for operand in operands]

    def _code_round(self, operand: Operand) -> tuple[str, str]:
        constraint, variable = operand.constraint, _variable(operand.number)
        if not operand.is_literal:
            put = f"::hipify::ptx_constraint<{_letter(constraint)}>::ptx_bind("
            first = f"::hipify::ptx_is_read(HIPIFY_PTX_TEXT({constraint})) ? ::hipify::ptx_put({variable}_out) : 0"
        elif (found := _CONSTRAINT.fullmatch(constraint)) and bool(found[1]) == operand.is_output:
            put = f"::hipify::ptx_put({_CASTS.get(found[2], '')}"
            first = f"::hipify::ptx_put({variable}_out)" if found[1] == "+" else "0"
        else:
            raise Untranslatable(f'the constraint "{constraint}"')
        if operand.is_output:
            return f"; auto&& {variable}_out = ", f"; {self._type}{variable} = {first}"
        return f"; {self._type}{variable} = {put}", ")"


def _variable(number: int) -> str:
    return f"hipify_{number}"


def _letter(constraint: str) -> str:
    return f"::hipify::ptx_letter(HIPIFY_PTX_TEXT({constraint}))"


def _placed(source: Source, operand: Operand, before: str, after: str) -> Kept:
    before += source.translated(operand.expansion).decode("latin-1") if operand.expansion else ""
    return Kept(operand.start, operand.end, before, after)
