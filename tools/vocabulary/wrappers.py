"""Functions of NVIDIA's libraries that convert their arguments and call ROCm's, as lines of support headers."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from .declarations import Api, code_of

_NAME_AND_BRACKETS = re.compile(r"\s*\b\w+\s*(\[\s*\])?\s*\Z")
_NUMBERS = {
    "int": "int",
    "int64_t": "int64_t",
    "hipblasStride": "int64_t",
    "long long": "long long",
    "long long int": "long long",
    "size_t": "size_t",
    "float": "float",
    "double": "double",
    "char": "char",
}


class Parameter(NamedTuple):
    outer: str  # its type in CUDA's function
    inner: str  # the type that ROCm's symbol reads
    argument: str  # with {} for its name


def spelled_parameters(headers: list[Path], status: str) -> dict[str, list[str]]:
    """The whole type of each parameter, for each function that returns `status`."""
    code = " ".join(" ".join(map(code_of, headers)).split())
    found = re.findall(rf"\b{status} (?:[A-Z]+API )?(\w+) ?\(([^()]*)\) ?;", code)
    return {name: [_type(each) for each in parameters.split(",")] for name, parameters in reversed(found)}


def _type(parameter: str) -> str:
    without_name = _NAME_AND_BRACKETS.sub(lambda found: "*" if found[1] else "", parameter.strip())
    return re.sub(r"\s*\*", "*", without_name)


def parameters(
    spelled: list[str], theirs: tuple[str, ...], rocm: Api, spell: Callable[[str], str], converters: Mapping[str, str]
) -> Iterator[Parameter]:
    """Nothing converts a number on its way to a symbol, so it has the width that ROCm reads."""
    for mine, other in zip(spelled, theirs, strict=True):
        outer = re.sub(r"\w+", lambda word: spell(word[0]), mine)
        plain = outer.removeprefix("const ")
        if converter := converters.get(plain):
            yield Parameter(outer, "void*" if plain == "cufftHandle" else "int", f"{converter}({{}})")
        elif plain.rstrip("*") in converters:
            raise SystemExit(f"a function takes {outer}; write its wrapper by hand, and list it in data/bridges")
        else:
            yield Parameter(outer, _NUMBERS.get(other) or _NUMBERS.get(rocm.resolve(other)) or outer, "{}")


def wrapper(macro: str, name: str, symbol: str, listed: list[Parameter]) -> str:
    named = list(zip(listed, (f"_{letter}" for letter in ascii_lowercase), strict=False))
    outer = ", ".join(f"{each.outer} {letter}" for each, letter in named)
    arguments = ", ".join(each.argument.format(letter) for each, letter in named)
    return f"{macro}({name}, {symbol}, ({outer}), ({', '.join(each.inner for each in listed)}), ({arguments}))"
