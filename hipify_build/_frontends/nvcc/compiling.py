"""The phases that take a source file: preprocessing, dependencies, objects and code objects."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from hipify_build import _version
from hipify_build._base.cache import digest, private_folder
from hipify_build._base.errors import HipifyError
from hipify_build._base.identity import located
from hipify_build._base.patterns import deferred
from hipify_build._base.text import encode
from hipify_build._compile import depfiles
from hipify_build._compile.workspace import StepError
from hipify_build._frontends.nvcc import awaited, shown_findings
from hipify_build._frontends.nvcc.job import Job
from hipify_build._frontends.nvcc.project import settings_file_names
from hipify_build._frontends.nvcc.source_unit import Unit
from hipify_build._frontends.steps import print_messages

_PLACE = deferred(rb'(?m)^(# \d+) ".*')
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
    outputs = _in_each_pass(job, unit, "-E", "-o")
    if job.request.is_dry:
        return b""
    _arrivals_stamp(job, unit)  # a compiler cache may skip the compile, and give an earlier dependency file
    shown, *others = (Path(output).read_bytes() for output in outputs)
    marks = "".join(f'# 1 "{_in_quotes(path)}"\n' for path in (*unit.sources.read, *_tool_files(job, unit)))
    return shown + encode(f"{marks}#pragma hipify_build {digest(unit.fingerprint(), *map(_without_places, others))}\n")


def dependency_rule(job: Job, unit: Unit, target: str) -> bytes:
    _in_each_pass(job, unit, "-E", "-dM", "-o")
    return b"" if job.request.is_dry else _rule(job, unit, target)


def write_output(path: str, content: bytes) -> None:
    """To standard output, if there is no path."""
    try:
        with open(path, "wb") if path not in ("", "-") else open(sys.stdout.fileno(), "wb", closefd=False) as file:
            file.write(content)
    except OSError as error:
        raise HipifyError(f"cannot write {path or 'the output'}: {error.strerror}") from error


def _compile(job: Job, unit: Unit, action: list[str], output: str) -> None:
    _report(job, unit)
    depfile = target = ""
    if job.request.dependencies.flag and not job.request.is_dry:
        target = job.output(os.path.basename(unit.path)) if output.startswith(job.workspace.folder) else output
        depfile = job.will_write(job.request.dependencies.file or f"{os.path.splitext(target)[0]}.d")
    _run(job, unit, *action, "-o", output)
    _warn(job, unit, compiles=True)
    if depfile:
        write_output(depfile, _rule(job, unit, target, _arrivals_stamp(job, unit)))


def _in_each_pass(job: Job, unit: Unit, *action: str) -> list[str]:
    """The outputs, whose names follow `action`. What the compiler says is printed for the first pass alone."""
    outputs = [job.workspace.path("unit.ii") for _ in unit.passes]
    for one_pass, output in zip(unit.passes, outputs, strict=True):
        _run(job, unit, *one_pass, *["-w"] * (output != outputs[0]), *action, output)
    return outputs


def _run(job: Job, unit: Unit, *action: str) -> None:
    try:
        unit.build(action)
    except StepError:
        _warn(job, unit, compiles=False)
        raise
    print_messages(job.workspace)


def _report(job: Job, unit: Unit) -> None:
    if unit.excluded_by:
        job.say("note", f"{unit.path} is excluded by {unit.excluded_by.place}, so its object is empty")
    if unit.language == "cu" and unit.lacks_openmp():
        remedy = "install LLVM's (libomp-dev, or ROCm's openmp-extras)"
        job.say("warning", f"{job.stand_in.rocm.compiler} has no OpenMP, so {unit.path} runs on one thread; {remedy}")


def _warn(job: Job, unit: Unit, compiles: bool) -> None:
    if not job.request.is_quiet and not job.request.is_dry:
        for line in shown_findings.lines(job, unit, compiles):
            print(line, file=sys.stderr)


def _rule(job: Job, unit: Unit, target: str, arrivals: str = "") -> bytes:
    """A rule made with its object gets the stamps. The cache may be cleared, so make must not insist on them."""
    asked, stand_in = job.request.dependencies, job.stand_in
    read = [path for path in unit.sources.read if not path.startswith((job.workspace.folder, stand_in.folder))]
    if asked.flag.startswith("-MM"):
        read = [path for path in read if not unit.ownership.is_installed(path) or unit.sources.has_seen(path)]
    own = [path for path in _tool_files(job, unit) if arrivals or path != stand_in.stamp]
    own += [arrivals] if arrivals else []
    listed = (_for_make(path, stand_in.cache_folder) for path in (unit.path, *filter(os.path.exists, read), *own))
    files = [*dict.fromkeys(listed)]
    in_cache = [path for path in files if path.startswith(f"{stand_in.cache_folder}/")]
    may_vanish = dict.fromkeys([*(files[1:] if asked.may_vanish else ()), *in_cache])
    return encode(depfiles.rule(asked.target or depfiles.escaped(target), files, may_vanish))


def _arrivals_stamp(job: Job, unit: Unit) -> str:
    project, folder = unit.project, os.path.dirname(unit.path)
    own = (located(path) for path in unit.sources.names if not unit.ownership.is_installed(path))
    names = [*settings_file_names(folder, "."), *(name for path in own for name in project.counterpart_names(path))]
    return awaited.stamp_for(job.stand_in.cache_folder, project.settings.root, names) or job.stand_in.stamp


def _for_make(path: str, cache_folder: str) -> str:
    """make and Ninja agree on no way to write some characters, but both follow a link."""
    if depfiles.can_carry(path):
        return path.removeprefix("./")
    link = f"{private_folder(cache_folder, 'links')}/{digest(located(path))}"
    with suppress(FileExistsError):
        os.symlink(located(path), link)
    return link


def _tool_files(job: Job, unit: Unit) -> list[str]:
    """Installing the tool again writes its version file anew."""
    return [*unit.project.settings.inputs, _version.__file__, job.stand_in.stamp]


def _in_quotes(path: str) -> str:
    return path.replace("\\", "\\\\").replace('"', '\\"')


def _without_places(preprocessed: bytes) -> bytes:
    """ccache may be told to ignore where the project lies."""
    return _PLACE.sub(rb"\1", preprocessed)
