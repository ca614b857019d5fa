"""What a command line of nvcc's asks for, with its options turned into other compilers' flags."""

from typing import Literal, NamedTuple

from hipify_build._compile.nvcc import clang
from hipify_build._compile.nvcc.parser import CommandLine

Phase = Literal["dependencies", "preprocess", "code-object", "compile", "device-link", "archive", "link", "run"]
_PHASES: dict[str, Phase] = {
    **dict.fromkeys(("generate-dependencies", "generate-nonsystem-dependencies"), "dependencies"),
    **dict.fromkeys(("ptx", "cubin", "fatbin"), "code-object"),
    **dict.fromkeys(("compile", "device-c", "device-w"), "compile"),
    "preprocess": "preprocess",
    "device-link": "device-link",
    "lib": "archive",
    "link": "link",
    "run": "run",
}
_DEPENDENCY_FLAGS = {
    "generate-dependencies": "-M",
    "generate-nonsystem-dependencies": "-MM",
    "generate-dependencies-with-compile": "-MD",
    "generate-nonsystem-dependencies-with-compile": "-MMD",
}


class Dependencies(NamedTuple):
    flag: str  # -M, -MM, -MD or -MMD; empty if none are wanted
    file: str
    target: str
    may_vanish: bool


class Linking(NamedTuple):
    first_flags: list[str]  # ahead of the objects
    last_flags: list[str]
    libraries: list[str]
    folders: list[str]
    linker_words: list[str]
    runtime: str  # as -cudart names it
    is_partial: bool
    links_device_code: bool
    archiver: list[str]


class Request(NamedTuple):
    phase: Phase
    suffix: str  # of a code object
    inputs: list[str]
    language: str  # as -x names it
    output: str
    output_folder: str
    host_compiler: str
    device_flags: list[str]  # for clang, compiling a CUDA file
    translated_host_flags: list[str]  # for clang, compiling a C or C++ file
    host_flags: list[str]  # for the host compiler
    dependencies: Dependencies
    linking: Linking
    run_arguments: list[str]
    only_checks: bool
    is_quiet: bool
    is_verbose: bool
    is_dry: bool
    keeps: bool
    keep_folder: str


def from_line(line: CommandLine) -> Request:
    clang.refuse_impossible(line)
    return Request(
        phase=_PHASES[line.phase],
        suffix=line.phase,
        inputs=line.values("input"),
        language=line.value("x"),
        output=line.value("output-file"),
        output_folder=line.value("output-directory"),
        host_compiler=line.value("compiler-bindir"),
        device_flags=clang.device_unit_flags(line),
        translated_host_flags=clang.translated_host_unit_flags(line),
        host_flags=clang.host_unit_flags(line),
        dependencies=_dependencies(line),
        linking=_linking(line),
        run_arguments=line.values("run-args"),
        only_checks=line.has("fdevice-syntax-only"),
        is_quiet=line.has("disable-warnings"),
        is_verbose=line.has("verbose", "dryrun"),
        is_dry=line.has("dryrun"),
        keeps=line.has("keep", "keep-dir", "save-temps"),
        keep_folder=line.value("keep-dir"),
    )


def _dependencies(line: CommandLine) -> Dependencies:
    return Dependencies(
        flag=next((flag for name, flag in _DEPENDENCY_FLAGS.items() if line.has(name)), ""),
        file=line.value("dependency-output"),
        target=line.value("dependency-target-name"),
        may_vanish=line.has("generate-dependency-targets"),
    )


def _linking(line: CommandLine) -> Linking:
    return Linking(
        first_flags=clang.host_link_flags(line),
        last_flags=clang.link_flags(line),
        libraries=line.values("library"),
        folders=line.values("library-path"),
        linker_words=line.values("linker-options"),
        runtime=line.value("cudart"),
        is_partial=line.has("relocatable-link"),
        links_device_code=not line.has("no-device-link"),
        archiver=[line.value("archiver-binary") or "ar", *line.values("archive-options")],
    )
