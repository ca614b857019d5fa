"""Read a command line as nvcc does."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hipify_build._base.errors import SettingsError, nearest
from hipify_build._base.patterns import deferred
from hipify_build._base.text import read_text
from hipify_build._compile.nvcc.option_table import BY_SPELLING, JOINABLE, PHASES, Option

_FORWARDING = ("forward-unknown-to-host-compiler", "forward-unknown-to-host-linker", "forward-unknown-opts")
_UNKNOWN_WITH_A_VALUE = ("-mllvm", "-Xclang", "-Xarch_host", "-Xarch_device", "--param")
_MOST_OPTION_FILES = 256
_ESCAPED = deferred(r"\\(.)", re.DOTALL)
_WITH_ESCAPES = deferred(r"\\.|[^\\]", re.DOTALL)


class Argument(NamedTuple):
    """An option with its values. With no option, it is an input file or a flag that nvcc does not know."""

    option: Option | None
    values: tuple[str, ...]
    words: tuple[str, ...]  # as written

    @property
    def name(self) -> str:
        if self.option:
            return self.option.name
        return "unknown" if self.words[0].startswith("-") and self.words[0] != "-" else "input"


class CommandLine:
    """Options are asked for by their long names, without the dashes; "input" and "unknown" name the rest."""

    def __init__(self, arguments: Iterable[Argument]) -> None:
        self.arguments = list(arguments)
        self._last = {argument.name: argument for argument in self.arguments}

    def has(self, *names: str) -> bool:
        return any(name in self._last for name in names)

    def value(self, name: str) -> str:
        return self._last[name].values[0] if name in self._last else ""

    def values(self, *names: str) -> list[str]:
        return [value for argument in self.arguments if argument.name in names for value in argument.values]

    def is_in_effect(self, argument: Argument) -> bool:
        """False if a later value replaces it, or another option overrules it."""
        option = argument.option
        if option and option.takes in ("word", "number"):
            return self._last[option.name] is argument
        return not (option and self.has(*option.yields_to))

    @property
    def phase(self) -> str:
        return next((option.name for option in PHASES if option.name in self._last), "link")


def parse(words: Sequence[str], folder: str = "") -> CommandLine:
    """A whole command, without the program's name. Option files are read from `folder`."""
    line = CommandLine(_with_option_files(words, folder))
    if line.has("unknown") and not line.has(*_FORWARDING):
        raise SettingsError(_why_unknown(line.values("unknown")[0]))
    return line


def read(words: Sequence[str]) -> Iterator[Argument]:
    """Part of a command. An option with a value that nvcc would refuse counts as unknown, as gcc's -Os does."""
    position = 0
    while position < len(words):
        word = words[position]
        unknown = tuple(words[position : position + 1 + (word in _UNKNOWN_WITH_A_VALUE)])
        argument = _option(word, words[position + 1 : position + 2]) or Argument(None, unknown, unknown)
        position += len(argument.words)
        if argument.option or word:
            yield argument


def split_words(text: str) -> list[str]:
    """An option file or NVCC_APPEND_FLAGS: double quotes group, a backslash escapes, and single quotes are ordinary."""
    words = (_ESCAPED.sub(r"\1", word) for word in _split(text, " \t\n\r", escapes=True, keep_quotes=False))
    # nvcc then drops the quotes that were escaped only once.
    return ["".join(part for part in _WITH_ESCAPES.findall(word) if part != '"') for word in words]


def _with_option_files(words: Sequence[str], folder: str) -> Iterator[Argument]:
    pending, files_read = [*read(words)][::-1], 0
    while pending:
        argument = pending.pop()
        if argument.name != "options-file":
            yield argument
            continue
        for path in reversed(argument.values):
            if (files_read := files_read + 1) > _MOST_OPTION_FILES:
                raise SettingsError(f"over {_MOST_OPTION_FILES} option files were read; does {path} name itself?")
            if "\0" in path:
                raise SettingsError(f"{path!r} is not the name of a file; correct --options-file")
            pending += [*read(split_words(read_text(os.path.join(folder, path), path)))][::-1]


def _option(word: str, following: Sequence[str]) -> Argument | None:
    spelling, equals, value = word.partition("=")
    words = (word,)
    if option := BY_SPELLING.get(spelling):
        if option.takes == "nothing":
            return None if equals else Argument(option, (), words)
        if not equals and not following:
            return None
        if not equals:
            return _checked(option, following[0], (word, following[0]))
        return _checked(option, value, words)
    return _checked(BY_SPELLING[word[:2]], word[2:], words) if word.startswith(JOINABLE) else None


def _checked(option: Option, text: str, words: tuple[str, ...]) -> Argument | None:
    values = _values(option, text)
    if option.takes == "number" and not (text.isascii() and text.isdigit()):
        return None
    if not isinstance(option.clang, str) and not all(value in option.clang for value in values):
        return None
    return Argument(option, tuple(values), words)


def _values(option: Option, text: str) -> list[str]:
    if option.takes in ("word", "number"):
        return [text]
    if option.takes == "paths":
        return [*filter(None, map(str.strip, _split(text, ",", escapes=False, keep_quotes=False)))]
    items = [_ESCAPED.sub(r"\1", item.strip()) for item in _split(text, ",", escapes=True, keep_quotes=True)]
    if option.takes == "list":
        return [*filter(None, items)]
    try:
        return shlex.split(" ".join(items))
    except ValueError as error:
        raise SettingsError(f"the quotes in -{option.short} {text} do not pair up; correct them") from error


def _split(text: str, separators: str, escapes: bool, keep_quotes: bool) -> Iterator[str]:
    """The parts between separators that are neither quoted nor escaped. Backslashes stay."""
    part: list[str] = []
    is_quoted = False
    for character in _WITH_ESCAPES.findall(text) if escapes else text:
        if character == '"':
            is_quoted = not is_quoted
            part.append(character if keep_quotes else "")
        elif is_quoted or character not in separators:
            part.append(character)
        elif part:
            yield "".join(part)
            part = []
    if is_quoted:
        raise SettingsError(f'a " is not closed in {text[:200]}; close it, or escape it with a backslash')
    if part:
        yield "".join(part)


def _why_unknown(word: str) -> str:
    spelling = word.partition("=")[0]
    option = BY_SPELLING.get(spelling)
    if option is None:
        close = nearest(spelling, BY_SPELLING)
        hint = f"{close} If it" if close.endswith("?") else "if it"
        return f"unknown option {word}; {hint} is the host compiler's, put -Xcompiler before it"
    if option.takes == "nothing":
        return f"{spelling} takes no value; correct {word}"
    wanted = "a number" if option.takes == "number" else "a value"
    return f"{spelling} takes {wanted if isinstance(option.clang, str) else 'one of ' + ', '.join(option.clang)}"
