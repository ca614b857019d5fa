"""A CMake target's options for nvcc, as options for clang."""

import shlex
from collections.abc import Iterator

from hipify_build._base.errors import SettingsError
from hipify_build._base.patterns import deferred
from hipify_build._compile.command import RELOCATABLE
from hipify_build._compile.nvcc import clang, option_table
from hipify_build._compile.nvcc.parser import Argument, CommandLine, read

_SHARED_BY_ALL = deferred(r"-[DUIOWfgmw]|-i[sqd]|-std=|-pedantic|-pthread|-pipe|--coverage|--sysroot|--param|[^-]")
# gcc gives these spellings a meaning too, so among options for every language they may not be nvcc's.
_ALSO_GCCS = ("-x", "-e", "-v", "-m64", "-MD", "-MMD", "-MP", "-MF", "-MT", "-pg", "-save-temps", "-Werror=")
_MAKE_NO_OBJECT = [option for option in option_table.PHASES if option.name not in ("compile", "device-c", "device-w")]
_CHANGE_THE_DEVICE = (*clang.LOOSE_ARITHMETIC, "-ffp-contract=")
_EXPRESSION_PARTS = deferred(r"\$<|>|[^$>]+|\$")
# Inside a generator expression these are CMake's, and nvcc must not split at them. Private-use characters stand in.
_HIDE = {ord(character): 0xF0000 + ord(character) for character in ", \"'\\"}
_SHOW = {hidden: plain for plain, hidden in _HIDE.items()}


class FlagMapper:
    def __init__(self) -> None:
        self.changes: dict[str, str] = {}  # for the report
        self.relocatable = False
        self._overruling: list[Argument] = []  # from earlier runs that always apply

    def __call__(self, items: list[str], conditions: str) -> list[str]:
        """Map a run of a target's options. `conditions` are the generator expressions round them."""
        tests_language = "_LANG" in conditions
        if tests_language and "CUDA" not in conditions:
            return items
        cuda_only = tests_language and "$<NOT:" not in conditions
        words = [word for item in items for word in _words(_hidden(item), split=cuda_only)]
        arguments = [*read(words)]
        line = CommandLine(self._overruling + arguments)
        if conditions in ("", "$<COMPILE_LANGUAGE:CUDA>"):
            self._overruling += [argument for argument in arguments if argument.name == "ftz"]
        mapped = [item for argument in arguments for item in self._mapped(argument, line, cuda_only)]
        return items if mapped == words else [item.translate(_SHOW) for item in mapped]

    def _mapped(self, argument: Argument, line: CommandLine, cuda_only: bool) -> list[str]:
        word = argument.words[0]
        if not cuda_only and word.startswith(("SHELL:", *_ALSO_GCCS)) and not _is_nvccs_alone(argument):
            return _items([[*argument.words]])
        is_unknown = argument.option is None and not _SHARED_BY_ALL.match(word)
        if cuda_only and (is_unknown or argument.option in (*option_table.REFUSED, *_MAKE_NO_OBJECT)):
            raise SettingsError(
                f"the nvcc flag {word.translate(_SHOW)} has no known equivalent in clang. "
                'Add it only if(HIPIFY_BACKEND STREQUAL "cuda").'
            )
        if not cuda_only and argument.option is None and not word.startswith(_CHANGE_THE_DEVICE):
            return [*argument.words]
        flags = clang.in_effect(argument, line)
        self._note(argument, flags)
        if cuda_only or not _means_otherwise_to_gcc(argument):
            return _items(flags)
        for_hip = [f"$<$<COMPILE_LANGUAGE:HIP>:{item}>" for item in _items(flags)]
        return [*for_hip, f"$<$<NOT:$<COMPILE_LANGUAGE:HIP>>:{_items([[*argument.words]])[0]}>"]

    def _note(self, argument: Argument, flags: list[list[str]]) -> None:
        written, shown = " ".join(argument.words), " ".join(word for flag in flags for word in flag)
        if shown != written:
            self.changes[written.translate(_SHOW)] = shown.translate(_SHOW)
        self.relocatable |= [RELOCATABLE] in flags


def _is_nvccs_alone(argument: Argument) -> bool:
    """A longer name that merely starts as one of gcc's does, or a warning that only nvcc has."""
    if argument.name == "Werror":
        return not clang.translated(argument)
    return argument.option is not None and argument.words[0].partition("=")[0] not in _ALSO_GCCS


def _means_otherwise_to_gcc(argument: Argument) -> bool:
    """The host's files get this option too, and their compiler does not split it at commas."""
    return argument.option is None or (argument.words[0].startswith(("-D", "-U", "-I")) and len(argument.values) > 1)


def _items(flags: list[list[str]]) -> list[str]:
    """SHELL: keeps CMake from dropping the second of two like words."""
    return [flag[0] if len(flag) == 1 else f"SHELL:{shlex.join(flag)}" for flag in flags]


def _words(item: str, split: bool) -> list[str]:
    """Projects run several of nvcc's words together in one item, with SHELL: or without."""
    first = option_table.BY_SPELLING.get(item.partition(" ")[0])
    if not first and not item.startswith("SHELL:"):
        return [item]
    try:
        words = shlex.split(item.removeprefix("SHELL:"))
    except ValueError as error:
        raise SettingsError(f"the quotes in the option {item.translate(_SHOW)} do not pair up") from error
    return words if split or first or any(_is_nvccs_alone(argument) for argument in read(words)) else [item]


def _hidden(item: str) -> str:
    return "".join(_hidden_parts(item)) if "$<" in item else item


def _hidden_parts(item: str) -> Iterator[str]:
    depth = 0
    for part in _EXPRESSION_PARTS.findall(item):
        depth = max(depth + (part == "$<") - (part == ">"), 0)
        yield part.translate(_HIDE) if depth else part
