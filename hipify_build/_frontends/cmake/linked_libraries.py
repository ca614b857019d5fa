"""What a target links on ROCm."""

import os

from hipify_build._base.errors import SettingsError
from hipify_build._base.patterns import deferred
from hipify_build._frontends.cmake.records import Request
from hipify_build._vocabulary import libraries

_NVIDIA_ONLY = deferred(
    r"(?:-l|lib)?(?:nvidia-\w+|nvml|cupti|nvperf_\w+|npp(?:c|s|i|i[a-z]{2,3})|nvjpeg|nvcuvid|cufile|cufftw|cutensor"
    r"|cusparseLt|cudss|nvblas|nvJitLink|nvfatbin|nvptxcompiler|nvvm|nvinfer\w*|nvonnxparser|nvshmem\w*)"
    r"(?:_static)?(?:\.a|\.so[.\d]*)?"
)


def on_rocm(request: Request, item: str) -> str:
    """Without the first test, a bare name would fail only when it is linked, or bring in NVIDIA's library."""
    if item not in request.targets and _NVIDIA_ONLY.fullmatch(os.path.basename(item)):
        raise SettingsError(f'{item} has no ROCm equivalent. Link it only if(HIPIFY_BACKEND STREQUAL "cuda").')
    return libraries.on_rocm(item, request.run.listed("libraries"), request.targets)
