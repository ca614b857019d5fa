"""One file as the rules see it: its text, and the edits, headers and findings that they ask for."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from typing import TypeVar, cast

from hipify_build._base import limits
from hipify_build._base.findings import Diagnostic
from hipify_build._translate.lex.directives import Directives
from hipify_build._translate.lex.scanner import scanned
from hipify_build._translate.options import Options

_SPACE = re.compile(rb"\s*+(?:\\\r?\n\s*+|(?!))*+")
_BRACKET_OR_COMMA = re.compile(rb"[({\[,]")
_LINE_END = re.compile(rb"\r?\n")
_WORD_AT_END = re.compile(rb"\w+\Z")
_CLOSERS = {b"(": b")", b"{": b"}", b"[": b"]"}
_LOOK_BEHIND = 128
_LONGEST_WORD = 48
_RESCANS = 4  # times that a file is searched for closing brackets, before they are all listed
_NEAR_THE_TOP = 8000
_HUGE = 2**21
_MOST_ARGUMENTS = 500_000  # more would take too much memory

Edit = tuple[int, int, bytes]  # a span, and its new text
T = TypeVar("T")


class Source:
    """`data` is the file. `code` is the same with comments and literals blanked; offsets fit both."""

    def __init__(self, path: str, data: bytes, options: Options) -> None:
        self.path = path
        self.options = options
        self.data, self.code = scanned(data)
        self.directives = Directives(path, self.data, self.code, options)
        self.edits: list[Edit] = []
        self.first_bridged: int | None = None  # the first live use of CUDA's API that keeps its spelling
        self.supplied: set[bytes] = set()  # CUDA's names that the file itself gives to ROCm
        self.overridden: set[str] = set()  # those that it declares although a support header does
        self.support_headers: set[str] = set()
        self.macros: dict[str, str] = {}
        self.findings: list[Diagnostic] = []
        self.translated: Callable[[bytes], bytes] = bytes  # for a rule that copies an expression to another place
        self._computed: dict[object, object] = {}
        self._seen: set[Hashable] = set()
        self._bytes_to_search = _RESCANS * len(data)

    @property
    def is_huge(self) -> bool:
        """Such a file is generated data. The rules that mend hand-written grammar would only be slow on it."""
        return len(self.data) > _HUGE

    def once(self, work: "Callable[[Source], T]") -> T:
        """What `work` makes of this file, computed on first use. A rule keeps its state in such a value."""
        if work not in self._computed:
            self._computed[work] = work(self)
        return cast(T, self._computed[work])

    def is_first(self, *key: Hashable) -> bool:
        """True once a file for each key, which starts with the function that asks."""
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def replace(self, start: int, end: int, text: bytes) -> None:
        """Replace a span, keeping its count of lines. It must not overlap another rule's."""
        spans_lines = self.data.find(b"\n", start, end) >= 0
        if spans_lines and (lost := _LINE_END.findall(self.data, start, end)[text.count(b"\n") :]):
            splice = b" \\" if self.directives.contains(start) else b""
            text += b"".join(splice + line_end for line_end in lost)
        self.edits.append((start, end, text))
        limits.EDITS.check(len(self.edits), self.path)

    def need(self, header: str) -> None:
        """Include `<hipify/{header}>` ahead of the file."""
        self.support_headers.add(header)

    def define(self, name: str, value: str) -> None:
        """Define a macro, unless it is defined already, ahead of the support headers."""
        self.macros[name] = value

    def report(self, code: str, offset: int, message: str) -> None:
        """Record a finding, unless the ROCm build provably skips that place."""
        if self.directives.is_live(offset):
            self.findings.append(Diagnostic(code, self.path, *self.position(offset), message))
            limits.FINDINGS.check(len(self.findings), self.path)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and byte column, both from 1."""
        if offset < _NEAR_THE_TOP and "_line_starts" not in vars(self):  # most files ask only about their includes
            return self.data.count(b"\n", 0, offset) + 1, offset - self.data.rfind(b"\n", 0, offset)
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column - 1

    def skip_space(self, offset: int) -> int:
        """The offset of the first code at or after `offset`."""
        space = _SPACE.match(self.code, offset)
        return space.end() if space else offset

    def followed_by(self, offset: int, text: bytes | tuple[bytes, ...]) -> bool:
        return self.code.startswith(text, self.skip_space(offset))

    def before(self, offset: int) -> bytes:
        """The last stretch of code ahead of `offset`, without trailing space."""
        return self.code[max(0, offset - _LOOK_BEHIND) : offset].rstrip(b" \t\r\n\\")

    def word_before(self, offset: int) -> bytes:
        word = _WORD_AT_END.search(self.before(offset)[-_LONGEST_WORD:])
        return word[0] if word else b""

    def is_member(self, offset: int) -> bool:
        return self.before(offset).endswith((b".", b"->"))

    def closing(self, offset: int) -> int | None:
        """The offset of the bracket that closes the one at `offset`."""
        code, opener = self.code, self.code[offset : offset + 1]
        if not (closer := _CLOSERS.get(opener)):
            return None
        if self._bytes_to_search < 0:
            return self._closing_brackets[offset] or None
        depth, position = 0, offset
        while end := code.find(closer, position) + 1:
            depth, position = depth + code.count(opener, position, end) - 1, end
            if not depth:
                break
        self._bytes_to_search -= (end or len(code)) - offset
        return end - 1 if end else None

    def arguments(self, offset: int, opener: bytes = b"(") -> list[tuple[int, int]] | None:
        """The spans between the commas of the brackets at or after `offset`. Angle brackets do not nest."""
        opening = self.skip_space(offset)
        if not self.code.startswith(opener, opening) or (end := self.closing(opening)) is None:
            return None
        spans, start = [], opening + 1
        position = start
        while found := _BRACKET_OR_COMMA.search(self.code, position, end):
            if found[0] == b",":
                spans.append((start, found.start()))
                start = position = found.end()
                if len(spans) > _MOST_ARGUMENTS:
                    return None
            else:
                position = (self.closing(found.start()) or end) + 1
        return [*spans, (start, end)] if spans or self.skip_space(start) < end else []

    def line_text(self, number: int) -> bytes:
        return self.data[self._line_starts[number - 1] : self._line_starts[number]] if number > 0 else b""

    # Arrays, since a list of offsets takes ten times the memory.

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("I", accumulate(map(len, BytesIO(self.data + b" ")), initial=0))

    @cached_property
    def _closing_brackets(self) -> "array[int]":
        """By the offset of the opening one. One pass keeps unclosed brackets from making the rules quadratic."""
        pairs = array("I", [0]) * len(self.code)
        opened = {opener: array("I") for opener in _CLOSERS}
        closers = {closer: opened[opener] for opener, closer in _CLOSERS.items()}
        for bracket in re.finditer(rb"[(){}\[\]]", self.code):
            if (stack := closers.get(bracket[0])) is None:
                opened[bracket[0]].append(bracket.start())
            elif stack:
                pairs[stack.pop()] = bracket.start()
        return pairs
