"""Write the stand-in toolkit: nvcc, headers, and linker scripts that lead to ROCm's libraries."""

import contextlib
import fcntl
import glob
import json
import os
import shlex
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from hipify_build._base import cache
from hipify_build._base.presented import CUDA_RELEASE
from hipify_build._base.text import encode, read_bytes
from hipify_build._frontends.nvcc import stand_in_headers, stand_in_libcu
from hipify_build._frontends.nvcc.stand_in_toolkit import StandIn
from hipify_build._toolchain.probe import output_of
from hipify_build._toolchain.toolkits import STAND_IN_MARK, Toolkit, find_library
from hipify_build._translate.options import Options
from hipify_build._vocabulary import libcu
from hipify_build._vocabulary.libraries import LIBRARIES

_MOST_TOOLKITS = 64
_RUNTIME_NAMES = ("cudart", "cuda", "cudadevrt", "culibos", "nvidia-ml")
_SOLD_SEPARATELY = ("cudnn", "nccl")  # a build asks whether it has these, and counts on the rest
_LAUNCHER = """\
import sys
sys.path += {path!r}
from hipify_build._driver.{module} import main
main(sys.argv[1:], {folder!r})
"""


class Link(NamedTuple):
    target: str


def write(stand_in: StandIn, options: Options, stamp: bytes, state: bytes) -> None:
    """Files that are right already keep their times, so that builds do not compile again for nothing."""
    try:
        os.makedirs(stand_in.folder, exist_ok=True)
        with open(f"{stand_in.folder}/lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if stand_in.is_written_from(state):
                return  # another driver wrote it meanwhile
            files = dict(_files(stand_in, options))
            update(stand_in.state_file, b"unfinished")  # after a kill, the files would match neither state
            _remove_others(stand_in.folder, files)
            for name, content in files.items():
                update(f"{stand_in.folder}/{name}", content)
            cache.set_time_from(stand_in.folder, f"{stand_in.folder}/bin/nvcc")
            update(stand_in.stamp, stamp)
            update(stand_in.state_file, state + stand_in.inventory())
    except OSError as error:
        raise cache.cannot_write(stand_in.cache_folder, error) from error
    _remove_unused_toolkits(os.path.dirname(stand_in.folder))


def update(path: str, content: bytes | Link) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if isinstance(content, Link):
        if not os.path.islink(path) or os.readlink(path) != content.target:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
            os.symlink(content.target, path)
    elif not os.path.isfile(path) or read_bytes(path, path) != content:
        cache.replace_file(path, content, 0o777 if content.startswith(b"#!") else 0o666)


def launch_command(stand_in: StandIn, module: str) -> str:
    """For a shell. It ignores PYTHONPATH and the like, which pip sets to hide the packages outside a build."""
    program = _LAUNCHER.format(path=stand_in.import_path, module=module, folder=stand_in.folder)
    return shlex.join([stand_in.python, "-I", "-S", "-c", program])


def _files(stand_in: StandIn, options: Options) -> Iterator[tuple[str, bytes | Link]]:
    version = ".".join(map(str, CUDA_RELEASE))
    yield STAND_IN_MARK, stand_in.serialised()
    yield "bin/nvcc", encode(f'#!/bin/sh\nexec {launch_command(stand_in, "nvcc")} "$@"\n')
    yield "bin/nvidia-smi", encode(f'#!/bin/sh\nexec {launch_command(stand_in, "smi")} "$@"\n')
    yield "bin/__nvcc_device_query", encode(f"#!/bin/sh\nprintf {options.cuda_arch // 10}\n")
    yield "version.json", json.dumps({"cuda": {"name": "hipify-build", "version": version}}).encode()
    yield "nvvm/libdevice/README", b"CMake knows a toolkit by this folder.\n"
    yield "lib", Link("lib64")
    yield from ((f"targets/{os.uname().machine}-linux/{name}", Link(f"../../{name}")) for name in ("include", "lib"))
    yield from ((f"lib64/stubs/lib{name}.so", Link(f"../lib{name}.so")) for name in ("cuda", "nvidia-ml"))
    headers: dict[str, bytes | Link] = {
        **stand_in_headers.headers(options, hides_hip=not stand_in.settings_file),
        **dict(_rocm_headers(stand_in.rocm)),
    }
    headers |= dict(_libcu(stand_in, options))
    spelt = "".join(f"\\{byte:03o}" for byte in os.fsencode(f"{stand_in.folder}/bin/nvcc"))
    headers["hipify/toolkit/nvcc.h"] = encode(f'#define HIPIFY_TOOLKIT_NVCC "{spelt}"\n')
    for folder, fallback, files in (("include", "include", headers), ("lib64", "lib", dict(_libraries(stand_in.rocm)))):
        yield from ((f"{folder}/{name}", content) for name, content in files.items())
        # For compilers' search variables. CMake would drop the flags for the real folders, if it found those there.
        tops = {name.partition("/")[0] for name in files}
        yield from ((f"fallback/{fallback}/{top}", Link(f"../../{folder}/{top}")) for top in tops)


def _libcu(stand_in: StandIn, options: Options) -> Iterator[tuple[str, bytes]]:
    """Host compilers get the same one as nvcc, since the layouts of its types differ from the standard library's."""
    kind = stand_in_libcu.kind(stand_in.libcu)
    if kind == "libhipcxx":
        names = (name for name in stand_in_libcu.names(stand_in.libcu) if libcu.is_left_to(kind, name))
        texts = {name: encode(f'#include "{stand_in.libcu}/{name}"\n') for name in names}
    else:
        texts = dict(stand_in_libcu.translated(stand_in.libcu, options)) if kind == "nvidias" else {}
    for name, text in texts.items():
        yield name, stand_in_headers.of_real_libcu(name, text, hides_hip=not stand_in.settings_file)


def _rocm_headers(rocm: Toolkit) -> Iterator[tuple[str, Link]]:
    """The host compiler is told only of the toolkit's folder."""
    if rocm.root != "/usr":
        for name in os.listdir(f"{rocm.root}/include"):
            if name.startswith(("hip", "roc", "rccl", "miopen", "thrust")) and name != "hipify":
                yield name, Link(f"{rocm.root}/include/{name}")


def _libraries(rocm: Toolkit) -> Iterator[tuple[str, bytes | Link]]:
    runtime = find_library(rocm.root, "amdhip64") or "libamdhip64.so"
    # clang's host code may call its own helpers for half precision, and its own OpenMP runtime.
    helpers = output_of(rocm.compiler, "-print-libgcc-file-name", "--rtlib=compiler-rt").strip()
    common = [runtime, *filter(os.path.isfile, [helpers])]
    if openmp := _openmp_library(rocm):
        yield "libhipify_openmp.so", Link(openmp)
    scripts = dict.fromkeys(_RUNTIME_NAMES, _script(common, as_needed=openmp))
    for library in LIBRARIES.values():
        path = find_library(rocm.root, library.rocm)
        if library.rocm and library.cuda not in scripts and (path or library.cuda not in _SOLD_SEPARATELY):
            name = "nvToolsExt" if library.cuda == "nvtx3" else library.cuda
            scripts[name] = _script([*filter(None, [path]), *common])
    for name, script in scripts.items():
        is_archive = name in ("cudadevrt", "culibos")
        yield from ((f"lib{name}{end}", script) for end in ((".a",) if is_archive else (".so", "_static.a")))


def _script(paths: list[str], as_needed: str | None = None) -> bytes:
    inputs = " ".join(f'"{path}"' for path in paths) + (f' AS_NEEDED("{as_needed}")' if as_needed else "")
    return encode(f"/* A linker script, by hipify-build. */\nINPUT({inputs})\n")


def _openmp_library(rocm: Toolkit) -> str | None:
    beside = os.path.join(os.path.dirname(os.path.dirname(os.path.realpath(rocm.compiler))), "lib", "libomp.so")
    return next(filter(os.path.isfile, (beside, output_of(rocm.compiler, "-print-file-name=libomp.so").strip())), None)


def _remove_others(top: str, wanted: dict[str, bytes | Link]) -> None:
    for part in ("include", "lib64", "fallback"):
        for folder, folders, files in os.walk(f"{top}/{part}"):
            for path in (f"{folder}/{name}" for name in folders + files):
                if os.path.relpath(path, top) not in wanted and (os.path.islink(path) or os.path.isfile(path)):
                    os.unlink(path)


def _remove_unused_toolkits(folder: str) -> None:
    """Every use of a toolkit reads its state."""
    with contextlib.suppress(OSError):
        states = sorted(glob.glob(f"{glob.escape(folder)}/*/state"), key=os.path.getatime, reverse=True)
        for state in states[_MOST_TOOLKITS:]:
            os.unlink(state)
            shutil.rmtree(os.path.dirname(state), ignore_errors=True)
