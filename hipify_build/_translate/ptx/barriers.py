"""PTX's block barriers and `mbarrier` objects as C++ statements. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx import accesses
from hipify_build._translate.ptx.program import Program, Untranslatable, assign

_BARRIER = re.compile(r"bar(?:rier)?(?:\.cta)?\.(?:(sync|arrive)|red\.(popc|and|or))(?:\.aligned)?(?:\.u32|\.pred)?")
_OF_WHOLE_BLOCK = {"sync": "", "popc": "_count", "and": "_and", "or": "_or"}
_MBARRIER_MODIFIERS = {"b64", "noComplete", "release", "acquire", "cta", *accesses.SHARED}
# The function, whether there is a result, and how many values may follow the address.
_MBARRIER = {
    "init": ("init", False, (1,)),
    "inval": ("inval", False, (0,)),
    "arrive": ("arrive", True, (0, 1)),
    "arrive_drop": ("arrive_and_drop", True, (0, 1)),
    "test_wait": ("test_wait", True, (1,)),
    "test_wait.parity": ("test_wait_parity", True, (1,)),
}


def barrier(program: Program, opcode: str, arguments: list[str]) -> str:
    if opcode == "bar.warp.sync" and len(arguments) == 1:
        program.uses_warp = True
        return f"hipify_{'native_' * program.native_warp}syncwarp({program.unsigned(arguments[0])});"
    found = _BARRIER.fullmatch(opcode)
    if not found or len(arguments) not in ((3, 4) if found[2] else (1, 2)):
        raise Untranslatable(opcode)
    action = found[1] or found[2]
    target, identity = (arguments[0], arguments[1:-1]) if found[2] else ("_", arguments)
    votes = [program.condition(arguments[-1])] if found[2] else []
    if len(identity) == 2:
        program.headers.add("warp/named_barriers.h")
        operands = [*map(program.unsigned, identity), *votes]
        return assign(program, target, f"::hipify::barrier_{action}({', '.join(operands)})")
    if action not in _OF_WHOLE_BLOCK:
        raise Untranslatable(opcode)
    program.headers.update(["warp/block_votes.h"] * bool(votes))
    return assign(program, target, f"__syncthreads{_OF_WHOLE_BLOCK[action]}({''.join(votes)})")


def mbarrier(program: Program, opcode: str, arguments: list[str]) -> str:
    words = opcode.split(".")[1:]
    action = ".".join(word for word in words if word not in _MBARRIER_MODIFIERS)
    program.headers.add("warp/mbarrier.h")
    if action == "pending_count" and len(arguments) == 2:
        return assign(program, arguments[0], f"__mbarrier_token_pending_count({program.value(arguments[1], 'b64')})")
    function, has_result, counts = _MBARRIER.get(action, ("", False, ()))
    if len(arguments) - has_result - 1 not in counts:
        raise Untranslatable(opcode)
    target, place, *rest = arguments if has_result else ["_", *arguments]
    values = (program.value(value, "b64") if action == "test_wait" else program.unsigned(value) for value in rest)
    return assign(program, target, f"__mbarrier_{function}({', '.join([_object(program, place, words), *values])})")


def arrive_after_copies(program: Program, opcode: str, arguments: list[str]) -> str:
    """The copies are done. Without `.noinc`, the arrival only takes back the count that the instruction adds."""
    words = opcode.split(".")[4:]
    if len(arguments) != 1 or not set(words) <= {"noinc", "b64", *accesses.SHARED}:
        raise Untranslatable(opcode)
    program.headers.add("warp/mbarrier.h")
    return f"__mbarrier_arrive({_object(program, arguments[0], words)});" if "noinc" in words else "(void)0;"


def _object(program: Program, place: str, words: list[str]) -> str:
    return f"static_cast<__mbarrier_t*>({accesses.address(program, place, not accesses.SHARED.isdisjoint(words))})"
