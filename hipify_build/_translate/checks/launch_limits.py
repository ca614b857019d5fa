"""Launches whose size, as far as the file shows it, is legal on NVIDIA's GPUs and too large for AMD's."""

import re
from itertools import chain

from hipify_build._base.patterns import deferred, starting_a_word
from hipify_build._translate.lex.if_expressions import value_of
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule

_AMD_SHARED, _NVIDIA_SHARED = 163 * 1024, 227 * 1024
_AMD_THREADS = 2**32 - 1
_DEEPEST = 6  # constants that are defined by others
_LAUNCH = deferred(rb"<<<([^;{}]{1,300}?)>>>")
_INTEGER_TYPE = starting_a_word(*rb"int unsigned long size_t int\d\d_t uint\d\d_t auto dim3".split())
_MACRO = deferred(rb"#[ \t]*define[ \t]+(\w++)[ \t]+([^\n]{1,120})")
_VARIABLE = deferred(_INTEGER_TYPE + rb"\s++(\w++)\s*+(?:=|(?=[({]))([^;]{1,120});")
_LAST_ARGUMENT = deferred(rb"\s*+,((?:[^();]|\([^();]{0,100}\)){1,200})\)")
# One pattern for each start, since the regex engine skips quickly to a literal.
_HUGE = [
    *map(deferred, (rb"<<\s*+[123]\d\b", rb"'(?<=\d')\d{3}'", rb"0x\w{6}")),
    *(deferred(factor + rb"\w*+\s*+\*\s*+\d{4}") for factor in (b"1024", b"65536")),
]
_DIGITS_AS_ZEROS, _SEVEN_DIGITS = bytes.maketrans(b"123456789", b"0" * 9), b"0" * 7
_NAME = deferred(rb"\b[A-Za-z_]\w*+")
_SIZEOF = deferred(rb"sizeof\s*\(\s*(\w+)\s*\)")
_SIZES = {b"char": b"1", b"short": b"2", b"half": b"2", b"__half": b"2", b"int": b"4", b"float": b"4", b"double": b"8"}
_BRACES = bytes.maketrans(b"{}", b"()")
_CASTS = deferred(rb"\(\s*(?:size_t|unsigned|int)\s*\)|\b(?:size_t|dim3)\b")


def _constants(source: Source) -> dict[bytes, bytes]:
    """The initial value of each name. One that has several is left empty."""
    values: dict[bytes, bytes] = {}
    for found in chain(_MACRO.finditer(source.code), _VARIABLE.finditer(source.code)):
        name, value = found.groups()
        if source.directives.is_live(found.start()):
            values[name] = value if values.get(name, value) == value else b""
    return values


def _first_argument(text: bytes) -> tuple[bytes, bytes]:
    """The text up to the first comma outside brackets, and what follows."""
    depth = 0
    for mark in re.finditer(rb"[(){},]", text):
        depth += (mark[0] in b"({") - (mark[0] in b")}")
        if mark[0] == b"," and depth <= 0:
            return text[: mark.start()], text[mark.end() :]
    return text, b""


def _known_values(source: Source) -> dict[bytes, int | None]:
    return {}


def _named_value(source: Source, name: bytes, depth: int) -> int | None:
    known = source.once(_known_values)
    if name not in known and depth < _DEEPEST:
        known[name] = _value(source, source.once(_constants).get(name, b""), depth + 1)
    return known.get(name)


def _value(source: Source, text: bytes, depth: int = 0) -> int | None:
    """Of an integer expression, or the x of a dim3."""
    text = _CASTS.sub(b"", text).strip()
    if text.startswith((b"(", b"{")) and b"," in text:
        text = _first_argument(text[1:])[0]
    text = _SIZEOF.sub(lambda found: _SIZES.get(found[1], b"?"), text.replace(b"'", b"").translate(_BRACES))
    names = {name: _named_value(source, name, depth) for name in _NAME.findall(text)}
    return None if None in names.values() else value_of(text, names)


def _report_shared(source: Source, offset: int, text: bytes) -> None:
    size = _value(source, text)
    if size and _AMD_SHARED < size <= _NVIDIA_SHARED:
        message = f"this asks for {size:,} bytes of shared memory, and a kernel can have {_AMD_SHARED:,} on ROCm"
        source.report("launch-limit", offset, f"{message}; choose the size from sharedMemPerBlockOptin")


def check(source: Source) -> None:
    for launch in _LAUNCH.finditer(source.code) if b"<<<" in source.code else ():
        grid, rest = _first_argument(launch[1])
        block, rest = _first_argument(rest)
        if rest:
            _report_shared(source, launch.start(), _first_argument(rest)[0])
        if not source.once(_has_huge_number):
            continue
        threads = (_value(source, grid) or 0) * (_value(source, block) or 0)
        if threads > _AMD_THREADS:
            message = f"this launches {threads:,} threads along x, and AMD's GPUs run fewer than 2^32"
            source.report("launch-limit", launch.start(), f"{message}; use a smaller grid and a grid-stride loop")


def _has_huge_number(source: Source) -> bool:
    """Most files have none, and are spared the search for constants."""
    return any(each.search(source.code) for each in _HUGE) or _SEVEN_DIGITS in source.code.translate(_DIGITS_AS_ZEROS)


def _opt_in(source: Source, start: int, end: int) -> None:
    """The attribute is the second of three arguments."""
    if found := _LAST_ARGUMENT.match(source.code, end):
        _report_shared(source, start, found[1])


RULES: dict[bytes, Rule] = dict.fromkeys(
    (b"cudaFuncAttributeMaxDynamicSharedMemorySize", b"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"), _opt_in
)
