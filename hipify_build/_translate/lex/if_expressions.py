"""Evaluate an `#if` expression where only some macros are known."""

import operator
import re
from collections.abc import Callable, Mapping

# A macro's value, or None if it is known to be undefined. Any other macro is unknown.
Macros = Mapping[bytes, int | None]

_TOKEN = re.compile(rb"\w+|&&|\|\||[<>=!]=|<<|>>|[^\s\\]")
_LONGEST = 2000
_BINARY: dict[bytes, tuple[int, Callable[[int, int], int]]] = {
    b"||": (1, lambda a, b: bool(a or b)),
    b"&&": (2, lambda a, b: bool(a and b)),
    b"|": (3, operator.or_),
    b"^": (4, operator.xor),
    b"&": (5, operator.and_),
    b"==": (6, operator.eq),
    b"!=": (6, operator.ne),
    b"<": (7, operator.lt),
    b"<=": (7, operator.le),
    b">": (7, operator.gt),
    b">=": (7, operator.ge),
    b"<<": (8, lambda a, b: a << (b & 63)),
    b">>": (8, operator.rshift),
    b"+": (9, operator.add),
    b"-": (9, operator.sub),
    b"*": (10, operator.mul),
    b"/": (10, lambda a, b: int(a / b)),
    b"%": (10, lambda a, b: a - b * int(a / b)),
}


def evaluate(expression: bytes, macros: Macros) -> bool | None:
    """The outcome, or None if it rests on something unknown or on syntax that is not modelled."""
    value = value_of(expression, macros)
    return None if value is None else bool(value)


def value_of(expression: bytes, macros: Macros) -> int | None:
    if len(expression) > _LONGEST:
        return None
    tokens = _TOKEN.findall(expression)[::-1]
    try:
        value = _binary(tokens, macros, 1)
    except (ArithmeticError, IndexError, RecursionError, ValueError):
        return None
    return None if tokens else value


def integer(text: bytes) -> int:
    digits = text.rstrip(b"uUlL")
    return int(digits, 8 if digits.startswith(b"0") and digits.isdigit() else 0)


def _binary(tokens: list[bytes], macros: Macros, weakest: int) -> int | None:
    left = _unary(tokens, macros)
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] >= weakest:
        symbol = tokens.pop()
        strength, apply = _BINARY[symbol]
        right = _binary(tokens, macros, strength + 1)
        if symbol == b"||" and (left or right):
            left = 1
        elif symbol == b"&&" and 0 in (left, right):
            left = 0
        else:
            left = None if left is None or right is None else apply(left, right)
    return left


def _unary(tokens: list[bytes], macros: Macros) -> int | None:
    token = tokens.pop()
    if token == b"(":
        value = _binary(tokens, macros, 1)
        if tokens.pop() != b")":
            raise ValueError(token)
        return value
    if token in (b"!", b"-"):
        value = _unary(tokens, macros)
        return None if value is None else int(not value) if token == b"!" else -value
    if token == b"defined":
        if (name := tokens.pop()) == b"(":
            name, _ = tokens.pop(), tokens.pop()
        return int(macros[name] is not None) if name in macros else None
    if token[:1].isdigit():
        return integer(token)
    if tokens[-1:] == [b"("]:
        _skip_arguments(tokens)
        return None
    return (macros[token] or 0) if token in macros else None


def _skip_arguments(tokens: list[bytes]) -> None:
    depth = 0
    while depth := depth + {b"(": 1, b")": -1}.get(tokens.pop(), 0):
        pass
