// In a function of over 128 KiB, clang 21's long branch overwrites its return address.
// setting: textures = "software"
#include "check.h"
#define AT(i, j, l) tex2DLayered<float>(t, x + i, y + j, l)
#define ROW(j, l) AT(0, j, l) + AT(1, j, l) + AT(2, j, l)
#define BOX(l) ROW(0, l) + ROW(1, l) + ROW(2, l)
__device__ __noinline__ float around(cudaTextureObject_t t, float x, float y) {
  if (AT(0, 0, 0) > 0) return 0;   // skips more than 128 KiB of code
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile(".space 131072");
#endif
  return BOX(0) + BOX(1) + BOX(2);
}
__global__ void k(cudaTextureObject_t t, int* out) { *out = around(t, threadIdx.x, 0); }
int main() {
  float data[3][4][4] = {{{1}}};
  cudaResourceDesc r{}; r.resType = cudaResourceTypeArray;
  auto format = cudaCreateChannelDesc<float>();
  cudaMalloc3DArray(&r.res.array.array, &format, {4, 4, 3}, cudaArrayLayered);
  cudaMemcpy3DParms c{}; c.srcPtr = {data, 16, 4, 4}; c.dstArray = r.res.array.array;
  c.extent = {4, 4, 3}; c.kind = cudaMemcpyHostToDevice; cudaMemcpy3D(&c);
  cudaTextureDesc d{}; cudaTextureObject_t t; cudaCreateTextureObject(&t, &r, &d, nullptr);
  int* out; cudaMallocManaged(&out, 4); *out = -1;
  k<<<1, 1>>>(t, out); cudaDeviceSynchronize();
  CHECK_EQ(*out, 0);
  return finish();
}
