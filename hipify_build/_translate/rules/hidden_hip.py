"""Give a file nvcc's view of the compiler, by renaming each macro that would tell it of ROCm."""

from hipify_build._translate.lex.directives import HIPS_MACRO
from hipify_build._translate.lex.source import Source
from hipify_build._translate.lex.word_uses import words


def hide(source: Source) -> None:
    """The macros cannot be undefined instead, since ROCm's headers and ours read them."""
    for start, word in words(source, HIPS_MACRO.fullmatch):
        source.replace(start, start + len(word), b"HIPIFY_HIDDEN_" + word)
    for include in source.directives.includes:
        if include.kind == "has_include" and include.angled and include.name.startswith("hip/"):
            source.replace(include.start, include.end, b"<hipify/hidden>")
