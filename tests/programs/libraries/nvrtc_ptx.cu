// NVRTC source that reads %laneid through inline PTX, and has a barrier in each arm of a branch between warps.
// nvcc: -lnvrtc -lcuda
// hipcc: -lhiprtc
// nvidia: nvrtc.h
#include "check.h"
#include <cuda.h>
#include <nvrtc.h>
static const char* source = R"(
extern "C" __global__ void k(int* out) {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  __shared__ int a[32], b[32];
  if (threadIdx.x < 32) { a[lane] = 100 + lane; __syncthreads(); out[lane] = b[lane]; }
  else { b[lane] = 200 + lane; __syncthreads(); out[32 + lane] = a[lane]; }
}
)";
int main() {
  int* out = zeros<int>(64);
  nvrtcProgram program; size_t size; CUmodule module; CUfunction kernel;
  const char* options[] = {"-arch=compute_80"};
  nvrtcCreateProgram(&program, source, "k.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(program, 1, options) != NVRTC_SUCCESS) {
    nvrtcGetProgramLogSize(program, &size);
    char* log = (char*)malloc(size + 1);
    nvrtcGetProgramLog(program, log);
    printf("got a compile error, expected none: %.300s\n", log);
    return 1;
  }
  nvrtcGetPTXSize(program, &size);
  char* image = (char*)malloc(size);
  nvrtcGetPTX(program, image);
  void* arguments[] = {&out};
  if (cuModuleLoadData(&module, image) || cuModuleGetFunction(&kernel, module, "k") ||
      cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, 0, arguments, nullptr)) return puts("got a driver error, expected none"), 1;
  int* h = download(out, 64);
  for (int i = 0; i < 64; ++i) CHECK_THAT("value", h[i], (i < 32 ? 200 : 100) + i % 32);
  return finish();
}
