"""A command line of clang's, hipcc's or gcc's, read once."""

import os
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hipify_build._base.errors import SettingsError
from hipify_build._base.patterns import deferred
from hipify_build._base.suffixes import is_device_unit, is_host_unit
from hipify_build._base.text import decode, read_bytes

RELOCATABLE = "-fgpu-rdc"
GPU_FLAGS = ("--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch=")
_WITH_A_VALUE = deferred(
    r"-[DUILlBFoxuzeT]|-M[FTQJ]|-i(?:nclude(?:-pch)?|macros|system(?:-after)?|quote|dirafter|sysroot|vfsoverlay)"
    r"|-i(?:with)?prefix(?:before)?|-X(?:linker|clang|assembler|preprocessor|analyzer|arch_\w+|offload-\w+)"
    r"|-(?:mllvm|target|rpath|resource-dir|dumpdir|dumpbase|cxx-isystem)"
    r"|--(?:param|sysroot|config|serialize-diagnostics)"
)
ACTIONS = ("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--genco", "--cuda-device-only", "--offload-device-only")
_LINKER_FLAGS = ("-l", "-L", "-Wl,", "-Xlinker", "-shared", "-rdynamic", "-static", "--hip-link")
_MOST_RESPONSE_FILES = 256


class Input(NamedTuple):
    path: str
    language: str  # as -x names it; empty for what only the linker reads

    @property
    def words(self) -> list[str]:
        return ["-x", self.language, self.path]


class Command(NamedTuple):
    compiler: str
    items: list[list[str] | Input]  # in order, since a linker minds; a flag comes with its value
    output: str

    @property
    def flags(self) -> list[str]:
        return [word for item in self.items if isinstance(item, list) for word in item]

    @property
    def compile_flags(self) -> list[str]:
        return [word for flag in grouped(self.flags) if not flag[0].startswith(_LINKER_FLAGS) for word in flag]

    @property
    def inputs(self) -> list[Input]:
        return [item for item in self.items if isinstance(item, Input)]

    @property
    def sources(self) -> list[Input]:
        return [each for each in self.inputs if each.language]

    @property
    def links(self) -> bool:
        return bool(self.inputs) and not any(flag[0] in ACTIONS for flag in grouped(self.flags))


def parse(compiler: str, words: Sequence[str]) -> Command:
    items: list[list[str] | Input] = []
    output = language = ""
    for flag in grouped([*with_response_files(words)]):
        if flag[0].startswith("-x"):
            language = "".join(flag)[2:]
        elif flag[0].startswith("-o") and not flag[0].startswith(("-obj", "-offload")):
            output = "".join(flag)[2:]
        elif flag[0].startswith("-") and flag[0] != "-":
            items.append(flag)
        else:
            items.append(Input(flag[0], _language(compiler, flag[0], language)))
    return Command(compiler, items, output)


def grouped(flags: Sequence[str]) -> Iterator[list[str]]:
    """A compiler's flags, each with the word that is its value."""
    words = iter(flags)
    for flag in words:
        yield [flag, *islice(words, bool(_WITH_A_VALUE.fullmatch(flag)))]


def values_of(flags: Sequence[str], *names: str) -> list[str]:
    """What a compiler's flags give to a name, such as -I, whether joined to it or not."""
    return ["".join(flag).removeprefix(name) for flag in grouped(flags) for name in names if flag[0].startswith(name)]


def is_input(word: str) -> bool:
    return word.endswith((".o", ".a", ".so")) or ".so." in word or is_device_unit(word) or is_host_unit(word)


def is_relocatable(flags: Sequence[str]) -> bool:
    return next((flag == RELOCATABLE for flag in reversed(flags) if flag in (RELOCATABLE, "-fno-gpu-rdc")), False)


def _language(compiler: str, path: str, given: str) -> str:
    is_hipcc = os.path.basename(compiler).startswith("hipcc")
    if is_hipcc and path.endswith((".o", ".a", ".so")):  # it undoes -x for these
        return ""
    if given not in ("", "none"):
        return given
    if path.endswith(".c"):
        return "c"
    if is_device_unit(path) or (is_hipcc and is_host_unit(path)):
        return "hip"
    return "c++" if is_host_unit(path) else ""


def with_response_files(words: Sequence[str]) -> Iterator[str]:
    pending, files_read = [*reversed(words)], 0
    while pending:
        word = pending.pop()
        if not (word.startswith("@") and os.path.isfile(path := word[1:])):
            yield word
        elif (files_read := files_read + 1) > _MOST_RESPONSE_FILES:
            raise SettingsError(f"over {_MOST_RESPONSE_FILES} response files were read; does {path} name itself?")
        else:
            try:
                pending += reversed(shlex.split(decode(read_bytes(path, path))))
            except ValueError as error:
                raise SettingsError(f"the quotes in {path} do not pair up; correct them") from error
