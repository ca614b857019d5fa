"""A program of C, C++ and CUDA files, built by its own Makefile, sees one 32-lane device in all of them."""

import pytest

from support import runners
from support.projects import Project
from support.toolchains import REPO, rocm_named

FILES = {
    "Makefile": """\
app: main.o host.o libkernels.a module.ptx
\tnvcc main.o host.o -L. -lkernels -lcuda -o $@
libkernels.a: kernel.cu sum.cu
\tnvcc -rdc=true -lib -DCOUNT=warpSize $^ -o $@
module.ptx: module.cu
\tnvcc -ptx $<
""",
    "api.h": """
#include <cuda_runtime.h>
struct Record { int id; double4 at; };
#ifdef __cplusplus
int record_size(cudaStream_t, float3);
extern "C" {
#endif
int lanes_in_c(void);
int major_in_c(void);
int record_size_in_c(void);
void sum_warps(int* sums);
#ifdef __cplusplus
}
#endif
""",
    "host.c": """
#include "api.h"
int lanes_in_c(void) { struct cudaDeviceProp gpu; cudaGetDeviceProperties(&gpu, 0); return gpu.warpSize; }
int major_in_c(void) { int n; cudaDeviceGetAttribute(&n, cudaDevAttrComputeCapabilityMajor, 0); return n; }
int record_size_in_c(void) { return sizeof(struct Record); }
""",
    "sum.cu": """
__device__ int sum(int x) { for (int n = COUNT / 2; n; n /= 2) x += __shfl_xor_sync(~0u, x, n); return x; }
""",
    "kernel.cu": """
#include "api.h"
__device__ int sum(int);
__global__ void kernel(int* sums) { sums[threadIdx.x / warpSize] = sum(threadIdx.x); }
void sum_warps(int* sums) { kernel<<<1, 64>>>(sums); }
int record_size(cudaStream_t, float3) { return sizeof(Record); }
""",
    # nvcc reads `out` again after the store of a float, which may be to the same place.
    "module.cu": """
extern "C" __global__ void describe(int* out, float* same) { *out = 1; *same = 0.f; *out += warpSize; }
""",
    "main.cpp": """
#include <cuda.h>
#include <cstdio>
#include "api.h"
int main() {
  int *buffer, got[3];
  cudaMalloc(&buffer, sizeof got);
  sum_warps(buffer);
  CUmodule module;
  CUfunction describe;
  if (cuModuleLoad(&module, "module.ptx") || cuModuleGetFunction(&describe, module, "describe")) return 1;
  int* last = buffer + 2;
  void* arguments[] = {&last, &last};
  cuLaunchKernel(describe, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr);
  cudaMemcpy(got, buffer, sizeof got, cudaMemcpyDeviceToHost);
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  std::printf("sums %d %d, lanes %d %d %d, ", got[0], got[1], got[2], gpu.warpSize, lanes_in_c());
  std::printf("major %d %d, ", gpu.major, major_in_c());
  std::printf("size %d %zu %d\\n", record_size(0, {}), sizeof(Record), record_size_in_c());
}
""",
}


@pytest.fixture(scope="module", params=["6.4", "clang-23"])
def built(request, tmp_path_factory):
    rocm, folder = rocm_named(request.param), tmp_path_factory.mktemp("running")
    root = Project(folder / "project").write(FILES).root
    variables = ("env", f"PYTHONPATH={REPO}", f"HIPIFY_CACHE_DIR={folder}/cache")
    hipify_env = ("python3", "-m", "hipify_build._frontends.env.main", "--gpu-targets", ",".join(runners.GPUS))
    rocm.run(*variables, *hipify_env, "make", "-C", root)
    return rocm, root


@pytest.mark.parametrize("gpu", runners.GPUS)
def test_all_files_agree(built, gpu):
    rocm, root = built
    assert gpu.encode() in (root / "app").read_bytes()
    printed = rocm.run("env", "-C", root, *runners.runner(gpu), "./app").stdout
    assert printed.splitlines()[-1] == "sums 496 1520, lanes 32 32 32, major 8 8, size 48 48 48"
