"""Tell code from comments and literals, in linear time."""

import re

# Every branch starts with a literal, so that the regex engine skips quickly between them, and every
# branch ends at the end of the line or file at the latest, so that an unclosed token is read once.
_COMMENT_OR_LITERAL = re.compile(
    rb"""(
      //[^\n]*(?:(?:(?<=\\)|(?<=\\\r))\n[^\n]*)*
    | /\*[^*]*(?s:.*?)(?:\*(?:\\\r?\n)*/|\Z)
    | "(?:(?<=\WR")|(?<=\AR")|(?<=\b[uUL]R")|(?<=\bu8R"))([^\s()\\]{0,16})\((?s:.*?)(?:\)\2"|\Z)
    | "[^"\\\n]*(?:\\(?:\r\n|(?s:.)|\Z)[^"\\\n]*)*"?
    | '(?:(?<!\w')|(?<=\b[uUL]')|(?<=\bu8'))[^'\\\n]*(?:\\(?:\r\n|(?s:.)|\Z)[^'\\\n]*)*'?
    )""",
    re.VERBOSE,
)
_SLASH = ord("/")


def mask(data: bytes) -> bytes:
    """`data` at the same offsets, with comments and the insides of literals turned to spaces.

    Line ends inside them are blanked too, so a directive that a comment spans stays one line.
    A string keeps its two quotes.
    """
    pieces = _COMMENT_OR_LITERAL.split(data)
    del pieces[2::3]
    pieces[1::2] = [
        b" " * len(token) if token[0] == _SLASH or len(token) < 2 else b"%c%*b" % (token[0], len(token) - 1, token[:1])
        for token in pieces[1::2]
    ]
    return b"".join(pieces)
