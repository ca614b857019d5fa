"""nvcc's -dlink: one object with the linked device code of relocatable ones, which any host linker can then use."""

import mmap
import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence

from hipify_build._base.errors import HipifyError
from hipify_build._base.text import encode
from hipify_build._toolchain.toolkits import Toolkit

_RELOCATABLE_SECTION = b"__CLANG_OFFLOAD_BUNDLE__hip-"
_RELOCATABLE_ELF = b"\1\0"  # its type, at offset 16
_ARCHIVE = b"!<arch>\n"
_MEMBER_HEADER, _MEMBER_SIZE = 60, slice(48, 58)
_RESULT_MARK = b"hipify-build device link"  # after the object's end, where linkers do not look
# clang makes the object only on the way to a program, as the last of its own that it gives to the host's linker.
_CATCHING_LINKER = """#!/bin/sh
for word do case $word in {scratch}/*.o) last=$word ;; esac; done
ld -r -z noexecstack "$last" -o {output} && printf %s {mark} >>{output}
"""


def link(rocm: Toolkit, targets: Sequence[str], inputs: Sequence[str], output: str, scratch: str) -> bool:
    """`inputs` are objects and archives. False, with nothing written, if none holds relocatable device code."""
    if objects := relocatable_objects(inputs, scratch):
        words = command(rocm, targets, objects, output, scratch)
        if subprocess.run(words, env=os.environ | {"TMPDIR": scratch}).returncode:
            raise HipifyError(f"the device code for {output} did not link; the linker's messages say why")
    return bool(objects)


def relocatable_objects(paths: Sequence[str], scratch: str) -> list[str]:
    """Copies, in `scratch`, of the objects and archive members whose device code is still to be linked."""
    objects: list[str] = []
    for content in dict.fromkeys(each for path in paths if os.path.isfile(path) for each in _relocatable(path)):
        objects.append(f"{scratch}/relocatable-{len(objects)}.o")
        with open(objects[-1], "wb") as file:
            file.write(content)
    return objects


def command(rocm: Toolkit, targets: Sequence[str], objects: Sequence[str], output: str, scratch: str) -> list[str]:
    """To be run with TMPDIR set to `scratch`."""
    linker = f"{scratch}/catching-linker"
    texts = {"scratch": scratch, "output": output, "mark": _RESULT_MARK.decode()}
    with open(linker, "wb") as file:
        file.write(encode(_CATCHING_LINKER.format_map({name: shlex.quote(text) for name, text in texts.items()})))
    os.chmod(linker, 0o755)
    flags = ["--hip-link", "-fgpu-rdc", "-O3", "-Wno-unused-command-line-argument", f"--ld-path={linker}", *rocm.flags]
    return [rocm.compiler, *flags, *(f"--offload-arch={target}" for target in targets), *objects, "-o", os.devnull]


def is_result(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            file.seek(-len(_RESULT_MARK), os.SEEK_END)
            return file.read() == _RESULT_MARK and not path.endswith(".a")
    except OSError:
        return False


def _relocatable(path: str) -> Iterator[bytes]:
    if not os.path.getsize(path):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start, end in _members(data) if data[: len(_ARCHIVE)] == _ARCHIVE else [(0, len(data))]:
            if data[start + 16 : start + 18] == _RELOCATABLE_ELF and data.find(_RELOCATABLE_SECTION, start, end) >= 0:
                yield data[start:end]


def _members(archive: mmap.mmap) -> Iterator[tuple[int, int]]:
    """`ar x` would lose all but one of the members that share a name."""
    position = len(_ARCHIVE)
    while (size := archive[position : position + _MEMBER_HEADER][_MEMBER_SIZE].strip()).isdigit():
        start = position + _MEMBER_HEADER
        yield start, start + int(size)
        position = start + int(size) + int(size) % 2
