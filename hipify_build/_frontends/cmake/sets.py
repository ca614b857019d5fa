"""Turn the CMake module's request into settings: one tree for each settings file in the build."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from hipify_build._base.errors import SettingsError, nearest
from hipify_build._base.paths import from_root
from hipify_build._base.suffixes import SOURCES, is_device_unit
from hipify_build._base.text import read_text
from hipify_build._frontends.cmake import graph
from hipify_build._frontends.cmake.generator_expressions import plain_items
from hipify_build._frontends.cmake.records import Record, Request
from hipify_build._settings import schema
from hipify_build._settings.config import Config, find_config, read_config
from hipify_build._settings.fields import FIELDS
from hipify_build._settings.lists import first_line
from hipify_build._settings.load import Builder
from hipify_build._settings.model import Settings, SourceSet

_SET_KEYS = [name for name, field in FIELDS.items() if field.scope != "top"]


class Build(NamedTuple):
    settings: Settings
    calls: dict[str, Record]  # by target

    def path(self, folder: str, path: str) -> str:
        return from_root(self.settings.root, os.path.join(folder, path))


def listed_set(target: str) -> str:
    """The source set of the files that a target names itself. What is globbed for it bears the target's own name."""
    return f"the target {target}"


def builds(request: Request) -> Iterator[Build]:
    by_config: dict[str | None, dict[str, Record]] = {}
    for name, call in graph.translated_targets(request).items():
        by_config.setdefault(config_path(request.run, call["folder"]), {})[name] = call
    for number, (path, calls) in enumerate(by_config.items(), 1):
        builder = make_builder(request.run, path)
        sets = {each.name: each for each in builder.configured_sets()}
        configured = dict(sets)
        for name, call in calls.items():
            try:
                sets |= {each.name: each for each in _target_sets(request, builder, configured, name, call)}
            except SettingsError as error:
                raise SettingsError(f"{name}: {error}") from None
        out = os.path.join(request.run["folder"], "amdgpu" if number == 1 else f"amdgpu-{number}")
        settings = builder.settings(sorted(sets.values(), key=lambda each: each.adopted))
        build_folder = from_root(builder.root, request.run["CMAKE_BINARY_DIR"]) or None
        yield Build(settings._replace(out=os.path.realpath(out), stand_alone=False, build_folder=build_folder), calls)


def config_path(run: Record, folder: str) -> str | None:
    """The nearest settings file at or above the folder of the call, within the project."""
    if run["HIPIFY_CONFIG"]:
        return os.path.join(run["CMAKE_SOURCE_DIR"], run["HIPIFY_CONFIG"])
    while not (path := find_config(folder)) and folder.startswith(f"{run['CMAKE_SOURCE_DIR']}/"):
        folder = os.path.dirname(folder)
    return path


def make_builder(run: Record, path: str | None) -> Builder:
    config = read_config(path) if path else Config(os.path.realpath(run["CMAKE_SOURCE_DIR"]))
    return Builder(config.folder, config)


def source_path(target: Record, item: str) -> str | None:
    """The absolute path of a C-family source; None for any other item of a target's sources."""
    if "$<" in item and re.search(r"\.cuh?\b", item):
        raise SettingsError(f"the source {item} is named by a generator expression; name it plainly, in a condition")
    if "$<" in item or not item.lower().endswith(SOURCES):
        return None
    candidates = [os.path.normpath(os.path.join(target[key], item)) for key in ("SOURCE_DIR", "BINARY_DIR")]
    return next(filter(os.path.exists, candidates), candidates[1])


def forced_includes(target: Record) -> list[str]:
    """The project's headers that the compiler is told to read first."""
    options = " ".join(plain_items(target["COMPILE_OPTIONS"]))
    named = re.findall(r"(?:-include|--pre-include)[ =]\"?(/[^\s\"]+)", options)
    return [path for path in named + plain_items(target["PRECOMPILE_HEADERS"]) if os.path.isfile(path)]


def include_folders(request: Request, target: Record) -> list[str]:
    """The folders that a target searches, in order, without those of imported packages."""
    libraries = [each for each in graph.used_by(request, target) if not each.is_on("IMPORTED")]
    own = [
        each for key in ("INCLUDE_DIRECTORIES", "INTERFACE_INCLUDE_DIRECTORIES") for each in plain_items(target[key])
    ]
    inherited = [each for library in libraries for each in plain_items(library["INTERFACE_INCLUDE_DIRECTORIES"])]
    if target.is_on("CMAKE_INCLUDE_CURRENT_DIR"):
        own[:0] = target["BINARY_DIR"], target["SOURCE_DIR"]
    return [each for each in dict.fromkeys(own + inherited) if os.path.isabs(each) and "$<" not in each]


