// CUDA 13's vector types that are aligned to 32 bytes.
#ifndef HIPIFY_ALIGNED_VECTORS_H
#define HIPIFY_ALIGNED_VECTORS_H

#include <hipify/numeric/vectors.h>

#define HIPIFY_ALIGNED(name, T)                                                \
  typedef struct __attribute__((aligned(32))) name {                           \
    T x, y, z, w;                                                              \
  } name;                                                                      \
  static __inline__ __host__ __device__ name make_##name(T x, T y, T z, T w) { \
    name vector = {x, y, z, w};                                                \
    return vector;                                                             \
  }
HIPIFY_ALIGNED(long4_32a, long)
HIPIFY_ALIGNED(ulong4_32a, unsigned long)
HIPIFY_ALIGNED(longlong4_32a, long long)
HIPIFY_ALIGNED(ulonglong4_32a, unsigned long long)
HIPIFY_ALIGNED(double4_32a, double)
#undef HIPIFY_ALIGNED

#endif
