"""Find where a project's build files name NVIDIA's toolkit by its path."""

import glob
import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipify_build._base.text import decode, read_bytes
from hipify_build._frontends.nvcc.nvidia import USUAL_PATH

_MAKEFILE = re.compile(r"(?i)(gnu)?makefile.*|.*\.(mk|make|mak)|make\.\w+")
_OTHER_BUILD_FILE = re.compile(r"CMakeLists\.txt|CMake(User)?Presets\.json|meson\.build|setup\.py|.*\.(cmake|sh)")
_GENERATED = "CMakeCache.txt"
_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?(\w+)\s*(\?|:{0,2})=\s*\"?(/[^\s\"#$]*)\"?\s*(?:#.*)?")
_SYSTEM_NVCC = re.compile(r"(?<![\w.)}])/usr(?:/local)?(?=/bin/nvcc\b)")
_ANY_NVCC = re.compile(r"(?<![^\s=\"'])/[^\s=\"':;]*(?=/bin/nvcc(?![\w.-]))")
_SETTING = re.compile(r"(?m)^[ ]*(?:export[ ]+)?(\w+)[ \t]*(?:\?|:{0,2})=([^#\n]*)")
_REFERENCE = re.compile(r"\$[({](\w+)[)}]")
_LEADS_ON = re.compile(
    r"(?m)^[ ]*[-s]?include[ \t]+([^(#\n][^#\n]*)|(?:\bmake|\$[({]MAKE[)}])[^\n;&]*? -[Cf] *([^\s;&]+)|\bcd +([^\s;&]+)"
    r"|\b(?i:include|add_subdirectory)[ \t]*\(\s*([^\s)]+)"
)
_ONLY_LOOKS = re.compile(
    r"\s*(#|if|else if|elif)|.*\b(wildcard|exists|isdir|isfile|environ|getenv|EXISTS|HINTS|PATHS)\b"
)
_LARGEST = 2**20
_LONGEST_VALUE = 2**12  # each line can double one


class _Text(NamedTuple):
    folder: str  # where the tool that reads it runs
    text: str


class Mention(NamedTuple):
    place: str
    path: str  # NVIDIA's
    replacement: str
    variable: str = ""  # of make's, if the line sets it to just that path
    is_default: bool = False  # the environment wins over it


def in_word(word: str, toolkit_folder: str) -> str:
    """A word of the command, or a variable's value, with the stand-in where it names NVIDIA's toolkit or any nvcc."""
    return _ANY_NVCC.sub(lambda _: toolkit_folder, USUAL_PATH.sub(lambda _: toolkit_folder, word))


def find(command: Sequence[str], toolkit_folder: str) -> Iterator[Mention]:
    """In the current folder, in the folders and files that the command names, and in all that those lead to."""
    texts = _read(_build_files(command))
    for file, (_, text) in texts.items():
        for number, line in enumerate(text.splitlines(), 1):
            pattern = USUAL_PATH if USUAL_PATH.search(line) else _SYSTEM_NVCC
            if not (found := pattern.search(line)) or _ONLY_LOOKS.match(line):
                continue
            path = re.split(r"[\s\"');:,]", line[found.start() :])[0]
            mention = Mention(f"{file}:{number}", path, toolkit_folder + path[len(found[0]) :])
            assignment = not _OTHER_BUILD_FILE.fullmatch(os.path.basename(file)) and _ASSIGNMENT.fullmatch(line)
            if assignment and assignment[3] == path and not _means_more_elsewhere(assignment[1], file, texts):
                yield mention._replace(variable=assignment[1], is_default=assignment[2] == "?")
            else:
                yield mention


def _means_more_elsewhere(variable: str, file: str, texts: dict[str, _Text]) -> bool:
    """What make is passed reaches the makes of other folders too, where `CC` may not be nvcc."""
    others = (each.text for each in texts.values() if each.folder != texts[file].folder)
    settings = (found[2] for text in others for found in _SETTING.finditer(text) if found[1] == variable)
    return any(not USUAL_PATH.search(value) for value in settings)


def _read(files: list[str]) -> dict[str, _Text]:
    texts: dict[str, _Text] = {}
    seen: set[str] = set()
    values: dict[str, str] = {}
    waiting = deque((file, os.path.dirname(file) or ".") for file in files)
    while waiting:
        file, folder = waiting.popleft()
        if os.path.isfile(file) and os.path.getsize(file) < _LARGEST and os.path.realpath(file) not in seen:
            seen.add(os.path.realpath(file))
            texts[file] = _Text(folder, decode(read_bytes(file, file)))
            for name, value in _SETTING.findall(texts[file].text):
                values[name] = _expanded(value.strip(), values)[:_LONGEST_VALUE]
            waiting += _reached_from(texts[file], values)
    return texts


def _reached_from(read: _Text, values: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each file that is included, or that is in a folder that is built, with the folder that its paths start from."""
    for found in _LEADS_ON.finditer(read.text):
        for word in _expanded(found[found.lastindex or 0], values).split():
            for path in map(
                os.path.normpath, sorted(glob.glob(os.path.join(glob.escape(read.folder), word.strip('"'))))
            ):
                if os.path.isdir(path):
                    yield from ((os.path.normpath(f"{path}/{name}"), path) for name in _names(path))
                else:
                    yield path, read.folder


def _expanded(text: str, values: dict[str, str]) -> str:
    """A variable whose value is not in sight most often names the current folder."""
    return _REFERENCE.sub(lambda found: values.get(found[1], "."), text)


def _build_files(command: Sequence[str]) -> list[str]:
    named = [word.removeprefix("-C").removeprefix("-S").rpartition("=")[2] for word in command]
    folders = [os.path.normpath(each) for each in (".", *named) if os.path.isdir(each)]
    paths = [os.path.normpath(f"{folder}/{name}") for folder in folders for name in _names(folder)]
    paths += [os.path.normpath(each) for each in named if _is_build_file(os.path.basename(each))]
    return paths


def _names(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [] if _GENERATED in names else [name for name in names if _is_build_file(name) and not name.endswith(".sh")]


def _is_build_file(name: str) -> bool:
    return bool(_MAKEFILE.fullmatch(name) or _OTHER_BUILD_FILE.fullmatch(name))
