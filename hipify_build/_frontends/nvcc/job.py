"""One call of nvcc: what it asks for, and with which toolkit."""

import os
import shutil
import sys
from collections.abc import Hashable, Iterable
from functools import cached_property

from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.identity import Identity, identity
from hipify_build._compile.nvcc.request import Request
from hipify_build._compile.workspace import Workspace
from hipify_build._frontends.nvcc.stand_in_toolkit import StandIn
from hipify_build._toolchain import choice

PROGRAM = "hipify-nvcc"


class Job:
    def __init__(self, request: Request, stand_in: StandIn, workspace: Workspace) -> None:
        self.request, self.stand_in, self.workspace = request, stand_in, workspace
        workspace.is_dry, workspace.show = request.is_dry, self.show
        self.printed: set[Hashable] = set()  # findings; several sources may share a header
        self._inputs: dict[Identity | None, str] = {}
        self._outputs: dict[Identity | None, str] = {}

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
        given = self.request.host_compiler
        found = shutil.which("g++", path=given) if os.path.isdir(given) else shutil.which(given or "g++")
        if given and not found:
            self.say("warning", f"the host compiler {given} was not found, so the default one is used")
        return found or shutil.which("g++") or self.stand_in.rocm.compiler

    def output(self, default: str) -> str:
        return self.will_write(self.request.output or os.path.join(self.request.output_folder, default))

    def will_read(self, paths: Iterable[str]) -> None:
        self._inputs |= {identity(path): path for path in paths}
        self._refuse_overwriting()

    def will_write(self, path: str) -> str:
        if os.path.isfile(path):  # /dev/null may be both
            self._outputs[identity(path)] = path
            self._refuse_overwriting()
        return path

    def _refuse_overwriting(self) -> None:
        for file in self._outputs.keys() & self._inputs.keys():
            output, source = self._outputs[file], self._inputs[file]
            raise SettingsError(f"the output {output} would overwrite the input {source}; give it another name")

    def say(self, severity: str, message: str) -> None:
        if severity != "warning" or not self.request.is_quiet:
            print(f"{PROGRAM}: {severity}: {message}", file=sys.stderr)

    def show(self, step: str) -> None:
        if self.request.is_verbose:
            print(f"#$ {step}", file=sys.stderr)
