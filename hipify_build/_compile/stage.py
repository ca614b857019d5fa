"""Run one of clang's compile jobs in steps, with our passes in between.

front end -> passes on fresh IR -> LLVM's optimiser -> passes on optimised IR -> machine code
"""

import os
import re

from hipify_build._base.text import encode
from hipify_build._compile import meaning
from hipify_build._compile.command import RELOCATABLE
from hipify_build._compile.ir import host
from hipify_build._compile.ir.module import IrError, Module
from hipify_build._compile.ir.passes import PASSES, When
from hipify_build._compile.jobs import Job
from hipify_build._compile.workspace import Change, StepError, Workspace

_AS_IT_IS = "-disable-llvm-passes"
_LINE_NUMBERS = "-debug-info-kind=line-tables-only"


def run(job: Job, workspace: Workspace) -> None:
    if not job.is_for_device:
        return _run_for_host(job, workspace)
    job, earlier = job.adding(meaning.UNSET_VALUES), workspace.messages
    stage = Stage(job, workspace)
    try:
        stage.compile_source()
    except IrError as error:
        if not any(word.startswith("-debug-info-kind=") for word in job.words):
            workspace.messages = earlier
            return run(job.adding(_LINE_NUMBERS), workspace)  # only to learn where
        raise stage.failure(error, job.words[-1]) from None
    return None


def _run_for_host(job: Job, workspace: Workspace) -> None:
    stage = Stage(job, workspace)
    module = stage.module = Module(stage.ir_from(job, "optimised"))
    host.register_first(module)
    if RELOCATABLE in job.words:
        host.mark_relocatable(module, "".join(word[6:] for word in job.words if word.startswith("-cuid=")))
    workspace.step(job.reading_ir(stage.saved("final")).adding(_AS_IT_IS).words)


class Stage:
    def __init__(self, job: Job, workspace: Workspace) -> None:
        self._job = job.adding(*meaning.for_back_end(job.clang_version)) if job.is_for_device else job
        self._workspace, self.module = workspace, Module("")
        self._name = f"{os.path.basename(job.words[-1])}-{job.value('-target-cpu') if job.is_for_device else 'host'}"

    def compile_source(self) -> None:
        self._compile("fresh", "relocatable" if RELOCATABLE in self._job.words else "whole")

    def compile_linked(self) -> None:
        self._compile("linked", "whole")

    def ir_from(self, job: Job, step: str) -> str:
        path = self._workspace.path(f"{self._name}.{step}.ll")
        self._workspace.step(job.making("-emit-llvm", path).words)
        with open(path, encoding="latin-1", newline="") as file:
            return file.read()

    def saved(self, step: str) -> str:
        return self._workspace.written(f"{self._name}.{step}.ll", self.module.text().encode("latin-1"))

    def failure(self, error: IrError, otherwise: str) -> StepError:
        place = self.module.place_of(error.line)
        self._workspace.messages += encode(f"{':'.join(map(str, place)) if place else otherwise}: error: {error}\n")
        return StepError(1)

    def _compile(self, before: When, after: When) -> None:
        self.module.load(self.ir_from(self._job.adding(_AS_IT_IS), before))
        self._apply(before)
        self.module.load(self.ir_from(self._job.reading_ir(self.saved("prepared")), "optimised"))
        self._apply(after)
        self._back_end(self._job.reading_ir(self.saved("final")).adding(_AS_IT_IS))

    def _apply(self, when: When) -> None:
        for each in (each for each in PASSES if each.when == when):
            lines = [*each.run(self.module)]
            if self._workspace.changes is not None and each.reason:
                places = filter(None, map(self.module.place_of, lines))
                self._workspace.changes += [Change(*place, each.reason) for place in places]
            if self._workspace.is_kept:
                self.saved(each.run.__name__)

    def _back_end(self, job: Job) -> None:
        """From IR it can name a function, but not its line."""
        result = self._workspace.attempt(job.words)
        if result.returncode and (error := re.search(r"error: (?:<unknown>:0:0: )?(.*)", os.fsdecode(result.stderr))):
            named = [
                self.module.functions[word]
                for word in re.findall(r"[\w$.]+", error[1])
                if word in self.module.functions
            ]
            if named:
                raise IrError(error[1], named[-1].header)
        self._workspace.messages += result.stderr
        if result.returncode:
            raise StepError(result.returncode)
