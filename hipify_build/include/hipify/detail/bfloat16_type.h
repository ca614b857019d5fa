// The bfloat16 types where HIP's cannot serve: before ROCm 6.2 they are missing or have no conversions, and only a
// HIP compiler can read them. Names and layout are HIP's, so that host and device files link.
#ifndef HIPIFY_DETAIL_BFLOAT16_TYPE_H
#define HIPIFY_DETAIL_BFLOAT16_TYPE_H

#ifdef _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_
#error \
    "This ROCm's <hip/hip_bf16.h> lacks what CUDA code needs. Include <hipify/numeric/bf16.h> instead of it, or before it."
#endif
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

#include <hipify/detail/bfloat16_members.h>

typedef struct __attribute__((aligned(2))) {
  unsigned short x;
} __hip_bfloat16_raw;

typedef struct __attribute__((aligned(4))) {
  unsigned short x, y;
} __hip_bfloat162_raw;

#define HIPIFY_INTEGER(T)                                                                                      \
  HIPIFY_INLINE __hip_bfloat16(T x)                                                                            \
      : __x(hipify::detail::narrow<hipify::detail::brain16>(static_cast<long long>(x), hipify::detail::rn)) {} \
  HIPIFY_TO_INTEGER(T)
#define HIPIFY_TO_INTEGER(T) \
  HIPIFY_INLINE operator T() const { return hipify::detail::to_integer<T>(operator float(), hipify::detail::rz); }

struct __attribute__((aligned(2))) __hip_bfloat16 {
  __hip_bfloat16() = default;
  HIPIFY_INLINE constexpr __hip_bfloat16(const __hip_bfloat16_raw& raw) : __x(raw.x) {}
  HIPIFY_INLINE __hip_bfloat16(float x) : __x(static_cast<unsigned short>(hipify::detail::nearest_top(x) >> 16)) {}
  HIPIFY_INLINE __hip_bfloat16(double x)
      : __x(hipify::detail::narrow<hipify::detail::brain16>(x, hipify::detail::rn)) {}
  HIPIFY_INTEGER(short)
  HIPIFY_INTEGER(unsigned short)
  HIPIFY_INTEGER(int)
  HIPIFY_INTEGER(unsigned)
  HIPIFY_TO_INTEGER(long)
  HIPIFY_TO_INTEGER(unsigned long)
  HIPIFY_TO_INTEGER(long long)
  HIPIFY_TO_INTEGER(unsigned long long)
  HIPIFY_TO_INTEGER(char)
  HIPIFY_TO_INTEGER(signed char)
  HIPIFY_TO_INTEGER(unsigned char)
  HIPIFY_BFLOAT16_MEMBERS

  HIPIFY_INLINE operator float() const { return hipify::detail::bit_cast<float>(static_cast<unsigned>(__x) << 16); }
  HIPIFY_INLINE constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  HIPIFY_INLINE operator __hip_bfloat16_raw() const { return __hip_bfloat16_raw{__x}; }
  HIPIFY_INLINE operator __hip_bfloat16_raw() const volatile { return __hip_bfloat16_raw{__x}; }
  template <class = void>
  HIPIFY_INLINE void operator=(const __hip_bfloat16_raw& raw) volatile {
    __x = raw.x;
  }

 protected:
  unsigned short __x;
};

#undef HIPIFY_INTEGER
#undef HIPIFY_TO_INTEGER

struct __attribute__((aligned(4))) __hip_bfloat162 {
  __hip_bfloat16 x, y;

  __hip_bfloat162() = default;
  HIPIFY_INLINE constexpr __hip_bfloat162(const __hip_bfloat16& low, const __hip_bfloat16& high) : x(low), y(high) {}
  HIPIFY_INLINE constexpr __hip_bfloat162(const __hip_bfloat162_raw& raw)
      : x(__hip_bfloat16_raw{raw.x}), y(__hip_bfloat16_raw{raw.y}) {}
  // HIP writes this constructor out, which decides how the type is passed between host and device files.
  HIPIFY_INLINE constexpr __hip_bfloat162(const __hip_bfloat162& other) : x(other.x), y(other.y) {}
  __hip_bfloat162& operator=(const __hip_bfloat162&) = default;
  HIPIFY_INLINE operator __hip_bfloat162_raw() const { return hipify::detail::bit_cast<__hip_bfloat162_raw>(*this); }
};
#endif
