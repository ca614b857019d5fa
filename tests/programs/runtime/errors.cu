// A failure stays the last error until it is asked for, and an unchecked call is no warning.
// hipcc: -Wall -Wextra -Werror -Wno-unused-command-line-argument
#include <cstring>

#include "check.h"

template <class T>
__global__ void store(T* out) { *out = 7; }

template <class T>
void launch(T* out, int threads) { store<T><<<1, threads>>>(out); }

int main() {
  int* out = shared_array<int>(1);
  launch(out, 2048);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(cudaPeekAtLastError() != cudaSuccess);
  launch(out, 1);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(*out, 7);
#if CUDART_VERSION < 13000
  CHECK_EQ(cudaPeekAtLastError(), cudaErrorInvalidConfiguration);
#endif
  CHECK(cudaGetLastError() != cudaSuccess);
  CHECK_OK(cudaGetLastError());

  store<<<1, 1, 1 << 20>>>(out);
  cudaFree(nullptr);
  CHECK_EQ(cudaGetLastError(), cudaErrorInvalidValue);

#ifdef USE_ROCM
  store<<<1 << 22, 1024>>>(out);  // finding: launch-limit
  CHECK(cudaGetLastError() != cudaSuccess);
  store<<<1, 1, 96 * 1024>>>(out);
  CHECK(cudaGetLastError() != cudaSuccess);
#endif

  void* huge;
  cudaMalloc(&huge, size_t{1} << 60);
  cudaDeviceSynchronize();
  CHECK_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  CHECK_OK(cudaGetLastError());
  return finish();
}
