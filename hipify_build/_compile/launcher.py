"""What hipify-cc does with a compiler's command line."""

import os
from collections.abc import Iterator, Sequence

from hipify_build._base.cache import Cache, default_folder
from hipify_build._base.tree_names import OPTIONS_HEADER, SUPPORT, TRANSLATED_MARK
from hipify_build._compile import depfiles, device_link, meaning, objects, unit
from hipify_build._compile.command import ACTIONS, GPU_FLAGS, Command, Input, grouped, is_relocatable, values_of
from hipify_build._compile.command_macros import translate_macros
from hipify_build._compile.workspace import Workspace
from hipify_build._project import options_header
from hipify_build._project.translation import Translator
from hipify_build._settings.model import Settings
from hipify_build._toolchain import toolkits
from hipify_build._translate.options import Options

_MARKED_WITHIN = 4096  # bytes; a file that was copied out of a tree may have gained a heading


def plain_command(command: Command, words: Sequence[str], workspace: Workspace) -> list[str] | None:
    """The one command that does it all, if there is one; `words` are the arguments as they were given."""
    translated = [source for source in command.sources if is_translated(command, source, workspace)]
    if command.links:
        if translated or is_relocatable(command.flags):
            return None
        return [command.compiler, *words, *(() if command.sources else _run_path(command))]
    if not translated:
        return [command.compiler, *words]
    source = translated[0]
    if len(command.sources) > 1 or source.language == "hip":
        return None
    return _host_command(command, source, command.flags, _naming(command.output))


def run(command: Command, workspace: Workspace) -> None:
    if not command.links:
        for source in command.sources:
            _compile(command, source, command.flags, _naming(command.output), workspace)
        return
    made = {source: workspace.path(f"{os.path.splitext(source.path)[0]}.o") for source in command.sources}
    for source, path in made.items():
        _compile(
            command, source, [*command.compile_flags, *_depfile_flags(command, source)], ["-c", "-o", path], workspace
        )
    items = (item if isinstance(item, list) else [made.get(item, item.path)] for item in command.items)
    has_hip = any(source.language == "hip" for source in made)
    quiet = ["--hip-link", "-Wno-unused-command-line-argument"] * has_hip
    _link(command, [*(word for item in items for word in item), *quiet], workspace)


def is_translated(command: Command, source: Input, workspace: Workspace) -> bool:
    """Hand-written HIP counts only if it includes translated CUDA, whose meaning must then be kept."""
    if _has_mark(source.path):
        return True
    if source.language != "hip" or not _tree_header(source, command.flags):
        return False
    listing = workspace.path("includes.d")
    kept = (flag for flag in grouped(command.compile_flags) if flag[0] not in ACTIONS and not flag[0].startswith("-M"))
    flags = [word for flag in kept for word in flag]
    workspace.attempt([command.compiler, *flags, "--cuda-host-only", "-M", "-MG", "-MF", listing, *source.words])
    return any(map(_has_mark, depfiles.read(listing)))


def _compile(command: Command, source: Input, flags: list[str], action: list[str], workspace: Workspace) -> None:
    if not is_translated(command, source, workspace):
        workspace.run([command.compiler, *flags, *action, *source.words])
    elif source.language != "hip":
        workspace.run(_host_command(command, source, flags, action))
    else:
        unit.build(unit.Unit(command.compiler, _translated(flags, source), source, _has_mark), action, workspace)


def _host_command(command: Command, source: Input, flags: list[str], action: list[str]) -> list[str]:
    return [command.compiler, *_translated(flags, source), *meaning.QUIET, *action, *source.words]


def _translated(flags: list[str], source: Input) -> list[str]:
    header = _tree_header(source, flags)
    options = options_header.read(header) if header else Options()
    if options is not None:
        flags = translate_macros(flags, options, Translator(Settings(root="", out=""), Cache(default_folder())))
    return [*flags, *_support_beside(header, flags), "-include", header] if header else flags


def _support_beside(tree_header: str, flags: list[str]) -> list[str]:
    """A tree holds the support headers that its files reach. A macro on the command line may need another."""
    tree = tree_header.removesuffix(OPTIONS_HEADER)
    named = (name for name in values_of(flags, "-include") if name.startswith(f"{SUPPORT}/"))
    if not (absent := [name for name in named if not os.path.exists(tree + name)]):
        return []
    from hipify_build._support.cached import folder_with  # few commands need it

    return ["-idirafter", folder_with(absent)]


def _link(command: Command, words: list[str], workspace: Workspace) -> None:
    words, variables = [*words, *_run_path(command), *_naming(command.output)], {}
    if is_relocatable(words):
        folders = objects.library_folders(values_of(words, "-L"))
        libraries = filter(None, (objects.find_library(name, folders) for name in values_of(words, "-l")))
        files = [part for word in words[: -2 if command.output else None] for part in (word, *word.split(",")[1:])]
        if found := objects.relocatable_objects([*files, *libraries]):
            named = [gpu for value in values_of(words, *GPU_FLAGS) for gpu in value.split(",") if gpu != "native"]
            gpus = named or sorted(frozenset[str]().union(*(each.gpus for each in found)))
            device_link.check_gpus(gpus, found)
            words += [*(f"--offload-arch={gpu}" for gpu in gpus if not named), *device_link.driver_flags(found)]
            words += [*(f"-Wl,{flag}" for flag in device_link.definitions(found)), *meaning.users_flags()]
            variables = device_link.stage_variables(command.compiler, found, workspace)
    workspace.run([command.compiler, *words], variables)


def _run_path(command: Command) -> list[str]:
    """So that the program starts where the loader does not know ROCm's folder."""
    root = next(iter(values_of(command.flags, "--rocm-path=")), None) or toolkits.root_of(command.compiler)
    return [f"-Wl,-rpath,{folder}" for folder in toolkits.run_paths(root)] if root else []


def _depfile_flags(command: Command, source: Input) -> list[str]:
    """Those that the compiler would imply, were it to compile and link in one step."""
    if "-MD" not in command.flags and "-MMD" not in command.flags:
        return []
    stem = os.path.splitext(command.output or os.path.basename(source.path))[0]
    implied = {"-MF": f"{stem}.d", "-MQ": command.output or f"{stem}.o"}
    given = {"-MF": values_of(command.flags, "-MF"), "-MQ": values_of(command.flags, "-MT", "-MQ")}
    return [word for name, value in implied.items() if not given[name] for word in (name, value)]


def _tree_header(source: Input, flags: Sequence[str]) -> str | None:
    folders = (*_folders_above(source.path), *values_of(flags, "-I", "-isystem"))
    return next(filter(os.path.isfile, (os.path.join(folder, OPTIONS_HEADER) for folder in folders)), None)


def _folders_above(path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        yield path


def _has_mark(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return TRANSLATED_MARK in file.read(_MARKED_WITHIN)


def _naming(output: str) -> list[str]:
    return ["-o", output] if output else []
