"""Real libcu++ for the stand-in toolkit: ROCm's libhipcxx, or else NVIDIA's, translated."""

import os
import sys
from collections.abc import Iterator

from hipify_build._base.patterns import deferred
from hipify_build._base.text import decode, read_bytes
from hipify_build._translate.options import Libcu, Options
from hipify_build._vocabulary.libcu import FOLDERS

_IN_THE_WHEEL = "cuda/cccl/headers/include"  # of cuda-cccl, which is under the Apache licence
_LOADS_NVIDIAS_DRIVER = "cuda/__driver/"
_INCLUDE = deferred(rb"#\s*include <((?:cuda|nv)/[^>]+)>")


def find(rocm_root: str) -> str:
    """Its include folder, or "". ROCm's comes first, since rocThrust includes it and a unit can hold only one."""
    folders = (f"{rocm_root}/include", *(os.path.abspath(f"{folder}/{_IN_THE_WHEEL}") for folder in sys.path))
    return next((folder for folder in folders if kind(folder) != "ours"), "")


def kind(folder: str) -> Libcu:
    if not folder or not os.path.exists(f"{folder}/cuda/std/version"):
        return "ours"
    if os.path.exists(f"{folder}/hip/std/version"):
        return "libhipcxx"
    return "nvidias" if folder.endswith(_IN_THE_WHEEL) else "ours"


def names(folder: str) -> Iterator[str]:
    """Of its headers, as they are included."""
    for top in FOLDERS:
        for below, _, files in os.walk(f"{folder}/{top}", followlinks=True):
            yield from (os.path.relpath(f"{below}/{file}", folder) for file in files)


def translated(folder: str, options: Options) -> Iterator[tuple[str, bytes]]:
    """NVIDIA's, for the toolkit's include folder."""
    from hipify_build._translate.builtin import translate  # a toolkit that is up to date never loads the rules

    options = options._replace(hides_hip=True, libcu="nvidias", withheld=needing_the_driver(folder))
    for name in names(folder):
        path = os.path.realpath(f"{folder}/{name}")
        result = translate(path, read_bytes(path, path), options, lambda *_: None, "reached", device=False)
        yield name, result.preamble + result.body


def needing_the_driver(folder: str) -> tuple[str, ...]:
    """The real paths of the internal headers that lead to it. A public one still brings its other parts."""
    if not os.path.isdir(f"{folder}/{_LOADS_NVIDIAS_DRIVER}"):
        return ()
    texts = ((name, read_bytes(f"{folder}/{name}", name)) for name in names(folder) if "/__" in name)
    includes = {name: {*map(decode, _INCLUDE.findall(text))} for name, text in texts}
    found = {name for name in includes if name.startswith(_LOADS_NVIDIAS_DRIVER)}
    while more := {name for name in includes.keys() - found if includes[name] & found}:
        found |= more
    return tuple(sorted(os.path.realpath(f"{folder}/{name}") for name in found))
