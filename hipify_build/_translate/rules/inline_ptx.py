"""Inline PTX becomes C++ where that is exact, and a finding where it is not."""

from hipify_build._base.patterns import deferred
from hipify_build._base.suffixes import is_host_unit
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule

_NVIDIAS_OPERAND = deferred(rb'"[=+]?[hrlfdn]"\s*+\(')
_WITH_OPERANDS = deferred(rb'\((?:[\s\\]*+" *+"|(?!))++[\s\\]*+:')
_KEYWORD_AHEAD = deferred(rb"\b(?:asm|__asm|__asm__)\b[\w \t]*+\Z")


def _asm(source: Source, start: int, end: int, by_macro: bool = False) -> None:
    """A host file's branch for GPU compilers is dead only until the build compiles that file as CUDA."""
    if source.directives.is_live(start) or is_host_unit(source.path):
        from hipify_build._translate.ptx.statement import translate_statement  # few files need its tables

        translate_statement(source, start, end, by_macro)


def check(source: Source) -> None:
    """Only a macro that makes an `asm` statement can be given a string and then a colon."""
    for found in _WITH_OPERANDS.finditer(source.code) if _NVIDIAS_OPERAND.search(source.data) else ():
        macro = source.word_before(found.start())
        start = source.code.rfind(macro, 0, found.start())
        if macro and not _KEYWORD_AHEAD.search(source.before(found.start())):
            _asm(source, start, start + len(macro), by_macro=True)


RULES: dict[bytes, Rule] = dict.fromkeys((b"asm", b"__asm", b"__asm__"), _asm)
