"""Tell the project's headers from those of ROCm, the system and installed packages."""

import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from hipify_build._base.paths import absolute, is_outside
from hipify_build._base.patterns import deferred
from hipify_build._base.text import narrow, read_bytes
from hipify_build._toolchain.toolkits import STAND_IN_MARK

_INCLUDE = deferred(rb"#[ \t]*include.*")
_PACKAGES = ("site-packages", "dist-packages")
# A folder with one of these is shared, as a conda prefix's `include` is.
_SHARED_BY_LIBRARIES = ("hip/hip_version.h", "c10/macros/cmake_macros.h")
# These come in a ROCm build of their own. The standard libraries test nvcc's macros only to work round its faults.
_NEVER_TRANSLATED = deferred(
    r"hip|(?:hip|roc)(?:blas|cub|fft|prim|rand|solver|sparse|tensor|tracer|wmma|m[-_]).*|rccl|miopen|hsa|thrust|cub|cuda|nv"
    r"|ATen|c10|torch|THC|THH|caffe2|c\+\+|bits"
)
_WHOLE_COPIES = {"cub": ("cub.cuh", "version.cuh", "util_arch.cuh"), "thrust": ("version.h",)}
# Bytes are searched many times faster for these than for a pattern.
_KERNEL_MARKS = (b"__global__", b"__shfl", b"warpSize", b"threadIdx", b'.cuh"', b".cuh>")
_DEVICE_MARKS = b"__device__ __host__ __shared__ __constant__ __CUDA __NVCC__ _sync( atomicAdd atomicCAS".split()
_API_MARKS = b"""cuda CUDA_ CUDART cublas CUBLAS cufft curand cusparse cusolver cudnn nccl nvrtc nvtx __nv_ __half
CUstream CUresult CUdevice cuComplex cuFloatComplex cuDoubleComplex""".split()


def is_projects_folder(root: str, folder: str) -> bool:
    """For the tree, which leaves installed packages and toolkits where they are."""
    full = absolute(root, folder)
    if "site-packages" in folder or "dist-packages" in folder:
        return False
    if is_outside(folder) and full.startswith(("/usr/include", "/usr/local/include", "/usr/lib/", "/opt/rocm")):
        return False
    marks = ("cuda_runtime_api.h", "hip/hip_version.h", "c10/macros/cmake_macros.h", "torch/all.h")
    return not any(os.path.exists(f"{full}/{mark}") for mark in marks)


class _Place(NamedTuple):
    is_foreign: bool = False
    is_shared: bool = False  # each of its entries is a library
    library: str = ""  # the installed one that it is part of


class Ownership:
    """For the driver, which can translate a header wherever it lies."""

    def __init__(self, foreign: Iterable[str], shared: Iterable[str], for_device: bool) -> None:
        """Nothing under `foreign` is translated. Libraries are installed in the folders `shared`."""
        self._known = dict.fromkeys(map(os.path.realpath, shared), _Place(is_shared=True))
        self._known |= dict.fromkeys(map(os.path.realpath, foreign), _Place(is_foreign=True))
        self._marks = [*_API_MARKS, *(_DEVICE_MARKS if for_device else ())]
        self._libraries_with_kernels: set[str] = set()
        self._place = cache(lambda folder: self._real_place(os.path.realpath(folder)))

    def is_translated(self, path: str) -> bool:
        """An installed header is if it names something of CUDA's, or if its library has kernels."""
        place = self._place(os.path.dirname(path))
        if place.is_foreign or not os.path.isfile(path):
            return False
        if not (place.is_shared or place.library) or place.library in self._libraries_with_kernels:
            return True
        data = narrow(read_bytes(path, path), path)
        code = _without_comments(data) if any(mark in data for mark in (*_KERNEL_MARKS, *self._marks)) else b""
        if path.endswith((".cu", ".cuh")) or any(mark in code for mark in _KERNEL_MARKS):
            self._libraries_with_kernels.add(place.library or path)
            return True
        return any(mark in code for mark in self._marks)

    def is_installed(self, path: str) -> bool:
        return self._place(os.path.dirname(path)) != _Place()

    def hides_toolkits(self, path: str, name: str) -> bool:
        """Whether a file that has the name of one of CUDA's headers is the project's own."""
        top, folder = path.removesuffix(name), name.partition("/")[0]
        marks = ("crt/host_config.h", *(f"{folder}/{mark}" for mark in _WHOLE_COPIES.get(folder, ())))
        return not self.is_installed(path) and not any(os.path.exists(top + mark) for mark in marks)

    def _real_place(self, folder: str) -> _Place:
        above, name = os.path.split(folder)
        outer = self._place(above) if name else _Place()
        if outer.is_foreign or (outer.is_shared and _NEVER_TRANSLATED.fullmatch(name)):
            return _Place(is_foreign=True)
        if folder in self._known:
            return self._known[folder]
        if os.path.exists(f"{folder}/{STAND_IN_MARK}"):
            return _Place(is_foreign=True)
        if name in _PACKAGES or (
            name == "include" and any(os.path.exists(f"{folder}/{m}") for m in _SHARED_BY_LIBRARIES)
        ):
            return _Place(is_shared=True)
        return _Place(library=folder) if outer.is_shared else outer


def _without_comments(data: bytes) -> bytes:
    """The scanner blanks strings too, so the includes are added."""
    from hipify_build._translate.lex.scanner import scanned  # most compiles never need it

    return scanned(data)[1] + b"\n".join(_INCLUDE.findall(data))
