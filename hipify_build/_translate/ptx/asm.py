"""Take a GNU `asm` statement apart."""

import re
from typing import Literal, NamedTuple

from hipify_build._translate.lex.source import Source
from hipify_build._translate.ptx.asm_macros import Macros, TooComplex

_QUALIFIERS = re.compile(rb"(?:\s|\\\r?\n|(?!))*+(?:(?!goto\b)\w++(?:\s|\\\r?\n|(?!))*+){0,3}")
_PIECE = re.compile(rb'(?P<string>R?" *+")|(?:#[ \t]*+)?\w++')
_ESCAPE = re.compile(r"\\(\r?\n|.)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\r\n": ""}
_TEMPLATE, _OUTPUTS, _INPUTS = range(3)  # the sections that colons part; the clobbers follow


class Piece(NamedTuple):
    """Of the template. A hole is what the preprocessor turns into a string: `#parameter`, `NAME` or `NAME(...)`."""

    kind: Literal["string", "hole", "directive"]
    start: int
    end: int
    text: str  # a string's value, a hole as it is written, or a directive's name


class Operand(NamedTuple):
    number: int  # the arms of an #if may each have an operand of one number
    is_output: bool
    constraint: str  # its value; or as it is written, if the preprocessor makes it
    is_literal: bool
    constraint_start: int
    start: int  # of the parenthesis that opens the expression
    end: int  # after the one that closes it
    expansion: bytes = b""  # the expression, if it comes from a macro; the span is then empty, at the macro's use


class Statement(NamedTuple):
    end: int
    template: list[Piece]  # with every directive of the statement
    operands: list[Operand] | None  # None if they cannot be told apart, or numbered
    ordered: bool  # volatile, or clobbers memory
    keyword_macro: str = ""  # what stands in place of `asm`


class _Place(NamedTuple):
    """How far one way through the statement's #if lines has come."""

    section: int = _TEMPLATE
    outputs: int = 0
    operands: int = 0


class _Unreadable(Exception):
    pass


def parse_statement(source: Source, keyword_end: int) -> Statement | None:
    qualifiers = _QUALIFIERS.match(source.code, keyword_end)
    opening = qualifiers.end() if qualifiers else keyword_end
    closing = source.closing(opening) if source.code.startswith(b"(", opening) else None
    if closing is None or source.directives.at(keyword_end - 1) != source.directives.at(closing):
        return None
    reader = _Reader(source)
    try:
        reader.read(source, opening + 1, closing)
        reader.finish()
    except (_Unreadable, TooComplex):
        return Statement(closing + 1, reader.template, None, True)
    is_volatile = bool(source.code[keyword_end:opening].strip()) or reader.clobbers  # a macro may spell it
    has_output = any(operand.is_output for operand in reader.operands)
    return Statement(closing + 1, reader.template, reader.operands, is_volatile or not has_output)


def string_value(literal: str) -> str:
    if literal.startswith("R"):
        return literal.partition("(")[2].rpartition(")")[0]
    return _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[1]), literal[1:-1])


