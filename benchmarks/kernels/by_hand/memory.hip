// These take their memory for the GPU's own, as a port may, and so use its atomics wherever it has them.
#include <hip/hip_runtime.h>

#include "../original/kernel.h"

typedef _Float16 pair __attribute__((ext_vector_type(2)));
typedef short shorts __attribute__((ext_vector_type(2)));
#define AS __builtin_bit_cast
#define GLOBAL(T, place) ((__attribute__((address_space(1))) T*)(place))

template <class Change>
__device__ void update(unsigned* place, Change change) {
  unsigned old = *place;
  while (!__hip_atomic_compare_exchange_strong(place, &old, change(old), __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                               __HIP_MEMORY_SCOPE_AGENT)) {
  }
}

KERNEL(atomic_add_float, float, float) { __builtin_amdgcn_global_atomic_fadd_f32(GLOBAL(float, &OUT), IN); }

KERNEL(atomic_add_half2, pair, unsigned) {
#ifdef __GFX11__
  update(&OUT, [x = IN](unsigned old) { return AS(unsigned, AS(pair, old) + x); });
#else
  __builtin_amdgcn_global_atomic_fadd_v2f16(GLOBAL(pair, &OUT), IN);
#endif
}

KERNEL(atomic_add_bfloat162, unsigned, unsigned) {
#if defined(__GFX11__) || defined(__gfx90a__)
  const auto sum = [](unsigned a, unsigned b) {
    const unsigned bits = AS(unsigned, AS(float, a) + AS(float, b));
    return bits + 0x7fff + (bits >> 16 & 1);
  };
  update(&OUT, [=, x = IN](unsigned old) {
    return __builtin_amdgcn_perm(sum(old & 0xffff0000, x & 0xffff0000), sum(old << 16, x << 16), 0x07060302);
  });
#else
  __builtin_amdgcn_global_atomic_fadd_v2bf16(GLOBAL(shorts, &OUT), AS(shorts, IN));
#endif
}

KERNEL(atomic_max, int, int) { __hip_atomic_fetch_max(&out[IN & 15], IN, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }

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
  tile[threadIdx.x] = IN;
  __syncthreads();
  OUT = tile[threadIdx.x ^ 129];
}
