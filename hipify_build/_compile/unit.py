"""Compile one translated unit with clang. Every way in comes through here."""

import json
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hipify_build._base.cache import digest
from hipify_build._base.errors import HipifyError
from hipify_build._base.text import encode, read_bytes
from hipify_build._base.tree_names import COMPILED_BY_US
from hipify_build._compile import depfiles, meaning, repairs, stage
from hipify_build._compile.command import Input
from hipify_build._compile.jobs import Job, jobs_of
from hipify_build._compile.workspace import StepError, Workspace

_TRUE_PLACES = ("-fsyntax-only", "-Xclang", "-fno-diagnostics-use-presumed-location")


class Unit(NamedTuple):
    compiler: str
    flags: Sequence[str]  # with their macros translated
    source: Input
    is_translated: Callable[[str], bool]  # of a file that it reads; only those are repaired
    texts: Mapping[str, bytes] = {}  # what the compiler reads in place of these files, by absolute path

    def text_of(self, path: str) -> bytes | None:
        if not self.is_translated(path):
            return None
        return self.texts.get(os.path.abspath(path)) or read_bytes(path, path)


def build(unit: Unit, action: Sequence[str], workspace: Workspace) -> None:
    """`action` says what to make, and where. Only the last attempt's messages are kept."""
    earlier = workspace.messages
    while True:
        try:
            return run(unit, action, workspace)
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
    depfile, device_files = last.value("-dependency-file"), []
    for job in jobs:
        if depfile and job.makes_code and job is not last:
            listing = workspace.path("device.d")
            _run_job(job.without("-dependency-file", values=1).adding("-dependency-file", listing), workspace)
            device_files += depfiles.read(listing)
        else:
            _run_job(job, workspace)
    if device_files and os.path.isfile(depfile):
        depfiles.complete(depfile, device_files, may_vanish="-MP" in command)
    return None


def _run_job(job: Job, workspace: Workspace) -> None:
    if job.is_compiler:
        job = job.adding(f"-D{COMPILED_BY_US}=1", *_own_headers_first(job))
    if job.makes_code:
        stage.run(job, workspace)
    else:
        workspace.step(job.words)


def _own_headers_first(job: Job) -> list[str]:
    """clang looks in the chosen ROCm last of all, and so after a distribution's HIP."""
    folders = (each for each in job.values("-idirafter") if os.path.realpath(each) != "/usr/include")
    return [word for each in folders if os.path.exists(f"{each}/hip/hip_version.h") for word in ("-isystem", each)]


def _command(unit: Unit, action: Sequence[str], workspace: Workspace) -> list[str]:
    flags = meaning.for_unit(unit.flags, unit.source.language)
    if unit.texts:
        if unit.source.language == "hip" and not any(flag.startswith("-cuid=") for flag in flags):
            flags.append(
                f"-cuid={digest(os.path.abspath(unit.source.path), flags, action)}"
            )  # else from the overlay's name
        flags += ["-ivfsoverlay", _overlay(unit.texts, workspace)]
    return [unit.compiler, *flags, *action, *unit.source.words]


def _overlay(texts: Mapping[str, bytes], workspace: Workspace) -> str:
    """The compiler reads copies, so a cache may be trimmed while it runs."""
    files = [
        {"type": "file", "name": path, "external-contents": workspace.written(path, texts[path])} for path in texts
    ]
    overlay = json.dumps({"version": 0, "use-external-names": False, "roots": files}, ensure_ascii=False)
    return workspace.written("overlay.yaml", encode(overlay))


def _cured(unit: Unit, said: bytes, workspace: Workspace) -> Unit | None:
    """None if nvcc would have refused the unit too, as far as we know."""
    if unit.source.language == "hip" and repairs.may_help(said):
        places = workspace.attempt(_command(unit, [f"-D{COMPILED_BY_US}=1", *_TRUE_PLACES], workspace)).stderr
        if texts := repairs.repaired(places, unit.text_of):
            return unit._replace(texts={**unit.texts, **{os.path.abspath(path): texts[path] for path in texts}})
    flags = meaning.with_newer_standard(unit.flags)
    return unit._replace(flags=flags) if flags else None
