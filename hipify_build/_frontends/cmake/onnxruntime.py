"""ONNX Runtime's `hipify()` function, answered from our plan."""

import os
import re
from collections.abc import Iterator

from hipify_build._base.cmake_syntax import command
from hipify_build._base.paths import from_root
from hipify_build._base.text import read_text
from hipify_build._frontends.cmake import script, sets, watch
from hipify_build._frontends.cmake.adoption import checked
from hipify_build._frontends.cmake.records import Record, Request
from hipify_build._settings.config import find_config
from hipify_build._settings.lists import first_line, inline_patterns
from hipify_build._settings.model import Pattern, Settings
from hipify_build._tree.plan.planner import make_plan
from hipify_build._tree.run.pipeline import Outcome

_SUFFIXES = (".h", ".cc", ".cuh", ".cu")


def settings_for(request: Request) -> Settings:
    """One tree serves all the calls that share a binary folder."""
    run = Record(request.run, CMAKE_SOURCE_DIR=request.run["REPO_ROOT"])
    builder = sets.make_builder(
        run, sets.config_path(run, "") if run["HIPIFY_CONFIG"] else find_config(run["REPO_ROOT"])
    )
    source_sets = []
    for call in request.calls:
        folder = from_root(builder.root, os.path.join(run["REPO_ROOT"], call["dir"], "cuda"))
        patterns = tuple(_patterns(builder.root, call))
        source_sets.append(
            builder.shared._replace(name=call["dir"], dirs=(folder,), suffixes=_SUFFIXES, exclude=patterns)
        )
    settings = builder.settings(source_sets)
    return settings._replace(out=os.path.realpath(run["out"]), stand_alone=False, hand_written_in_place=True)


def listing(settings: Settings) -> Iterator[str]:
    """The results of the latest call. Hand-written files are the project's own to list."""
    plan = make_plan(settings._replace(sets=settings.sets[-1:]))
    entries = [entry for entry in plan.entries.values() if entry.pattern is None and not entry.rocm_only]
    outputs = [checked(f"{settings.out}/{entry.output}") for entry in entries]
    device = [output for output in outputs if output.endswith((".cu", ".cuh", ".hip"))]
    yield command("set", "cu_files", device)
    yield command("set", "cc_files", sorted({*outputs} - {*device}))


def driver(request: Request, outcome: Outcome) -> Iterator[str]:
    yield command("_hipify_add_driver", request.run["driver"], "OUTPUTS", script.output_paths(outcome))
    yield from watch.commands(outcome.settings, outcome.plan)


def _patterns(root: str, call: Record) -> Iterator[Pattern]:
    """CMake has matched them, since its globs differ from gitignore's."""
    texts, shown = call.listed("patterns"), from_root(root, call["file"])
    lines = read_text(call["file"], shown).split("\n")
    start = first_line(lines, re.escape(f"({call['variable']}"))
    for index, pattern in enumerate(inline_patterns(texts, shown, lines, start)):
        yield pattern._replace(matches=frozenset(from_root(root, path) for path in call.listed(f"matches{index}")))
