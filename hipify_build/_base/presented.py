"""The CUDA toolkit that translated code, the stand-in nvcc and CMake all see. runtime/versions.h repeats the macros."""

CUDA_RELEASE = (12, 8, 93)  # as `nvcc --version` prints it
DRIVER_RELEASE = "570.124.06"  # the one that came with it; libraries/nvml.h repeats it

_MAJOR, _MINOR, _BUILD = CUDA_RELEASE
VERSION_MACROS = {
    "CUDA_VERSION": 1000 * _MAJOR + 10 * _MINOR,
    "CUDART_VERSION": 1000 * _MAJOR + 10 * _MINOR,
    "__CUDACC_VER_MAJOR__": _MAJOR,
    "__CUDACC_VER_MINOR__": _MINOR,
    "__CUDACC_VER_BUILD__": _BUILD,
    # The libraries that came with that release.
    "CUBLAS_VERSION": 120804,
    "CUBLAS_VER_MAJOR": 12,
    "CUBLAS_VER_MINOR": 8,
    "CUBLAS_VER_PATCH": 4,
    "CUFFT_VERSION": 11303,
    "CURAND_VERSION": 10309,
    "CUSOLVER_VERSION": 11703,
    "CUSPARSE_VERSION": 12508,
    "CUSPARSE_VER_MAJOR": 12,
    "CUSPARSE_VER_MINOR": 5,
}
