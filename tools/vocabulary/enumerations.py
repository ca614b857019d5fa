"""CUDA's enumerations with NVIDIA's numbers, and the conversions to and from ROCm's, as lines of support headers."""

import re
from collections.abc import Iterator, Mapping
from textwrap import fill

from .declarations import Api

_INTEGER_SUFFIX = re.compile(r"(?<=\d)[uUlL]+\b")
NO_NUMBER = -1  # what ROCm is given for an enumerator that it lacks, and refuses


def numbers(api: Api) -> dict[str, int]:
    """The value of every enumerator. C's constant expressions of this kind are Python's too."""
    known: dict[str, int] = {}
    for members in api.enums.values():
        value = -1
        for name, expression in members.items():
            if set(re.findall(r"\b[A-Za-z_]\w*", expression)) <= known.keys():
                value = eval(f"({_INTEGER_SUFFIX.sub('', expression)})", {}, known) if expression else value + 1
                known[name] = value
    return known


def listing(macro: str, members: Mapping[str, int]) -> str:
    rows = (f"  X({name}, {value})" for name, value in members.items())
    return " \\\n".join([f"#define {macro}(X)", *rows])


def conversion(function: str, pairs: Mapping[int, int], otherwise: int) -> Iterator[str]:
    """One expression, since C++11 allows a constexpr function no more."""
    tests = " ".join(f"_0~==~{old}~?~{new}~:" for old, new in pairs.items())
    yield f"HIPIFY_CONVERSION int {function}(int _0) {{"
    yield fill(f"return {tests} {otherwise};", 120, initial_indent="  ", subsequent_indent=" " * 9).replace("~", " ")
    yield "}"
