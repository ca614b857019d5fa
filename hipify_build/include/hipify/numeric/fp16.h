// cuda_fp16.h on ROCm: HIP's types, with CUDA's full set of functions and CUDA's results.
#ifndef HIPIFY_FP16_H
#define HIPIFY_FP16_H

#if defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__HIP_NO_HALF_OPERATORS__)
#define __HIP_NO_HALF_OPERATORS__ 1
#endif
#if defined(__CUDA_NO_HALF_CONVERSIONS__) && !defined(__HIP_NO_HALF_CONVERSIONS__)
#define __HIP_NO_HALF_CONVERSIONS__ 1
#endif
#if defined(CUDA_NO_HALF) && !defined(HIP_NO_HALF)
#define HIP_NO_HALF 1
#endif

#include <hipify/numeric/vectors.h>

#ifndef __cplusplus
#include <hip/hip_fp16.h>
#else

#include <hipify/detail/base.h>

extern "C++" {
#include <hip/hip_runtime.h>
#ifndef HIPIFY_HIP
#include <hipify/detail/host_half.h>
#else
#include <hipify/detail/device_half.h>
#endif
}
#include <hipify/detail/small_float.h>

extern "C++" {
namespace hipify {
namespace detail {

#ifdef HIPIFY_HIP
// The compiler's own half type gets the GPU's half instructions, packed ones included.
typedef _Float16 native_half2 __attribute__((ext_vector_type(2)));

template <>
struct small_float<__half> {
  typedef binary16 format;
  static HIPIFY_INLINE _Float16 open(const __half& x) { return bit_cast<_Float16>(x); }
  static HIPIFY_INLINE __half close(_Float16 x) { return bit_cast<__half>(x); }
  static HIPIFY_INLINE __half from_float(float x) { return close(static_cast<_Float16>(x)); }
#if __cplusplus >= 201402L
  // Only a derived class can set the value in a constant expression.
  struct constant : __half {
    constexpr explicit constant(_Float16 value) : __half() { data = value; }
  };
  static constexpr __half from_bits(unsigned short bits) {
    return static_cast<const __half&>(constant(__builtin_bit_cast(_Float16, bits)));
  }
#else
  static HIPIFY_INLINE __half from_bits(unsigned short bits) { return bit_cast<__half>(bits); }
#endif
};

template <>
struct small_float<__half2> {
  static HIPIFY_INLINE native_half2 open(const __half2& x) { return bit_cast<native_half2>(x); }
  static HIPIFY_INLINE __half2 close(native_half2 x) { return bit_cast<__half2>(x); }
  static HIPIFY_INLINE __half2 from_floats(float x, float y) {
    return close(native_half2{static_cast<_Float16>(x), static_cast<_Float16>(y)});
  }
};
#else
template <>
struct small_float<__half> {
  typedef binary16 format;
  static float open(const __half& x) { return __half2float(x); }
  static __half close(float x) { return __float2half(x); }
  static __half from_float(float x) { return close(x); }
  static __half from_bits(unsigned short bits) { return bit_cast<__half>(bits); }
};

template <>
struct small_float<__half2> {
  static two_floats open(const __half2& x) { return two_floats{to_float(x.x), to_float(x.y)}; }
  static __half2 close(two_floats x) { return from_floats(x[0], x[1]); }
  static __half2 from_floats(float x, float y) { return __half2(__float2half(x), __float2half(y)); }
};
#endif

#ifdef HIPIFY_GPU_PASS
HIPIFY_DEVICE_INLINE float exp2_for(__half, float x) { return raw_exp2(x); }
HIPIFY_DEVICE_INLINE float sin_for(__half x, float) { return __ocml_sin_f16(open(x)); }
HIPIFY_DEVICE_INLINE float cos_for(__half x, float) { return __ocml_cos_f16(open(x)); }

HIPIFY_INLINE __half fused(__half a, __half b, __half c) {
  return bit_cast<__half>(__builtin_fmaf16(open(a), open(b), open(c)));
}
HIPIFY_INLINE __half2 fused(__half2 a, __half2 b, __half2 c) {
#if __has_builtin(__builtin_elementwise_fma)
  return bit_cast<__half2>(__builtin_elementwise_fma(open(a), open(b), open(c)));
#else
  return bit_cast<__half2>(__ocml_fma_2f16(open(a), open(b), open(c)));
#endif
}
#else
HIPIFY_INLINE __half fused(__half a, __half b, __half c) {
  return convert<__half>(static_cast<double>(to_float(a)) * to_float(b) + to_float(c), rn);
}
HIPIFY_INLINE __half2 fused(__half2 a, __half2 b, __half2 c) {
  return __half2(fused(a.x, b.x, c.x), fused(a.y, b.y, c.y));
}
#endif

#ifdef HIPIFY_GPU_PASS
#if HIPIFY_HAS_ELEMENTWISE_MAXNUM
#define HIPIFY_ON_BOTH(name) __builtin_elementwise_##name##num
#else
#define HIPIFY_ON_BOTH(name) __builtin_elementwise_##name
#endif
#define HIPIFY_EXTREME(pick, name)                                                                                     \
  HIPIFY_INLINE __half pick(__half a, __half b) { return bit_cast<__half>(__builtin_f##name##f16(open(a), open(b))); } \
  HIPIFY_INLINE __half2 pick(__half2 a, __half2 b) { return bit_cast<__half2>(HIPIFY_ON_BOTH(name)(open(a), open(b))); }
#else
#define HIPIFY_EXTREME(pick, name)                                                                              \
  HIPIFY_INLINE __half pick(__half a, __half b) { return convert<__half>(pick(to_float(a), to_float(b)), rn); } \
  HIPIFY_INLINE __half2 pick(__half2 a, __half2 b) { return __half2(pick(a.x, b.x), pick(a.y, b.y)); }
#endif
HIPIFY_EXTREME(maximum, max)
HIPIFY_EXTREME(minimum, min)
#undef HIPIFY_EXTREME
#undef HIPIFY_ON_BOTH

}  // namespace detail
}  // namespace hipify

#include <hipify/detail/half_raw.h>

#define HIPIFY_ONE __half
#define HIPIFY_TWO __half2
#define HIPIFY_FOR_TYPE(of_half, of_bfloat16) of_half
#ifndef __HIP_NO_HALF_OPERATORS__
#define HIPIFY_OPERATORS
#endif
#if !defined(__CUDA_NO_HALF2_OPERATORS__) && !defined(__HIP_NO_HALF2_OPERATORS__) && \
    (!defined(__HIP_NO_HALF_OPERATORS__) || defined(__CUDA_NO_HALF_OPERATORS__))
#define HIPIFY_PAIR_OPERATORS
#endif
#include <hipify/detail/small_float_functions.h>

HIPIFY_FN __half2 __half2half2(__half a) { return __half2(a, a); }
}

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif
#endif
