"""`--compile`: how far a project is from ROCm, before any CMake is written."""

import os
import re
import subprocess
import sysconfig
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hipify_build._base.findings import Diagnostic
from hipify_build._base.suffixes import unit_language
from hipify_build._compile.nvcc import clang, options
from hipify_build._compile.nvcc.parser import CommandLine, read
from hipify_build._toolchain import choice
from hipify_build._toolchain.installed_torch import find_torch
from hipify_build._toolchain.toolkits import Toolkit
from hipify_build._tree.plan.model import Entry
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.run.parallel import usable_cores
from hipify_build._tree.run.pipeline import Outcome
from hipify_build._tree.run.traversal import Progress

_ANY_GPU = "gfx90a"  # every supported ROCm knows it, and it has 64 lanes
_MACRO = re.compile(r"[A-Za-z_]\w*(=|$)")
_DIAGNOSTIC = re.compile(
    r"^(?:In file included from )?(.+?):(\d+):(?:(\d+):)?(?: (?:fatal )?(error|note|warning): (.*))?$"
)


class Compiled(NamedTuple):
    errors: list[Diagnostic]
    summary: str


def compile_units(
    outcome: Outcome, gpu_targets: str | None, flags: Sequence[str], jobs: int | None, progress: Progress
) -> Compiled:
    _, _, toolkit = choice.choose_backend(choice.Preference("rocm", "--compile"), {})
    targets = _targets(gpu_targets)
    resolver = Resolver(outcome.settings, outcome.plan)
    units = [entry for entry in outcome.plan.entries.values() if unit_language(entry.output or "")]
    originals = {entry.input for entry in (*outcome.plan.entries.values(), *outcome.reached)}
    torch_flags = _torch_flags()

    def first_error(entry: Entry) -> Diagnostic | None:
        with tempfile.TemporaryDirectory() as scratch:
            command = [*_compiler(entry, toolkit, targets), *_includes(outcome, entry, resolver, toolkit)]
            command += [*_given_flags(flags, entry), *torch_flags]
            command += ["-c", f"{outcome.settings.out}/{entry.output}", "-o", f"{scratch}/unit.o"]
            done = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C"})
        return _located(os.fsdecode(done.stderr), entry, originals) if done.returncode else None

    errors = []
    pool = ThreadPoolExecutor(jobs or usable_cores())
    try:
        for count, error in enumerate(pool.map(first_error, units), 1):
            errors += [error] if error else []
            progress(count, len(units))
    finally:
        pool.shutdown(cancel_futures=True)
    version = ".".join(toolkit.version.split(".")[:2])
    return Compiled(
        errors, f"{len(units) - len(errors)} of {len(units)} units compile for {' '.join(targets)} with ROCm {version}"
    )


def _targets(given: str | None) -> list[str]:
    preference = choice.Preference(given, "--gpu-targets") if given else choice.from_environment("HIPIFY_GPU_TARGETS")
    return choice.choose_targets("rocm", preference, {}, otherwise=[_ANY_GPU])[0]


def _compiler(entry: Entry, toolkit: Toolkit, targets: list[str]) -> list[str]:
    language = unit_language(entry.output or "")
    if language == "HIP":
        architectures = [f"--offload-arch={target}" for target in targets]
        return [toolkit.compiler, "-x", "hip", "-std=c++17", "-O1", "-ferror-limit=1", *architectures, *toolkit.flags]
    return [toolkit.compiler, *(["-x", "c"] if language == "C" else ["-std=c++17"]), "-ferror-limit=1"]


def _includes(outcome: Outcome, entry: Entry, resolver: Resolver, toolkit: Toolkit) -> list[str]:
    folders = resolver.compiler_folders(outcome.settings.sets[entry.owner])
    rocm = [] if toolkit.root == "/usr" else ["-isystem", f"{toolkit.root}/include"]
    return [*(f"-I{folder}" for folder in folders), *rocm, "-DUSE_ROCM=1", "-D__HIP_PLATFORM_AMD__=1"]


def _given_flags(flags: Sequence[str], entry: Entry) -> list[str]:
    """Those in nvcc's spelling are mapped, and any other is clang's own."""
    line = CommandLine(read(flags))
    words: list[str] = []
    for argument in line.arguments:
        is_one_macro = argument.name == "define-macro" and not all(map(_MACRO.match, argument.values))
        if is_one_macro or argument.option in (None, *options.DRIVING, *options.PHASES):
            words += argument.words
        elif unit_language(entry.output or "") == "HIP" or argument.option in options.COMMON:
            words += [word for flag in clang.translated(argument) for word in flag if line.is_in_effect(argument)]
    return words


def _torch_flags() -> list[str]:
    """What PyTorch gives each file of an extension."""
    if not (torch := find_torch()):
        return []
    folders = (
        f"{torch.folder}/include",
        f"{torch.folder}/include/torch/csrc/api/include",
        sysconfig.get_path("include"),
    )
    return [*(word for folder in folders for word in ("-isystem", folder)), "-DTORCH_EXTENSION_NAME=extension"]


def _located(printed: str, unit: Entry, originals: set[str]) -> Diagnostic:
    """An error inside a toolkit's header is put at the nearest line of the user's that led there."""
    lines = [found for line in printed.splitlines() if (found := _DIAGNOSTIC.match(line))]
    first = next((index for index, line in enumerate(lines) if line[4] == "error"), None)
    if first is None:
        said = next((line for line in printed.splitlines() if "error" in line), printed.strip()[:200])
        return Diagnostic(
            "compile-error", unit.input, 1, 1, said or "the compiler failed, and printed nothing", "error"
        )
    error = lines[first]
    nearby = [error, *(line for line in lines[first:] if line[4] == "note"), *reversed(lines[:first])]
    place = next((line for line in nearby if line[1] in originals), None)
    message = error[5] if place is error else f"{error[5]} (at {error[1]}:{error[2]})"
    if place is None:
        return Diagnostic("compile-error", unit.input, 1, 1, message, "error")
    message += "" if place[1] == unit.input else f", compiling {unit.input}"
    return Diagnostic("compile-error", place[1], int(place[2]), int(place[3] or 1), message, "error")
