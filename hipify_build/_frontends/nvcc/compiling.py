"""The phases that take a source file: preprocessing, dependencies, objects and code objects."""

import os
import sys
from collections.abc import Iterator

from hipify_build import _version
from hipify_build._base.errors import HipifyError
from hipify_build._base.text import encode
from hipify_build._compile import depfiles
from hipify_build._compile.workspace import StepError
from hipify_build._frontends.nvcc.job import Job
from hipify_build._frontends.nvcc.unit import Unit
from hipify_build._frontends.steps import print_messages

_LACKING = " has no HIP equivalent;"
CODE_OBJECT = ("--cuda-device-only", "-fno-gpu-rdc", "-c")


def make_object(job: Job, unit: Unit, output: str) -> None:
    _compile(job, unit, ["-fsyntax-only" if job.request.only_checks else "-c"], output)


def make_code_object(job: Job, unit: Unit, output: str) -> None:
    """One file serves for PTX, a cubin and a fat binary: the runtime loads it, and picks the GPU's code from it."""
    if unit.language != "cu":
        raise HipifyError(f"-{job.request.suffix} needs a CUDA file; add -x cu if {unit.path} is one")
    _compile(job, unit, [*CODE_OBJECT], output)


def preprocessed(job: Job, unit: Unit) -> bytes:
    """The device's pass, as from nvcc. Its last lines tell a compiler cache what else the object depends on."""
    output = job.workspace.path("unit.ii")
    _run(job, unit, *unit.one_pass("device"), "-E", "-o", output)
    if job.request.is_dry:
        return b""
    with open(output, "rb") as file:
        lines = [line for line in file if encode(job.workspace.folder) not in line]
    marks = [f'# 1 "{path}"\n' for path in (*unit.sources.digests, *_tool_files(job, unit))]
    return b"".join(lines) + encode("".join(marks) + f"#pragma hipify_build {unit.fingerprint()}\n")


def dependency_rule(job: Job, unit: Unit, target: str) -> bytes:
    listing = job.workspace.path("unit.d")
    _run(job, unit, *unit.one_pass("host"), job.request.dependencies.flag, "-MT", "x", "-MF", listing)
    return b"" if job.request.is_dry else _rule(job, unit, target, listing, with_stamp=False)


def write_output(path: str, content: bytes) -> None:
    """To standard output, if there is no path."""
    try:
        with open(path, "wb") if path not in ("", "-") else open(sys.stdout.fileno(), "wb", closefd=False) as file:
            file.write(content)
    except OSError as error:
        raise HipifyError(f"cannot write {path or 'the output'}: {error.strerror}") from error


def _compile(job: Job, unit: Unit, action: list[str], output: str) -> None:
    _report(job, unit)
    listing = job.workspace.path("unit.d")
    kind = job.request.dependencies.flag
    _run(job, unit, *action, *([kind, "-MT", "x", "-MF", listing] if kind else []), "-o", output)
    if kind and not job.request.is_dry:
        target = job.output(os.path.basename(unit.path)) if output.startswith(job.workspace.folder) else output
        path = job.request.dependencies.file or f"{os.path.splitext(target)[0]}.d"
        write_output(path, _rule(job, unit, target, listing, with_stamp=True))


def _run(job: Job, unit: Unit, *action: str) -> None:
    try:
        unit.build(action)
    except StepError:
        if not unit.suits_host_compiler():
            _warn(job, unit, explains_failure=True)
        raise
    print_messages(job.workspace)


def _report(job: Job, unit: Unit) -> None:
    if unit.excluded_by:
        job.say("note", f"{unit.path} is excluded by {unit.excluded_by.place}, so its object is empty")
    if unit.language == "cu" and unit.lacks_openmp():
        remedy = "install LLVM's (libomp-dev, or ROCm's openmp-extras)"
        job.say("warning", f"{job.stand_in.rocm.compiler} has no OpenMP, so {unit.path} runs on one thread; {remedy}")
    _warn(job, unit, explains_failure=False)


def _warn(job: Job, unit: Unit, explains_failure: bool) -> None:
    """A name that HIP lacks stops the compiler. So if the unit compiles, the name was in a branch not taken."""
    findings = [each for each in unit.findings() if (_LACKING in each.message) == explains_failure]
    if findings and not job.request.is_quiet:
        from hipify_build._report.text import finding  # it brings in all of the tree's code

        spelt = {os.path.abspath(path): path for path in unit.sources.digests}
        for each in findings:
            print(finding(each._replace(file=spelt.get(each.file, each.file))), file=sys.stderr)


def _rule(job: Job, unit: Unit, target: str, listing: str, with_stamp: bool) -> bytes:
    """The cache may be cleared, so make must not insist on the stamp."""
    ours = (job.workspace.folder, job.stand_in.folder)
    listed = (path for path in depfiles.read(listing) if not path.startswith(ours))
    stamp = [job.stand_in.stamp] * with_stamp
    own = [path for path in _tool_files(job, unit) if path != job.stand_in.stamp]
    files = [*_distinct([unit.path, *unit.sources.digests, *filter(os.path.exists, listed), *own, *stamp])]
    may_vanish = files[1:] if job.request.dependencies.may_vanish else stamp
    return encode(depfiles.rule(job.request.dependencies.target or depfiles.escaped(target), files, may_vanish))


def _tool_files(job: Job, unit: Unit) -> list[str]:
    """Installing the tool again writes its version file anew."""
    return [*unit.project.settings.inputs, _version.__file__, job.stand_in.stamp]


def _distinct(paths: list[str]) -> Iterator[str]:
    seen = set()
    for path in paths:
        if (full := os.path.abspath(path)) not in seen:
            seen.add(full)
            yield path
