"""Meson reads no variable for nvcc, and would record only its bare name, which outside hipify-env is NVIDIA's."""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence

from hipify_build._base.text import encode
from hipify_build._frontends.env.host_compilers import FOLDER

_SCRIPT = """#!/bin/sh
if [ "$1" = setup ]; then shift; set -- setup --native-file {native_file} "$@"; fi
exec {meson} "$@"
"""


def files(toolkit_folder: str) -> Iterator[tuple[str, bytes]]:
    """A machine file with nvcc's whole path, and a script, to go ahead of meson on PATH, that passes it."""
    native_file = _native_file(toolkit_folder)
    yield native_file, encode(f"[binaries]\ncuda = {toolkit_folder + '/bin/nvcc'!r}\n")
    path = os.pathsep.join(folder for folder in os.get_exec_path() if not folder.endswith(FOLDER))
    if meson := shutil.which("meson", path=path):
        script = _SCRIPT.format(native_file=shlex.quote(native_file), meson=shlex.quote(os.path.abspath(meson)))
        yield f"{toolkit_folder}/{FOLDER}/meson", encode(script)


def with_native_file(command: Sequence[str], toolkit_folder: str) -> list[str]:
    """For a meson that is named by its path, and so passes the script by."""
    if command[0].endswith("/meson") and command[1:2] == ["setup"]:
        return [*command[:2], "--native-file", _native_file(toolkit_folder), *command[2:]]
    return [*command]


def _native_file(toolkit_folder: str) -> str:
    return f"{toolkit_folder}/meson.ini"
