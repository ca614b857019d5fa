"""Tell the CMake module which toolchain to enable."""

from collections.abc import Iterator

from hipify_build._base.cmake_syntax import command
from hipify_build._base.presented import CUDA_RELEASE
from hipify_build._frontends.cmake.records import Record
from hipify_build._toolchain.choice import Preference, choose
from hipify_build._toolchain.toolkits import find_library, run_paths
from hipify_build._vocabulary.libraries import BY_CUDA_NAME, LIBRARIES


def answer(run: Record) -> Iterator[str]:
    chosen = choose(_wish(run, "BACKEND"), _wish(run, "GPU_TARGETS"), run)
    toolkit = chosen.toolkit
    yield from (command("message", "STATUS", f"hipify-build: {line}") for line in chosen.describe())
    version = ".".join(toolkit.version.split(".")[:2])
    rocm_libraries = dict.fromkeys(each.rocm for each in LIBRARIES.values() if each.rocm and chosen.backend == "rocm")
    values = {
        "backend": chosen.backend,
        "targets": ";".join(chosen.targets),
        "version": version,
        "cuda_version": ".".join(map(str, CUDA_RELEASE)),
        "compiler": toolkit.compiler,
        "root": toolkit.root,
        "flags": " ".join(f'"{flag}"' if " " in flag else flag for flag in toolkit.flags),
        "libraries": ";".join(f"{name}|{each.cuda}|{each.rocm}|{each.rocm_header}" for name, each in LIBRARIES.items()),
        "run_paths": ";".join(run_paths(toolkit.root)),
        **{f"file_of_{name}": find_library(toolkit.root, name) or "" for name in rocm_libraries},
        "cuda_names": ";".join(f"{cuda}|{name}" for cuda, name in BY_CUDA_NAME.items()),
    }
    yield from (command("set_property", "GLOBAL", "PROPERTY", f"_hipify_{key}", value) for key, value in values.items())


def _wish(run: Record, name: str) -> Preference:
    """pip's flag wins, then CMake's variable, then the environment as this or an earlier configure saw it."""
    pip = Preference(run[f"_HIPIFY_PIP_{name}"], run[f"_HIPIFY_PIP_{name}_ORIGIN"])
    variable = Preference(run[f"HIPIFY_{name}"], f"HIPIFY_{name}")
    environment = pip if pip.origin else Preference(run[f"_HIPIFY_ENV_{name}"], f"HIPIFY_{name} in the environment")
    if pip.origin.startswith("-C"):
        return pip
    return variable if variable.value else environment
