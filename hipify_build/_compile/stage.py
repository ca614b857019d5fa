"""Run one of clang's compile jobs in steps, with our passes in between.

front end -> passes on fresh IR -> LLVM's optimiser -> passes on optimised IR -> machine code
"""

import os
import re

from hipify_build._base.text import encode
from hipify_build._compile import meaning
from hipify_build._compile.command import RELOCATABLE
from hipify_build._compile.ir import fragments, host, markers
from hipify_build._compile.ir.module import IrError, Module
from hipify_build._compile.ir.passes import PASSES, When
from hipify_build._compile.jobs import Job
from hipify_build._compile.workspace import Change, StepError, Workspace

_AS_IT_IS = "-disable-llvm-passes"
_LINE_NUMBERS = "-debug-info-kind=line-tables-only"


def run(job: Job, workspace: Workspace) -> None:
    if not job.is_for_device:
        return _run_for_host(job, workspace)
    job, earlier = job.adding(*meaning.FOR_DEVICE), workspace.messages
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
        self._job, self._workspace, self.module = job, workspace, Module("")
        self._name = f"{os.path.basename(job.words[-1])}-{job.value('-target-cpu') if job.is_for_device else 'host'}"

    def compile_source(self) -> None:
        is_relocatable, earlier = RELOCATABLE in self._job.words, self._workspace.messages
        # Fragments may pass between relocatable units, so those keep NVIDIA's layout.
        self._read("fresh", *([] if is_relocatable else ["-DHIPIFY_PROBE_FRAGMENTS"]))
        if fragments.are_probed(self.module):
            fragments.declare_probes(self.module)
            scalar = Stage(self._job.without("-vectorize-slp", "-vectorize-loops"), self._workspace)
            shows = fragments.layout_shows(scalar.optimised(self.module))
            self._workspace.messages = earlier
            self._read("fresh", *([] if shows else ["-DHIPIFY_LAYOUT_IS_HIDDEN"]))
        self._compile("fresh", "relocatable" if is_relocatable else "whole")

    def compile_linked(self) -> None:
        self._read("linked")
        self._compile("linked", "whole")

    @property
    def clang_version(self) -> int:
        return self._job.clang_version

    def optimised(self, module: Module) -> Module:
        prepared = self._written("prepared", markers.as_assembly(module.text()))
        module = Module(markers.as_calls(self.ir_from(self._job.reading_ir(prepared), "optimised")))
        markers.declare(module, self)
        return module

    def frame_sizes(self, module: Module) -> dict[str, int]:
        report = self._workspace.written("frames", b"")
        job = self._job.making("-emit-obj", self._workspace.path("trial.o")).reading_ir(self.saved("trial", module))
        self._back_end(job.adding(_AS_IT_IS, "-stack-usage-file", report))
        with open(report, encoding="latin-1") as file:
            return {name: int(size) for name, size in re.findall(r"([^:\n]+)\t(\d+)\t", file.read())}

    def ir_from(self, job: Job, step: str) -> str:
        path = self._workspace.path(f"{self._name}.{step}.ll")
        self._workspace.step(job.making("-emit-llvm", path).words)
        with open(path, encoding="latin-1", newline="") as file:
            return file.read()

    def saved(self, step: str, module: Module | None = None) -> str:
        return self._written(step, (module or self.module).text())

    def _written(self, step: str, text: str) -> str:
        return self._workspace.written(f"{self._name}.{step}.ll", text.encode("latin-1"))

    def failure(self, error: IrError, otherwise: str) -> StepError:
        place = self.module.place_of(error.line)
        self._workspace.messages += encode(f"{':'.join(map(str, place)) if place else otherwise}: error: {error}\n")
        return StepError(1)

    def _read(self, step: str, *flags: str) -> None:
        self.module = Module(self.ir_from(self._job.adding(_AS_IT_IS, *flags), step))

    def _compile(self, before: When, after: When) -> None:
        self._apply(before)
        self.module = self.optimised(self.module)
        self._apply(after)
        self._workspace.last_device_ir = self.module.text()
        self._back_end(self._job.reading_ir(self._written("final", self._workspace.last_device_ir)).adding(_AS_IT_IS))

    def _apply(self, when: When) -> None:
        for each in (each for each in PASSES if each.when == when):
            lines = [*(each.run(self.module, self) or ())]
            if self._workspace.changes is not None and each.reason:
                places = filter(None, map(self.module.place_of, lines))
                self._workspace.changes += [Change(*place, each.reason) for place in places]
            if self._workspace.is_kept:
                self.saved(each.run.__name__)

    def _back_end(self, job: Job) -> None:
        """From IR it can name a function, but not its line."""
        is_scheduled = any("%hipify.latch" in each.body for each in self.module.functions.values())
        result = self._workspace.attempt(job.adding(*meaning.for_back_end(job.clang_version, is_scheduled)).words)
        if result.returncode and (error := re.search(r"error: (?:.*:\d+:\d+: )?(.*)", os.fsdecode(result.stderr))):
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
