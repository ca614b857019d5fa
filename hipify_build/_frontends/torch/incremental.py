"""Run the commands whose inputs have changed. PyTorch's own build does not follow the headers of a ROCm unit."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import NamedTuple

from hipify_build._base.errors import HipifyError
from hipify_build._base.text import decode, read_bytes
from hipify_build._tree.run.parallel import usable_cores

_STAMP_VERSION = 1


class Step(NamedTuple):
    """It makes `output` from `inputs`, and from the files in the depfile `output`.d, if it writes one."""

    command: list[str]
    output: str
    inputs: Sequence[str] = ()

    def is_current(self) -> bool:
        with suppress(OSError, ValueError, TypeError, KeyError), open(f"{self.output}.stamp", "rb") as file:
            stamp = json.load(file)
            return bool(stamp == self._stamp(stamp["files"]))
        return False

    def run(self, verbose: bool) -> None:
        if verbose:
            print(f"{shlex.join(self.command)}\n", end="", flush=True)
        try:
            os.makedirs(os.path.dirname(self.output), exist_ok=True)
            done = subprocess.run(self.command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            said = done.stdout.decode(errors="replace")
            if done.returncode:
                raise HipifyError(f"this command failed:\n{shlex.join(self.command)}\n{said}")
            sys.stderr.write(said if verbose else "")
            self.mark_done()
        except OSError as error:
            raise HipifyError(f"cannot make {self.output}: {error}. Check that path and its permissions.") from error

    def mark_done(self) -> None:
        with open(f"{self.output}.stamp", "w", encoding="ascii") as file:
            json.dump(self._stamp(_dependencies(f"{self.output}.d")), file)

    def _stamp(self, dependencies: Iterable[str]) -> dict[str, object]:
        files = {path: os.stat(path) for path in (self.output, *self.inputs, *dependencies)}
        states = {path: [state.st_mtime_ns, state.st_size] for path, state in files.items()}
        return {"version": _STAMP_VERSION, "command": self.command, "files": states}


def bring_up_to_date(steps: Iterable[Step], verbose: bool) -> None:
    """The steps must not depend on each other."""
    jobs = os.environ.get("MAX_JOBS", "")  # PyTorch's name
    pool = ThreadPoolExecutor(max(int(jobs), 1) if jobs.isdecimal() else usable_cores())
    has_failed = Event()

    def run(step: Step) -> None:
        try:
            if not has_failed.is_set():  # or the error would wait for one more slow compile
                step.run(verbose)
        except HipifyError:
            has_failed.set()
            raise

    try:
        for result in [pool.submit(run, step) for step in steps if not step.is_current()]:
            result.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _dependencies(depfile: str) -> list[str]:
    text = decode(read_bytes(depfile, depfile)) if os.path.exists(depfile) else ""
    words = re.findall(r"(?:\\[ #]|\S)+", text.replace("\\\n", " "))
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words if not word.endswith(":")]
