// CUDA's arithmetic and conversions with a stated rounding mode.
//
// HIP lacks the directed arithmetic, fuses its _rn products into later sums, and approximates its _rn roots.
// A directed result here is the nearest one, moved a step if the exact result lies on the wrong side of it.
#ifndef HIPIFY_ROUNDING_H
#define HIPIFY_ROUNDING_H
#ifdef __cplusplus

#include <hip/hip_runtime.h>
#include <hipify/detail/narrow.h>
#include <hipify/numeric/fast_math.h>
#include <math.h>

extern "C++" {
namespace hipify {
namespace detail {

HIPIFY_INLINE float root(float x) { return ::sqrtf(x); }
HIPIFY_INLINE double root(double x) { return ::sqrt(x); }
HIPIFY_INLINE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
HIPIFY_INLINE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
HIPIFY_INLINE float step(float x, int by) { return bit_cast<float>(bit_cast<int>(x) + by); }
HIPIFY_INLINE double step(double x, int by) { return bit_cast<double>(bit_cast<long long>(x) + by); }
template <class T>
HIPIFY_INLINE bool is_finite(T x) {
  return __builtin_isfinite(x);
}

// `excess` has the sign of the exact result less `nearest`.
template <class T, class Excess>
HIPIFY_INLINE T direct(T nearest, Excess excess, rounding mode) {
  const bool negative = __builtin_signbit(nearest);
  const bool up = mode == ru || (mode == rz && negative);
  return (up ? excess > 0 : excess < 0) ? step(nearest, up != negative ? 1 : -1) : nearest;
}

// Afterwards `high` is the rounded sum and `low` exactly what that lost.
template <class T>
HIPIFY_INLINE void two_sum(T& high, T& low) {
  HIPIFY_NO_FMA
  const bool ordered = (high < 0 ? -high : high) >= (low < 0 ? -low : low);
  const T big = ordered ? high : low, little = ordered ? low : high;
  high = big + little;
  low = little - (high - big);
}

// Has the sign of the exact sum, provided that no part of it overflows and that `low` is below the last bit of `high`.
HIPIFY_INLINE double sign_of_sum(double low, double high, double c, double d) {
  two_sum(c, low), two_sum(c, high);
  two_sum(d, low), two_sum(d, high), two_sum(d, c);
  return d != 0 ? d : c != 0 ? c : high != 0 ? high : low;
}

// These have the sign of the exact a * b + c - rounded, for finite numbers.
HIPIFY_INLINE double excess(float a, float b, float c, float rounded) {
  HIPIFY_NO_FMA
  return sign_of_sum(0, static_cast<double>(a) * b, c, -static_cast<double>(rounded));
}
HIPIFY_INLINE double excess(double a, double b, double c, double rounded) {
  HIPIFY_NO_FMA
  if (a == 0 || b == 0) return c - rounded;
  // Scaling the product to about 1 keeps its low half from underflowing.
  int a_exponent, b_exponent;
  a = ::frexp(a, &a_exponent), b = ::frexp(b, &b_exponent);
  const double high = a * b, tiny = 1e-60;
  if (c == rounded) return high;
  const int scale = -a_exponent - b_exponent;
  double addend = ::ldexp(c, scale);
  if (c != 0 && __builtin_fabs(addend) < tiny) addend = __builtin_copysign(tiny, c);  // only its sign counts
  return sign_of_sum(fused(a, b, -high), high, addend, -::ldexp(rounded, scale));
}

template <class T>
HIPIFY_INLINE T add(T a, T b, rounding mode) {
  HIPIFY_NO_FMA
  if (mode == rn || !is_finite(a) || !is_finite(b)) return a + b;
  T sum = a, lost = b;
  two_sum(sum, lost);
  // Only when rounding down is the sum of opposites -0.
  if (sum == 0 && mode == rd) return __builtin_signbit(a) || __builtin_signbit(b) ? -T(0) : T(0);
  return direct(sum, is_finite(sum) ? lost : -sum, mode);
}

template <class T>
HIPIFY_INLINE T multiply(T a, T b, rounding mode) {
  HIPIFY_NO_FMA
  const T product = a * b;
  if (mode == rn || !is_finite(a) || !is_finite(b)) return product;
  if (sizeof(T) == sizeof(float)) return direct(product, static_cast<double>(a) * b - product, mode);
  return direct(product, is_finite(product) ? excess(a, b, T(0), product) : -product, mode);
}

template <class T>
HIPIFY_INLINE T multiply_add(T a, T b, T c, rounding mode) {
  const T result = fused(a, b, c);
  if (mode == rn || !is_finite(a) || !is_finite(b) || !is_finite(c)) return result;
  const double lost = is_finite(result) ? excess(a, b, c, result) : -result;
  if (result == 0 && lost == 0 && mode == rd) return a != 0 && b != 0 ? -T(0) : add(a * b, c, rd);
  return direct(result, lost, mode);
}

template <class T>
HIPIFY_INLINE T divide(T a, T b, rounding mode) {
  const T quotient = a / b;
  if (mode == rn || !is_finite(a) || !is_finite(b) || b == 0) return quotient;
  if (!is_finite(quotient)) return direct(quotient, -quotient, mode);
  const double overshoot = excess(quotient, b, T(0), a);
  return direct(quotient, b < 0 ? overshoot : -overshoot, mode);
}

template <class T>
HIPIFY_INLINE T square_root(T a, rounding mode) {
  const T result = root(a);
  return mode == rn || !is_finite(result) ? result : direct(result, -excess(result, result, T(0), a), mode);
}

}  // namespace detail
}  // namespace hipify

#define HIPIFY_ARITHMETIC(T, f, mode)                                                                          \
  HIPIFY_FN T __##f##add_##mode(T a, T b) { return ::hipify::detail::add(a, b, ::hipify::detail::mode); }      \
  HIPIFY_FN T __##f##sub_##mode(T a, T b) { return ::hipify::detail::add(a, -b, ::hipify::detail::mode); }     \
  HIPIFY_FN T __##f##mul_##mode(T a, T b) { return ::hipify::detail::multiply(a, b, ::hipify::detail::mode); } \
  HIPIFY_FN T __##f##div_##mode(T a, T b) { return ::hipify::detail::divide(a, b, ::hipify::detail::mode); }   \
  HIPIFY_FN T __##f##rcp_##mode(T a) { return ::hipify::detail::divide(T(1), a, ::hipify::detail::mode); }     \
  HIPIFY_FN T __##f##sqrt_##mode(T a) { return ::hipify::detail::square_root(a, ::hipify::detail::mode); }
#define HIPIFY_FUSED(T, name, mode) \
  HIPIFY_FN T name##_##mode(T a, T b, T c) { return ::hipify::detail::multiply_add(a, b, c, ::hipify::detail::mode); }
#define HIPIFY_ON_PAIRS(op, mode)                                          \
  HIPIFY_FN float2 __f##op##2_##mode(float2 a, float2 b) {                 \
    return float2{__f##op##_##mode(a.x, b.x), __f##op##_##mode(a.y, b.y)}; \
  }
#define HIPIFY_ANY_MODE(mode)                                                  \
  HIPIFY_ARITHMETIC(float, f, mode)                                            \
  HIPIFY_ARITHMETIC(double, d, mode)                                           \
  HIPIFY_FUSED(float, __fmaf, mode)                                            \
  HIPIFY_FUSED(float, __fmaf_ieee, mode)                                       \
  HIPIFY_FUSED(double, __fma, mode)                                            \
  HIPIFY_ON_PAIRS(add, mode)                                                   \
  HIPIFY_ON_PAIRS(mul, mode)                                                   \
  HIPIFY_FN float2 __ffma2_##mode(float2 a, float2 b, float2 c) {              \
    return float2{__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)}; \
  }
