"""nvcc's device pass skips the body of a function template that nothing uses, so libraries ship with mistakes in some.

clang can be told to do the same, but then looks names up otherwise. So that serves only to show which errors are such.
"""

import re
from collections import defaultdict
from collections.abc import Callable

from hipify_build._base.patterns import deferred
from hipify_build._base.text import decode
from hipify_build._translate.lex.scanner import mask

LEFT_UNREAD = "-fdelayed-template-parsing"
_MISTAKE = deferred(rb"use of undeclared identifier|no member named|unknown type name")
_ERROR = deferred(rb"(?m)^(.+?):(\d+):(\d+): error: ")
_BRACE = deferred(rb"(\)(?:\s*(?:const|volatile|noexcept)\b)*\s*)?\{|\}")
_DIRECTIVE_OR_CODE = deferred(rb"(?m)(^[ \t]*#(?![ \t]*pragma\b)(?:.*\\\r?\n)*.*)|[^\r\n]")


def may_be_at_fault(said: bytes) -> bool:
    return bool(_MISTAKE.search(said))


def emptied(said: bytes, text_of: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """New texts, with nothing in the block round each error. All those errors must lie in unused templates."""
    places = defaultdict(list)
    for path, line, column in _ERROR.findall(said):
        places[decode(path)].append((int(line), int(column)))
    texts = {}
    for path, errors in places.items():
        text = text_of(path) or b""
        code, lines = mask(text), text.splitlines(keepends=True)
        offsets = (sum(map(len, lines[: line - 1])) + column - 1 for line, column in errors)
        for start, end in filter(None, {_block_round(code, offset) for offset in offsets}):
            blank = _DIRECTIVE_OR_CODE.sub(_directive_or_space, text[start:end])
            texts[path] = text = text[:start] + blank + text[end:]
    return {path: text for path, text in texts.items() if text != text_of(path)}


def _directive_or_space(found: re.Match[bytes]) -> bytes:
    return found[1] or b" "


def _block_round(code: bytes, offset: int) -> tuple[int, int] | None:
    """The inside of the innermost that follows a bracket: a function's body, or a statement's."""
    opened: list[re.Match[bytes]] = []
    for brace in _BRACE.finditer(code):
        if brace[0] != b"}":
            opened.append(brace)
        elif opened and (opening := opened.pop())[1] and opening.end() <= offset < brace.start():
            return opening.end(), brace.start()
    return None
