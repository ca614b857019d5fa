// Where HIP's vector types are in force, those of 32 bytes get CUDA's alignment of 16, so that a struct which holds one
// is laid out as in the translated units. HIP aligns them to 32.
#if defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H) && !defined(HIPIFY_CUDA_VECTORS) && defined(__cplusplus) && \
    !defined(HIPIFY_WIDE_VECTORS_H)
#define HIPIFY_WIDE_VECTORS_H

typedef long4 hipify_long4 __attribute__((aligned(16)));
typedef ulong4 hipify_ulong4 __attribute__((aligned(16)));
typedef longlong4 hipify_longlong4 __attribute__((aligned(16)));
typedef ulonglong4 hipify_ulonglong4 __attribute__((aligned(16)));
typedef double4 hipify_double4 __attribute__((aligned(16)));
#define long4 hipify_long4
#define ulong4 hipify_ulong4
#define longlong4 hipify_longlong4
#define ulonglong4 hipify_ulonglong4
#define double4 hipify_double4
#endif
