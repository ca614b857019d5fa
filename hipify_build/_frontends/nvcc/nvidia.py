"""Keep NVIDIA's own toolkit out of a build, where a project names its folders."""

import os
from collections.abc import Iterator, Sequence

from hipify_build._base.patterns import deferred
from hipify_build._compile.command import grouped
from hipify_build._toolchain.toolkits import STAND_IN_MARK

# NVIDIA's nvcc puts this variable's words ahead of its own, and so stops at a word that says what is wrong.
TRIPWIRE_VARIABLE = "NVCC_PREPEND_FLAGS"
TRIPWIRE = "--this-is-NVIDIAs-nvcc--hipify-env-needs-the-one-on-PATH--see-hipify-env--help"
_USUAL_ROOT = r"(?<![\w.)}])/(?:usr/local|opt|usr/lib)/cuda(?:-[\d.]*\d)?(?:/targets/\w+-linux)?"
USUAL_PATH = deferred(_USUAL_ROOT + r"(?=/*(?:$|[\s:;,\"')])|/+(?:bin|include|lib|lib64)\b)")
TOOLKIT_MARKS = ("crt/host_config.h", "../crt/host_config.h", "libcudart.so", "../libcudart.so")
THRUST_MARK = "thrust/system/cuda"
_FOLDER_FLAGS = ("-I", "-isystem", "-L")


def redirected(words: Sequence[str], stand_in: str) -> list[str]:
    """A compiler's arguments, with the stand-in's folders in place of NVIDIA's."""
    return [word for flag in grouped(words) for word in _redirected(flag, stand_in)]


def is_toolkit_folder(folder: str) -> bool:
    """Whether it holds NVIDIA's headers or libraries, as a conda prefix does among much else."""
    is_ours = any(os.path.exists(f"{folder}/{up}/{STAND_IN_MARK}") for up in ("..", "../.."))
    return not is_ours and any(os.path.exists(f"{folder}/{mark}") for mark in TOOLKIT_MARKS)


def _redirected(flag: list[str], stand_in: str) -> Iterator[str]:
    name = next((name for name in _FOLDER_FLAGS if flag[0].startswith(name)), "")
    folder = "".join(flag).removeprefix(name)
    if not name:
        is_macro = flag[0].startswith("-D")
        yield from (word if is_macro else USUAL_PATH.sub(lambda _: stand_in, word) for word in flag)
    elif USUAL_PATH.match(folder):
        yield name + USUAL_PATH.sub(lambda _: stand_in, folder)
    elif is_toolkit_folder(folder):
        yield from (
            (f"-L{stand_in}/lib64", *flag) if name == "-L" else (f"{name}{stand_in}/include", "-idirafter", folder)
        )
    elif name != "-L" and _holds_nvidias_thrust(folder):
        yield from ("-idirafter", folder)  # or it would hide ROCm's
    else:
        yield from flag


def _holds_nvidias_thrust(folder: str) -> bool:
    return os.path.exists(f"{folder}/{THRUST_MARK}") and not os.path.exists(f"{folder}/thrust/system/hip")
