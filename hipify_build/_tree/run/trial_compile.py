"""`--compile`: how far a project is from ROCm, before any CMake is written."""

import os
import re
import sysconfig
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hipify_build._base.findings import Diagnostic
from hipify_build._base.suffixes import unit_language
from hipify_build._base.tree_names import PLAIN_HIP
from hipify_build._compile import command, launcher, workspace
from hipify_build._compile.command import values_of
from hipify_build._compile.nvcc import clang, option_table
from hipify_build._compile.nvcc.parser import CommandLine, read
from hipify_build._compile.workspace import Change, StepError
from hipify_build._toolchain import choice
from hipify_build._toolchain.installed_torch import find_torch
from hipify_build._toolchain.toolkits import Toolkit
from hipify_build._tree.plan.outline import Entry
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
    findings: list[Diagnostic]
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

    def findings_of(entry: Entry) -> list[Diagnostic]:
        words = [*_language_flags(entry, toolkit, targets), *_includes(outcome, entry, resolver, toolkit)]
        words += [*_given_flags(flags, entry), *torch_flags]
        with workspace.opened() as scratch:
            if is_plain := (PLAIN_HIP in (macro.partition("=")[0] for macro in values_of(words, "-D"))):
                scratch.changes = []
            words += ["-gline-tables-only"] * is_plain
            words += ["-c", f"{outcome.settings.out}/{entry.output}", "-o", scratch.path("unit.o")]
            try:
                launcher.run(command.parse(toolkit.compiler, words), scratch)
            except StepError:
                return [_located(os.fsdecode(scratch.messages), entry, originals)]
        return [_plain_hip(change) for change in scratch.changes or () if change.file in originals]

    found: list[Diagnostic] = []
    pool = ThreadPoolExecutor(jobs or usable_cores())
    try:
        for count, findings in enumerate(pool.map(findings_of, units), 1):
            found += findings
            progress(count, len(units))
    finally:
        pool.shutdown(cancel_futures=True)
    compiled = len(units) - sum(each.severity == "error" for each in found)
    version = ".".join(toolkit.version.split(".")[:2])
    summary = f"{compiled} of {len(units)} units compile for {' '.join(targets)} with ROCm {version}"
    return Compiled([*dict.fromkeys(found)], summary)


def _plain_hip(change: Change) -> Diagnostic:
    message = f"without hipify-cc this may differ from CUDA, since {change.reason}"
    return Diagnostic("plain-hip", change.file, change.line, 1, message)


def _targets(given: str | None) -> list[str]:
    preference = choice.Preference(given, "--gpu-targets") if given else choice.from_environment("HIPIFY_GPU_TARGETS")
    return choice.choose_targets("rocm", preference, {}, otherwise=[_ANY_GPU])[0]


def _language_flags(entry: Entry, toolkit: Toolkit, targets: list[str]) -> list[str]:
    language = unit_language(entry.output or "")
    if language == "HIP":
        return ["-x", "hip", "-std=c++17", *(f"--offload-arch={target}" for target in targets), *toolkit.flags]
    return ["-x", "c"] if language == "C" else ["-std=c++17"]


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
        if is_one_macro or argument.option in (None, *option_table.DRIVING, *option_table.PHASES):
            words += argument.words
        elif unit_language(entry.output or "") == "HIP" or argument.option in option_table.COMMON:
            words += [word for flag in clang.in_effect(argument, line) for word in flag]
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
