"""Find programs, and the units and flags that each is built from."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hipify_build._compile.command import values_of
from hipify_build._compile.nvcc import clang
from hipify_build._compile.nvcc.parser import CommandLine, read

UNIT_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx", ".c")
SOURCE_SUFFIXES = (*UNIT_SUFFIXES, ".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc")


class Unit(NamedTuple):
    """One run of the compiler. Paths are absolute."""

    path: Path
    is_cuda: bool
    flags: tuple[str, ...]
    include_dirs: tuple[Path, ...]


class Program(NamedTuple):
    name: str
    units: tuple[Unit, ...]

    def folders(self, root: Path) -> list[Path]:
        """The outermost folders under `root` that hold its units or are searched for its headers."""
        named = {folder for unit in self.units for folder in (unit.path.parent, *unit.include_dirs)}
        inside = {folder for folder in named if folder.is_dir() and folder.is_relative_to(root)}
        return sorted(folder for folder in inside if inside.isdisjoint(folder.parents))


def find_programs(root: Path, pattern: str, flags: Sequence[str]) -> list[Program]:
    """A match is a source file, a folder whose Makefile calls nvcc, or a folder of sources with no Makefile."""
    programs = []
    for path in sorted(root.glob(pattern)):
        if (path / "Makefile").is_file():
            units = _units_of_makefile(path)
        else:
            sources = sorted(path.iterdir()) if path.is_dir() else [path]
            units = list(_units_of_command([*flags, *map(str, sources)], root))
        if units:
            programs.append(Program(path.relative_to(root).as_posix(), tuple(units)))
    return programs


def _units_of_makefile(folder: Path) -> list[Unit]:
    dry_run = subprocess.run(["make", "-nBk"], cwd=folder, capture_output=True, text=True, errors="replace")
    if "nvcc" not in dry_run.stdout:
        return []
    units = {}
    for line in dry_run.stdout.replace("\\\n", " ").splitlines():
        words = shlex.split(line) if line.count('"') % 2 == line.count("'") % 2 == 0 else []
        if words and words[0].endswith(("cc", "++", "cxx")):
            units.update({unit.path: unit for unit in _units_of_command(words[1:], folder)})
    return list(units.values())


def _units_of_command(words: Sequence[str], folder: Path) -> Iterator[Unit]:
    """Keep only the -I, -D and -std flags, which mean the same to every compiler."""
    line = CommandLine(read(words))
    given = clang.host_unit_flags(line)
    flags = (*(f"-D{macro}" for macro in values_of(given, "-D")), *(each for each in given if "-std=" in each))
    include_dirs = tuple(_absolute(folder, path) for path in values_of(given, "-I"))
    for path in line.values("input"):
        if path.endswith(UNIT_SUFFIXES):
            yield Unit(_absolute(folder, path), path.endswith(".cu") or line.value("x") == "cu", flags, include_dirs)


def _absolute(folder: Path, path: str) -> Path:
    return Path(os.path.normpath(folder / path))
