"""One call of nvcc: its command line, its scratch folder, and the running of its steps."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cached_property
from itertools import count

from hipify_build._base.errors import HipifyError
from hipify_build._compile.nvcc.parser import CommandLine
from hipify_build._frontends.nvcc.toolkit import StandIn
from hipify_build._toolchain import choice

PROGRAM = "hipify-nvcc"
_KILLED = 128  # plus the signal's number, as shells report it


class StepError(Exception):
    """A compiler or linker failed, and has said why."""

    def __init__(self, status: int) -> None:
        self.status = status if status > 0 else _KILLED - status


class Job:
    def __init__(self, line: CommandLine, stand_in: StandIn, scratch: str) -> None:
        self.line, self.stand_in, self.scratch = line, stand_in, scratch
        self.is_dry = line.has("dryrun")
        self._numbers = count()

    @cached_property
    def targets(self) -> list[str]:
        """A toolkit that was made for some GPUs keeps to them, so that one build folder never mixes two choices."""
        fixed, preference = self.stand_in.targets, choice.from_environment("HIPIFY_GPU_TARGETS")
        if fixed and not preference.value:
            return fixed
        asked = choice.choose_targets("rocm", preference, {})[0]
        if fixed and set(asked) != set(fixed):
            raise HipifyError(
                f"this build was set up for {' '.join(fixed)}, but HIPIFY_GPU_TARGETS names {' '.join(asked)}; "
                "configure a new build folder under hipify-env for those"
            )
        return fixed or asked

    @cached_property
    def host_compiler(self) -> str:
        given = self.line.value("compiler-bindir")
        found = shutil.which("g++", path=given) if os.path.isdir(given) else shutil.which(given or "g++")
        if given and not found:
            self.say("warning", f"the host compiler {given} was not found, so the default one is used")
        return found or shutil.which("g++") or self.stand_in.rocm.compiler

    def temporary(self, name: str) -> str:
        return f"{self.scratch}/{next(self._numbers)}-{os.path.basename(name)}"

    def written(self, name: str, content: bytes) -> str:
        """A new file in the scratch folder."""
        with open(path := self.temporary(name), "wb") as file:
            file.write(content)
        return path

    def output(self, default: str) -> str:
        return self.line.value("output-file") or os.path.join(self.line.value("output-directory"), default)

    def say(self, severity: str, message: str) -> None:
        if severity != "warning" or not self.line.has("disable-warnings"):
            print(f"{PROGRAM}: {severity}: {message}", file=sys.stderr)

    def show(self, step: str) -> None:
        if self.is_dry or self.line.has("verbose"):
            print(f"#$ {step}", file=sys.stderr)

    def run(self, command: Sequence[str]) -> None:
        if status := self.attempt(command, capture=False).returncode:
            raise StepError(status)

    def attempt(self, command: Sequence[str], capture: bool) -> subprocess.CompletedProcess[bytes]:
        self.show(shlex.join(command))
        if self.is_dry:
            return subprocess.CompletedProcess(command, 0, b"", b"")
        # clang believes PWD, and would then spell paths otherwise than the overlay does.
        environment = os.environ | {"PWD": os.getcwd(), "TMPDIR": self.scratch}
        try:
            return subprocess.run(command, env=environment, stderr=subprocess.PIPE if capture else None)
        except OSError as error:
            raise HipifyError(f"cannot run {command[0]}: {error.strerror}. Check that it is installed.") from error
