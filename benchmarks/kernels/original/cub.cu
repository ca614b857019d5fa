// CUB's reductions and scans.
#include <cub/cub.cuh>

#include "kernel.h"

KERNEL(cub_warp_sum, float, float) {
  __shared__ cub::WarpReduce<float>::TempStorage storage[8];
  const float sum = cub::WarpReduce<float>(storage[threadIdx.x / 32]).Sum(IN);
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
}

KERNEL(cub_warp_scan, int, int) {
  __shared__ cub::WarpScan<int>::TempStorage storage[8];
  int sum;
  cub::WarpScan<int>(storage[threadIdx.x / 32]).InclusiveSum(IN, sum);
  OUT = sum;
}

KERNEL(cub_block_sum, float, float) {
  __shared__ cub::BlockReduce<float, 256>::TempStorage storage;
  const float sum = cub::BlockReduce<float, 256>(storage).Sum(IN);
  if (threadIdx.x == 0) *out = sum;
}

KERNEL(cub_block_scan, int, int) {
  __shared__ cub::BlockScan<int, 256>::TempStorage storage;
  int sum;
  cub::BlockScan<int, 256>(storage).InclusiveSum(IN, sum);
  OUT = sum;
}
