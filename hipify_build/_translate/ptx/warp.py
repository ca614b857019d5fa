"""PTX's lane registers, shuffles, votes and reductions as C++ statements. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx.opcodes import C_TYPES
from hipify_build._translate.ptx.program import Program, Untranslatable, assign

_SHUFFLE = re.compile(r"shfl(\.sync)?\.(up|down|bfly|idx)\.b32")
_VOTE = re.compile(r"vote(\.sync)?\.(?:(all|any|uni)\.pred|(ballot)\.b32)")
_REDUCTION = re.compile(r"redux\.sync\.(?:(add|min|max)\.([su]32)|(and|or|xor)\.b32)")
_MATCH = re.compile(r"match\.(any|all)\.sync\.(b32|b64)")
LANE_REGISTERS = {f"%lanemask_{test}": f"lanemask_{test}" for test in ("eq", "lt", "le", "gt", "ge")}
LANE_REGISTERS["%laneid"] = "lane"


def read_lanes(program: Program, target: str, function: str, arguments: str = "") -> str:
    """Call a function of hipify/warp/lanes.h."""
    program.uses_warp = True
    warp = "NativeWarp" if program.native_warp else "Warp32"
    statement = f"{program.register(target)} = ::hipify::{warp}::{function}({arguments});"
    if not program.native_warp or function in ("lane", "all", "any", "uni"):
        return statement
    # A mask of the whole wavefront fits no 32-bit register, but may fit the variable behind an operand.
    if not target[1:].isdigit():
        raise Untranslatable('a 32-bit lane mask with warp = "native"')
    return f"{statement} @check_mask({program.register(target)}_out);"


def need_32_lanes(program: Program, opcode: str) -> None:
    if program.native_warp:
        raise Untranslatable(f'{opcode} with warp = "native"')
    program.uses_warp = True


def active_mask(program: Program, opcode: str, arguments: list[str]) -> str:
    if len(arguments) != 1:
        raise Untranslatable(opcode)
    return read_lanes(program, arguments[0], "active")


def vote(program: Program, opcode: str, arguments: list[str]) -> str:
    found = _VOTE.fullmatch(opcode)
    if not found or len(arguments) != 2 + bool(found[1]):
        raise Untranslatable(opcode)
    target, predicate, mask = [*arguments, "-1"][:3]
    members = f"static_cast<unsigned>({program.value(mask, 'b32')})"
    if program.native_warp:
        if mask.lower() not in ("0xffffffff", "-1"):
            raise Untranslatable('a 32-bit lane mask with warp = "native"')
        members = "~0ull"
    return read_lanes(program, target, found[2] or found[3], f"{members}, {program.condition(predicate)}")


def reduce(program: Program, opcode: str, arguments: list[str]) -> str:
    found = _REDUCTION.fullmatch(opcode)
    if not found or len(arguments) != 3:
        raise Untranslatable(opcode)
    need_32_lanes(program, opcode)
    value = f"@get<{C_TYPES[found[2] or 'b32']}>({program.value(arguments[1], 'b32')})"
    call = f"hipify_reduce_{found[1] or found[3]}_sync({program.unsigned(arguments[2])}, {value})"
    return assign(program, arguments[0], call)


def match(program: Program, opcode: str, arguments: list[str]) -> str:
    found = _MATCH.fullmatch(opcode)
    if not found or len(arguments) != 3:
        raise Untranslatable(opcode)
    need_32_lanes(program, opcode)
    target, _, predicate = arguments[0].partition("|")
    operands = f"{program.unsigned(arguments[2])}, @get<{C_TYPES[found[2]]}>({program.value(arguments[1], found[2])})"
    if found[1] == "any":
        return assign(program, arguments[0], f"hipify_match_any_sync({operands})")
    mask = assign(program, target, f"hipify_match_all_sync({operands}, &hipify_ok)")
    return f"int hipify_ok; {mask} {assign(program, predicate or '_', 'hipify_ok')}"


def shuffle(program: Program, opcode: str, arguments: list[str]) -> str:
    found = _SHUFFLE.fullmatch(opcode)
    if not found or len(arguments) != 4 + bool(found[1]):
        raise Untranslatable(opcode)
    need_32_lanes(program, opcode)
    target, _, predicate = arguments[0].partition("|")
    value, lane, bounds = (f"@get<int>({program.value(argument, 'b32')})" for argument in arguments[1:4])
    mask = program.unsigned(arguments[4]) if found[1] else "~0u"
    return (
        "int hipify_lane = static_cast<int>(::hipify::Warp32::lane()); "
        f"const @register hipify_ok = @shfl_source('{found[2][0]}', hipify_lane, {lane}, {bounds}); "
        f"{program.register(target)} = @put(hipify_shfl_sync({mask}, {value}, hipify_lane));"
        + (f" {program.register(predicate)} = hipify_ok;" if predicate else "")
    )
