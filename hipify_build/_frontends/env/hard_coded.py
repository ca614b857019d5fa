"""Find where a project's build files name NVIDIA's toolkit by its path."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipify_build._base.text import decode, read_bytes
from hipify_build._frontends.nvcc.nvidia import USUAL_PATH

_MAKEFILE = re.compile(r"(?i)(gnu)?makefile.*|.*\.(mk|make|mak)|make\.\w+")
_OTHER_BUILD_FILE = re.compile(r"CMakeLists\.txt|meson\.build|setup\.py|.*\.(cmake|sh)")
_GENERATED = "CMakeCache.txt"
_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?(\w+)\s*(\?|:{0,2})=\s*\"?(/[^\s\"#$]*)\"?\s*(?:#.*)?")
_SYSTEM_NVCC = re.compile(r"(?<![\w.)}])/usr(?:/local)?(?=/bin/nvcc\b)")
_ONLY_LOOKS = re.compile(
    r"\s*(#|if|else if|elif)|.*\b(wildcard|exists|isdir|isfile|environ|getenv|EXISTS|HINTS|PATHS)\b"
)
_LARGEST = 2**20


class Mention(NamedTuple):
    place: str
    path: str  # NVIDIA's
    replacement: str
    variable: str = ""  # of make's, if the line sets it to just that path
    is_default: bool = False  # the environment wins over it


def find(command: Sequence[str], toolkit_folder: str) -> Iterator[Mention]:
    """In the current folder, and in the folders and files that the command names."""
    for file in _build_files(command):
        for number, line in enumerate(decode(read_bytes(file, file)).splitlines(), 1):
            pattern = USUAL_PATH if USUAL_PATH.search(line) else _SYSTEM_NVCC
            if not (found := pattern.search(line)) or _ONLY_LOOKS.match(line):
                continue
            path = re.split(r"[\s\"');:,]", line[found.start() :])[0]
            mention = Mention(f"{file}:{number}", path, toolkit_folder + path[len(found[0]) :])
            assignment = _MAKEFILE.fullmatch(os.path.basename(file)) and _ASSIGNMENT.fullmatch(line)
            if assignment and assignment[3] == path:
                yield mention._replace(variable=assignment[1], is_default=assignment[2] == "?")
            else:
                yield mention


def _build_files(command: Sequence[str]) -> list[str]:
    named = [word.removeprefix("-C").removeprefix("-S").rpartition("=")[2] for word in command]
    folders = [os.path.normpath(each) for each in (".", *named) if os.path.isdir(each)]
    paths = [os.path.normpath(f"{folder}/{name}") for folder in folders for name in _names(folder)]
    paths += [os.path.normpath(each) for each in named if _is_build_file(os.path.basename(each))]
    return [path for path in dict.fromkeys(paths) if os.path.isfile(path) and os.path.getsize(path) < _LARGEST]


def _names(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [] if _GENERATED in names else [name for name in names if _is_build_file(name) and not name.endswith(".sh")]


def _is_build_file(name: str) -> bool:
    return bool(_MAKEFILE.fullmatch(name) or _OTHER_BUILD_FILE.fullmatch(name))
