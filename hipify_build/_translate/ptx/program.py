"""The text of one inline PTX statement as instructions on C++ variables. `@` is `::hipify::ptx_`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hipify_build._translate.ptx.constants import constant_bits, integer_expression

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_PIECE = re.compile(r"\s*(?:([{};])|([\w$%=]++)\s*+:(?!:)|([^;]+))")
_DECLARATION = re.compile(r"\.reg\s*(?:\.v([24])\s*)?\.([busf](?:8|16|32|64)|b?f16(?:x2)?|pred)\b(.*)", re.DOTALL)
_DECLARED = re.compile(r"([%\w$]+)(?:<([0-9]{1,3})>)?")
_INSTRUCTION = re.compile(r"(?:@\s*+(!?)\s*+([%\w$]+)\s+)?([a-z][\w.:]*)(.*)", re.DOTALL | re.ASCII)
_ARGUMENT = re.compile(r"\{[^{}]*\}|[^,\s][^,]*")
_LANES = [*zip("xyzw", "rgba", strict=True)]

_DIMENSIONS = {"tid": "threadIdx", "ntid": "blockDim", "ctaid": "blockIdx", "nctaid": "gridDim"}
_READ_BY_FUNCTION = ("warpid", "nwarpid", "smid", "nsmid", "globaltimer", "dynamic_smem_size", "total_smem_size")
SPECIAL_REGISTERS = {
    **{f"%{name}.{axis}": f"{variable}.{axis} + 0u" for name, variable in _DIMENSIONS.items() for axis in "xyz"},
    **{f"%{name}": f"@{name}()" for name in _READ_BY_FUNCTION},
    "%globaltimer_lo": "@globaltimer()",
    "%globaltimer_hi": "@globaltimer() >> 32",
    "%clock": "::clock()",
    "%clock64": "::clock64()",
    "%clock_hi": "::clock64() >> 32",
}

LABEL = ":"  # the opcode of the instruction that stands for a label


class Untranslatable(Exception):
    """Its text names what has no exact equivalent."""


class Instruction(NamedTuple):
    opcode: str
    arguments: list[str]
    guard: str | None  # a C++ condition


class Register(NamedTuple):
    variable: str
    is_predicate: bool = False


class Program:
    """Iterate for the instructions. Names are looked up in the scope of the one that was yielded last."""

    def __init__(self, text: str, given: Mapping[str, Register], native_warp: bool, prefix: str) -> None:
        """`given` has the operands, and what earlier statements declared. The new variables start with `prefix`."""
        self.native_warp = native_warp
        self.variables: list[str] = []  # besides the given ones
        self.declared: dict[str, Register] = {}  # those in scope
        self.headers = {"device/ptx.h"}
        self.uses_warp = False
        self.ends_earlier_scope = False
        self.labels: dict[str, str] = {}
        self._text = _COMMENT.sub(" ", text).replace("%%", "%")
        self._given, self._prefix = given, prefix
        self._hidden: list[dict[str, Register | None]] = [{}]  # for each open scope, what its names hid

    def __iter__(self) -> Iterator[Instruction]:
        for bracket, label, text in _PIECE.findall(self._text.strip()):
            if bracket == "{":
                self._hidden.append({})
            elif bracket == "}":
                self._leave_scope()
            elif label:
                yield Instruction(LABEL, [label], None)
            elif declaration := _DECLARATION.match(text):
                for name in declaration[3].split(","):
                    self._declare(name.strip(), declaration[2] == "pred", int(declaration[1] or 0))
            elif text and not text.startswith(".pragma"):
                yield self._instruction(text)

    @property
    def leaves_scope_open(self) -> bool:
        return len(self._hidden) > 1

    def temporary(self) -> str:
        """The name of a new register, which no text can spell."""
        variable = self.new_variable()
        self.declared[f" {variable}"] = Register(variable)
        return f" {variable}"

    def new_variable(self) -> str:
        self.variables.append(f"{self._prefix}{len(self.variables)}")
        return self.variables[-1]

    def register(self, name: str) -> str:
        if not (found := self._find(name)):
            raise Untranslatable(name)
        return found.variable

    def is_predicate(self, name: str) -> bool:
        return bool((found := self._find(name.removeprefix("!"))) and found.is_predicate)

    def condition(self, predicate: str) -> str:
        """`p` or `!p` in C++."""
        return f"{'!' * predicate.startswith('!')}({self.value(predicate.removeprefix('!'), 'b32')} & 1)"

    def value(self, text: str, type_: str) -> str:
        """The bits of a register or constant that an instruction reads as `type_`."""
        if found := self._find(text):
            return found.variable
        if text in SPECIAL_REGISTERS:
            self.headers.add("device/ptx_thread.h")
            return f"@put({SPECIAL_REGISTERS[text]})"
        if (bits := constant_bits("32" if text == "WARP_SZ" and not self.native_warp else text, type_)) is not None:
            return f"{bits:#x}ull"
        if "f" in type_ or not (expression := integer_expression(text, self._operand)):
            raise Untranslatable(text)
        return f"@put({expression})"

    def _operand(self, name: str) -> str | None:
        found = self._given.get(name)
        return found.variable if found else None

    def unsigned(self, text: str) -> str:
        return f"@get<unsigned>({self.value(text, 'u32')})"

    def _find(self, name: str) -> Register | None:
        return self.declared.get(name) or self._given.get(name)

    def _declare(self, declarator: str, is_predicate: bool, lanes: int) -> None:
        """`r<3>` declares r0, r1 and r2. A vector is a register for each of its lanes."""
        if not (found := _DECLARED.fullmatch(declarator)):
            raise Untranslatable(f".reg {declarator}")
        for name in [f"{found[1]}{number}" for number in range(int(found[2]))] if found[2] else [declarator]:
            for names in [[f"{name}.{letter}" for letter in lane] for lane in _LANES[:lanes]] or [[name]]:
                for each in names:
                    self._hidden[-1].setdefault(each, self.declared.get(each))
                self.declared |= dict.fromkeys(names, Register(self.new_variable(), is_predicate))

    def _spelled_out(self, argument: str) -> str:
        """A vector's name stands for the list of its lanes."""
        lanes = [name for lane, _ in _LANES if self._find(name := f"{argument}.{lane}")]
        return f"{{{','.join(lanes)}}}" if lanes and not self._find(argument) else argument

    def _leave_scope(self) -> None:
        if not self.leaves_scope_open:
            self.ends_earlier_scope = True
            return
        for name, hidden in self._hidden.pop().items():
            del self.declared[name]
            if hidden:
                self.declared[name] = hidden

    def _instruction(self, text: str) -> Instruction:
        found = _INSTRUCTION.match(text)
        if not found:
            raise Untranslatable(text.split()[0])
        negation, predicate, opcode, rest = found.groups()
        guard = self.condition(negation + predicate) if predicate else None
        arguments = ["".join(argument.split()) for argument in _ARGUMENT.findall(rest)]
        return Instruction(opcode, [*map(self._spelled_out, arguments)], guard)


def elements(argument: str) -> list[str]:
    """The registers of `{a, b}`, or the one of `a`."""
    return argument.removeprefix("{").removesuffix("}").split(",")


def spread(program: Program, call: str, targets: list[str]) -> str:
    """Give each target register its part of what `call` returns."""
    moves = (
        f"{program.register(target)} = @put(hipify_v.ptx_at[{index}]);"
        for index, target in enumerate(targets)
        if target != "_"
    )
    # The parentheses hide the commas of template arguments from any macro that the statement is passed to.
    return f"const auto hipify_v = ({call}); {' '.join(moves) or '(void)hipify_v;'}"


def assign(program: Program, target: str, call: str) -> str:
    """`_` takes no result."""
    return f"(void){call};" if target == "_" else f"{program.register(target)} = @put({call});"
