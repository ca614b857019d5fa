"""The calls by which hipify/warp/lanes.h tells the stage which lanes an operation waits for.

Each takes a mask, and the lane that the mask's lowest bit stands for. They are opaque to the optimiser, which therefore
neither drops one whose result only another lane wants, nor reorders two.
"""

import re

from hipify_build._compile.ir.instructions import Instruction, value_in
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.tools import Tools

WARP = 32  # lanes
PREFIX = "@hipify_sync_"
READ, BALLOT, MEET = "read", "ballot", "meet"  # lanes may come to these from different places
GATHER = "gather"  # they must all come to the same one
_SIGNATURES = {
    READ: ("i32", "i64 %mask, i32 %first, i32 %address, i32 %value"),
    BALLOT: ("i64", "i64 %mask, i32 %first, i1 zeroext %vote"),
    MEET: ("void", "i64 %mask, i32 %first"),
    GATHER: ("void", "i64 %mask, i32 %first"),
}
_OPAQUE = "convergent inaccessiblememonly nounwind willreturn nosync nofree"
_CALL = re.compile(rf"(?m)^.*{PREFIX}\w+\(.*\n")


def kind_of(instruction: Instruction) -> str:
    return instruction.callee.removeprefix(PREFIX) if instruction.callee.startswith(PREFIX) else ""


def declare(module: Module, tools: Tools) -> None:
    for kind, (result, parameters) in _SIGNATURES.items():
        if function := module.functions.get(PREFIX[1:] + kind):
            module.remove(function)
        module.substitute(rf"^declare .*{PREFIX}{kind}\(.*", "")
        module.append(f"declare {result} {PREFIX}{kind}({parameters}) {_OPAQUE}")


def as_assembly(text: str) -> str:
    """For the optimiser. A call of an unknown function would make it give a kernel a heap, and fewer registers."""

    def replacement(call: re.Match[str]) -> str:
        result, parameters = _SIGNATURES[call[2]]
        constraints = ",".join(["=v"] * (result != "void") + ["v"] * len(parameters.split(",")))
        return f'{call[1]}asm sideeffect "{PREFIX[1:]}{call[2]}", "{constraints}"{call[3]} {_OPAQUE}{call[4] or ""}'

    return re.sub(rf"(?m)( call [^@\n]*){PREFIX}(\w+)(\(.*\))(?: #\d+)?(, !.*)?$", replacement, text)


def as_calls(text: str) -> str:
    return re.sub(rf'asm sideeffect "({PREFIX[1:]}\w+)", "[^"]*"', r"@\1", text)


def define(module: Module, tools: Tools) -> None:
    """So that relocatable code works after a link that is not ours too. Ours declares them again."""
    for kind, (result, parameters) in _SIGNATURES.items():
        if model := next((each for each in module.functions.values() if PREFIX + kind in each.body), None):
            assigned, returned = ("", "void") if result == "void" else ("%result = ", f"{result} %result")
            call = Instruction(f"  {assigned}call {result} {PREFIX}{kind}({parameters})")
            body = "".join(f"{line}\n" for line in (*lowered(call, Wavefront(module, model)), f"  ret {returned}"))
            target = module.target_of(model)
            module.substitute(rf"^declare .*{PREFIX}{kind}\(.*", "")
            header = f"define linkonce_odr hidden {result} {PREFIX}{kind}({parameters}) alwaysinline convergent"
            module.append(f"{header} {target} {{\n{body}}}")


def lower(module: Module, tools: Tools) -> None:
    for function in module.functions.values():
        if PREFIX in function.body:
            _lower_in(function, Wavefront(module, function))


def _lower_in(function: Function, wavefront: "Wavefront") -> None:
    def replacement(call: re.Match[str]) -> str:
        return "".join(f"{line}\n" for line in lowered(Instruction(call[0][:-1]), wavefront))

    function.body = _CALL.sub(replacement, function.body)


def lowered(call: Instruction, wavefront: "Wavefront") -> list[str]:
    """The operation, among the lanes that are running."""
    kind, operands = kind_of(call), [operand_of(each) for each in call.arguments[2:]]
    if kind == READ:
        return [wavefront.read(call.result, *operands) + call.debug_location]
    return wavefront.ballot(call.result, *operands) if kind == BALLOT else []


def operand_of(argument: str) -> str:
    """Without its type and attributes. A constant expression has spaces of its own."""
    found = re.search(r"\b[a-z]+(?: nuw| nsw)* \(.*", argument)
    return found[0] if found else value_in(argument)


class Wavefront:
    """Writes the instructions that work across lanes."""

    def __init__(self, module: Module, function: Function) -> None:
        self._module, attributes = module, module.attributes(function)
        is_narrow = "+wavefrontsize32" in attributes or re.search(r'"target-cpu"="gfx1\d(?:\d\d|-)', attributes)
        self.lanes = 32 if is_narrow and "+wavefrontsize64" not in attributes else 64

    def call(self, result_type: str, name: str, *arguments: str) -> str:
        types = ", ".join(argument.partition(" ")[0] for argument in arguments)
        return f"{self._module.declare(result_type, f'llvm.{name}', types)}({', '.join(arguments)})"

    def read(self, result: str, address: str, value: str) -> str:
        return f"  {result} = {self.call('i32', 'amdgcn.ds.bpermute', f'i32 {address}', f'i32 {value}')}"

    def ballot(self, result: str, vote: str) -> list[str]:
        """The result has 64 bits."""
        call = self.call(f"i{self.lanes}", f"amdgcn.ballot.i{self.lanes}", f"i1 {vote}")
        if self.lanes == 64:
            return [f"  {result} = {call}"]
        narrow = f"%narrow.{result[1:]}"
        return [f"  {narrow} = {call}", f"  {result} = zext i32 {narrow} to i64"]
