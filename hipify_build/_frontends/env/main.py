"""hipify-env: run any build with a stand-in CUDA toolkit."""

import argparse
import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence

from hipify_build._base import cache
from hipify_build._frontends.boundary import become, exit_on_error
from hipify_build._frontends.env import hard_coded, host_compilers, meson, torch_hook
from hipify_build._frontends.nvcc import awaited, nvidia, stand_in_toolkit, stand_in_writer
from hipify_build._frontends.nvcc.project import Project, find_settings_file
from hipify_build._frontends.nvcc.stand_in_toolkit import StandIn
from hipify_build._toolchain import choice
from hipify_build._toolchain.toolkits import run_paths
from hipify_build._version import __version__

PROGRAM = "hipify-env"
_ROOT_VARIABLES = (
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_ROOT",
    "CUDA_DIR",
    "CUDAPATH",
    "CUDAHOME",
    "CUDA_BIN_PATH",
    "CUDA_INSTALL_PATH",
    "CUDA_TOOLKIT_ROOT_DIR",
    "CUDAToolkit_ROOT",
)
_COMPILER_VARIABLES = ("CUDACXX", "CUDA_NVCC_EXECUTABLE", "NVCC")
_EPILOG = """A project that names NVIDIA's toolkit by its path needs that path replaced with the output of
`hipify-env --prefix`. For the command itself, make's variables and compilers' flags this is done for you."""


def program() -> None:
    with exit_on_error(PROGRAM):
        arguments = _parse(sys.argv[1:])
        stand_in = stand_in_toolkit.prepare(_targets(arguments.gpu_targets), find_settings_file("."))
        if arguments.prefix:
            print(stand_in.folder)
            return
        awaited.notice_arrivals(stand_in.cache_folder)
        _write_scripts(stand_in)
        changes = _variables(stand_in, os.environ)
        changes |= torch_hook.variables(arguments.command, os.environ | changes)
        if arguments.shell:
            print("\n".join(f"export {name}={shlex.quote(value)}" for name, value in changes.items()))
        else:
            command = [_redirected(word, stand_in) for word in arguments.command]
            changes |= _link_flags(command, stand_in) | _hard_coded(command, stand_in, changes)
            become(meson.with_native_file(command, stand_in.folder), os.environ | changes)


def _parse(words: Sequence[str]) -> argparse.Namespace:
    description = "Run a CUDA project's own build, and get code for AMD GPUs."
    parser = argparse.ArgumentParser(prog=PROGRAM, description=description, epilog=_EPILOG)
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    parser.add_argument("--gpu-targets", metavar="LIST", help="as in gfx942,gfx1100; default: this machine's GPUs")
    parser.add_argument("--prefix", action="store_true", help="print the stand-in toolkit's folder")
    parser.add_argument("--shell", action="store_true", help='print the variables, for eval "$(hipify-env --shell)"')
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND...", help="such as: make -j8")
    arguments = parser.parse_args(words)
    arguments.command = arguments.command[arguments.command[:1] == ["--"] :]
    if arguments.prefix + arguments.shell + bool(arguments.command) != 1:
        parser.error("give a command, --prefix or --shell, and only one of them")
    return arguments


def _targets(given: str | None) -> list[str]:
    """With none, a command that compiles nothing still works, and nvcc says what is missing."""
    preference = choice.Preference(given, "--gpu-targets") if given else choice.from_environment("HIPIFY_GPU_TARGETS")
    targets, _ = choice.choose_targets("rocm", preference, {}, otherwise=[""])
    if targets == [""]:
        _say("warning", "this machine has no AMD GPU; name the ones to build for, as in --gpu-targets gfx942")
    return [*filter(None, targets)]


def _write_scripts(stand_in: StandIn) -> None:
    redirect = stand_in_writer.launch_command(stand_in, "host_compilers")
    try:
        scripts = host_compilers.scripts(stand_in.folder, redirect, run_paths(stand_in.rocm.root))
        for path, script in (*scripts, *meson.files(stand_in.folder)):
            stand_in_writer.update(path, script)
    except OSError as error:
        raise cache.cannot_write(stand_in.cache_folder, error) from error


