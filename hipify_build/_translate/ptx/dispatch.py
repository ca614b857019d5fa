"""Turn each instruction of an inline PTX statement into C++. `@` is `::hipify::ptx_`."""

import re
from collections.abc import Callable

from hipify_build._translate.ptx import (
    accesses,
    barriers,
    comparisons,
    conversions,
    copies,
    matrix,
    sparse,
    video,
    warp,
)
from hipify_build._translate.ptx.opcodes import C_TYPES
from hipify_build._translate.ptx.program import LABEL, Instruction, Program, Untranslatable, assign, elements, spread
from hipify_build._translate.ptx.values import value_expression

_WITH_CARRY = re.compile(r"(add|sub|mad)(c?)(\.lo|\.hi)?(\.cc)?\.([su](32|64))")
_MOVE = re.compile(r"mov(?:\.v[24])?\.(pred|[bsu]16|[bsuf](?:32|64))")


def statements(program: Program) -> str:
    """C++ with the effect of the whole program, on the variables of its operands and registers."""
    pieces, placed = [], []
    for instruction in program:
        pieces.append(_statement(program, instruction))
        placed += instruction.arguments * (instruction.opcode == LABEL)
    if sorted(placed) != sorted(program.labels):
        raise Untranslatable("a label that is missing or repeated")
    code = " ".join(pieces).replace("@", "::hipify::ptx_")
    # Local labels let a macro with this in it be used twice in one function.
    declarations = "".join(f"__label__ {label}; " for label in program.labels.values())
    return f"{{ {declarations}{code} }}" if declarations else code


def _statement(program: Program, instruction: Instruction) -> str:
    opcode, arguments, guard = instruction
    try:
        code = _HANDLERS.get(opcode.partition(".")[0], _compute)(program, opcode, arguments)
    except Untranslatable as obstacle:
        raise Untranslatable(obstacle if opcode in str(obstacle) else f"{opcode} with {obstacle}") from None
    return f"if ({guard}) {{ {code} }}" if guard else f"{{ {code} }}" if code.count(";") > 1 else code


def _label(program: Program, opcode: str, arguments: list[str]) -> str:
    """A label, or a branch to one."""
    if opcode not in (LABEL, "bra", "bra.uni") or len(arguments) != 1:
        raise Untranslatable(opcode)
    label = program.labels.setdefault(arguments[0], f"hipify_label{len(program.labels)}")
    return f"{label}: __attribute__((unused));" if opcode == LABEL else f"goto {label};"


def _compute(program: Program, opcode: str, arguments: list[str]) -> str:
    carry = _WITH_CARRY.fullmatch(opcode)
    if carry and (carry[2] or carry[4]):
        return _compute_with_carry(program, carry, arguments)
    expression = value_expression(program, opcode, arguments[1:])
    return f"{program.register(arguments[0])} = {expression};"


def _compute_with_carry(program: Program, found: re.Match[str], arguments: list[str]) -> str:
    """As on the GPU, a - b is a + ~b + 1, so that a subtraction sets the flag if it does not borrow."""
    op, reads, half, writes, type_, bits = found.groups()
    if len(arguments) != (4 if op == "mad" else 3) or bool(half) != (op == "mad"):
        raise Untranslatable(found[0])
    program.headers.add("device/ptx_thread.h")
    left = (
        value_expression(program, f"mul{half}.{type_}", arguments[1:3]) if half else program.value(arguments[1], type_)
    )
    word, right = C_TYPES[f"u{bits}"], "~" * (op == "sub") + program.value(arguments[-1], type_)
    carry = "@carry_flag()" if reads else str(int(op == "sub"))
    call = f"@add_carrying(@get<{word}>({left}), @get<{word}>({right}), {carry}, {bool(writes):d})"
    return f"{program.register(arguments[0])} = {call};"


