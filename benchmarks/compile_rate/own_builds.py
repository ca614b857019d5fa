"""Run a program's own Makefile, or else its CMakeLists.txt, under hipify-env."""

import hashlib
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import hipify_build

from .programs import Program
from .translators import Setup, in_a_copy

PACKAGE = Path(hipify_build.__file__).parent
_PATIENCE = "1200"  # seconds
_LINKED_TYPES = (b"\2\0", b"\3\0")  # of an ELF file, at offset 16: a program or a shared library
_TELLING = re.compile(r"(?!.*: (?:note|warning): ).*(?:[Ee]rror|undefined|cannot)")
_CMAKE = "cmake -B hipify-cmake && cmake --build hipify-cmake"


def digest(program: Program, setup: Setup, arch: str) -> str:
    """Changes with the tool and with the program's files."""
    folders = (setup.root / program.name, *program.folders(setup.root))
    return _digest(repr((setup.wrapper, arch, _tool_digest())), *folders)


def first_error(program: Program, setup: Setup, arch: str) -> str | None:
    """The build runs in a copy, from which all that it made is then removed."""
    in_a_copy(program, setup)
    folder = setup.work / "tree" / program.name
    if not (folder / "Makefile").is_file() and not (folder / "CMakeLists.txt").is_file():
        return "it has no Makefile and no CMakeLists.txt"
    build = ["make", "-B"] if (folder / "Makefile").is_file() else ["sh", "-c", _CMAKE]
    variables = ["env", "-C", str(folder), f"PYTHONPATH={PACKAGE.parent}", f"HIPIFY_CACHE_DIR={setup.work}/cache"]
    hipify_env = ["timeout", _PATIENCE, "python3", "-m", "hipify_build._frontends.env.main", "--gpu-targets", arch]
    _clean(folder, setup.root / program.name)  # after a run that was stopped
    run = subprocess.run([*setup.wrapper, *variables, *hipify_env, *build], cwd=folder, capture_output=True)
    is_linked = any(map(_is_linked, _made(folder, setup.root / program.name)))
    _clean(folder, setup.root / program.name)
    if run.returncode:
        lines = run.stderr.decode(errors="replace").splitlines() or [f"the build ended with status {run.returncode}"]
        return next(filter(_TELLING.match, lines), lines[-1])
    return None if is_linked else "its build linked nothing"


def _made(folder: Path, original: Path) -> Iterator[Path]:
    return (path for path in folder.rglob("*") if not (original / path.relative_to(folder)).exists())


def _clean(folder: Path, original: Path) -> None:
    for path in [*_made(folder, original)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _is_linked(path: Path) -> bool:
    if not path.is_file() or "CMakeFiles" in path.parts:
        return False
    with path.open("rb") as file:
        heading = file.read(18)
    return heading.startswith(b"\x7fELF") and heading[16:] in _LINKED_TYPES


@cache
def _tool_digest() -> str:
    return _digest("", PACKAGE)


def _digest(start: str, *folders: Path) -> str:
    hasher = hashlib.sha256(start.encode())
    for path in sorted({path for folder in folders for path in folder.rglob("*")}):
        if path.is_file() and path.suffix != ".pyc":
            hasher.update(path.read_bytes())
    return hasher.hexdigest()
