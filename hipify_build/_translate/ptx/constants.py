"""PTX's constants, as the bits that an instruction reads."""

import ast
import operator
import re
import struct
from collections.abc import Callable

_INTEGER = re.compile(r"(0[xX][\da-fA-F]+|0[bB][01]+|\d+)U?")
_FLOAT_BITS = re.compile(r"0[fF]([\da-fA-F]{8})|0[dD]([\da-fA-F]{16})")
_DECIMAL = re.compile(r"[-+]?(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?")
_ARITHMETIC = re.compile(r"[-+*~&|^<>()\d ]+")
_TERM = re.compile(r"%?\w+")
_SIGNED_ARITHMETIC = re.compile(r"(?!.*(?:--|\+\+|\*\*|//))[-+*/&|^<>()x ]+")
_NODES = (ast.BinOp, ast.UnaryOp, ast.Name, ast.operator, ast.unaryop, ast.Load)
_LONGEST = 80
# Division and right shifts are left out: they depend on whether PTX takes the operands for signed.
_OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: lambda value, count: value << min(count, 64),
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}


def constant_bits(text: str, type_: str) -> int | None:
    """None if `text` is no constant of that type."""
    if len(text) > _LONGEST:
        return None
    if type_ in ("f32", "f64"):
        return _float_bits(text, type_)
    if type_ == "b32" and (bits := _FLOAT_BITS.fullmatch(text)) and bits[1]:
        return int(bits[1], 16)
    return None if "f" in type_ else _integer(text)


def integer_expression(text: str, variable_of: Callable[[str], str | None]) -> str | None:
    """C++ for what `constant_bits` leaves: arithmetic on `"n"` operands, quotients and right shifts. All are signed."""
    terms = _TERM.findall(text)
    outline = _TERM.sub(" x ", text).strip()
    if len(text) > _LONGEST or not _SIGNED_ARITHMETIC.fullmatch(outline) or outline == "x":
        return None
    values = {term: variable_of(term) or _small_constant(term) for term in terms}
    if None in values.values():
        return None
    return _TERM.sub(lambda term: f" static_cast<long long>({values[term[0]]})", text) if _parses(outline) else None


def _small_constant(text: str) -> str | None:
    value = None if text.endswith("U") else _integer(text)
    return None if value is None or value >= 2**63 else str(value)


def _parses(outline: str) -> bool:
    try:
        return all(isinstance(node, _NODES) for node in ast.walk(ast.parse(outline, mode="eval").body))
    except SyntaxError:
        return False


def _integer(text: str) -> int | None:
    """Python gives these operators the precedence that PTX does."""
    try:
        decimal = _INTEGER.sub(lambda number: f" {_magnitude(number[1])}", text).lstrip()
        return _evaluate(ast.parse(decimal, mode="eval").body) if _ARITHMETIC.fullmatch(decimal) else None
    except (SyntaxError, ValueError):
        return None


def _magnitude(digits: str) -> int:
    return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)


def _evaluate(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(value)):
            return value % 2**64
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(operand)) % 2**64
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(left), _evaluate(right)) % 2**64
    raise ValueError(node)


def _float_bits(text: str, type_: str) -> int | None:
    if bits := _FLOAT_BITS.fullmatch(text):
        if bool(bits[1]) == (type_ == "f32"):
            return int(bits[1] or bits[2], 16)
        (number,) = struct.unpack(">f" if bits[1] else ">d", bytes.fromhex(bits[1] or bits[2]))
    elif _DECIMAL.fullmatch(text):
        number = float(text)
    else:
        return None
    try:
        return int.from_bytes(struct.pack(">f" if type_ == "f32" else ">d", number))
    except OverflowError:
        return None
