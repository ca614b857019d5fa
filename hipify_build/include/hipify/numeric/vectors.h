// CUDA's vector types, for any compiler of C or C++: float4 and its kin, with CUDA's layout and CUDA's braces.
//
// Read before HIP's vector header, this one takes its place. The types keep HIP's names, so ROCm's libraries accept
// them and hand-written HIP links with them. If HIP's came first, or HIPIFY_HIP_VECTORS is defined, HIP's stay.
#ifndef HIPIFY_VECTORS_H
#define HIPIFY_VECTORS_H

#if defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H) || defined(HIPIFY_HIP_VECTORS)
#include <hip/hip_vector_types.h>
#include <hipify/numeric/wide_vectors.h>
#else
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#define HIPIFY_CUDA_VECTORS

#define HIPIFY_VECTOR_ALIGNMENT(T, width) \
  __attribute__((aligned(width == 3 ? sizeof(T) : width * sizeof(T) < 16 ? width * sizeof(T) : 16)))

#ifdef __cplusplus
#include <hipify/detail/vector_type.h>
#ifdef HIPIFY_HIP
#include <hipify/detail/texels.h>
#endif
#define HIPIFY_VECTOR(name, T, width, ...) typedef HIP_vector_type<T, width> name;
#else
#define HIPIFY_VECTOR(name, T, width, ...)                \
  typedef struct HIPIFY_VECTOR_ALIGNMENT(T, width) name { \
    __VA_ARGS__;                                          \
  } name;
#endif

// The rest of HIP's headers count on these.
#include <hip/amd_detail/host_defines.h>
#ifndef __HOST_DEVICE__
#define __HOST_DEVICE__ __host__ __device__
#endif

#define HIPIFY_MAKE(name, parameters, ...)                            \
  static __inline__ __host__ __device__ name make_##name parameters { \
    name vector = {__VA_ARGS__};                                      \
    return vector;                                                    \
  }
#define HIPIFY_VECTORS(stem, T, Member)                         \
  HIPIFY_VECTOR(stem##1, T, 1, Member x)                        \
  HIPIFY_VECTOR(stem##2, T, 2, Member x, y)                     \
  HIPIFY_VECTOR(stem##3, T, 3, Member x, y, z)                  \
  HIPIFY_VECTOR(stem##4, T, 4, Member x, y, z, w)               \
  HIPIFY_MAKE(stem##1, (Member x), x)                           \
  HIPIFY_MAKE(stem##2, (Member x, Member y), x, y)              \
  HIPIFY_MAKE(stem##3, (Member x, Member y, Member z), x, y, z) \
  HIPIFY_MAKE(stem##4, (Member x, Member y, Member z, Member w), x, y, z, w)

#ifdef __cplusplus
extern "C++" {
#endif
HIPIFY_VECTORS(char, char, signed char)
HIPIFY_VECTORS(uchar, unsigned char, unsigned char)
HIPIFY_VECTORS(short, short, short)
HIPIFY_VECTORS(ushort, unsigned short, unsigned short)
HIPIFY_VECTORS(int, int, int)
HIPIFY_VECTORS(uint, unsigned, unsigned)
HIPIFY_VECTORS(long, long, long)
HIPIFY_VECTORS(ulong, unsigned long, unsigned long)
HIPIFY_VECTORS(longlong, long long, long long)
HIPIFY_VECTORS(ulonglong, unsigned long long, unsigned long long)
HIPIFY_VECTORS(float, float, float)
HIPIFY_VECTORS(double, double, double)
#ifdef __cplusplus
}
#endif

#undef HIPIFY_VECTORS
#undef HIPIFY_MAKE
#undef HIPIFY_VECTOR
#undef HIPIFY_VECTOR_ALIGNMENT
#endif
#endif
