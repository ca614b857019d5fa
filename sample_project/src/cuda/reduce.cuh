// Ordinary 32-lane CUDA. On a 64-lane wavefront hipify-build keeps that meaning.
#pragma once

namespace fused_kernels {

constexpr int kWarp = 32;

// Every lane gets the result.
template <class Combine>
__device__ inline float warp_reduce(float value, Combine combine) {
#pragma unroll
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(0xffffffffu, value, distance));
  }
  return value;
}

// Every thread gets the result.
template <int Block>
__device__ inline float block_sum(float value) {
  value = warp_reduce(value, [](float a, float b) { return a + b; });
  if constexpr (Block > kWarp) {
    __shared__ float partial[Block / kWarp];
    if (threadIdx.x % kWarp == 0) partial[threadIdx.x / kWarp] = value;
    __syncthreads();
    value = 0;
#pragma unroll
    for (int warp = 0; warp < Block / kWarp; ++warp) value += partial[warp];
    __syncthreads();  // the next call reuses `partial`
  }
  return value;
}

}  // namespace fused_kernels
