#include "../original/kernel.h"
#include "lanes.h"

KERNEL(cub_warp_sum, float, float) { store_warp_sum(IN, out); }

KERNEL(cub_warp_scan, int, int) { OUT = warp_scan(IN); }

KERNEL(cub_block_sum, float, float) { store_block_sum(IN, out); }

KERNEL(cub_block_scan, int, int) {
  __shared__ int sums[256 / wavefront_lanes];
  const unsigned own = threadIdx.x / wavefront_lanes;
  int sum = warp_scan(IN);
#ifdef __GFX9__
  sum += dpp<bcast_31, 0xc>(sum);
#endif
  if (~threadIdx.x % wavefront_lanes == 0) sums[own] = sum;
  __syncthreads();
  for (unsigned each = 0; each < 256 / wavefront_lanes - 1; ++each) {
    const int earlier = sums[each];
    sum += each < own ? earlier : 0;
  }
  OUT = sum;
}
