"""Scripts that go ahead of gcc and its kin, so that these find the stand-in toolkit and never NVIDIA's."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator, Sequence

from hipify_build._base.text import encode
from hipify_build._frontends.boundary import become, exit_on_error
from hipify_build._frontends.nvcc import nvidia

FOLDER = "host-compilers"  # for PATH
STAGES_FOLDER = "gcc-stages"  # for COMPILER_PATH, which reaches even a gcc that a build names by its path
_NAME = re.compile(r"(\w+-linux-gnu-)?(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-\d+)?")
_STAGES = {"cc1": "", "cc1plus": "", "collect2": "-rpath="}  # with how each is given a run path
_LEAVE_FOLDER = """\
{0}=$(IFS=:; set -f; for folder in ${0}; do case $folder in */{1} | */{1}/) ;; *) printf %s: "$folder" ;; esac; done)
{0}=${{{0}%:}}
[ -n "${0}" ] || unset {0}"""
# Python starts only if an argument may lead to NVIDIA's toolkit.
_RUN = """\
{run_path}for word do
  case $word in */usr/local/cuda* | */opt/cuda* | */usr/lib/cuda*) exec {redirect} "$program" "$@" ;; esac
  folder=${{word#-[IL]}}
  for mark in {marks}; do [ ! -e "${{folder#-isystem}}/$mark" ] || exec {redirect} "$program" "$@"; done
done
exec "$program" "$@"
"""
# The toolkit's libraries are linker scripts, which cannot tell a program where ROCm is.
_ADD_RUN_PATH = """\
for word do
  case $word in -c | -E | -S) break ;; -lcu* | -lnv* | -lnccl* | */libcu* | */libnv* | @*) set -- "$@" {}; break ;; esac
done
"""


def search_variables(toolkit_folder: str) -> dict[str, str]:
    """The folders in which a compiler looks when its flags lead nowhere."""
    include, library = f"{toolkit_folder}/fallback/include", f"{toolkit_folder}/fallback/lib"
    return {"C_INCLUDE_PATH": include, "CPLUS_INCLUDE_PATH": include, "LIBRARY_PATH": library}


def scripts(toolkit_folder: str, redirect: str, run_paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """One for each compiler on PATH, and for each of gcc's stages. `redirect` is the shell command that runs `main`."""

    def script(link_flag: str, *lines: str) -> bytes:
        flags = shlex.join(f"{link_flag}{folder}" for folder in run_paths if link_flag)
        marks = " ".join((*nvidia.TOOLKIT_MARKS, nvidia.THRUST_MARK))
        run = _RUN.format(redirect=redirect, marks=marks, run_path=flags and _ADD_RUN_PATH.format(flags))
        return encode("\n".join(["#!/bin/sh", _LEAVE_FOLDER.format("COMPILER_PATH", STAGES_FOLDER), *lines, run]))

    for name, link_flag in _STAGES.items():
        program = f'program=$("$COLLECT_GCC" -print-prog-name={name})'
        yield f"{toolkit_folder}/{STAGES_FOLDER}/{name}", script(link_flag, program)
    variables = search_variables(toolkit_folder).items()
    exports = [f'export {name}={shlex.quote(folder)}"${{{name}:+:${name}}}"' for name, folder in variables]
    for name, status in _compilers().items():
        state = f"# {status.st_size} {status.st_mtime_ns}"  # so that ccache sees a new compiler behind the script
        lines = (state, _LEAVE_FOLDER.format("PATH", FOLDER), *exports, f"program={name}")
        yield f"{toolkit_folder}/{FOLDER}/{name}", script("-Wl,-rpath,", *lines)


def main(command: Sequence[str], toolkit_folder: str) -> None:
    with exit_on_error("hipify-env"):
        become([command[0], *nvidia.redirected(command[1:], toolkit_folder)], os.environ)


def _compilers() -> dict[str, os.stat_result]:
    found: dict[str, os.stat_result] = {}
    for folder in os.get_exec_path():
        with contextlib.suppress(OSError):
            for name in filter(_NAME.fullmatch, [] if folder.endswith(FOLDER) else os.listdir(folder)):
                if os.path.exists(f"{folder}/{name}"):
                    found.setdefault(name, os.stat(f"{folder}/{name}"))
    return found
