"""Names that a macro pastes together, as in `cuda##call`. Each that it could make gets a macro for its translation."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._translate import identifiers
from hipify_build._translate.lex.directives import Directive
from hipify_build._translate.lex.source import Source
from hipify_build._translate.options import Options
from hipify_build._vocabulary import cuda_names

_LIBRARY = (
    rb"cu(?:da|blasLt|blas|dnn|fft|rand|sparse|solverDn|solver)?|nvrtc"
    rb"|CU(?:DA|BLAS|DNN|FFT|RAND|SPARSE|SOLVER)?_|NVRTC_"
)
_PASTED = deferred(rb"(?<![\w#])((?:%b)\w*+)((?:[ \t]*+##[ \t]*+\w++){1,8})" % _LIBRARY)
# Another macro may do the pasting, as in `JOIN(cuda, call)`.
_PASSED_ON = deferred(rb"\w[ \t]*+\([ \t]*+(%b)([ \t]*+,[ \t]*+\w++)[ \t]*+\)" % _LIBRARY)
_PREFIX = deferred(_LIBRARY)
_PARAMETERS = deferred(rb"\w++\(([^()]*+)\)")
_WORD = deferred(rb"\w+")
# The others need packages that a build may lack, or mark the unit's warp size.
_HARMLESS_HEADER = deferred(r"(?:runtime|textures|libraries|numeric)/(?!gl_|graphics)")
_ALSO_A_VARIABLE = b"cudaError"
_MOST_PATTERNS = 200

_Outcome = Literal["translated", "untranslated", "not CUDA's"]


class _Meaning(NamedTuple):
    spelling: bytes
    headers: set[str]
    macros: dict[str, str]


def translate(source: Source, can_define: bool) -> None:
    """This comes before the vocabulary, which would rename a start that is a whole name."""
    outcomes: dict[bytes, _Outcome] = {}
    for found, pattern in _pastings(source):
        if pattern not in outcomes and len(outcomes) < _MOST_PATTERNS:
            outcomes[pattern] = _supply(source, _fitting(found[1], pattern), can_define)
        outcome = outcomes.get(pattern, "untranslated")
        if outcome == "translated":
            source.replace(*found.span(1), found[1])
        elif outcome == "untranslated" and b"##" in found[2]:
            remedy = "spell them out, or give the macro a USE_ROCM form"
            message = f"names pasted from {found[1].decode()} are not translated; {remedy}"
            source.report("token-pasting", found.start(), message)


def _supply(source: Source, names: list[bytes], can_define: bool) -> _Outcome:
    meanings = {name: meaning for name in names if can_define and (meaning := _meaning(name, source.options))}
    _define(source, meanings)
    return "translated" if meanings else "untranslated" if names else "not CUDA's"


def _pastings(source: Source) -> Iterator[tuple[re.Match[bytes], bytes]]:
    for line in source.directives.all:
        if line.name == b"define" and (pastings := [*_in_definition(source, line)]):
            parameters = _parameters(source, line)
            for found in pastings:
                if found[1] not in parameters and _makes_a_use(source, found.start()):
                    rest = (rb"\w*" if word in parameters else word for word in _WORD.findall(found[2]))
                    yield found, found[1] + b"".join(rest)


def _in_definition(source: Source, line: Directive) -> Iterator[re.Match[bytes]]:
    for pattern, sign in ((_PASTED, b"##"), (_PASSED_ON, b",")):
        if source.code.find(sign, line.start, line.end) >= 0:
            yield from pattern.finditer(source.code, line.operand + 1, line.end)


def _parameters(source: Source, line: Directive) -> set[bytes]:
    found = _PARAMETERS.match(source.code, line.operand, line.end)
    return {b"__VA_ARGS__", *_WORD.findall(found[1] if found else b"")}


def _makes_a_use(source: Source, start: int) -> bool:
    """After a type, the pasted name is one that the project makes for itself."""
    declares = source.word_before(start) in (b"void", b"int", b"bool", b"class", b"struct", b"auto")
    is_cudas = source.directives.is_live(start) and not source.directives.is_rocm_only(start)
    return is_cudas and not declares and not source.before(start).endswith(b"##")


@cache
def _fitting(start: bytes, pattern: bytes) -> list[bytes]:
    """`cu##name` makes the driver's names, and not those of every library that starts so."""
    fits, library = re.compile(pattern).fullmatch, _library(start)
    known = (*cuda_names.translated(), *cuda_names.unsupported())
    return sorted(name for name in known if name.startswith(start) and fits(name) and _library(name) == library)


def _library(name: bytes) -> bytes:
    found = _PREFIX.match(name)
    return b"" if not found or name[found.end() : found.end() + 1].islower() else found[0]


@cache
def _meaning(name: bytes, options: Options) -> _Meaning | None:
    """What the rules make of a call of it; None unless that is only a name."""
    call = Source("call.cu", b"%b(x)" % name, options)
    edits = identifiers.user_edits(call)
    identifiers.apply_vocabulary(call)
    edits += call.edits
    is_missing = any(found.code == "unsupported-api" for found in call.findings)
    is_simple = all(edit[:2] == (0, len(name)) for edit in edits) and name != _ALSO_A_VARIABLE
    if is_missing or not is_simple or not all(map(_HARMLESS_HEADER.match, call.support_headers)):
        return None
    return _Meaning(edits[0][2] if edits else name, call.support_headers, call.macros)


def _own_names(source: Source) -> set[bytes]:
    """The file's macros, and the names in its parts for ROCm, where it may declare them itself."""
    words = _WORD.finditer(source.code) if source.directives.has_rocm_only_part else ()
    return {
        *source.directives.defined_here,
        *(word[0] for word in words if source.directives.is_rocm_only(word.start())),
    }


def _define(source: Source, meanings: dict[bytes, _Meaning]) -> None:
    for name, meaning in meanings.items():
        source.support_headers |= meaning.headers
        source.macros |= meaning.macros
        if meaning.spelling != name and name not in source.once(_own_names):
            source.define(name.decode(), meaning.spelling.decode())
