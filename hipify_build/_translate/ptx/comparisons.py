"""PTX's `setp` and `set` as C++ statements. `@` is `::hipify::ptx_`."""

from hipify_build._translate.ptx.opcodes import C_TYPES, numbers, parsed
from hipify_build._translate.ptx.program import Program, Untranslatable

RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OF_INTEGERS = {
    name: f"{{}} {symbol} {{}}" for name, symbol in (RELATIONS | {"lo": "<", "ls": "<=", "hi": ">", "hs": ">="}).items()
}
_ORDERED = {name: _OF_INTEGERS[name] for name in RELATIONS} | {"ne": "__builtin_islessgreater({}, {})"}
_OPPOSITES = {"equ": "ne", "neu": "eq", "ltu": "ge", "leu": "gt", "gtu": "le", "geu": "lt"}
_OF_FLOATS = {
    **_ORDERED,
    **{name: f"!({_ORDERED[opposite]})" for name, opposite in _OPPOSITES.items()},
    "nan": "__builtin_isunordered({}, {})",
    "num": "!__builtin_isunordered({}, {})",
}
LOGIC = {"and": "&", "or": "|", "xor": "^"}
_ONES = {"f32": 0x3F800000, "f16": 0x3C00, "bf16": 0x3F80}


def compare(program: Program, opcode: str, arguments: list[str]) -> str:
    """The outcome may be combined with a predicate. `setp` gives a second target its opposite, or a pair's other."""
    name, modifiers, types = parsed(opcode)
    tests = _OF_FLOATS if types and "f" in types[-1] else _OF_INTEGERS
    chosen, logic = ([table[word] for word in modifiers if word in table] for table in (tests, LOGIC))
    is_known = len(modifiers) == 1 + len(logic) + ("ftz" in modifiers) and {*types} <= C_TYPES.keys()
    if not is_known or (len(chosen), len(types), len(arguments)) != (1, 1 + (name == "set"), 3 + len(logic)):
        raise Untranslatable(opcode)
    left, right = (numbers(program, argument, types[-1], "ftz" in modifiers) for argument in arguments[1:3])
    outcomes = [f"({chosen[0].format(*pair)})" for pair in zip(left, right, strict=True)]
    if name == "setp" and len(outcomes) == 1 and "|" in arguments[0]:
        outcomes.append(f"!{outcomes[0]}")
    if logic:
        outcomes = [f"(+{outcome} {logic[0]} +{program.condition(arguments[3])})" for outcome in outcomes]
    if name == "set":
        true = _ONES.get(types[0].removesuffix("x2"), 2 ** (32 // len(outcomes)) - 1)
        lanes = (f"({outcome} ? {true << 16 * lane:#x}u : 0)" for lane, outcome in enumerate(outcomes))
        return f"{program.register(arguments[0])} = {' | '.join(lanes)};"
    # A target may also be the predicate that is read.
    wanted = [pair for pair in zip(arguments[0].split("|"), outcomes, strict=False) if pair[0] != "_"]
    tested = (f"const bool hipify_v{index} = {outcome};" for index, (_, outcome) in enumerate(wanted))
    moves = (f"{program.register(target)} = hipify_v{index};" for index, (target, _) in enumerate(wanted))
    return " ".join([*tested, *moves]) or "(void)0;"
