"""CUDA's vector types are plain structs. HIP's are classes, with constructors and operators of their own."""

import re

from hipify_build._translate.source import Rule, Source

_ELEMENTS = b"char uchar short ushort int uint long ulong longlong ulonglong float double".split()
_VECTORS = [element + width for element in _ELEMENTS for width in (b"2", b"3", b"4")]
_ALIGNED = [
    (prefix + name + suffix, prefix + name)
    for name in (b"long4", b"ulong4", b"longlong4", b"ulonglong4", b"double4")
    for prefix in (b"", b"make_")
    for suffix in (b"_16a", b"_32a")
]
_NAMES_A_VECTOR = rb"\b(?:u?(?:char|short|int|long|longlong)|float|double)[1-4]\b|\bcu(?:Float|Double|fft\w*)?Complex\b"
_SYMBOL = rb"\s*(?:[-+*/%^&|]=?|<<=|>>=|[=!]=|~)\s*(?=\()"
_BRACES = rb"(?:\s+\w+\s*=?)?\s*\{([^{}()<>#]{1,200})\}"
_NUMBER = rb"\s*[-+]?\.?\d[\w.+-]*\s*"


def _own_operator(source: Source, start: int, end: int) -> None:
    symbol = re.compile(_SYMBOL).match(source.code, end, end + 64)
    closing = symbol and source.closing(symbol.end())
    if not symbol or not closing or not source.followed_by(closing + 1, (b"{", b";")):
        return
    parameters = source.code[symbol.end() : min(closing, end + 400)]
    specifiers = re.split(rb"[;{}]", source.before(start))[-1]
    # A typedef may hide a vector type. The mark changes the symbol's name, which for an inline function is harmless.
    may_be_vector = b"__device__" in specifiers and b"inline" in specifiers and source.followed_by(closing + 1, b"{")
    is_free_assignment = b"," in parameters and re.search(rb"[^=!]=", symbol[0])
    is_declaration = specifiers.strip() and not specifiers.endswith((b".", b"->", b"::", b"return", b"=", b"("))
    if is_declaration and (re.search(_NAMES_A_VECTOR, parameters) or (may_be_vector and is_free_assignment)):
        source.replace(closing + 1, closing + 1, b" HIPIFY_OWN_OPERATOR")
        source.need("own_operator.h")


def _vector_type(source: Source, start: int, end: int) -> None:
    if source.code.endswith(b"struct ", 0, start):
        if not source.followed_by(end, (b"{", b";", b":")):
            source.replace(start - len(b"struct "), start, b"")  # HIP's names are aliases, which take no keyword
    else:
        _partial_initializer(source, start, end)


def _partial_initializer(source: Source, start: int, end: int) -> None:
    """CUDA zeroes the members that braces leave out. HIP refuses, or repeats a single value in all of them."""
    braces = _braces(source.code, end)
    if braces and source.word_before(start) not in (b"struct", b"class") and not source.before(start).endswith(b"->"):
        values = braces[1].rstrip(b" \t\r\n,")
        missing = int(source.code[end - 1 : end]) - values.count(b",") - 1
        is_list = b"," in values or re.fullmatch(_NUMBER, values)  # one name may be a whole vector
        if missing > 0 and is_list and b";" not in values and b"=" not in values:
            source.replace(braces.start(1) + len(values), braces.start(1) + len(values), b", 0" * missing)


def _braces(code: bytes, offset: int) -> re.Match[bytes] | None:
    return re.compile(_BRACES).match(code, offset, offset + 400) if code.find(b"{", offset, offset + 80) > 0 else None


def _renamed(name: bytes) -> Rule:
    return lambda source, start, end: source.replace(start, end, name)


RULES: dict[bytes, Rule] = {
    b"operator": _own_operator,
    **dict.fromkeys(_VECTORS, _vector_type),
    **{old: _renamed(new) for old, new in _ALIGNED},
}
