"""The texts that the preprocessor may make of an `asm` statement's template."""

import re
from typing import NamedTuple

from hipify_build._base.suffixes import is_device_unit
from hipify_build._translate.lex.source import Source
from hipify_build._translate.ptx.asm import Piece, string_value
from hipify_build._translate.ptx.asm_macros import Macros, Tokens, TooComplex
from hipify_build._translate.ptx.program import SPECIAL_REGISTERS
from hipify_build._translate.ptx.warp import LANE_REGISTERS

Filling = dict[str, str | None]  # each hole's text, where the file shows it

_DEFINITIONS_TRIED = 3  # of a macro that has several
_MOST_PATHS = 32
_LONGEST_GUESSED = 600  # characters; each guess that fits adds a translation of the whole text
_INTEGER = re.compile(r"-?(?:0[xX][\da-fA-F]+|\d+)U?")
# What the one hole of a macro is tried with, if its uses may lie in other files.
_MODIFIERS = """
    b8 b16 b32 b64 s8 s16 s32 s64 u8 u16 u32 u64 f16 bf16 f16x2 bf16x2 tf32 f32 f64 16 32 64 x1 x2 x4 trans
    ca cg cs lu cv nc wb wt volatile global shared cta gpu sys rn rz rm rp
    add sub mul min max and or xor up down bfly idx lo hi eq ne lt le gt ge
"""
_WORDS = _MODIFIERS.split()
_REGISTERS = [*SPECIAL_REGISTERS, *LANE_REGISTERS]
_GUESSES = ["", *_WORDS, *(f".{word}" for word in _WORDS), *_REGISTERS, *(name[1:] for name in _REGISTERS), *"xyz"]


class Texts(NamedTuple):
    known: list[str]  # what the file makes of the template
    guessed: list[str]  # what other files might
    outline: str  # with a letter for each hole
    numbers: list[Piece]  # holes that are whole integer operands; the texts have `number_name` in their place


def number_name(hole: Piece) -> str:
    return f"hipify_n{hole.start}"


def texts_of(source: Source, template: list[Piece]) -> Texts:
    outline = "".join({"string": piece.text, "hole": "x"}.get(piece.kind, "") for piece in template)
    if all(piece.kind == "string" for piece in template):
        return Texts([outline], [], outline, [])
    try:
        paths, fillings = _paths(source, template), _fillings(source, template)
    except TooComplex:
        return Texts([], [], outline, [])
    numbers = [hole for hole in _whole_operands(template) if _is_integer(hole, fillings)]
    named = {hole: hole._replace(kind="string", text=number_name(hole)) for hole in numbers}
    paths = [[named.get(piece, piece) for piece in path] for path in paths]
    known = _joined(paths, fillings)
    holes = {piece.text for path in paths for piece in path if piece.kind == "hole"}
    is_shared = source.directives.contains(template[0].start) and not is_device_unit(source.path)
    worth_guessing = len(holes) == 1 and (is_shared or not known) and len(outline) * len(paths) <= _LONGEST_GUESSED
    guessed = _joined(paths, [dict.fromkeys(holes, word) for word in _GUESSES]) if worth_guessing else []
    return Texts(known, [text for text in guessed if text not in known], outline, numbers)


def _paths(source: Source, template: list[Piece]) -> list[list[Piece]]:
    """The pieces along each way through the template's #if lines."""
    current: list[list[Piece]] = [[]]
    chains: list[tuple[list[list[Piece]], list[list[Piece]]]] = []  # the paths that reach its next test, and its end
    for piece in template:
        if piece.kind != "directive":
            for path in current:
                path.append(piece)
            continue
        if piece.text.startswith("if"):
            chains.append((current, []))
            current = []
        if not chains:
            raise TooComplex
        entering, leaving = chains[-1]
        leaving += current
        if piece.text == "endif":
            current = leaving + chains.pop()[0]
        else:
            current = [path.copy() for path in entering if source.directives.is_live(piece.end)]
            if piece.text == "else":
                entering.clear()
        if len(current) + len(leaving) > _MOST_PATHS:
            raise TooComplex
    return [] if chains else current


def _fillings(source: Source, template: list[Piece]) -> list[Filling]:
    macros = source.once(Macros)
    holes = {piece.text: macros.tokens(piece.start, piece.end) for piece in template if piece.kind == "hole"}
    return [
        {hole: _string(macros.expand(tokens, bindings, choice)) for hole, tokens in holes.items()}
        for choice in range(_DEFINITIONS_TRIED if holes else 1)
        for bindings in macros.uses(template[0].start, choice) or [{}]
    ]


def _string(tokens: Tokens) -> str | None:
    solid = [token for token in tokens if token.strip()]
    return "".join(map(string_value, solid)) if all(token.endswith('"') for token in solid) else None


def _whole_operands(template: list[Piece]) -> list[Piece]:
    return [
        hole
        for before, hole, after in zip(template, template[1:], template[2:], strict=False)
        if (before.kind, hole.kind, after.kind) == ("string", "hole", "string")
        and (before.text.rstrip().endswith((",", "+")) or re.search(r"\w[ \t]+\Z", before.text[-8:]))
        and after.text.lstrip().startswith((",", ";", "]"))
        and "\n" not in hole.text
    ]


def _is_integer(hole: Piece, fillings: list[Filling]) -> bool:
    return all(_INTEGER.fullmatch(text) for filling in fillings if (text := filling[hole.text]) is not None)


def _joined(paths: list[list[Piece]], fillings: list[Filling]) -> list[str]:
    distinct = {tuple(filling.items()): filling for filling in fillings}.values()
    filled = (
        [filling[piece.text] if piece.kind == "hole" else piece.text for piece in path]
        for path in paths
        for filling in distinct
    )
    return list(dict.fromkeys("".join(filter(None, parts)) for parts in filled if None not in parts))