def _variables(stand_in: StandIn, old: Mapping[str, str]) -> dict[str, str]:
    folder = stand_in.folder
    new = {name: hard_coded.in_word(value, folder) for name, value in old.items() if _is_nvidias_path(value)}
    new |= {**dict.fromkeys(_ROOT_VARIABLES, folder), **dict.fromkeys(_COMPILER_VARIABLES, f"{folder}/bin/nvcc")}
    new |= {"HIPIFY_BACKEND": "rocm", "HIP_PLATFORM": "amd"}
    new |= {"HIPIFY_GPU_TARGETS": ",".join(stand_in.targets)} if stand_in.targets else {}
    capability = Project(stand_in.settings_file).settings.options.capability
    new["TORCH_CUDA_ARCH_LIST"] = "{}.{}".format(*capability)  # a setup.py chooses its kernels by this
    flags = old.get(nvidia.TRIPWIRE_VARIABLE, "").replace(nvidia.TRIPWIRE, "")
    new[nvidia.TRIPWIRE_VARIABLE] = f"{nvidia.TRIPWIRE} {flags}".strip()
    ahead = {name: [path] for name, path in host_compilers.search_variables(folder).items()}
    ahead["PATH"] = [f"{folder}/bin", f"{folder}/{host_compilers.FOLDER}"]
    ahead["COMPILER_PATH"] = [f"{folder}/{host_compilers.STAGES_FOLDER}"]
    ahead["CPATH"] = [f"{folder}/fallback/include"] * ("CPATH" in old)
    for name, folders in ahead.items():
        if kept := [*folders, *_kept_folders(old.get(name, ""), stand_in, name in ("PATH", "COMPILER_PATH"))]:
            new[name] = os.pathsep.join(kept)
    return new


def _is_nvidias_path(value: str) -> bool:
    """Not a list of folders, and not where the shell has been."""
    is_one_path = nvidia.USUAL_PATH.match(value) and os.pathsep not in value
    return bool(is_one_path) and value not in (os.environ.get("PWD"), os.environ.get("OLDPWD"))


def _redirected(word: str, stand_in: StandIn) -> str:
    new = hard_coded.in_word(word, stand_in.folder)
    if new != word and not word.startswith(("-I", "-L")):
        _say("note", f"{word} names NVIDIA's toolkit, so it becomes {_shown(new, stand_in)}")
    return new


def _shown(path: str, stand_in: StandIn) -> str:
    return path.replace(stand_in.folder, f"$({PROGRAM} --prefix)")


def _link_flags(command: Sequence[str], stand_in: StandIn) -> dict[str, str]:
    """These remember LDFLAGS, and build later without us, perhaps with a compiler that is named by its path."""
    flags = [shlex.quote(f"-Wl,-rpath,{folder}") for folder in run_paths(stand_in.rocm.root)]
    if not flags or os.path.basename(command[0]) not in ("cmake", "meson") or "--build" in command:
        return {}
    return {"LDFLAGS": " ".join([os.environ.get("LDFLAGS", ""), *flags]).strip()}


def _kept_folders(value: str, stand_in: StandIn, holds_programs: bool) -> Iterator[str]:
    """Not those of an outer hipify-env, nor NVIDIA's headers and libraries."""
    for folder in filter(None, value.split(os.pathsep)):
        is_nvidias = not holds_programs and nvidia.USUAL_PATH.match(folder)
        if not is_nvidias and not folder.startswith(os.path.dirname(stand_in.folder)):
            yield folder


def _hard_coded(command: Sequence[str], stand_in: StandIn, changes: Mapping[str, str]) -> dict[str, str]:
    """Say where the project names NVIDIA's toolkit. Returns the variables by which make is told otherwise."""
    overrides: dict[str, str] = {}
    given = {word.partition("=")[0] for word in command}
    for each in hard_coded.find(command, stand_in.folder):
        shown = _shown(each.replacement, stand_in)
        if each.variable in given | overrides.keys() or (each.is_default and each.variable in changes):
            continue
        if each.variable:
            overrides[each.variable] = each.replacement
            _say("note", f"{each.place} hard-codes {each.path}, so make is passed {each.variable}={shown}")
        elif "/include" in each.path or "/lib" in each.path:
            _say("note", f"{each.place} hard-codes {each.path}, so compilers are passed {shown} instead")
        else:
            _say("warning", f"{each.place} hard-codes {each.path}, which is NVIDIA's; pass or write {shown} instead")
    if not overrides:
        return {}
    settings = (f"{name}={value}".replace(" ", "\\ ") for name, value in overrides.items())
    return {"MAKEFLAGS": " ".join([os.environ.get("MAKEFLAGS", ""), *settings]).strip()}


def _say(severity: str, message: str) -> None:
    print(f"{PROGRAM}: {severity}: {message}", file=sys.stderr)


if __name__ == "__main__":
    program()
