"""The phases that take objects: linking device code, archives and programs."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from hipify_build._compile import device_link, objects
from hipify_build._frontends.nvcc import nvidia
from hipify_build._frontends.nvcc.job import Job
from hipify_build._toolchain import toolkits
from hipify_build._vocabulary.libraries import BY_CUDA_NAME, LIBRARIES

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
        job.workspace.run([job.stand_in.rocm.compiler, "-fPIC", "-c", "-x", "c", os.devnull, "-o", output])


def make_archive(job: Job, inputs: Sequence[str], output: str) -> None:
    if not job.request.is_dry:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(output)
    job.workspace.run([*job.request.linking.archiver, "qcs", output, *inputs])


def link_program(job: Job, inputs: Sequence[str], output: str) -> None:
    asked, stand_in = job.request.linking, job.stand_in
    linked = job.workspace.path("device-code.o")
    is_linked = not asked.links_device_code or any(map(device_link.is_result, inputs))
    device_code = [linked] if not is_linked and _link_relocatable(job, inputs, linked) else []
    # LLVM's OpenMP runtime serves gcc's code too, and a program must have only one.
    openmp = [os.path.realpath(path) for path in [stand_in.openmp_library] if path and "-fopenmp" in asked.first_flags]
    runtime = [] if asked.is_partial else ["-lcudadevrt", *_runtime(job), "-lrt", "-lpthread", "-ldl"]
    run_paths = [*toolkits.run_paths(stand_in.rocm.root), *map(os.path.dirname, openmp)]
    words = [*asked.first_flags, "-Wl,--start-group", *inputs, *device_code, *openmp]
    words += _without_missing(job, asked.last_flags)
    ending = [library_flag(job), *runtime, "-Wl,--end-group", *(f"-Wl,-rpath,{path}" for path in run_paths)]
    job.workspace.run([job.host_compiler, *nvidia.redirected(words, stand_in.folder), *ending, "-o", output])


def _runtime(job: Job) -> list[str]:
    cudart = {"none": [], "shared": ["-lcudart"]}.get(job.request.linking.runtime, ["-lcudart_static"])
    return [*cudart, *(() if "++" in os.path.basename(job.host_compiler) else ("-lstdc++", "-lm"))]


def _without_missing(job: Job, flags: list[str]) -> Iterator[str]:
    """Nor may the linker find NVIDIA's library instead, in one of the system's folders."""
    folders = [
        f"{job.stand_in.folder}/lib64",
        *filterfalse(nvidia.is_toolkit_folder, objects.library_folders(job.request.linking.folders)),
    ]
    for flag in flags:
        name = flag.removeprefix("-l")
        if flag != name and name.startswith(_NVIDIA_LIBRARIES) and not objects.find_library(name, folders):
            known = LIBRARIES.get(BY_CUDA_NAME.get(name.removesuffix("_static"), ""))
            remedy = f"; if it is needed, {known.how_to_install}" if known else ""
            job.say("warning", f"this ROCm has no library for {flag}, so it is left out{remedy}")
        else:
            yield flag


def _link_relocatable(job: Job, inputs: Sequence[str], output: str) -> bool:
    """False if no input holds device code that is still to be linked."""
    asked = job.request.linking
    folders = objects.library_folders(asked.folders)
    archives = filter(None, (objects.find_library(name, folders) for name in asked.libraries))
    if found := objects.relocatable_objects([*inputs, *asked.linker_words, *archives]):
        device_link.link(job.stand_in.rocm, job.targets, found, output, job.workspace)
    return bool(found)
