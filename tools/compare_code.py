"""Compare the GPU machine code that two commits make of the same CUDA files.

    python -m tools.compare_code OLD [NEW] [--under 'tools/with-rocm 6.4'] [--gpu gfx942] [--sources FOLDER]

NEW is the working tree if it is left out. Each function that differs is listed with its instructions, before and after.
The status is 1 if any differs.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
_FUNCTION = re.compile(r"^<(.+)>:\n((?:\t.*\n)*)", re.MULTILINE)
_COMMENT = re.compile(r"\s*//.*")
# How far away a symbol lies changes with the size of other functions.
_DISTANCE = re.compile(r"(s_getpc_b64 .*\n(?:\ts_(?:delay|sext|wait).*\n)*\ts_add.*, )\S+\n(\ts_add.*, )\S+")
_PADDING = re.compile(r"(?:\t(?:s_nop 0|s_code_end|\.\.\.)\n)+\Z")

Functions = dict[str, str]


class Version:
    """The tool as one commit has it."""

    def __init__(self, commit: str | None, scratch: Path, under: Sequence[str], gpu: str) -> None:
        self._scratch, self._under, self._gpu, self._root = scratch, under, gpu, scratch if commit else REPO
        scratch.mkdir()
        if commit:
            files = subprocess.check_output(["git", "archive", commit, "hipify_build", "pyproject.toml"], cwd=REPO)
            subprocess.run(["tar", "x"], input=files, cwd=scratch, check=True)
        scripts = tomllib.loads((self._root / "pyproject.toml").read_text())["project"]["scripts"]
        module, function = scripts["hipify-nvcc"].split(":")
        self._nvcc = ["python3", "-P", "-c", f"import {module}; {module}.{function}()"]

    def functions(self, source: Path, sources: Path) -> Functions | None:
        """None if the file does not compile alone."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            output = Path(folder, "code")
            flags = ["-std=c++17", "-w", f"-I{sources}", "-fatbin", str(source), "-o", str(output)]
            if self._run(*self._nvcc, *flags).returncode:
                return None
            bundle = output.read_bytes()
            output.write_bytes(bundle[bundle.index(b"\x7fELF") :])
            newest = '"$(ls -d /usr/lib/llvm-*/bin/llvm-objdump /opt/rocm/llvm/bin/llvm-objdump | tail -1)" "$@"'
            text = self._run("sh", "-c", newest, "sh", "-d", "--no-leading-addr", str(output)).stdout
        code = _DISTANCE.sub(r"\1\n\2", _COMMENT.sub("", text))
        return {name: _PADDING.sub("", body) for name, body in _FUNCTION.findall(code)}

    def _run(self, *command: str) -> subprocess.CompletedProcess[str]:
        variables = [f"PYTHONPATH={self._root}", f"HIPIFY_CACHE_DIR={self._scratch}/cache"]
        variables.append(f"HIPIFY_GPU_TARGETS={self._gpu}")
        return subprocess.run([*self._under, "env", *variables, *command], capture_output=True, text=True, cwd=REPO)


def differences(old: Functions | None, new: Functions | None) -> list[str]:
    if old is None or new is None:
        return [] if old is new else [f"only the {'new' if old is None else 'old'} commit compiles it"]
    changed = (name for name in sorted(old.keys() | new.keys()) if old.get(name) != new.get(name))
    return [f"{name}: {_length(old, name)} -> {_length(new, name)}" for name in changed]


def _length(functions: Functions, name: str) -> int:
    return functions.get(name, "").count("\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old")
    parser.add_argument("new", nargs="?")
    parser.add_argument("--under", default="", type=shlex.split, help="a command that runs another under some ROCm")
    parser.add_argument("--gpu", default="gfx90a")
    parser.add_argument("--sources", default=REPO / "tests" / "programs", type=Path)
    arguments = parser.parse_args()
    folder = arguments.sources.resolve()
    sources = sorted(folder.rglob("*.cu"))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        commits = {"old": arguments.old, "new": arguments.new}
        old, new = (Version(commits[name], Path(scratch, name), arguments.under, arguments.gpu) for name in commits)
        pairs = [*pool.map(lambda each: (old.functions(each, folder), new.functions(each, folder)), sources)]
    lines = [
        f"{source.relative_to(folder)}: {line}"
        for source, pair in zip(sources, pairs, strict=True)
        for line in differences(*pair)
    ]
    compiled = [functions for _, functions in pairs if functions is not None]
    total = f"{sum(map(len, compiled))} functions in {len(compiled)} of {len(sources)} files"
    print(*lines, f"{len(lines)} differences among {total}", sep="\n")
    return int(bool(lines) or not compiled)


if __name__ == "__main__":
    sys.exit(main())
