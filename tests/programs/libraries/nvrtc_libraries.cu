// Source compiled at run time may use CUB, libcu++ and locks, and define what the standard library would.
// hipcc: -lhiprtc
// nvidia: nvrtc.h
// nvcc: -lnvrtc -lcuda
// needs: hipcub/hipcub.hpp
#include <cuda.h>
#include <nvrtc.h>

#include <string>

#include "check.h"

const char* const source = R"(
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include "../kernels/lock.h"
typedef unsigned long long uint64_t;
namespace std {
template <class T> struct is_void { static const int value = 7; };
}
namespace counts { __device__ int total; }

template <int Threads>
__global__ void kernel(int* out) {
  const int sum = cub::BlockReduce<int, Threads>().Sum(int(threadIdx.x));
  if (threadIdx.x == 0) out[0] = sum, out[1] = sizeof(uint64_t) + std::is_void<int>::value;
  cuda::atomic_ref<int, cuda::thread_scope_device>(out[2]).fetch_add(2);
  lock(&out[3]);
  *(volatile int*)&counts::total += 1;
  __threadfence();
  atomicExch(&out[3], 0);
}
)";
const char* const header = "__device__ inline void lock(int* held) { while (atomicCAS(held, 0, 1)); __threadfence(); }";

int main() {
  int* out = shared_array<int>(4);
  const char *header_name = "../kernels/lock.h", *kernel_name = nullptr, *total_name = nullptr;
  const char* toolkit = getenv("CUDA_HOME");
  const std::string include = std::string("-I") + (toolkit ? toolkit : "/usr/local/cuda") + "/include", cccl = include + "/cccl";
  const char* options[] = {"-arch=compute_80", include.c_str(), cccl.c_str()};
  nvrtcProgram program;
  CHECK_OK(nvrtcCreateProgram(&program, source, "k.cu", 1, &header, &header_name));
  CHECK_OK(nvrtcAddNameExpression(program, "kernel<64>"));
  CHECK_OK(nvrtcAddNameExpression(program, "&counts::total"));
  CHECK_OK(nvrtcCompileProgram(program, 3, options));
  size_t size = 0;
  CHECK_OK(nvrtcGetProgramLogSize(program, &size));
  std::string text(size, ' ');
  CHECK_OK(nvrtcGetProgramLog(program, &text[0]));
  if (failures()) return std::cout << text, finish();
  CHECK_OK(nvrtcGetLoweredName(program, "kernel<64>", &kernel_name));
  CHECK_OK(nvrtcGetLoweredName(program, "&counts::total", &total_name));
  CHECK_OK(nvrtcGetPTXSize(program, &size));
  text.resize(size);
  CHECK_OK(nvrtcGetPTX(program, &text[0]));

  CUmodule module;
  CUfunction kernel;
  CUdeviceptr total;
  int turns = 0;
  void* arguments[] = {&out};
  CHECK_OK(cuModuleLoadData(&module, text.data()));
  CHECK_OK(cuModuleGetFunction(&kernel, module, kernel_name));
  CHECK_OK(cuModuleGetGlobal(&total, &size, module, total_name));
  CHECK_OK(cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK_OK(cuMemcpyDtoH(&turns, total, sizeof turns));
  CHECK_EQ(turns, 64);
  for (int wanted : {2016, 15, 128, 0}) CHECK_EQ(*out++, wanted);
  return finish();
}
