"""C++ that nvcc accepts, and that only a compiler can tell from correct code. clang's errors say where it is."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._base.text import decode

_ERROR = deferred(rb"(?m)^(.+?):(\d+):(\d+): error: (.*)\n")
_IN_DEPENDENT_BASE = deferred(rb"explicit qualification required to use member '(\w+)' from dependent base class")
_NO_TEMPLATE = deferred(rb"no function template matches function template specialization '(\w+)'")
_OTHER_TARGET = b"target attributes do not match"
_SPECIALISATION = deferred(rb"template\s*<\s*>(?=[^;{}]*\Z)")
_BOTH_TARGETS = b" __attribute__((host, device)) "
# With the notes that follow it, which lead into macros.
_WIDE_SHIFT = deferred(
    rb"(?m)^.+: (?:error|note): shift count (?:\d+ )?>= width.*\n(?:(?!.*: (?:error|warning): ).*\n)*"
)
_PLACE = deferred(rb"(?m)^(.+?):(\d+):(\d+): (?:error|note): ")
_AS_IN_PTX = b" ::hipify::WideShift() "
_LONGEST_DECLARATION = 1000


class _Error(NamedTuple):
    line: int
    column: int
    message: bytes


def may_help(said: bytes) -> bool:
    return bool(_IN_DEPENDENT_BASE.search(said) or _NO_TEMPLATE.search(said) or _WIDE_SHIFT.search(said))


def repaired(said: bytes, text_of: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """New texts for the files whose errors in `said` have a known cure. `text_of` gives None for another's file.

    The errors' places must be the true ones, whatever `#line` says.
    """
    errors = defaultdict(list)
    for path, line, column, message in _ERROR.findall(said):
        errors[decode(path)].append(_Error(int(line), int(column), message))
    for path, line, column in _PLACE.findall(b"".join(_WIDE_SHIFT.findall(said))):
        errors[decode(path)].append(_Error(int(line), int(column), _AS_IN_PTX))
    texts = {}
    for path, in_file in errors.items():
        text = text_of(path) or b""
        for offset, insertion in sorted({*_insertions(text, in_file, _OTHER_TARGET in said)}, reverse=True):
            texts[path] = text = text[:offset] + insertion + text[offset:]
    return texts


def _insertions(text: bytes, errors: list[_Error], targets_differ: bool) -> Iterator[tuple[int, bytes]]:
    """An error counts only if the name that it quotes stands at its place, which within a macro it does not."""
    lines = text.splitlines(keepends=True)
    for error in errors:
        offset = sum(map(len, lines[: error.line - 1])) + error.column - 1
        if error.message == _AS_IN_PTX:
            yield from _wide_shift(text, offset)
        elif (name := _IN_DEPENDENT_BASE.match(error.message)) and text.startswith(name[1], offset):
            if not text.endswith(b"this->", 0, offset):
                yield offset, b"this->"
        elif targets_differ and (name := _NO_TEMPLATE.match(error.message)) and text.startswith(name[1], offset):
            heading = _SPECIALISATION.search(text, max(0, offset - _LONGEST_DECLARATION), offset)
            if heading and not text.startswith(_BOTH_TARGETS, heading.end()):
                yield heading.end(), _BOTH_TARGETS


def _wide_shift(text: bytes, offset: int) -> Iterator[tuple[int, bytes]]:
    """clang folds a constant that is shifted by its width before any pass sees it. `x <<= n` is no constant."""
    operator, rest = text[offset : offset + 2], offset + 2
    is_done = text.endswith(_AS_IN_PTX, 0, offset) or text.startswith(_AS_IN_PTX, rest)
    if operator in (b"<<", b">>") and not is_done and not text.startswith(b"=", rest):
        yield offset, operator + _AS_IN_PTX
