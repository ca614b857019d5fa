// Code that nvcc never reads, and names that only the preprocessor or another scope gives their meaning.
#include <cuda_occupancy.h>

#include "check.h"

#define JOIN(start, rest) start##rest
#define API(name) JOIN(cuda, name)

template <class T>
struct Counter {
  __device__ static T twice(T x) { return 2 * x; }
  __device__ static T mistaken(T x) {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (int i = 0; i < 2; ++i) x += never_declared;
    x += nor_this;
#endif
    return x;
  }
};

#ifdef __CUDA_ARCH__
struct Side {
  __device__ int value() const { return 3; }
};
#else
struct Side {
  __host__ int value() const { return 0; }
};
#endif

namespace library {
enum Outcome { success, cudaError };
}

__global__ void k(int* p) { *p = Counter<int>::twice(Side().value()); }

int main() {
  int* p = shared_array<int>(1);
  k<<<1, 1>>>(p);
  CHECK_OK(API(DeviceSynchronize)());
  CHECK_EQ(*p, 6);
  CHECK_EQ(library::cudaError, 1);

  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  CHECK_OK(cudaGetDeviceProperties(&properties, 0));
  CHECK_OK(cudaFuncGetAttributes(&attributes, (const void*)k));
  const cudaOccDeviceProp device(properties);
  const cudaOccFuncAttributes kernel(attributes);
  const cudaOccDeviceState state;
  cudaOccResult result;
  int grid = 0, block = 0, most = 0;
  CHECK_OK(cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state, 0));
  CHECK_OK(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, block, 0));
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&most, k, block, 0));
  CHECK(block >= 32 && result.activeBlocksPerMultiprocessor >= 1 && result.activeBlocksPerMultiprocessor <= most);
  CHECK_EQ(grid, result.activeBlocksPerMultiprocessor * properties.multiProcessorCount);
  return finish();
}
