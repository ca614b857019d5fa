"""hipify-nvcc: nvcc's command line, and AMD's code."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.patterns import deferred
from hipify_build._base.presented import CUDA_RELEASE
from hipify_build._base.suffixes import is_device_unit, is_host_unit
from hipify_build._compile import workspace
from hipify_build._compile.nvcc import option_table, parser, request
from hipify_build._compile.nvcc.parser import CommandLine
from hipify_build._compile.nvcc.request import Request
from hipify_build._compile.workspace import StepError
from hipify_build._frontends.boundary import exit_on_error
from hipify_build._frontends.nvcc import compiling, linking, nvidia, probes, stand_in_toolkit
from hipify_build._frontends.nvcc.job import PROGRAM, Job
from hipify_build._frontends.nvcc.source_unit import Language, Unit
from hipify_build._frontends.steps import print_messages, reporting
from hipify_build._translate.options import DEFAULT_CUDA_ARCH
from hipify_build._version import __version__

_ARCHITECTURES = (
    50,
    52,
    53,
    60,
    61,
    62,
    70,
    72,
    75,
    80,
    86,
    87,
    89,
    90,
    100,
    101,
    120,
)  # those of the presented release
# Build tools look for the first line and the release.
_VERSION = """\
nvcc: hipify-build's stand-in for the NVIDIA (R) Cuda compiler driver
hipify-nvcc {version}, which builds for AMD GPUs
Built on ROCm's clang
Cuda compilation tools, release {0}.{1}, V{0}.{1}.{2}
Build cuda_{0}.{1}.r{0}.{1}/compiler.hipify"""
_USAGE = """\
usage: hipify-nvcc [options] FILE...

Takes nvcc's command line, translates the CUDA sources, and builds them for AMD GPUs with ROCm.
HIPIFY_GPU_TARGETS names the GPUs, as in gfx942,gfx1100; the default is those of this machine.
nvcc's options that only tune NVIDIA's code, -arch among them, are accepted and ignored. These take effect:
"""
_OBJECT_SUFFIXES = (".o", ".obj", ".a", ".lib", ".so", ".lo", ".os")
_DESCRIPTOR = deferred(r"/dev/stdin|/dev/fd/|/proc/self/")  # in the compiler's process it would be another file


def program() -> None:
    main(sys.argv[1:])


def main(words: Sequence[str], toolkit_folder: str = "") -> None:
    """`toolkit_folder` is given when this runs as a stand-in toolkit's bin/nvcc."""
    with exit_on_error(PROGRAM):
        if len(words) == 2 and words[0] == "--nvrtc":
            from hipify_build._frontends.nvcc import run_time

            with workspace.opened() as scratch, reporting(scratch):
                run_time.answer(words[1], _stand_in(toolkit_folder), scratch)
            return
        before, after = (parser.split_words(os.environ.get(f"NVCC_{end}PEND_FLAGS", "")) for end in ("PRE", "AP"))
        line = parser.parse([word for word in (*before, *words, *after) if word != nvidia.TRIPWIRE])
        if answer := _answer(line):
            print(answer)
            return
        asked = request.from_line(line)
        with workspace.opened(_kept_as(asked), asked.keeps and not asked.is_dry) as scratch, reporting(scratch):
            _build(Job(asked, _stand_in(toolkit_folder), scratch))


def _stand_in(folder: str) -> stand_in_toolkit.StandIn:
    return stand_in_toolkit.load(folder) if folder else stand_in_toolkit.prepare([], "")


def _kept_as(asked: Request) -> str:
    name = asked.output or os.path.join(asked.output_folder, os.path.basename(next(iter(asked.inputs), "")))
    return os.path.join(asked.keep_folder, os.path.basename(name)) if asked.keep_folder else name


def _answer(line: CommandLine) -> str:
    """To the options that only ask."""
    if line.has("version"):
        return _VERSION.format(*CUDA_RELEASE, version=__version__)
    if line.has("help"):
        listed = (
            *option_table.PHASES,
            *option_table.DRIVING,
            *option_table.COMMON,
            *option_table.DEVICE,
            *option_table.LINKING,
        )
        lines = (f"  --{each.name}{' VALUE' * (each.takes != 'nothing')} (-{each.short})" for each in listed)
        return "\n".join([_USAGE, *lines])
    kinds = ["compute"] * line.has("list-gpu-arch") + ["sm"] * line.has("list-gpu-code")
    form = "arch=compute_{0},code=sm_{0}" if len(kinds) > 1 else f"{''.join(kinds)}_{{0}}"
    return "\n".join(map(form.format, _ARCHITECTURES)) if kinds else ""


