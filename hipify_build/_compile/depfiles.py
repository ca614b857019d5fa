"""Make rules that list what an object is made from."""

import os
from collections.abc import Iterable, Sequence

from hipify_build._base.patterns import deferred
from hipify_build._compile.command import grouped

_WORD = deferred(r"(?:\\[ #]|\\(?!\n)|[^\s\\])+")
_END_OF_RULE = deferred(r"(?<!\\)\n")
_SPECIAL = deferred(r"[=;:|%*?\[\\<>^`\x00-\x1f]|\)$")
_ESCAPE = deferred(r"\\([ #])|\$(\$)")


def read(path: str) -> list[str]:
    """The prerequisites of the one rule that a compiler wrote."""
    try:
        with open(path, "rb") as file:
            prerequisites = _END_OF_RULE.split(os.fsdecode(file.read()))[0].partition(": ")[2]
    except FileNotFoundError:
        return []
    return [_ESCAPE.sub(r"\1\2", word) for word in _WORD.findall(prerequisites)]


def complete(path: str, files: Iterable[str], may_vanish: bool) -> None:
    """Add the files that the rule lacks: clang lists only what its last pass read."""
    listed = set(read(path))
    if lacking := [escaped(file) for file in dict.fromkeys(files) if file not in listed]:
        with open(path, "r+b") as depfile:
            first, rest = _END_OF_RULE.split(os.fsdecode(depfile.read()), 1)
            rest += "".join(f"\n{file}:\n" for file in lacking if may_vanish)
            depfile.seek(0)
            depfile.write(os.fsencode(" \\\n  ".join([first, *lacking]) + f"\n{rest}"))


def rule(target: str, files: Iterable[str], may_vanish: Iterable[str]) -> str:
    """In nvcc's layout, which FindCUDA counts on. `target` is escaped already."""
    listed = " \\\n    ".join(map(escaped, files))
    return f"{target} : {listed}\n" + "".join(f"\n{escaped(file)}:\n" for file in may_vanish)


def without_flags(flags: Sequence[str]) -> list[str]:
    """A compiler's flags, but for those that ask for a dependency file."""
    return [word for flag in grouped(flags) if not flag[0].startswith(("-M", "-Wp,-M")) for word in flag]


def can_carry(path: str) -> bool:
    """Whether both make and Ninja read the path as `escaped` writes it."""
    return not _SPECIAL.search(path)


def escaped(path: str) -> str:
    return path.replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#")
