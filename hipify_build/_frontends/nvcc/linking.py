"""The phases that take objects: linking device code, archives and programs."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from hipify_build._base.errors import HipifyError
from hipify_build._compile import device_link
from hipify_build._compile.nvcc import clang
from hipify_build._frontends.nvcc import nvidia
from hipify_build._frontends.nvcc.job import Job

# A project often links more of CUDA than it calls, and the linker names whatever it did need.
_NVIDIA_LIBRARIES = (
    "cublas",
    "cufft",
    "curand",
    "cusparse",
    "cusolver",
    "cudnn",
    "nccl",
    "npp",
    "nvidia-ml",
    "nvjpeg",
    "nvJitLink",
    "nvptxcompiler",
    "cupti",
    "cutensor",
    "cufile",
    "nvToolsExt",
    "nvrtc",
)


def library_flag(job: Job) -> str:
    return f"-L{job.stand_in.folder}/lib64"


def link_device_code(job: Job, inputs: Sequence[str], output: str) -> None:
    if not _link_relocatable(job, inputs, output):
        job.run([job.stand_in.rocm.compiler, "-fPIC", "-c", "-x", "c", os.devnull, "-o", output])


def make_archive(job: Job, inputs: Sequence[str], output: str) -> None:
    if not job.is_dry:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(output)
    job.run([job.line.value("archiver-binary") or "ar", *job.line.values("archive-options"), "qcs", output, *inputs])


def link_program(job: Job, inputs: Sequence[str], output: str) -> None:
    line, folder = job.line, job.stand_in.folder
    linked = job.temporary("device-code.o")
    is_linked = line.has("no-device-link") or any(map(device_link.is_result, inputs))
    device_code = [linked] if not is_linked and _link_relocatable(job, inputs, linked) else []
    # LLVM's OpenMP runtime serves gcc's code too, and a program must have only one.
    host_flags = clang.host_link_flags(line)
    openmp = [os.path.realpath(path) for path in [job.stand_in.openmp_library] if path and "-fopenmp" in host_flags]
    runtime = [] if line.has("relocatable-link") else ["-lcudadevrt", *_runtime(job), "-lrt", "-lpthread", "-ldl"]
    run_paths = [f"{job.stand_in.rocm.root}/lib"] * (job.stand_in.rocm.root != "/usr") + [*map(os.path.dirname, openmp)]
    words = [
        *host_flags,
        "-Wl,--start-group",
        *inputs,
        *device_code,
        *openmp,
        *_without_missing(job, clang.link_flags(line)),
    ]
    ending = [library_flag(job), *runtime, "-Wl,--end-group", *(f"-Wl,-rpath,{path}" for path in run_paths)]
    job.run([job.host_compiler, *nvidia.redirected(words, folder), *ending, "-o", output])


def _runtime(job: Job) -> list[str]:
    cudart = {"none": [], "shared": ["-lcudart"]}.get(job.line.value("cudart"), ["-lcudart_static"])
    return [*cudart, *(() if "++" in os.path.basename(job.host_compiler) else ("-lstdc++", "-lm"))]


def _without_missing(job: Job, flags: list[str]) -> Iterator[str]:
    """Nor may the linker find NVIDIA's library instead, in one of the system's folders."""
    folders = [f"{job.stand_in.folder}/lib64", *(each for each in _folders(job) if not nvidia.is_toolkit_folder(each))]
    for flag in flags:
        name = flag.removeprefix("-l")
        if flag != name and name.startswith(_NVIDIA_LIBRARIES) and not _find(name, folders):
            job.say("warning", f"this ROCm has no library for {flag}, so it is left out")
        else:
            yield flag


def _link_relocatable(job: Job, inputs: Sequence[str], output: str) -> bool:
    """False if no input holds device code that is still to be linked."""
    archives = filter(None, (_find(name, _folders(job)) for name in job.line.values("library")))
    try:
        objects = device_link.relocatable_objects([*inputs, *job.line.values("linker-options"), *archives], job.scratch)
        if objects:
            job.run(device_link.command(job.stand_in.rocm, job.targets, objects, output, job.scratch))
    except OSError as error:
        raise HipifyError(f"cannot link the device code of {error.filename}: {error.strerror}") from error
    return bool(objects)


def _folders(job: Job) -> list[str]:
    return [*job.line.values("library-path"), *filter(None, os.environ.get("LIBRARY_PATH", "").split(os.pathsep))]


def _find(library: str, folders: Sequence[str]) -> str | None:
    names = (library[1:],) if library.startswith(":") else (f"lib{library}.so", f"lib{library}.a")
    return next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders for name in names)), None)
