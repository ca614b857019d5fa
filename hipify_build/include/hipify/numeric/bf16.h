// cuda_bf16.h on ROCm: types with HIP's names, with CUDA's full set of functions and CUDA's results.
#ifndef HIPIFY_BF16_H
#define HIPIFY_BF16_H

#include <hipify/numeric/fp16.h>

#ifdef __cplusplus
extern "C++" {
#include <hipify/detail/bfloat16_members.h>

#if defined(HIPIFY_HIP) && HIPIFY_HAS_UNTRIED_BFLOAT16 && !defined(__HIPCC_RTC__)
#include <hip/hip_bf16.h>
#elif defined(HIPIFY_HIP) && HIPIFY_HAS_BFLOAT16_CLASS && !defined(__HIPCC_RTC__)
// A conversion has to be a member, and a class of our own would not suit ROCm's libraries. So the members go in at the
// one `protected` of HIP's header, once the headers that it includes have been read.
#include <algorithm>
#include <climits>
#include <cmath>
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
// HIP's casts to integers are undefined out of range. CUDA's saturate.
#define HIPIFY_SATURATING(T)                                                              \
  HIPIFY_INLINE operator T() const HIPIFY_OVERRIDE {                                      \
    return ::hipify::detail::to_integer<T>(this->operator float(), ::hipify::detail::rz); \
  }
#define HIPIFY_BOTH_SIGNS(T) HIPIFY_SATURATING(signed T) HIPIFY_SATURATING(unsigned T)
// Before ROCm 7 its rounding is three times as long, with branches.
#define HIPIFY_FROM_FLOAT                                                           \
  HIPIFY_INLINE __hip_bfloat16(float x) HIPIFY_OVERRIDE                             \
      : __x(static_cast<unsigned short>(::hipify::detail::nearest_top(x) >> 16)) {} \
  HIPIFY_INLINE __hip_bfloat16& operator=(float x) HIPIFY_OVERRIDE { return *this = __hip_bfloat16(x); }
#define protected                                                                                                    \
 public:                                                                                                             \
  HIPIFY_BFLOAT16_MEMBERS HIPIFY_FROM_FLOAT HIPIFY_SATURATING(char) HIPIFY_BOTH_SIGNS(char) HIPIFY_BOTH_SIGNS(short) \
      HIPIFY_BOTH_SIGNS(int) HIPIFY_BOTH_SIGNS(long) HIPIFY_BOTH_SIGNS(long long) protected
#include <hip/hip_bf16.h>
#undef protected
#undef HIPIFY_FROM_FLOAT
#undef HIPIFY_BOTH_SIGNS
#undef HIPIFY_SATURATING
#pragma clang diagnostic pop
#else
#include <hipify/detail/bfloat16_type.h>
#endif

namespace hipify {
namespace detail {

template <>
struct small_float<__hip_bfloat16> {
  typedef brain16 format;
  static HIPIFY_INLINE float open(const __hip_bfloat16& x) {
    return bit_cast<float>(static_cast<unsigned>(bit_cast<unsigned short>(x)) << 16);
  }
  static HIPIFY_INLINE __hip_bfloat16 from_top(unsigned word) {
    return bit_cast<__hip_bfloat16>(static_cast<unsigned short>(word >> 16));
  }
  static HIPIFY_INLINE __hip_bfloat16 close(float x) { return from_top(nearest_top_of_result(x)); }
  static HIPIFY_INLINE __hip_bfloat16 from_float(float x) { return from_top(nearest_top(x)); }
  template <class Raw = __hip_bfloat16_raw>  // a template, since not every ROCm's constructor is constexpr
  static HIPIFY_INLINE constexpr __hip_bfloat16 from_bits(unsigned short bits) {
    return Raw{bits};
  }
};

// Float has over twice the digits, so rounding one of the four basic operations through it equals rounding once.
template <>
struct small_float<__hip_bfloat162> {
  static HIPIFY_INLINE two_floats open(const __hip_bfloat162& x) {
    const unsigned word = bit_cast<unsigned>(x);
    return two_floats{bit_cast<float>(word << 16), bit_cast<float>(word & 0xffff0000)};
  }
  static HIPIFY_INLINE __hip_bfloat162 from_tops(unsigned low, unsigned high) {
    return bit_cast<__hip_bfloat162>(both_tops(low, high));
  }
  static HIPIFY_INLINE __hip_bfloat162 close(two_floats x) {
    return from_tops(nearest_top_of_result(x[0]), nearest_top_of_result(x[1]));
  }
  static HIPIFY_INLINE __hip_bfloat162 from_floats(float x, float y) {
    return from_tops(nearest_top(x), nearest_top(y));
  }
};

HIPIFY_INLINE unsigned fused_top(float a, float b, float c) {
  const float sum = __builtin_fmaf(a, b, c);
  return nearest_top_of_sum(sum, __builtin_fmaf(a, b, -sum) + c);
}
HIPIFY_INLINE __hip_bfloat16 fused(__hip_bfloat16 a, __hip_bfloat16 b, __hip_bfloat16 c) {
  return small_float<__hip_bfloat16>::from_top(fused_top(open(a), open(b), open(c)));
}
HIPIFY_INLINE __hip_bfloat162 fused(__hip_bfloat162 a, __hip_bfloat162 b, __hip_bfloat162 c) {
  const two_floats x = open(a), y = open(b), z = open(c);
  return small_float<__hip_bfloat162>::from_tops(fused_top(x[0], y[0], z[0]), fused_top(x[1], y[1], z[1]));
}

// The result is an operand, so it needs no rounding.
#define HIPIFY_EXTREME(pick)                                                                          \
  HIPIFY_INLINE __hip_bfloat16 pick(__hip_bfloat16 a, __hip_bfloat16 b) {                             \
    return small_float<__hip_bfloat16>::from_top(bit_cast<unsigned>(pick(open(a), open(b))));         \
  }                                                                                                   \
  HIPIFY_INLINE __hip_bfloat162 pick(__hip_bfloat162 a, __hip_bfloat162 b) {                          \
    return small_float<__hip_bfloat162>::from_tops(bit_cast<unsigned>(pick(open(a)[0], open(b)[0])),  \
                                                   bit_cast<unsigned>(pick(open(a)[1], open(b)[1]))); \
  }
HIPIFY_EXTREME(maximum)
HIPIFY_EXTREME(minimum)
#undef HIPIFY_EXTREME

}  // namespace detail
}  // namespace hipify

#define HIPIFY_ONE __hip_bfloat16
#define HIPIFY_TWO __hip_bfloat162
#define HIPIFY_FOR_TYPE(of_half, of_bfloat16) of_bfloat16
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define HIPIFY_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define HIPIFY_PAIR_OPERATORS
#endif
#include <hipify/detail/small_float_functions.h>

HIPIFY_FN __hip_bfloat16 __float2bfloat16(float a) { return __hip_bfloat16(a); }
HIPIFY_FN float __bfloat162float(__hip_bfloat16 a) { return ::hipify::detail::to_float(a); }
HIPIFY_FN __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 a) { return __hip_bfloat162(a, a); }
}

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif
#endif
