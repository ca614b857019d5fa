"""Find the CUDA and ROCm installations. A variable that names a wrong place is an error, not a hint."""

import glob
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hipify_build._base.errors import SettingsError
from hipify_build._toolchain.probe import output_of

STAND_IN_MARK = ".hipify-stand-in"  # at the top of the toolkit that hipify-env presents
_BITCODE_FOLDERS = (
    "lib/*-linux-gnu/amdgcn/bitcode",  # Debian 12
    "amdgcn/bitcode",  # /opt/rocm
    "lib/llvm/amdgcn/bitcode",  # AMD's wheels, which hold no links
    "lib/amdgcn/bitcode",  # conda-forge
    "lib/llvm*/lib/clang/*/lib/amdgcn/bitcode",
    "lib/llvm*/lib/clang/*/amdgcn/bitcode",
    "lib/clang/*/lib/amdgcn/bitcode",
)
_EXE = ".exe" if sys.platform == "win32" else ""


class Toolkit(NamedTuple):
    compiler: str
    version: str
    root: str
    origin: str
    flags: tuple[str, ...] = ()  # what the compiler needs to find the rest


def find_cuda(compiler: str = "") -> Toolkit | None:
    """`compiler` is the one that CMake was given."""
    roots = {name: os.environ.get(name) for name in ("CUDAToolkit_ROOT", "CUDA_HOME", "CUDA_PATH")}
    named = {"CMAKE_CUDA_COMPILER": compiler, "CUDACXX": _program(os.environ.get("CUDACXX", ""))}
    named |= {name: f"{root}/bin/nvcc{_EXE}" for name, root in roots.items() if root}
    on_path = [("PATH", os.path.join(folder, "nvcc")) for folder in os.get_exec_path()]
    for origin, name in (*named.items(), *on_path, ("the usual folder", "/usr/local/cuda/bin/nvcc")):
        path = shutil.which(name) if name else None
        root = os.path.dirname(os.path.dirname(os.path.realpath(path or "")))
        if path and os.path.exists(os.path.join(root, STAND_IN_MARK)):
            continue
        said = output_of(path, "--version") if path else ""
        if "hipify-nvcc" in said:
            continue
        if path and (version := re.search(r"(?:release|clang version) (\d+\.\d+)", said)):
            return Toolkit(path, version[1], root, origin)
        if name and origin in named:
            raise SettingsError(f"{origin} leads to {name}, which is not a CUDA compiler; correct it or unset it")
    return None


def without_cuda_headers(folders: Iterable[str]) -> list[str]:
    """For a ROCm build's include path, where NVIDIA's Thrust would hide ROCm's."""
    marks = ("cuda_runtime_api.h", "../cuda_runtime_api.h")
    return [folder for folder in folders if not any(os.path.exists(f"{folder}/{mark}") for mark in marks)]


def find_rocm(compiler: str = "") -> Toolkit | None:
    given = compiler or _program(os.environ.get("HIPCXX", ""))
    clang = shutil.which(given) if given else None
    if given and (not clang or os.path.basename(clang).startswith("hipcc")):
        raise SettingsError(f"the HIP compiler {given} is not a clang++; unset CMAKE_HIP_COMPILER and HIPCXX")
    for root, origin, is_named in _rocm_roots(clang):
        version = _hip_version(root)
        if version and (found := clang or _rocm_clang(root)):
            return rocm_at(root, found, origin)
        if is_named:
            lacking = "clang++" if version else "include/hip/hip_version.h"
            raise SettingsError(f"{origin} is {root}, which has no {lacking}; correct it or unset it")
    return None


def rocm_at(root: str, clang: str, origin: str = "") -> Toolkit:
    version = _hip_version(root) or ""
    return Toolkit(clang, version, root, origin, _rocm_flags(root, version, clang))


def root_of(compiler: str) -> str | None:
    """The ROCm that this clang or hipcc is part of. None for a distribution's, and for any other compiler."""
    return next(filter(_hip_version, _folders_above(shutil.which(compiler))), None)


def find_library(root: str, name: str) -> str | None:
    """AMD's runtime wheels have a library only under its versioned name."""
    folders = [*map(glob.escape, library_folders(root)), f"{glob.escape(root)}/lib/*-linux-gnu"]
    patterns = (f"{folder}/lib{name}.so{ending}" for ending in ("", ".[0-9]*") for folder in folders)
    return next((path for pattern in patterns for path in sorted(glob.glob(pattern))), None)


def library_folders(root: str) -> list[str]:
    """AMD's wheels keep the maths libraries in a package beside the runtime's."""
    beside = f"{glob.escape(os.path.dirname(root))}/_rocm_sdk_libraries*/lib"
    others = sorted(glob.glob(beside)) if os.path.basename(root) == "_rocm_sdk_core" else []
    return [*filter(os.path.isdir, (f"{root}/lib", f"{root}/lib64", *others))]


