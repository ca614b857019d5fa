"""The calls by which hipify/matrix/tiles.h shows the stage a warp's products and loads of tiles.

Ahead of the optimiser each becomes opaque assembly, which names the function that it stands for, and one more piece of
assembly for each register that it returns. What no pass has replaced becomes the call again.
"""

import re
from functools import partial
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.instructions import Instruction, leading_type
from hipify_build._compile.ir.matrix import cores
from hipify_build._compile.ir.module import NAME, Function, Module
from hipify_build._compile.ir.operands import Operand, typed
from hipify_build._compile.ir.tools import Tools

MARK = 'asm sideeffect "hipify_tile_'
PRODUCT, LOAD, PART = "product", "load", "part"
REGISTERS = 4  # that each returns
_NAMESPACE = "@_ZN6hipify6matrix4tile"
_CALL = deferred(rf"(?m)^  %{NAME} = call [^@\n]*{_NAMESPACE}\d({PRODUCT}|{LOAD})I.*")
_NO_MEMORY = "convergent inaccessiblememonly nounwind willreturn nosync nofree"


class Product(NamedTuple):
    formats: tuple[str, str]  # of A and B
    is_in_half: bool  # its sums are two words of halves
    is_wmma: bool
    a: list[str]  # by the step along k, and then by the upper or lower rows
    b: list[str]
    sums: list[Operand]  # by the upper or lower rows, and then by the column


class Load(NamedTuple):
    is_transposed: bool
    row: Operand  # lane 8 i + g has the address of row g of matrix i


def kind_of(each: Instruction) -> str:
    return each.rest.partition(MARK)[2].partition('"')[0] if each.opcode == "call" and not each.callee else ""


def product(call: Instruction) -> Product:
    _, *operands = map(typed, call.arguments)
    first, second, depth, is_in_half, is_wmma = (int(each.value) for each in operands[:5])
    a, b = ([each.value for each in words] for words in (operands[5 : 5 + 2 * depth], operands[9 : 9 + depth]))
    formats = cores.FORMATS[first], cores.FORMATS[second]
    return Product(formats, bool(is_in_half), bool(is_wmma), a, b, operands[11 : 13 if is_in_half else 15])


def load(call: Instruction) -> Load:
    _, is_transposed, row = map(typed, call.arguments[:3])
    return Load(is_transposed.value != "0", row)


def part(each: Instruction) -> tuple[str, int]:
    """The name of the product or load, and the number of its register."""
    whole, number = map(typed, each.arguments)
    return whole.value, int(number.value)


def hide(module: Module, tools: Tools) -> None:
    for function in () if tools.is_quick else module.functions.values():
        if _NAMESPACE in function.body and cores.of(module, function) and "optnone" not in module.attributes(function):
            function.body = _CALL.sub(_hidden, function.body)


def _hidden(found: re.Match[str]) -> str:
    call = Instruction(found[0])
    vector, name = leading_type(call.rest), f"%hipify.tile.{call.result[1:]}"
    element, arguments = vector[:-1].rpartition(" ")[2], [" ".join(typed(each)) for each in call.arguments]
    operands = ", ".join([f"ptr {call.callee}", *arguments])
    effects = _NO_MEMORY if found[1] == PRODUCT else "convergent nounwind willreturn"
    lines = [f'{name} = call i32 {MARK}{found[1]}", "=v,s{",v" * len(arguments)}"({operands}) {effects}']
    results = ["undef", *(f"{name}.with{index}" for index in range(REGISTERS - 1)), call.result]
    for index in range(REGISTERS):
        lines.append(f'{name}.{index} = call {element} {MARK}{PART}", "=v,v,v"(i32 {name}, i32 {index}) {_NO_MEMORY}')
        lines.append(
            f"{results[index + 1]} = insertelement {vector} {results[index]}, {element} {name}.{index}, i32 {index}"
        )
    return "\n".join(f"  {line}{call.debug_location}" for line in lines)


def restore(module: Module, function: Function) -> None:
    vectors: dict[str, str] = {}
    for kinds in (f"(?:{PRODUCT}|{LOAD})", PART):
        function.body = re.sub(rf'(?m)^.*{MARK}{kinds}".*', partial(_restored, module, vectors), function.body)


def _restored(module: Module, vectors: dict[str, str], found: re.Match[str]) -> str:
    call = Instruction(found[0])
    if kind_of(call) == PART:
        whole, index = part(call)
        return f"  {call.result} = extractelement {vectors[whole]} {whole}, i32 {index}{call.debug_location}"
    callee = typed(call.arguments[0]).value
    vectors[call.result] = leading_type(module.functions[callee[1:]].signature[0])
    operands = ", ".join(call.arguments[1:])
    return f"  {call.result} = call {vectors[call.result]} {callee}({operands}) convergent{call.debug_location}"