def _build(job: Job) -> None:
    probes.pass_on(job)
    _describe_toolkit(job)
    inputs = [(path, _language(job, path)) for path in _inputs(job)]
    job.will_write(job.request.output)
    job.will_write(job.request.dependencies.file)
    if job.request.phase in ("link", "run", "archive", "device-link"):
        _link(job, [_object(job, path, language) if language else path for path, language in inputs])
        return
    sources = [(path, language) for path, language in inputs if language]
    if len(sources) > 1 and (job.request.output or job.request.dependencies.file):
        raise SettingsError("one output file cannot be made from several sources; compile them one at a time")
    if not sources:
        raise SettingsError("none of the input files is a source; name one, or leave out the option that asks for one")
    for path, language in sources:
        _compile(job, Unit(job, path, language))


def _compile(job: Job, unit: Unit) -> None:
    asked, stem = job.request, os.path.splitext(os.path.basename(unit.path))[0]
    if asked.phase == "compile":
        compiling.make_object(job, unit, job.output(f"{stem}.o"))
    elif asked.phase == "code-object":
        compiling.make_code_object(job, unit, job.output(f"{stem}.{asked.suffix}"))
    elif asked.phase == "preprocess":
        _write(job, asked.output, compiling.preprocessed(job, unit))
    else:
        rule = compiling.dependency_rule(job, unit, os.path.join(asked.output_folder, f"{stem}.o"))
        _write(job, asked.dependencies.file or asked.output, rule)


def _write(job: Job, path: str, content: bytes) -> None:
    if not job.request.is_dry:
        compiling.write_output(path, content)


def _object(job: Job, path: str, language: Language) -> str:
    output = job.workspace.path(f"{os.path.splitext(path)[0]}.o")
    compiling.make_object(job, Unit(job, path, language), output)
    return output


def _link(job: Job, inputs: list[str]) -> None:
    if job.request.phase == "archive":
        linking.make_archive(job, inputs, job.output("a.a"))
    elif job.request.phase == "device-link":
        linking.link_device_code(job, inputs, job.output("a_dlink.o"))
    else:
        linking.link_program(job, inputs, output := job.output("a.out"))
        if job.request.phase == "run":
            _run_program(job, [os.path.abspath(output), *job.request.run_arguments])


def _run_program(job: Job, command: list[str]) -> None:
    job.show(shlex.join(command))
    print_messages(job.workspace)
    if not job.request.is_dry and (status := subprocess.call(command)):
        raise StepError(status)


def _describe_toolkit(job: Job) -> None:
    """CMake reads these lines, even from a call that then fails."""
    folder = job.stand_in.folder
    job.show(f"_HERE_={folder}/bin")
    job.show(f"TOP={folder}")
    job.show(f"NVVMIR_LIBRARY_DIR={folder}/nvvm/libdevice")
    job.show(f"PATH={os.environ.get('PATH', '')}")
    job.show(f'INCLUDES="-I{folder}/include"')
    job.show(f"LIBRARIES={shlex.quote(linking.library_flag(job))}")
    job.show(f": the default is -arch compute_{DEFAULT_CUDA_ARCH // 10}")


def _inputs(job: Job) -> Iterator[str]:
    if not job.request.inputs:
        raise SettingsError("no input files were given; hipify-nvcc --help lists the options")
    job.will_read(job.request.inputs)
    for path in nvidia.redirected(job.request.inputs, job.stand_in.folder):
        if path == "-":
            yield job.workspace.written("stdin", b"" if job.request.is_dry else sys.stdin.buffer.read())
        elif os.path.exists(path) or job.request.is_dry:
            is_plain = (os.path.isfile(path) and not _DESCRIPTOR.match(path)) or job.request.is_dry
            yield path if is_plain else job.workspace.written(path, Path(path).read_bytes())
        else:
            raise HipifyError(f"{path} does not exist; check its path")


def _language(job: Job, path: str) -> Language | None:
    """None for what goes to the linker."""
    if path.endswith(_OBJECT_SUFFIXES) or ".so." in os.path.basename(path):
        return None
    given = job.request.language
    if given == "cu" or (not given and is_device_unit(path)):
        return "cu"
    if given == "c" or (not given and path.endswith(".c")):
        return "c"
    if given or is_host_unit(path):
        return "c++"
    raise SettingsError(f"{path} is neither a source, an object nor a library; add -x cu if it is CUDA source")


if __name__ == "__main__":
    program()
