"""Run clang's compile jobs in steps, with our passes in between.

front end -> passes on fresh IR -> LLVM's optimiser -> passes on optimised IR -> machine code
"""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from hipify_build._base.text import encode
from hipify_build._compile import meaning
from hipify_build._compile.command import RELOCATABLE
from hipify_build._compile.ir import fragments, host, late_copies, markers
from hipify_build._compile.ir.copies import cloning, far_memory, plan
from hipify_build._compile.ir.matrix import arranging, lone_warps, tiles
from hipify_build._compile.ir.module import IrError, Module
from hipify_build._compile.ir.passes import PASSES, When
from hipify_build._compile.jobs import Job
from hipify_build._compile.workspace import Change, StepError, Workspace

_AS_IT_IS = "-disable-llvm-passes"
_VECTORISERS = ("-vectorize-slp", "-vectorize-loops")
_LINE_NUMBERS = "-debug-info-kind=line-tables-only"


def run(jobs: Sequence[Job], workspace: Workspace) -> None:
    """A unit's jobs, in order. Where its kernels prove to need copies, those for the device are finished again."""
    stages: dict[int, Stage] = {}
    has_host = any(job.makes_code and not job.is_for_device for job in jobs)
    for index, job in enumerate(jobs):
        if not job.makes_code:
            workspace.step(job.words)
        elif job.is_for_device:
            stages[index] = _run_for_device(_quickened(job).adding(*meaning.FOR_DEVICE), workspace)
            stages[index].spare_registers(may_get_copies=has_host)
        else:
            stage = Stage(job, workspace)
            stage.module = Module(stage.ir_from(job, "optimised"))
            if copies := plan.needed(_usages(stages), stage.module):
                said = workspace.messages
                for at, earlier in enumerate(jobs[:index]):
                    stages[at].add_copies(copies) if at in stages else workspace.step(earlier.words)
                stage.module = Module(stage.ir_from(job.adding("-DHIPIFY_HAS_KERNEL_COPIES"), "optimised"))
                cloning.add_to_host(stage.module, plan.worth_using(copies, _usages(stages)))
                workspace.messages = said
            _finish_for_host(stage, job, workspace)


def _quickened(job: Job) -> Job:
    """Done to the job, since clang 15's driver refuses `-Xarch_device -O1`."""
    is_quick = meaning.QUICK in job.values("-D")
    return job.without(*_VECTORISERS).adding(*meaning.FOR_QUICK_DEVICE) if is_quick else job


def _usages(stages: Mapping[int, "Stage"]) -> list[plan.Usage]:
    return [usage for each in stages.values() for usage in each.usages]


def _run_for_device(job: Job, workspace: Workspace) -> "Stage":
    stage, earlier = Stage(job, workspace), workspace.messages
    try:
        stage.compile_source()
    except IrError as error:
        if not any(word.startswith("-debug-info-kind=") for word in job.words):
            workspace.messages = earlier
            return _run_for_device(job.adding(_LINE_NUMBERS), workspace)  # only to learn where
        raise stage.failure(error, job.words[-1]) from None
    return stage


def _finish_for_host(stage: "Stage", job: Job, workspace: Workspace) -> None:
    host.register_first(stage.module)
    if RELOCATABLE in job.words:
        host.mark_relocatable(stage.module, "".join(word[6:] for word in job.words if word.startswith("-cuid=")))
    workspace.step(job.reading_ir(stage.saved("final")).adding(_AS_IT_IS).words)


class Stage:
    def __init__(self, job: Job, workspace: Workspace) -> None:
        self._job, self._workspace, self.module = job, workspace, Module("")
        self._name = f"{os.path.basename(job.words[-1])}-{job.value('-target-cpu') if job.is_for_device else 'host'}"
        self.usages: list[plan.Usage] = []
        self._whole = self._arranged = ""
        self._overlapping = set[str]()  # the functions whose `cp.async` is put off

    def compile_source(self) -> None:
        is_relocatable, earlier = RELOCATABLE in self._job.words, self._workspace.messages
        # Fragments may pass between relocatable units, so those keep NVIDIA's layout.
        if self._optimise_source() > 0 and not is_relocatable and self._is_layout_hidden():
            self._workspace.messages = earlier
            self._optimise_source("-DHIPIFY_LAYOUT_IS_HIDDEN")
        self._finish("relocatable" if is_relocatable else "whole")

    def compile_linked(self) -> None:
        self.module = self._read("linked")
        self._apply("linked")
        self.module = self.optimised(self.module)
        self._finish("whole")

    def spare_registers(self, may_get_copies: bool) -> None:
        """`cp.async` overlaps at the price of registers, and the load of a spilled one waits for the copies anyway."""
        cramped = {each.name for each in self.usages if each.spilled and not (may_get_copies and each.roomier)}
        if cramped & self._overlapping:
            said, self.module = self._workspace.messages, Module(self._arranged)
            late_copies.put_off(self.module, but_for=cramped)
            self.module = self.optimised(self.module)
            self._finish("whole")
            self._workspace.messages = said

    def add_copies(self, copies: Mapping[str, plan.Copies]) -> None:
        self.module = Module(self._whole)
        cloning.add_to_device(self.module, copies)
        self._make_last_code()

    def _optimise_source(self, *flags: str) -> int:
        """Returns what `arranging.arrange` does."""
        self.module, balance = self._read("fresh", *flags), 0
        self._apply("fresh")
        if any(tiles.MARK in each.body or late_copies.MARK in each.body for each in self.module.functions.values()):
            self.module = self._scalar().optimised(self.module)
            self._apply("scalar")
            balance = arranging.arrange(self.module)
            self._arranged = self.module.text()
            self._overlapping = late_copies.put_off(self.module)
        self.module = self.optimised(self.module)
        return balance

    def _is_layout_hidden(self) -> bool:
        """Where the pass can do little for wmma, the headers can do more in a layout of their own."""
        said, probed = self._workspace.messages, self._read("probed", "-DHIPIFY_PROBE_FRAGMENTS")
        fragments.declare_probes(probed)
        is_hidden = fragments.are_probed(probed) and not fragments.layout_shows(self._scalar().optimised(probed))
        self._workspace.messages = said
        return is_hidden

    def _scalar(self) -> "Stage":
        job = self._job.without(*_VECTORISERS)
        return Stage(job.adding("-mllvm", "-disable-promote-alloca-to-vector"), self._workspace)

    @property
    def clang_version(self) -> int:
        return self._job.clang_version

    @property
    def is_quick(self) -> bool:
        return meaning.QUICK in self._job.values("-D")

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

    def _read(self, step: str, *flags: str) -> Module:
        return Module(self.ir_from(self._job.adding(_AS_IT_IS, *flags), step))

    def _finish(self, after: When) -> None:
        self._apply(after)
        if after == "relocatable":
            return self._make_code()
        self._whole = self.module.text()
        return self._make_last_code()

    def _make_last_code(self) -> None:
        can_go_far = far_memory.able(self.module)
        self._apply("last")
        self._make_code()
        if "-emit-obj" in self._job.words and os.path.isfile(output := self._job.value("-o")):
            usages = plan.usages(self.module, Path(output).read_bytes(), can_go_far)
            self.usages = [each._replace(spilled=0) if self.is_quick else each for each in usages]

    def _make_code(self) -> None:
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
        wakes_lanes = any(lone_warps.is_marked(self.module, each) for each in self.module.functions.values())
        result = self._workspace.attempt(
            job.adding(*meaning.for_back_end(job.clang_version, is_scheduled, wakes_lanes)).words
        )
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
