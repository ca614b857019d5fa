"""Translate the macros that a command line defines."""

from collections.abc import Iterator, Sequence

from hipify_build._base.patterns import deferred
from hipify_build._base.text import decode, encode
from hipify_build._compile.command import grouped, values_of
from hipify_build._project.translation import Request, Translator
from hipify_build._translate.options import Options

_DEFINITION = deferred(r"(?m)^#define (\S+) (.*)")
_INCLUDE = deferred(r"(?m)^#include <(.*)>")


def translate_macros(flags: Sequence[str], options: Options, translator: Translator) -> list[str]:
    """The flags with their -D values translated, after those that bring what the new values need."""
    macros = [macro.partition("=") for macro in values_of(flags, "-D") if "\n" not in macro]
    if not macros:
        return [*flags]
    text = "".join(f"#define {name} {value} //\n" for name, _, value in macros)
    result = translator.translate(Request("macros.h", "full", False, options), encode(text))
    changed = {}
    for macro, old, new in zip(macros, text.split("\n"), decode(result.body).split("\n"), strict=False):
        if new != old:
            words = new.removeprefix("#define ").removesuffix(" //").split(" ", macro[0].count(" ") + 1)
            changed[f"-D{''.join(macro)}"] = [f"-D{' '.join(words[:-1])}{macro[1]}{words[-1]}"]
    needed = _as_flags(decode(result.preamble), {name for name, _, _ in macros})
    return [*needed, *(word for flag in grouped(flags) for word in changed.get("".join(flag), flag))]


def _as_flags(preamble: str, given: set[str]) -> Iterator[str]:
    """A temporary header would get into dependency files, and have the unit compiled every time."""
    yield from (f"-D{name}={value}" for name, value in _DEFINITION.findall(preamble) if name not in given)
    for header in _INCLUDE.findall(preamble):
        yield from ("-include", header)
