#include "../original/kernel.h"
#include "lanes.h"

KERNEL(xor_sum, float, float) { OUT = warp_sum(IN); }

KERNEL(xor_sum_double, float, double) { OUT = warp_sum<double>(IN); }

// clang would quieten each operand that has been moved. On CDNA, DPP must wait for the instruction before.
#ifdef __GFX9__
#define PAUSE "s_nop 1\n\t"
#else
#define PAUSE
#endif
#define MAX_WITH(control) PAUSE "v_max_f32_dpp %0, %0, %0 " control " row_mask:0xf bank_mask:0xf\n\t"

KERNEL(xor_max, float, float) {
  float x = __builtin_canonicalizef(IN);
  asm(MAX_WITH("quad_perm:[1,0,3,2]") MAX_WITH("quad_perm:[2,3,0,1]") MAX_WITH("row_half_mirror") MAX_WITH("row_mirror")
      : "+v"(x));
  asm("v_max_f32 %0, %0, %1" : "+v"(x) : "v"(other_row(x)));
  OUT = x;
}

KERNEL(quad_sum, float, float) {
  const float x = IN + dpp<swap_1>(IN);
  OUT = x + dpp<swap_2>(x);
}

KERNEL(down_sum, float, float) { store_warp_sum(IN, out); }

KERNEL(up_scan, int, int) { OUT = warp_scan(IN); }

KERNEL(broadcast, int, int) { OUT = __builtin_amdgcn_ds_swizzle(IN, 3 << 5); }

KERNEL(indexed_shuffle, int2, int) {
  OUT = __builtin_amdgcn_ds_bpermute((wavefront_lanes == 32 ? IN.y : (IN.y & 31) | (threadIdx.x & 32)) * 4, IN.x);
}

KERNEL(ballot_rank, int, int) {
  const unsigned long long votes = __ballot(IN > 0);
  OUT = wavefront_lanes == 32 ? __builtin_amdgcn_mbcnt_lo(votes, 0)
                              : __popc(votes >> (threadIdx.x & 32) & ((1u << threadIdx.x % 32) - 1));
}

KERNEL(reduce_min_sync, int, int) { OUT = over_warp(IN, [](int a, int b) { return min(a, b); }); }

KERNEL(group_sum, float, float) { OUT = warp_sum(IN); }

KERNEL(group_max, int, int) { OUT = over_row(IN, [](int a, int b) { return max(a, b); }); }

KERNEL(group_scan, int, int) { OUT = warp_scan(IN); }

KERNEL(block_sum, float, float) { store_block_sum(IN, out); }
