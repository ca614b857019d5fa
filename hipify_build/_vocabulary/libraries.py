"""The toolkits' libraries, under one name for both vendors."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from hipify_build._base.errors import SettingsError


class Library(NamedTuple):
    cuda: str  # FindCUDAToolkit's name, or a library's
    rocm: str  # the library's name; "" if headers are all that it needs
    rocm_header: str
    is_optional: bool = False  # without it, the runtime or the support headers do its work

    @property
    def how_to_install(self) -> str:
        package = self.rocm.lower() or {"hipcub": "hipcub", "thrust": "rocthrust"}[self.rocm_header.partition("/")[0]]
        amds = "miopen-hip" if package == "miopen" else package
        return f"install {amds}-dev from AMD's repository (-devel as an RPM), or lib{package}-dev from Debian's"


LIBRARIES = {
    "runtime": Library("cudart", "amdhip64", "hip/hip_runtime.h"),
    "driver": Library("cuda_driver", "amdhip64", "hip/hip_runtime.h"),
    "rtc": Library("nvrtc", "hiprtc", "hip/hiprtc.h", is_optional=True),
    "blas": Library("cublas", "hipblas", "hipblas/hipblas.h"),
    "blaslt": Library("cublasLt", "hipblaslt", "hipblaslt/hipblaslt.h"),
    "rand": Library("curand", "hiprand", "hiprand/hiprand.h", is_optional=True),
    "fft": Library("cufft", "hipfft", "hipfft/hipfft.h"),
    "sparse": Library("cusparse", "hipsparse", "hipsparse/hipsparse.h"),
    "solver": Library("cusolver", "hipsolver", "hipsolver/hipsolver.h"),
    "dnn": Library("cudnn", "MIOpen", "miopen/miopen.h"),
    "nccl": Library("nccl", "rccl", "rccl/rccl.h"),
    "nvtx": Library("nvtx3", "roctx64", "roctracer/roctx.h", is_optional=True),
    "nvml": Library("nvml", "", "hip/hip_runtime.h", is_optional=True),
    "cub": Library("toolkit", "", "hipcub/hipcub.hpp"),
    "thrust": Library("toolkit", "", "thrust/system/hip/config.h"),
}
BY_CUDA_NAME = {library.cuda: name for name, library in LIBRARIES.items()}
BY_CUDA_NAME |= {"toolkit": "runtime", "cudadevrt": "runtime", "culibos": "runtime", "nvToolsExt": "nvtx"}
_BARE_NAMES = {**BY_CUDA_NAME, "cuda": "driver", "nvidia-ml": "nvml", "toolkit": ""}
_LIBRARY_FILE = re.compile(r"lib([\w-]+)\.(?:a|so[.\d]*)")


def on_rocm(item: str, available: Collection[str], targets: Collection[str]) -> str:
    """One item of a target's link libraries. `available` holds the `hipify::` names that exist."""
    file = _LIBRARY_FILE.fullmatch(os.path.basename(item))
    if item.startswith("CUDA::"):
        name = BY_CUDA_NAME.get(re.sub(r"_static(_nocallback)?$", "", item.removeprefix("CUDA::")))
        if name is None:
            raise SettingsError(f'{item} has no ROCm equivalent. Link it only if(HIPIFY_BACKEND STREQUAL "cuda").')
    elif item.startswith("hipify::"):
        name = item.removeprefix("hipify::")
    else:
        bare = (file[1] if file else item.removeprefix("-l")).removesuffix("_static")
        name = None if item in targets else _BARE_NAMES.get(bare)
    if not name:
        return item
    if name not in available and name in LIBRARIES and LIBRARIES[name].is_optional:
        return "hipify::runtime"
    if name not in available:
        remedy = LIBRARIES[name].how_to_install if name in LIBRARIES else "correct it"
        raise SettingsError(f"it links {item}, which this ROCm lacks; {remedy}, or test if(TARGET hipify::{name})")
    return f"hipify::{name}"
