// Atomics, and a copy to shared memory.
#include <cuda_bf16.h>

#include "kernel.h"

KERNEL(atomic_add_float, float, float) { atomicAdd(&OUT, IN); }

KERNEL(atomic_add_half2, half2, half2) { atomicAdd(&OUT, IN); }

KERNEL(atomic_add_bfloat162, __nv_bfloat162, __nv_bfloat162) { atomicAdd(&OUT, IN); }

KERNEL(atomic_max, int, int) { atomicMax(&out[IN & 15], IN); }

KERNEL(block_histogram, unsigned, unsigned) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[IN % 256], 1);
  __syncthreads();
  atomicAdd(&OUT, bins[threadIdx.x]);
}

KERNEL(block_cp_async, uint4, uint4) {
  __shared__ uint4 tile[256];
  const unsigned place = __cvta_generic_to_shared(&tile[threadIdx.x]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place), "l"(&IN));
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.wait_group 0;");
  __syncthreads();
  OUT = tile[threadIdx.x ^ 129];
}