def run_paths(root: str) -> list[str]:
    """Where a program must be told to look for ROCm's libraries."""
    return [] if root == "/usr" else library_folders(root)


def _folders_above(program: str | None) -> Iterator[str]:
    folder = os.path.realpath(program) if program else "/"
    while (folder := os.path.dirname(folder)) != os.path.dirname(folder):
        if folder != "/usr":  # a distribution's clang may be meant for another ROCm
            yield folder


def _program(command: str) -> str:
    """CMake lets these variables carry flags too."""
    return command if os.path.exists(command) else command.partition(" ")[0]


def _rocm_roots(clang: str | None) -> Iterator[tuple[str, str, bool]]:
    yield from ((folder, "the compiler given", False) for folder in _folders_above(clang))
    for name in ("ROCM_PATH", "ROCM_HOME", "HIP_PATH"):
        if os.environ.get(name):
            yield os.path.abspath(os.environ[name]), name, True
    yield from ((root, "AMD's wheels", False) for root in _rocm_from_wheels())
    if hipcc := shutil.which("hipcc"):
        yield os.path.dirname(os.path.dirname(os.path.realpath(hipcc))), "hipcc on PATH", False
    if os.environ.get("CONDA_PREFIX"):
        yield os.environ["CONDA_PREFIX"], "CONDA_PREFIX", False
    versioned = sorted(glob.glob("/opt/rocm/core-*") + glob.glob("/opt/rocm-*"), key=_numbers, reverse=True)
    yield from ((root, "the usual folder", False) for root in ("/opt/rocm", "/opt/rocm/core", *versioned, "/usr"))


def _rocm_from_wheels() -> Iterator[str]:
    """Whoever installs these means to use them, so an incomplete set must not lead to some other ROCm."""
    # An isolated build hides the environment's packages from sys.path, but keeps its Python or its PATH.
    folders = [*sys.path, sysconfig.get_path("platlib")]
    if tool := shutil.which("rocm-sdk"):
        folders += glob.glob(f"{glob.escape(os.path.dirname(os.path.dirname(tool)))}/lib/python*/site-packages")
    for folder in filter(None, folders):
        roots = (f"{folder}/_rocm_sdk_devel", f"{folder}/_rocm_sdk_core")
        if complete := [root for root in roots if _hip_version(root) and _rocm_clang(root)]:
            yield complete[0]
        elif any(map(os.path.isdir, (*roots, f"{folder}/rocm_sdk_devel"))):
            raise SettingsError(
                f"AMD's ROCm wheels in {folder} lack the compiler or HIP's headers. Install rocm[devel] from the "
                "same index and run rocm-sdk init, or set ROCM_PATH to another ROCm."
            )


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def _hip_version(root: str) -> str | None:
    try:
        with open(f"{root}/include/hip/hip_version.h", encoding="latin-1") as file:
            return ".".join(re.findall(r"#define HIP_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", file.read()))
    except OSError:
        return None


def _rocm_clang(root: str) -> str | None:
    def first_of(*names: str) -> str | None:
        return next(filter(None, (shutil.which(f"{root}/{name}{_EXE}") for name in names)), None)

    if bundled := first_of("lib/llvm/bin/clang++", "llvm/bin/clang++", "bin/amdclang++"):
        return bundled
    # A distribution builds ROCm against one of its several clangs, and only hipcc knows which.
    question = (f"{root}/bin/hipcc", "--offload-arch=gfx90a", "-x", "hip", "--version")
    said = re.search(r'hipcc-cmd: +"?([^\s"]+)', output_of(*question, HIP_PLATFORM="amd", HIPCC_VERBOSE="1"))
    return shutil.which(said[1]) if said else first_of("bin/clang++")


def _rocm_flags(root: str, version: str, clang: str) -> tuple[str, ...]:
    found = (
        sorted(glob.glob(f"{glob.escape(root)}/{folder}"), key=_numbers, reverse=True) for folder in _BITCODE_FOLDERS
    )
    bitcode = [folder for folders in found for folder in folders]
    own = os.path.dirname(os.path.dirname(os.path.realpath(clang)))
    if root == "/usr" and (not bitcode or any(folder.startswith(f"{own}/lib/clang/") for folder in bitcode)):
        return ()  # told of /usr, a distribution's clang no longer looks for the device libraries among its own files
    flags = [f"--rocm-path={root}", *(f"--rocm-device-lib-path={folder}" for folder in bitcode[:1])]
    flags.append(f"--hip-version={version}")
    if not os.path.exists(f"{root}/lib/libamdhip64.so"):  # which clang would link; our builds name the library
        flags += ["--start-no-unused-arguments", "-no-hip-rt", "--end-no-unused-arguments"]
    return tuple(flags)
