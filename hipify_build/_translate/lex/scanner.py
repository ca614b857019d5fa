"""Tell code from comments and literals, in linear time and memory."""

import re
from collections.abc import Iterator

from hipify_build._base.patterns import deferred

# Every branch starts with a literal, so that the regex engine skips quickly between them, and every
# branch ends at the end of the line or file at the latest, so that an unclosed token is read once.
_COMMENT_OR_LITERAL = re.compile(
    rb"""
      //[^\n]*+(?:(?:(?<=\\)|(?<=\\\r))\n[^\n]*+|(?!))*+
    | /\*[^*]*+(?:\*++(?!(?:\\\r?\n|(?!))*+/)[^*]*+|(?!))*+(?:\*++(?:\\\r?\n|(?!))*+/|\Z)
    | "(?<=R")(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))([^\s()\\]{0,16})\((?s:.*?)(?:\)\1"|\Z)
    | "[^"\\\n]*(?:\\(?:\r\n|(?s:.)|\Z)[^"\\\n]*|(?!))*+"?
    | '(?:(?<!\w')|(?<=\b[uUL]')|(?<=\bu8'))[^'\\\n]*(?:\\(?:\r\n|(?s:.)|\Z)[^'\\\n]*|(?!))*+'?
    | '(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'(?!\w)   # straight after a word, and no digit separator: case'x'
    """,
    re.VERBOSE,
)
_LONE_RETURN = deferred(rb"\r(?!\n)")
_SPLICE_IN_A_WORD = re.compile(rb"\\(?<=\w\\)\r?\n(?:\\\r?\n|(?!))*+\w++(?:(?:\\\r?\n|(?!))++\w++|(?!))*+")
_HIGH_BYTE_AND_BACKSLASH = deferred(rb"\\(?<=[\x81-\xfe]\\)")
_SHIFT_JIS_CHARACTER = deferred(rb"[\x81-\x9f\xe0-\xfc][\x40-\xfc]")
_CHINESE_CHARACTER = deferred(rb"[\x81-\xfe][\x40-\xfe]")
_DOUBLE_BYTE = {"cp932": _SHIFT_JIS_CHARACTER, "cp950": _CHINESE_CHARACTER, "gbk": _CHINESE_CHARACTER}
# Every string on the line is closed, and no comment runs on to the next.
_COMPLETE_LINE = deferred(
    rb"""(?:[^"'/]++|"(?:[^"\\]++|\\.|(?!))*+"|'(?:\\.|[^\\]){1,4}'|/\*.*?(?:\*/|\Z)|//.*+(?<!\\)(?<!\\\r)|/(?!/)|'|(?!))*+"""
)
_SLASH, _BACKSLASH = b"/\\"
_HIDDEN = 0xFF


def scanned(data: bytes) -> tuple[bytes, bytes]:
    """The file as a compiler reads it, and its mask. Both keep its length and its lines.

    A lone carriage return becomes a line feed, and a line splice inside an identifier moves to the identifier's end.
    """
    if b"\r" in data:
        data = _with_line_feeds(data)
    code = mask(data)
    if not _SPLICE_IN_A_WORD.search(code):
        return data, code
    joined = bytearray(data)
    for found in _SPLICE_IN_A_WORD.finditer(code):
        letters = found[0].translate(None, b"\\\r\n")
        joined[found.start() : found.end()] = letters + found[0].translate(None, bytes(set(letters)))
    return bytes(joined), mask(bytes(joined))


def _with_line_feeds(data: bytes) -> bytes:
    mended = bytearray(data)
    for found in _LONE_RETURN.finditer(data):
        mended[found.start()] = ord("\n")
    return bytes(mended)


def mask(data: bytes) -> bytes:
    """`data` at the same offsets, with comments and the insides of literals turned to spaces.

    Line ends inside them are blanked too, so a directive that a comment spans stays one line.
    A string keeps its two quotes.
    """
    code = bytearray(data)
    for offset in false_backslashes(data):
        code[offset] = _HIDDEN
    for found in _COMMENT_OR_LITERAL.finditer(bytes(code)):
        start, end = found.span()
        first = code[start]
        code[start:end] = b" " * (end - start)
        if first != _SLASH and end - start > 1:
            code[start] = code[end - 1] = first
    return bytes(code)


def false_backslashes(data: bytes) -> Iterator[int]:
    """The offsets of backslashes that are the second byte of a Shift-JIS, Big5 or GBK character, and break their line.

    Much Latin-1 text is valid in those encodings too, so a line that makes sense byte by byte is read that way.
    """
    if data.isascii() or not _HIGH_BYTE_AND_BACKSLASH.search(data) or _decodes(data, "utf-8"):
        return
    characters = [pattern for name, pattern in _DOUBLE_BYTE.items() if _decodes(data, name)]
    end = 0
    while characters and (suspect := _HIGH_BYTE_AND_BACKSLASH.search(data, end)):
        start, end = data.rfind(b"\n", 0, suspect.start()) + 1, data.find(b"\n", suspect.start())
        end = len(data) if end < 0 else end
        if not _COMPLETE_LINE.fullmatch(data, start, end):
            # Some Big5 is valid Shift-JIS too, with its backslashes standing alone.
            fitting = (each for each in characters if next(_second_bytes(each, data, start, end), 0))
            yield from _second_bytes(next(fitting, characters[0]), data, start, end)


def _second_bytes(character: re.Pattern[bytes], data: bytes, start: int, end: int) -> Iterator[int]:
    seconds = (found.end() - 1 for found in character.finditer(data, start, end))
    return (offset for offset in seconds if data[offset] == _BACKSLASH)


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