HIPIFY_ANY_MODE(rn)
HIPIFY_ANY_MODE(rz)
HIPIFY_ANY_MODE(rd)
HIPIFY_ANY_MODE(ru)

HIPIFY_FN float __frsqrt_rn(float x) { return static_cast<float>(1 / ::hipify::detail::root(static_cast<double>(x))); }
HIPIFY_FN float __saturatef(float x) { return ::hipify::detail::saturate(x); }

// Older versions ignore the mode of a conversion, and take the argument of __uint2double_rn as signed.
#if !defined(HIPIFY_HIP) || !HIPIFY_HAS_ROUNDED_CONVERSIONS
#define HIPIFY_CONVERTING(name, From, Wide, To, Format, mode)                    \
  HIPIFY_FN To name##_##mode(From x) {                                           \
    namespace d = ::hipify::detail;                                              \
    return d::bit_cast<To>(d::narrow<d::Format>(static_cast<Wide>(x), d::mode)); \
  }
#define HIPIFY_DIRECTED(mode)                                                                   \
  HIPIFY_CONVERTING(__double2float, double, double, float, binary32, mode)                      \
  HIPIFY_CONVERTING(__int2float, int, long long, float, binary32, mode)                         \
  HIPIFY_CONVERTING(__uint2float, unsigned, long long, float, binary32, mode)                   \
  HIPIFY_CONVERTING(__ll2float, long long, long long, float, binary32, mode)                    \
  HIPIFY_CONVERTING(__ull2float, unsigned long long, unsigned long long, float, binary32, mode) \
  HIPIFY_CONVERTING(__ll2double, long long, long long, double, binary64, mode)                  \
  HIPIFY_CONVERTING(__ull2double, unsigned long long, unsigned long long, double, binary64, mode)
HIPIFY_DIRECTED(rz)
HIPIFY_DIRECTED(rd)
HIPIFY_DIRECTED(ru)
HIPIFY_FN double __uint2double_rn(unsigned x) { return x; }
HIPIFY_FN double __uint2double_rn(int x) { return static_cast<unsigned>(x); }
template <class T, class... None>
HIPIFY_INLINE double __uint2double_rn(T x, None...) {
  return static_cast<unsigned>(x);
}
#endif
}

#undef HIPIFY_ARITHMETIC
#undef HIPIFY_FUSED
#undef HIPIFY_ON_PAIRS
#undef HIPIFY_ANY_MODE
#undef HIPIFY_CONVERTING
#undef HIPIFY_DIRECTED
#endif
#endif
