// Source compiled at run time has CUDA's headers, options, vector types and warps.
// hipcc: -lhiprtc
// nvidia: nvrtc.h
// nvcc: -lnvrtc -lcuda
#include <cuda.h>
#include <nvrtc.h>

#include <string>
#include <vector>

#include "check.h"

const char* const source = R"(
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <mma.h>
#include "twice.h"
namespace cg = cooperative_groups;

void operator+=(float2& a, float2 b) { a.x += b.y; }

template <class Vector>
__global__ void kernel(int* out) {
  T sum = threadIdx.x;
  for (int step = warpSize / 2; step; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  const unsigned votes = __ballot_sync(0xffffffff, threadIdx.x >= 62);
  const int most = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), int(threadIdx.x), cg::greater<int>());
  if (threadIdx.x != 33) return;
  const uint3 thread = threadIdx;
  const Vector lone{sum};
  float2 pair = __half22float2(__floats2half2_rn(1, 2));
  pair += pair;
  curandState state;
  curand_init(1234, 5, 0, &state);
  const int warpSize = 7;
  const int results[] = {int(sum), int(votes >> 28), most, int(lone.y + dim3(thread).x), int(pair.x), TWICE(N), __CUDA_ARCH__, warpSize,
                         alignof(double4), int(100 * CUDART_PI_F), int(float(__float2bfloat16(257))),
                         int(curand(&state) % 1000), int(__vadd4(0xff, 1))};
  for (int result : results) *out++ = result;
}
)";

std::string log_of(nvrtcProgram program) {
  size_t size = 0;
  CHECK_OK(nvrtcGetProgramLogSize(program, &size));
  std::string log(size, ' ');
  CHECK_OK(nvrtcGetProgramLog(program, &log[0]));
  return log;
}

void runs() {
  const char *header = "#define TWICE(x) (2 * (x))", *header_name = "twice.h", *name = nullptr;
  const std::vector<const char*> options = {"--gpu-architecture=compute_75", "-DT=float",       "--define-macro=N=21",
                                            "-default-device",               "--use_fast_math", "-lineinfo",
                                            "-I/usr/local/cuda/include"};
  nvrtcProgram program;
  CHECK_OK(nvrtcCreateProgram(&program, source, "kernels/a.cu", 1, &header, &header_name));
  CHECK_OK(nvrtcAddNameExpression(program, "kernel<float4>"));
  CHECK_OK(nvrtcCompileProgram(program, options.size(), options.data()));
  if (failures()) return void(std::cout << log_of(program));
  size_t size = 0;
  CHECK_OK(nvrtcGetPTXSize(program, &size));
  std::vector<char> code(size);
  CHECK_OK(nvrtcGetPTX(program, code.data()));
  CHECK_OK(nvrtcGetLoweredName(program, "kernel<float4>", &name));

  CUmodule module;
  CUfunction kernel;
  int* out = shared_array<int>(13);
  void* arguments[] = {&out};
  CHECK_OK(cuModuleLoadData(&module, code.data()));
  CHECK_OK(cuModuleGetFunction(&kernel, module, name));
  CHECK_OK(cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK_OK(cudaDeviceSynchronize());
  for (int wanted : {1520, 12, 63, 33, 3, 42, 750, 7, 16, 314, 256, 839, 0}) CHECK_EQ(*out++, wanted);
  CHECK_OK(nvrtcDestroyProgram(&program));
}

void refuses(const char* text, const char* option, nvrtcResult wanted, const char* reason) {
  nvrtcProgram program;
  CHECK_OK(nvrtcCreateProgram(&program, text, "b.cu", 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(program, 1, &option) == wanted);
  CHECK(log_of(program).find(reason) != std::string::npos);
  CHECK_OK(nvrtcDestroyProgram(&program));
}

int main() {
  CHECK_OK(cudaFree(nullptr));
  runs();
  refuses("", "--no-such-option", NVRTC_ERROR_INVALID_OPTION, "--no-such-option");
  refuses("\nint x = absent;", "-w", NVRTC_ERROR_COMPILATION, "b.cu");
  refuses("", "--ftz=maybe", NVRTC_ERROR_INVALID_OPTION, "--ftz");
#ifdef USE_ROCM
  refuses("", "-dlto", NVRTC_ERROR_INVALID_OPTION, "no equivalent on ROCm");
#endif
  return finish();
}
