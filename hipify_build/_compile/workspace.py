"""The scratch folder of one build step, and the running of its commands."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from hipify_build._base.errors import HipifyError

KEEP_VARIABLE = "HIPIFY_KEEP"
_KILLED = 128  # plus the signal's number, as shells report it


class StepError(Exception):
    """A compiler or linker failed. The workspace's messages say why."""

    def __init__(self, status: int) -> None:
        self.status = status if status > 0 else _KILLED - status


class Change(NamedTuple):
    """A place where the device stage kept CUDA's meaning."""

    file: str
    line: int
    reason: str


class Workspace:
    def __init__(self, folder: str, is_kept: bool) -> None:
        self.folder, self.is_kept = folder, is_kept
        self.is_dry = False
        self.show: Callable[[str], None] = lambda command: None
        self.after_command: Callable[[], None] = lambda: None  # it may raise, to end a compile early
        self.messages = b""  # what the commands said, for a front door to print
        self.changes: list[Change] | None = None  # set it to a list, and compile with line numbers, to collect them
        self.last_device_ir = ""  # as it went to the back end
        self._numbers = count()

    def path(self, name: str) -> str:
        return f"{self.folder}/{next(self._numbers)}-{os.path.basename(name)}"

    def written(self, name: str, content: bytes) -> str:
        with open(path := self.path(name), "wb") as file:
            file.write(content)
        return path

    def script(self, name: str, text: str) -> str:
        """A shell script of exactly this name, in a folder of its own."""
        os.mkdir(folder := self.path("bin"))
        with open(path := f"{folder}/{name}", "wb") as file:
            file.write(os.fsencode(f"#!/bin/sh\n{text}\n"))
        os.chmod(path, 0o700)
        return path

    def run(self, command: Sequence[str], variables: Mapping[str, str] = {}) -> None:
        self.show(shlex.join(command))
        if not self.is_dry:
            self.step(command, variables)

    def step(self, command: Sequence[str], variables: Mapping[str, str] = {}) -> None:
        """Part of a command that has been shown already."""
        result = self.attempt(command, variables)
        self.messages += result.stderr
        if result.returncode:
            raise StepError(result.returncode)

    def attempt(self, command: Sequence[str], variables: Mapping[str, str] = {}) -> subprocess.CompletedProcess[bytes]:
        if self.is_kept:
            with open(f"{self.folder}/commands", "ab") as log:
                log.write(os.fsencode(f"{shlex.join(command)}\n"))
        # clang believes PWD, and would then spell paths otherwise than an overlay does.
        ours = {"PWD": os.getcwd(), "TMPDIR": self.folder, "HIP_PLATFORM": "amd", **variables}
        try:
            result = subprocess.run(command, env=os.environ | ours, stderr=subprocess.PIPE)
        except OSError as error:
            raise HipifyError(f"cannot run {command[0]}: {error.strerror}. Check that it is installed.") from error
        self.after_command()
        return result


@contextmanager
def opened(output: str = "", keep: bool = False) -> Iterator[Workspace]:
    """If they are to be kept, its files end up in the folder `output`.hipify, even after a failure."""
    keep = bool(output) and (keep or os.environ.get(KEEP_VARIABLE, "0") not in ("", "0"))
    with tempfile.TemporaryDirectory(prefix="hipify-", ignore_cleanup_errors=True) as folder:
        try:
            yield Workspace(os.path.realpath(folder), keep)
        finally:
            if keep:
                shutil.copytree(folder, f"{output}.hipify", dirs_exist_ok=True)
