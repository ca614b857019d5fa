"""PTX's video instructions, on parts of words, as C++ statements. `@` is `::hipify::ptx_`."""

import re
from typing import NamedTuple

from hipify_build._translate.ptx.comparisons import RELATIONS
from hipify_build._translate.ptx.opcodes import parsed
from hipify_build._translate.ptx.program import Program, Untranslatable

_OPERATIONS = {
    "vadd": "{a} + {b}",
    "vsub": "{a} - {b}",
    "vabsdiff": "@max({a}, {b}) - @min({a}, {b})",
    "vmin": "@min({a}, {b})",
    "vmax": "@max({a}, {b})",
    "vavrg": "({a} + {b} + ({a} + {b} >= 0)) >> 1",
    "vshl": "@shl34({a}, {b})",
    "vshr": "{a} >> {b}",
    "vset": "0ll + ({a} {relation} {b})",
}
NAMES = ["vmad", *(name + lanes for name in _OPERATIONS for lanes in ("", "2", "4"))]
_SECOND = {"add": "{} + {}", "min": "@min({}, {})", "max": "@max({}, {})"}
_COUNTS = {"clamp": "@min({}, 32ll)", "wrap": "({} & 31)"}
_SCALES = {"shr7": 7, "shr15": 15}
_SELECTED = re.compile(r"(-?)(.*?)(?:\.([bh])([0-7]{1,4}))?")
_WIDTHS = {"b": 8, "h": 16, None: 32}


class _Operand(NamedTuple):
    is_negated: bool
    name: str
    width: int
    parts: list[int]  # lowest first


def video(program: Program, opcode: str, arguments: list[str]) -> str:
    name, modifiers, types = parsed(opcode)
    operation, lanes = name.rstrip("24"), int(name[-1]) if name[-1].isdigit() else 1
    types = ["u32"] * (operation == "vset") + types
    known = {"sat", "po", *_SCALES} if name == "vmad" else {"sat", *_SECOND, *_COUNTS, *RELATIONS}
    if len(types) != 3 or not {*types} <= {"s32", "u32"} or not {*modifiers} <= known or len(arguments) not in (3, 4):
        raise Untranslatable(opcode)
    d, a, b, c = map(_operand, [*arguments, "0"][:4])
    signs = [type_ == "s32" for type_ in types]
    relation = next((RELATIONS[word] for word in modifiers if word in RELATIONS), "==")
    if name == "vmad":
        result = _multiply_add(program, modifiers, signs, a, b, c)
    elif any(operand.is_negated for operand in (a, b, c)):
        raise Untranslatable(opcode)
    else:
        expression = _OPERATIONS[operation].replace("{relation}", relation)
        result = (_scalar if lanes == 1 else _in_lanes)(program, expression, modifiers, signs, lanes, d, a, b, c)
    return f"{program.register(d.name)} = @put({result});"


def _operand(text: str) -> _Operand:
    found = _SELECTED.fullmatch(text)
    if not found or found[2][:1].isdigit():
        return _Operand(False, text, 32, [])
    return _Operand(bool(found[1]), found[2], _WIDTHS[found[3]], [*map(int, reversed(found[4] or ""))])


def _part(word: str, width: int, index: int, is_signed: bool) -> str:
    return f"@part({word}, {width}, {index}, {is_signed:d})"


def _selected(program: Program, operand: _Operand, is_signed: bool) -> str:
    return _part(program.unsigned(operand.name), operand.width, (operand.parts or [0])[0], is_signed)


def _scalar(
    program: Program, expression: str, modifiers: list[str], signs: list[bool], lanes: int, *operands: _Operand
) -> str:
    d, a, b, c = operands
    count = next((_COUNTS[word] for word in modifiers if word in _COUNTS), "{}")
    result = expression.format(a=_selected(program, a, signs[1]), b=count.format(_selected(program, b, signs[2])))
    if "sat" in modifiers:
        result = f"@clamp_to({result}, {d.width}, {signs[0]:d})"
    if d.parts:
        return f"@with_part({program.unsigned(c.name)}, {d.width}, {d.parts[0]}, {result})"
    second = next((_SECOND[word] for word in modifiers if word in _SECOND), "{}")
    return second.format(f"({result})", _selected(program, c, signs[0]))


def _in_lanes(
    program: Program, expression: str, modifiers: list[str], signs: list[bool], lanes: int, *operands: _Operand
) -> str:
    """Each source is picked from the lanes of both. The target's parts are those that take a result."""
    d, a, b, c = operands
    width, result = 32 // lanes, program.unsigned(c.name)
    both = f"@join({program.unsigned(a.name)}, {program.unsigned(b.name)})"
    lefts, rights = a.parts or range(lanes), b.parts or range(lanes, 2 * lanes)
    if (len(lefts), len(rights)) != (lanes, lanes) or max(d.parts, default=0) >= lanes:
        raise Untranslatable("that choice of parts")
    for lane in d.parts or range(lanes):
        left, right = _part(both, width, lefts[lane], signs[1]), _part(both, width, rights[lane], signs[2])
        value = expression.format(a=left, b=right)
        if "sat" in modifiers:
            value = f"@clamp_to({value}, {width}, {signs[0]:d})"
        result = f"{result} + ({value})" if "add" in modifiers else f"@with_part({result}, {width}, {lane}, {value})"
    return result


def _multiply_add(program: Program, modifiers: list[str], signs: list[bool], *operands: _Operand) -> str:
    a, b, c = operands
    negates = a.is_negated != b.is_negated
    is_signed = signs[1] or signs[2] or negates or c.is_negated
    addend = f"{'-' * c.is_negated}{_selected(program, c, is_signed)} + {'po' in modifiers:d}"
    factors = f"{'-' * negates}{_selected(program, a, signs[1])}, {_selected(program, b, signs[2])}"
    result = f"@scaled_sum({factors}, {addend}, {sum(_SCALES.get(word, 0) for word in modifiers)})"
    return f"@clamp_to({result}, 32, {is_signed:d})" if "sat" in modifiers else f"static_cast<unsigned>({result})"
