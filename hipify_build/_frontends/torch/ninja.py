"""Have Ninja run the commands whose inputs have changed, as PyTorch's own builds do."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipify_build._base.errors import HipifyError
from hipify_build._base.text import decode, encode


class Step(NamedTuple):
    """It makes `output` from `inputs`, and from the files in its depfile."""

    command: list[str]
    output: str
    inputs: Sequence[str] = ()
    depfile: str = ""


class Build:
    """Ninja keeps its file and its log in `folder`. The commands run in the current one."""

    def __init__(self, steps: Sequence[Step], folder: str) -> None:
        self._steps, self._folder = steps, folder
        self._ninja = shutil.which("ninja", path=os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")]))

    def is_current(self) -> bool:
        return bool(self._ninja) and "no work to do" in _output_of([*self._command(), "-n"])

    def run(self, verbose: bool) -> None:
        """With no Ninja, every step runs: PyTorch does the same."""
        for step in self._steps:
            os.makedirs(os.path.dirname(step.output), exist_ok=True)
        jobs = os.environ.get("MAX_JOBS", "")  # PyTorch's name
        limit = [f"-j{max(int(jobs), 1)}"] if jobs.isdecimal() else []
        for command in [[*self._command(), "-v", *limit]] if self._ninja else (step.command for step in self._steps):
            said = _output_of(command)
            sys.stdout.write(said if verbose else "")

    def _command(self) -> list[str]:
        os.makedirs(self._folder, exist_ok=True)
        with open(path := f"{self._folder}/build.ninja", "wb") as file:
            file.write(encode("\n".join(self._lines())))
        return [self._ninja or "ninja", "-f", path]

    def _lines(self) -> Iterator[str]:
        yield f"builddir = {_escaped(self._folder)}\nrule step\n  command = $words\n"
        for step in self._steps:
            yield f"build {_escaped(step.output)}: step {' '.join(map(_escaped, step.inputs))}"
            yield f"  words = {shlex.join(step.command).replace('$', '$$')}"
            yield f"  depfile = {_escaped(step.depfile)}\n  deps = gcc\n" if step.depfile else ""


def _escaped(path: str) -> str:
    return path.replace("$", "$$").replace(" ", "$ ").replace(":", "$:")


def _output_of(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        raise HipifyError(f"this command failed:\n{shlex.join(command)}\n{decode(done.stdout)}")
    return decode(done.stdout)
