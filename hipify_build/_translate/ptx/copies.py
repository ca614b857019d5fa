"""`cp.async` as calls into hipify/device/pipeline.h. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx import accesses, barriers
from hipify_build._translate.ptx.program import Program, Untranslatable

_COPY = re.compile(r"cp\.async\.c[ag]\.shared(?:::cta)?\.global(?:\.L2::(?:cache_hint|64B|128B|256B))*")
_FOR_ALL = "@wait_for_copies(-1);"
_WITH_NO_OPERAND = {"cp.async.commit_group": "@commit_copies();", "cp.async.wait_all": _FOR_ALL}


def asynchronous_copy(program: Program, opcode: str, arguments: list[str]) -> str:
    program.headers.add("device/pipeline.h")
    if opcode in _WITH_NO_OPERAND:
        return _WITH_NO_OPERAND[opcode]
    if opcode == "cp.async.wait_group" and len(arguments) == 1:
        return f"@wait_for_copies({program.unsigned(arguments[0])});"
    if opcode.startswith("cp.async.mbarrier.arrive"):
        return f"{{ {_FOR_ALL} {barriers.arrive_after_copies(program, opcode, arguments)} }}"
    arguments = accesses.without_cache_policy(opcode, arguments)
    if not _COPY.fullmatch(opcode) or len(arguments) not in (3, 4):
        raise Untranslatable(opcode)
    to, source = accesses.address(program, arguments[0], True), accesses.address(program, arguments[1], False)
    size = present = program.unsigned(arguments[2])
    if len(arguments) == 4:
        is_flag = program.is_predicate(arguments[3])
        present = f"{program.condition(arguments[3])} ? 0 : {size}" if is_flag else program.unsigned(arguments[3])
    return f"@start_copy({to}, {source}, {size}, {present});"
