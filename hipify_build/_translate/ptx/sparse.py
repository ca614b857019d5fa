"""`mma.sp` as one or two dense products, with the zeros of its first operand put back. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx import matrix
from hipify_build._translate.ptx.opcodes import parsed
from hipify_build._translate.ptx.program import Program, Untranslatable, elements

_SPARSE = re.compile(r"\.sp(?:::ordered_metadata)?(?=\.)")
_SHAPE = re.compile(r"m16n8k([0-9]{1,3})\b")
_BY_HALFWORDS = ("f16", "bf16", "tf32")  # the metadata of the others counts bytes


def multiply(program: Program, opcode: str, arguments: list[str]) -> str:
    if not _SPARSE.search(opcode):
        return matrix.multiply(program, opcode, arguments)
    types, shape = parsed(opcode).types, _SHAPE.search(opcode)
    if len(arguments) != 6 or len(types) != 4 or types[0] != types[3] or not shape:
        raise Untranslatable(opcode)
    a, b = elements(arguments[1]), elements(arguments[2])
    if len(a) not in (2, 4) or len(b) != len(a):
        raise Untranslatable(opcode)
    program.headers.add("device/ptx_sparse.h")
    steps, unit = len(a) // 2, 16 if types[1] in _BY_HALFWORDS else 8
    dense = _SPARSE.sub("", opcode).replace(shape[0], f"m16n8k{int(shape[1]) // steps}")
    metadata, selector = map(program.unsigned, arguments[4:])
    code, sums = [], arguments[3]
    for step in range(steps):
        words = [program.temporary() for _ in range(4)]
        for index, word in enumerate(words):
            place = f"{selector} * {steps} + {step}, {index % 2}, {index // 2}"
            packed = program.unsigned(a[2 * step + index % 2])
            code.append(f"{program.register(word)} = @dense_word<{unit}>({packed}, {metadata}, {place});")
        results = arguments[0] if step == steps - 1 else _listed([program.temporary() for _ in elements(sums)])
        operands = [results, _listed(words), _listed(b[2 * step : 2 * step + 2]), sums]
        code.append(f"{{ {matrix.multiply(program, dense, operands)} }}")
        sums = results
    return " ".join(code)


def _listed(registers: list[str]) -> str:
    return f"{{{','.join(registers)}}}"