class _Reader:
    def __init__(self, file: Source) -> None:
        self.template: list[Piece] = []
        self.operands: list[Operand] = []
        self.clobbers = False  # memory is all that PTX can clobber
        self._file = file
        self._places = {_Place()}  # empty in an arm that is never compiled
        self._chains: list[tuple[set[_Place], set[_Place]]] = []  # the places that reach its next test, and its end
        self._expanding: list[Piece] = []

    def read(self, source: Source, position: int, closing: int) -> None:
        """`source` is the file, or what a macro among the operands expands to."""
        while (position := source.skip_space(position)) < closing:
            if (line := source.directives.at(position)) and line.start == position and line.end < closing:
                self._follow(Piece("directive", position, line.end, line.name.decode()))
                position = line.end
            elif not self._places or source.code.startswith(b",", position):
                position += 1
            elif source.code.startswith(b":", position):
                self._places = {place._replace(section=place.section + 1) for place in self._places}
                position += 1
            else:
                position = self._read_item(source, position, closing)

    def finish(self) -> None:
        if self._chains or len({place.outputs for place in self._places}) != 1:
            raise _Unreadable

    def _follow(self, directive: Piece) -> None:
        self.template.append(directive)
        if directive.text.startswith("if"):
            self._chains.append((self._places, set()))
            self._places = set()
        if not self._chains or not directive.text.startswith(("if", "el", "endif")):
            raise _Unreadable
        entering, leaving = self._chains[-1]
        leaving |= self._places
        if directive.text == "endif":
            self._places = leaving | self._chains.pop()[0]
            return
        self._places = set(entering) if self._file.directives.is_live(directive.end) else set()
        if directive.text == "else" or self._is_sure(directive):
            entering.clear()

    def _is_sure(self, test: Piece) -> bool:
        line = self._file.directives.at(test.start)
        is_about_pass = b"__CUDA_ARCH__" in self._file.code[test.start : test.end]
        return bool(line and not is_about_pass and self._file.directives.outcome(line))

    def _read_item(self, source: Source, position: int, closing: int) -> int:
        pieces: list[Piece] = []
        while piece := _piece(source, source.skip_space(pieces[-1].end if pieces else position), closing):
            pieces.append(piece)
        section, *others = {min(place.section, _INPUTS + 1) for place in self._places}
        if others or not pieces:
            raise _Unreadable
        if section == _TEMPLATE:
            self.template += pieces
        elif section > _INPUTS:
            self.clobbers = True
        elif len(pieces) > 1 or source.followed_by(pieces[0].end, b"(") or not self._expand(source, pieces[0]):
            return self._read_operand(source, pieces)
        return pieces[-1].end

    def _expand(self, source: Source, use: Piece) -> bool:
        """Read the operands that a macro of this file stands for, if it is one."""
        in_macro = self._file.directives.contains((self._expanding or [use])[0].start)
        if use.kind != "hole" or (text := self._file.once(Macros).sure_expansion(use.text, in_macro)) is None:
            return False
        if any(use.text.partition("(")[0] == outer.text.partition("(")[0] for outer in self._expanding):
            raise _Unreadable
        self._expanding.append(use)
        self.read(Source(source.path, b"(%b)" % text.encode("latin-1"), source.options), 1, len(text) + 1)
        self._expanding.pop()
        return True

    def _read_operand(self, source: Source, pieces: list[Piece]) -> int:
        first, last = pieces[0], pieces[-1]
        is_apart = source.followed_by(last.end, b"(")
        opening = source.skip_space(last.end) if is_apart else source.code.find(b"(", last.start, last.end)
        if opening < 0 or (closing := source.closing(opening)) is None or len(self._places) > 1:
            raise _Unreadable
        (place,) = self._places
        is_output, is_literal = place.section == _OUTPUTS, all(piece.kind == "string" for piece in pieces)
        written = " ".join(source.data[first.start : opening].decode("latin-1").replace("\\", " ").split())
        constraint = "".join(piece.text for piece in pieces) if is_literal else written
        operand = Operand(place.operands, is_output, constraint, is_literal, first.start, opening, closing + 1)
        if self._expanding:
            use = self._expanding[0].start
            operand = operand._replace(start=use, end=use, expansion=source.data[opening : closing + 1])
        self.operands.append(operand)
        self._places = {_Place(place.section, place.outputs + is_output, place.operands + 1)}
        return closing + 1


def _piece(source: Source, start: int, closing: int) -> Piece | None:
    line = source.directives.at(start)
    if (line and line.start == start) or not (found := _PIECE.match(source.code, start, closing)):
        return None
    if found["string"]:
        return Piece("string", *found.span(), string_value(source.data[start : found.end()].decode("latin-1")))
    last = source.closing(source.skip_space(found.end())) if source.followed_by(found.end(), b"(") else None
    end = last + 1 if last else found.end()
    return Piece("hole", start, end, source.data[start:end].decode("latin-1"))