def _target_sets(
    request: Request, builder: Builder, configured: dict[str, SourceSet], name: str, call: Record
) -> Iterator[SourceSet]:
    target = request.targets[name]
    table, origin, start = _keywords(call)
    folders = _project_folders(request, builder, configured, target)
    base = builder.shared._replace(include_dirs=folders)
    if call["command"] == "add":
        chosen = _named_set(configured, name, call) or base
        source_set = builder.source_set(name, chosen, table, origin, start)
        base = base._replace(include_dirs=tuple(dict.fromkeys(source_set.include_dirs + folders)))
        yield source_set._replace(include_dirs=base.include_dirs)
        table = {key: value for key, value in table.items() if key != "dirs" and ("dirs" not in table or key == "warp")}
        base = base._replace(native_warp=chosen.native_warp)
    listed = builder.source_set(listed_set(name), base, table, origin, start)
    yield _with_sources(request, builder, listed, target, call)


def _keywords(call: Record) -> tuple[dict[str, object], Config, int]:
    """A call's keywords as a table of settings, with the file and the line that they were written at."""
    given = {key: call.listed(key.upper().replace("-", "_")) for key in _SET_KEYS}
    table: dict[str, object] = {key: items[0] if key == "warp" else items for key, items in given.items() if items}
    schema.check(table, schema.json_schema()["properties"]["sources"]["additionalProperties"], "")
    if not table:
        return table, Config(call["folder"]), 0
    lines = read_text(call["file"], call["file"]).split("\n")
    start = first_line(lines, rf"hipify_\w+\s*\(\s*{re.escape(call['target'])}\b")
    return table, Config(call["folder"], call["file"], {}, lines), start


def _named_set(configured: dict[str, SourceSet], name: str, call: Record) -> SourceSet | None:
    wanted = call["SET"] or name
    if wanted not in configured and (call["SET"] or not (call["DIRS"] or call["SOURCES"])):
        choices = nearest(wanted, configured) if configured else "no settings file was found"
        raise SettingsError(f"there is no source set named {wanted} ({choices}). Add one, or give DIRS or SOURCES.")
    return configured.get(wanted)


def _project_folders(
    request: Request, builder: Builder, configured: dict[str, SourceSet], target: Record
) -> tuple[str, ...]:
    tops = (builder.root, *(os.path.realpath(request.run[key]) for key in ("CMAKE_SOURCE_DIR", "CMAKE_BINARY_DIR")))
    users = (target, *graph.used_by(request, target))
    tops += tuple(os.path.realpath(each["SOURCE_DIR"]) for each in users if not each.is_on("IMPORTED"))
    per_file = (file["INCLUDE_DIRECTORIES"] for file in request.files[target["NAME"]].values())
    folders = [*include_folders(request, target), *(folder for value in per_file for folder in plain_items(value))]
    own = [each for each in folders if any(_is_near(os.path.realpath(each), top) for top in tops)]
    inherited: list[str] = []
    for call in request.calls:
        if call["command"] == "add" and any(each["NAME"] == call["target"] for each in users):
            own += [os.path.join(call["folder"], each) for each in call.listed("INCLUDE_DIRS")]
            inherited += configured.get(call["SET"] or call["target"], builder.shared).include_dirs
    paths = (from_root(builder.root, each) for each in own)
    return tuple(dict.fromkeys((*paths, *inherited, *builder.shared.include_dirs)))


def _is_near(folder: str, top: str) -> bool:
    """A project may include from a sibling folder; one that meets it only at /opt or the home is a third party's."""
    shared = os.path.commonpath([folder, top]) if folder[:2] == top[:2] else ""
    return shared == top or (shared.count(os.sep) > 1 and shared != os.path.realpath(os.path.expanduser("~")))


def _with_sources(request: Request, builder: Builder, source_set: SourceSet, target: Record, call: Record) -> SourceSet:
    shared = (each for each in (target, *graph.used_by(request, target)) if not each.is_on("IMPORTED"))
    items = plain_items(target["SOURCES"]) + [
        item for each in shared for item in plain_items(each["INTERFACE_SOURCES"])
    ]
    files, generated, device = [], set(), set()
    for path in filter(None, (source_path(target, item) for item in items)):
        file, name = request.files[target["NAME"]].get(path, Record()), from_root(builder.root, path)
        is_device = file["LANGUAGE"] == "CUDA"
        if file.is_on("GENERATED") and not target["inputs"]:
            if is_device or is_device_unit(path):
                raise SettingsError(f"the build generates {path}; call hipify_target in {target['SOURCE_DIR']} itself")
            continue
        files.append(name)
        generated |= {name} if file.is_on("GENERATED") else set()
        device |= {name} if is_device else set()
    return source_set._replace(
        files=tuple(dict.fromkeys(files + [from_root(builder.root, path) for path in forced_includes(target)])),
        base=from_root(builder.root, call["folder"]),
        generated=frozenset(generated),
        device_files=frozenset(device),
        adopted=True,
    )