def _look_up_table(program: Program, opcode: str, arguments: list[str]) -> str:
    """`lop3`, which may also combine whether its result has a bit set with a predicate."""
    logic = [comparisons.LOGIC[word] for word in opcode.split(".") if word in comparisons.LOGIC]
    if not logic:
        return _compute(program, opcode, arguments)
    if len(arguments) != 6:
        raise Untranslatable(opcode)
    target, _, predicate = arguments[0].partition("|")
    test = f"(+!!hipify_v {logic[0]} +{program.condition(arguments[5])})"
    result = f"const @register hipify_v = {value_expression(program, 'lop3.b32', arguments[1:5])};"
    return f"{result} {assign(program, predicate, test)} {assign(program, target, 'hipify_v')}"


def _move(program: Program, opcode: str, arguments: list[str]) -> str:
    if not (found := _MOVE.fullmatch(opcode)) or len(arguments) != 2:
        raise Untranslatable(opcode)
    target, source = arguments
    if source in warp.LANE_REGISTERS:
        return warp.read_lanes(program, target, warp.LANE_REGISTERS[source])
    if ".v" in opcode:
        values = (program.value(element, found[1]) for element in elements(source))
        count = len(elements(target))
        return spread(program, f"@vector<@word, {count}>{{{{{', '.join(values)}}}}}", elements(target))
    if "{" in target + source:
        return _repack(program, found[1], elements(target), elements(source))
    return f"{program.register(target)} = {program.value(source, found[1])};"


def _repack(program: Program, type_: str, targets: list[str], sources: list[str]) -> str:
    """Split one register into several, or join several into one. The first is the lowest."""
    if type_[0] not in "bu" or sorted((len(targets), len(sources))) not in ([1, 2], [1, 4]):
        raise Untranslatable(f"mov.{type_}")
    width = int(type_[1:]) // len(sources)
    parts = (
        f"({program.value(source, f'b{width}')} & {2**width - 1:#x}ull) << {index * width}"
        for index, source in enumerate(sources)
    )
    moves = (
        f"{program.register(target)} = hipify_v >> {index * int(type_[1:]) // len(targets)};"
        for index, target in enumerate(targets)
        if target != "_"
    )
    return f"const @register hipify_v = {' | '.join(parts)}; {' '.join(moves) or ';'}"


def _control(program: Program, opcode: str, arguments: list[str]) -> str:
    program.headers.add("device/control.h")
    return f"__{opcode.partition('.')[0]}({', '.join(map(program.unsigned, arguments))});"


def _exit(program: Program, opcode: str, arguments: list[str]) -> str:
    return "HIPIFY_PTX_EXIT;"


def _cache_hint(program: Program, opcode: str, arguments: list[str]) -> str:
    """It changes no value. A policy that it makes is only passed on to other hints."""
    return "(void)0;"


_HANDLERS: dict[str, Callable[[Program, str, list[str]], str]] = {
    "mov": _move,
    "lop3": _look_up_table,
    "exit": _exit,
    "cvt": conversions.convert,
    **dict.fromkeys(("set", "setp"), comparisons.compare),
    **dict.fromkeys(video.NAMES, video.video),
    "cp": copies.asynchronous_copy,
    "mma": sparse.multiply,
    "ldmatrix": matrix.transfer,
    "stmatrix": matrix.transfer,
    "movmatrix": matrix.transpose,
    "mbarrier": barriers.mbarrier,
    "redux": warp.reduce,
    "match": warp.match,
    "ld": accesses.load,
    "ldu": accesses.load,
    "st": accesses.store,
    "atom": accesses.atomic,
    "red": accesses.atomic,
    "fence": accesses.fence,
    "membar": accesses.fence,
    "shfl": warp.shuffle,
    "vote": warp.vote,
    "activemask": warp.active_mask,
    **dict.fromkeys(("bar", "barrier"), barriers.barrier),
    **dict.fromkeys((LABEL, "bra"), _label),
    **dict.fromkeys(("trap", "brkpt", "nanosleep"), _control),
    **dict.fromkeys(("prefetch", "prefetchu", "createpolicy", "applypriority", "discard"), _cache_hint),
    "griddepcontrol": _cache_hint,  # a kernel starts only when the one before it has finished
    "pmevent": _cache_hint,
}
