// Shuffles, votes, reductions and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "kernel.h"

namespace cg = cooperative_groups;

template <class T>
__device__ T sum_for_all(T x) {
  for (int step = 16; step; step /= 2) x += __shfl_xor_sync(~0u, x, step);
  return x;
}

__device__ float sum_for_first(float x) {
  for (int step = 16; step; step /= 2) x += __shfl_down_sync(~0u, x, step);
  return x;
}

KERNEL(xor_sum, float, float) { OUT = sum_for_all(IN); }

KERNEL(xor_sum_double, float, double) { OUT = sum_for_all<double>(IN); }

KERNEL(xor_max, float, float) {
  float x = IN;
  for (int step = 16; step; step /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, step));
  OUT = x;
}

KERNEL(quad_sum, float, float) {
  const float x = IN + __shfl_xor_sync(~0u, IN, 1);
  OUT = x + __shfl_xor_sync(~0u, x, 2);
}

KERNEL(down_sum, float, float) {
  const float sum = sum_for_first(IN);
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
}

KERNEL(up_scan, int, int) {
  int x = IN;
  for (int step = 1; step < 32; step *= 2) {
    const int earlier = __shfl_up_sync(~0u, x, step);
    if (threadIdx.x % 32 >= step) x += earlier;
  }
  OUT = x;
}

KERNEL(broadcast, int, int) { OUT = __shfl_sync(~0u, IN, 3); }

KERNEL(indexed_shuffle, int2, int) { OUT = __shfl_sync(~0u, IN.x, IN.y); }

KERNEL(ballot_rank, int, int) { OUT = __popc(__ballot_sync(~0u, IN > 0) & ((1u << threadIdx.x % 32) - 1)); }

KERNEL(reduce_min_sync, int, int) { OUT = __reduce_min_sync(~0u, IN); }

KERNEL(group_sum, float, float) {
  OUT = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), IN, cg::plus<float>());
}

KERNEL(group_max, int, int) { OUT = cg::reduce(cg::tiled_partition<16>(cg::this_thread_block()), IN, cg::greater<int>()); }

KERNEL(group_scan, int, int) { OUT = cg::inclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), IN); }

KERNEL(block_sum, float, float) {
  __shared__ float sums[8];
  float sum = sum_for_first(IN);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x) return;
  for (int warp = 1; warp < 8; ++warp) sum += sums[warp];
  *out = sum;
}
