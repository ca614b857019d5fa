"""Make rules that list what an object is made from."""

import os
from collections.abc import Iterable

from hipify_build._base.patterns import deferred

_WORD = deferred(r"(?:\\[ #]|\\(?!\n)|[^\s\\])+")
_ESCAPE = deferred(r"\\([ #])|\$(\$)")


def read(path: str) -> list[str]:
    """The prerequisites of the one rule that a compiler wrote."""
    try:
        with open(path, "rb") as file:
            prerequisites = os.fsdecode(file.read()).partition(": ")[2]
    except FileNotFoundError:
        return []
    return [_ESCAPE.sub(r"\1\2", word) for word in _WORD.findall(prerequisites)]


def rule(target: str, files: Iterable[str], may_vanish: Iterable[str]) -> str:
    """In nvcc's layout, which FindCUDA counts on. `target` is escaped already."""
    listed = " \\\n    ".join(map(escaped, files))
    return f"{target} : {listed}\n" + "".join(f"\n{escaped(file)}:\n" for file in may_vanish)


def escaped(path: str) -> str:
    return path.replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#")
