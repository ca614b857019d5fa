"""Compile one translated unit with clang. Every way in comes through here."""

import os
import shlex
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hipify_build._base.cache import digest
from hipify_build._base.errors import HipifyError
from hipify_build._base.identity import identity
from hipify_build._base.text import read_bytes
from hipify_build._base.tree_names import COMPILED_BY_US
from hipify_build._compile import depfiles, meaning, repairs, stage, unused_templates
from hipify_build._compile.command import Input
from hipify_build._compile.jobs import Job, jobs_of
from hipify_build._compile.workspace import StepError, Workspace

_TRUE_PLACES = ("-fsyntax-only", "-fno-color-diagnostics", "-Xclang", "-fno-diagnostics-use-presumed-location")


class Unit(NamedTuple):
    compiler: str
    flags: Sequence[str]  # with their macros translated
    source: Input
    is_translated: Callable[[str], bool]  # of a file that it reads; only those are repaired
    texts: Mapping[str, bytes] = {}  # what the compiler reads in place of these files, each of which has one name here

    def text_of(self, path: str) -> bytes | None:
        if not self.is_translated(path):
            return None
        return self.texts.get(self.name_of(path)) or read_bytes(path, path)

    def name_of(self, path: str) -> str:
        file = identity(path)
        return next((name for name in self.texts if identity(name) == file), path)


def build(unit: Unit, action: Sequence[str], workspace: Workspace) -> None:
    """`action` says what to make, and where. Only the last attempt's messages are kept."""
    _with_repairs(unit, lambda unit: run(unit, action, workspace), workspace)


def front_end(unit: Unit, action: Sequence[str], workspace: Workspace) -> None:
    """The same without the device stage, to learn what clang makes of the source."""
    words = [f"-D{COMPILED_BY_US}=1", *action]
    _with_repairs(unit, lambda unit: workspace.step(_command(unit, words, workspace)), workspace)


def _with_repairs(unit: Unit, attempt: Callable[[Unit], None], workspace: Workspace) -> None:
    earlier = workspace.messages
    while True:
        try:
            return attempt(unit)
        except StepError:
            if not (cured := _cured(unit, workspace.messages[len(earlier) :], workspace)):
                raise
        unit, workspace.messages = cured, earlier


def run(unit: Unit, action: Sequence[str], workspace: Workspace) -> None:
    """One attempt, with no repair."""
    command = _command(unit, action, workspace)
    if unit.source.language != "hip":
        return workspace.run(command)
    workspace.show(shlex.join(command))
    if workspace.is_dry:
        return None
    jobs = jobs_of(command, workspace)
    if not any(job.is_compiler for job in jobs):
        raise HipifyError(f"{unit.compiler} is not ROCm's clang or hipcc, so it cannot compile {unit.source.path}")
    last = next((job for job in reversed(jobs) if job.makes_code), Job([]))
    depfile, listings = last.value("-dependency-file"), []
    for index, job in enumerate(jobs):
        if depfile and job.makes_code and job is not last:
            listings.append(workspace.path("device.d"))
            job = job.without("-dependency-file", values=1).adding("-dependency-file", listings[-1])
        jobs[index] = job.adding(f"-D{COMPILED_BY_US}=1", *_own_headers_first(job)) if job.is_compiler else job
    stage.run(jobs, workspace)
    if listings and os.path.isfile(depfile):
        depfiles.complete(
            depfile, [path for each in listings for path in depfiles.read(each)], may_vanish="-MP" in command
        )
    return None


def _own_headers_first(job: Job) -> list[str]:
    """clang looks in the chosen ROCm last of all, and so after a distribution's HIP."""
    folders = (each for each in job.values("-idirafter") if os.path.realpath(each) != "/usr/include")
    return [word for each in folders if os.path.exists(f"{each}/hip/hip_version.h") for word in ("-isystem", each)]


def _command(unit: Unit, action: Sequence[str], workspace: Workspace) -> list[str]:
    flags = meaning.for_unit(unit.flags, unit.source.language)
    if unit.texts:
        if unit.source.language == "hip" and not any(flag.startswith("-cuid=") for flag in flags):
            # clang would work it out from the scratch folder's name too, which changes with each run.
            lasting = [word for word in (*flags, *action) if workspace.folder not in word]
            flags.append(f"-cuid={digest(os.path.abspath(unit.source.path), lasting)}")
        for path, text in unit.texts.items():
            if ";" in path:
                raise HipifyError(f"clang cannot be shown a translation of {path}; take the semicolon out of its name")
            # clang knows the file by its inode, through any link. It reads a copy, so a cache may be trimmed meanwhile.
            flags += ["-Xclang", "-remap-file", "-Xclang", f"{path};{workspace.written('text', text)}"]
    return [unit.compiler, *flags, *action, *unit.source.words]


def _repaired_texts(unit: Unit, said: bytes, workspace: Workspace) -> dict[str, bytes]:
    def checked(*flags: str) -> subprocess.CompletedProcess[bytes]:
        return workspace.attempt(_command(unit, [f"-D{COMPILED_BY_US}=1", *_TRUE_PLACES, *flags], workspace))

    if repairs.may_help(said) and (texts := repairs.repaired(checked().stderr, unit.text_of)):
        return texts
    lenient = meaning.ONLY_ITS_OWN_SIDE
    if unused_templates.may_be_at_fault(said) and not checked(lenient, unused_templates.LEFT_UNREAD).returncode:
        return unused_templates.emptied(checked(lenient).stderr, unit.text_of)
    return {}


def _cured(unit: Unit, said: bytes, workspace: Workspace) -> Unit | None:
    """None if nvcc would have refused the unit too, as far as we know."""
    if unit.source.language == "hip" and (texts := _repaired_texts(unit, said, workspace)):
        return unit._replace(texts={**unit.texts, **{unit.name_of(path): texts[path] for path in texts}})
    flags = meaning.with_wide_shifts(unit.flags, said) or meaning.with_host_calls_in_kernels(unit.flags, said)
    flags = flags or meaning.with_newer_standard(unit.flags)
    return unit._replace(flags=flags) if flags else None
