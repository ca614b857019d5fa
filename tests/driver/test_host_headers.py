"""The toolkit's headers, as gcc and g++ read them with no translation."""

import pytest

from hipify_build._base.presented import VERSION_MACROS
from support.toolchains import REPO

# Each of CUDA's headers, the one of ROCm's that it needs, and a use.
HEADERS = {
    "cuda_runtime.h": ("", "struct cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); cudaFree(0); cudaGetLastError();"),
    "cuda.h": ("", "CUdeviceptr p; CUresult r = cuMemAlloc(&p, 8); r = cuMemFree(p + 0); r = cuCtxSynchronize();"),
    "cuda_profiler_api.h": ("", "cudaProfilerStart();"),
    "cuComplex.h": ("", "cuComplex z = make_cuComplex(1, 2); z = cuCmulf(z, z);"),
    "cublas_v2.h": ("hipblas/hipblas.h", "cublasHandle_t h; cublasCreate(&h); cublasOperation_t op = CUBLAS_OP_T;"),
    "curand.h": ("", "curandGenerator_t g; curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);"),
    "curand_kernel.h": ("", "curandState* states = 0;"),
    "cuda_fp16.h": ("", "__half x = __float2half(1);"),
    "cuda_bf16.h": ("", "__nv_bfloat16 x = __float2bfloat16(1);"),
    "cufft.h": ("hipfft/hipfft.h", "cufftHandle plan; cufftPlan1d(&plan, 8, CUFFT_C2C, 1);"),
    "cusparse.h": ("hipsparse/hipsparse.h", "cusparseHandle_t h; cusparseCreate(&h);"),
    "cusolverDn.h": ("hipsolver/hipsolver.h", "cusolverDnHandle_t h; cusolverDnCreate(&h);"),
    "nvrtc.h": ("hip/hiprtc.h", "int major, minor; nvrtcVersion(&major, &minor);"),
}
ONLY_CXX = ("curand_kernel.h", "cuda_fp16.h", "cuda_bf16.h")


@pytest.mark.parametrize("compiler", ["gcc -std=c99 -Werror=implicit", "g++ -std=c++11 -xc++"])
def test_they_serve_c_and_cxx(rocm, project, shared_cache, compiler):
    present = {name: use for name, (needed, use) in HEADERS.items() if not needed or rocm.has_header(needed)}
    present = {name: use for name, use in present.items() if "++" in compiler or name not in ONLY_CXX}
    versions = {name: value for name, value in VERSION_MACROS.items() if not name.startswith("__")}
    lines = [f"#include <{name}>" for name in present]
    lines += [f"#if {name} != {value}\n#error {name}\n#endif" for name, value in versions.items()]
    lines += [f"void use{number}(void) {{ {use} }}" for number, use in enumerate(present.values())]
    project.write({"uses.c": "\n".join(lines)})
    variables = ("env", f"PYTHONPATH={REPO}", f"HIPIFY_CACHE_DIR={shared_cache}", f"HIPIFY_GPU_TARGETS={rocm.arch}")
    command = (*compiler.split(), "-fsyntax-only", project.root / "uses.c")
    assert "error" not in rocm.run(*variables, "python3", "-m", "hipify_build._frontends.env.main", *command).stderr
