"""Exclusion patterns, from list files and from settings, with their places and reasons."""

import os
import re

from hipify_build._base import package
from hipify_build._base.errors import SettingsError, nearest
from hipify_build._base.findings import silenced_by
from hipify_build._base.text import read_text
from hipify_build._settings.model import Pattern

BUILTIN = "builtin:"
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)\'|“([^”]*)”""")
_WORD = re.compile(r"""[^\s"'()]+""")
_COMMENT = re.compile(r"""(?:^|(?<=[\s"')]))#""")
_CMAKE_OPENING = re.compile(r"(?:set\s*\(|list\s*\(\s*APPEND\s)\s*[\w${}]+", re.IGNORECASE)
_SEPARATING_BACKSLASH = re.compile(r"\\+(?![\\ #!\[\]])")


def builtin_path(name: str) -> str:
    folder = os.path.join(package.ROOT, "excludes")
    if not os.path.isdir(folder):  # in a checkout, the lists lie beside the package
        folder = os.path.join(os.path.dirname(package.ROOT), "excludes")
    names = [BUILTIN + file.removesuffix(".txt") for file in os.listdir(folder) if file.endswith(".txt")]
    if name not in names:
        raise SettingsError(f"there is no ready-made list {name}; {nearest(name, names)}")
    return os.path.join(folder, f"{name.removeprefix(BUILTIN)}.txt")


def read_list(path: str, shown: str) -> list[Pattern]:
    patterns: list[Pattern] = []
    heading: list[str] = []
    heading_used = optional = in_cmake = False
    for number, line in enumerate(read_text(path, shown).split("\n"), 1):
        text, comment = _split_comment(line)
        if not text:
            optional |= comment == "hipify: optional"
            kept = [] if heading_used or not comment else heading
            heading, heading_used = [*kept, comment] if comment else [], False
            continue
        if opening := _CMAKE_OPENING.match(text):
            text, in_cmake = text[opening.end() :], True
        reason, heading_used = comment or " ".join(heading), True
        quiet = optional or silenced_by(comment, "dead-pattern") or silenced_by(comment, "redundant-pattern")
        for entry in _entries(text, in_cmake, f"{shown}:{number}"):
            patterns.append(Pattern(clean(entry), shown, number, reason, quiet))
        in_cmake &= not text.endswith(")")
    return patterns


def inline_patterns(entries: list[str], shown: str, lines: list[str], start: int = 0) -> list[Pattern]:
    """Patterns from a settings or CMake file. Its parser keeps no places, so each is sought from line `start`."""
    places = _places(set(entries), lines, start)
    patterns = []
    for entry in entries:
        index, comment = places.get(entry, (start, ""))
        line = index + 1 if shown else 0
        patterns.append(Pattern(clean(entry), shown, line, comment, silenced_by(comment, "dead-pattern")))
    return patterns


def first_line(lines: list[str], pattern: str, start: int = 0) -> int:
    """The index of the first line from `start` on that the regex is found in, else `start`."""
    search = re.compile(pattern).search
    return next((index for index in range(start, len(lines)) if search(lines[index])), start)


def _places(wanted: set[str], lines: list[str], start: int) -> dict[str, tuple[int, str]]:
    """The line at which each entry is first written, with the comment there."""
    places: dict[str, tuple[int, str]] = {}
    for index in range(start, len(lines)):
        if not wanted:
            break
        text, comment = _split_comment(lines[index])
        written = wanted.intersection([*map("".join, _QUOTED.findall(text)), *_WORD.findall(text)])
        places |= dict.fromkeys(written, (index, comment))
        wanted -= written
    return places


def clean(entry: str) -> str:
    """Accept Windows' separators, and `./` for "at the top"."""
    text = _SEPARATING_BACKSLASH.sub("/", _stripped(entry))
    return re.sub(r"^(!?)(?:\./+)+", r"\1/", text)


def _split_comment(line: str) -> tuple[str, str]:
    text, *comment = _COMMENT.split(line.lstrip(), maxsplit=1)
    return text.strip() if comment else _stripped(text), "".join(comment).strip()


def _stripped(text: str) -> str:
    """An escaped space stays, as it does for git."""
    bare = text.strip()
    return f"{bare} " if bare.endswith("\\") and text.lstrip().startswith(f"{bare} ") else bare


def _entries(text: str, in_cmake: bool, where: str) -> list[str]:
    if "${" in text:
        raise SettingsError(f"{where}: a list cannot use CMake variables; write the path from the source folder")
    if "\0" in text:
        raise SettingsError(f"{where}: this is not text; save the list as UTF-8, one pattern a line")
    if not in_cmake and text != ")" and not text.startswith(('"', "'", "“")):
        return [text]
    bare = _QUOTED.sub(" ", text).removesuffix(")").replace(",", " ").replace(";", " ")
    if '"' in bare or (bare.strip() and not in_cmake):
        raise SettingsError(f"{where}: the quotes in {text} do not pair up; quote the whole pattern, or none of it")
    return [entry for found in _QUOTED.findall(text) if (entry := "".join(found))] + bare.split()
