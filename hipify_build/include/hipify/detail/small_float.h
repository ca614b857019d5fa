// What half and bfloat16 have in common, written once for both.
#ifndef HIPIFY_DETAIL_SMALL_FLOAT_H
#define HIPIFY_DETAIL_SMALL_FLOAT_H

#include <hipify/detail/coherent.h>
#include <hipify/detail/narrow.h>
#include <hipify/numeric/fast_math.h>
#include <math.h>

extern "C++" {
namespace hipify {
namespace detail {

// For each of the four types: open() gives something with arithmetic operators, and close() rounds that back.
// The scalar types also have from_float(), from_bits() and a `format`; the pairs have from_floats().
template <class T>
struct small_float;

template <class T>
HIPIFY_INLINE auto open(const T& x) -> decltype(small_float<T>::open(x)) {
  return small_float<T>::open(x);
}

template <class T>
HIPIFY_INLINE float to_float(const T& x) {
  return static_cast<float>(small_float<T>::open(x));
}

typedef float two_floats __attribute__((vector_size(8)));

template <class T, class Wide>
HIPIFY_INLINE T convert(Wide x, rounding mode) {
  return bit_cast<T>(narrow<typename small_float<T>::format>(x, mode));
}

// The nearest value, moved a step if it lies on the wrong side of x.
template <class T>
HIPIFY_INLINE T convert(float x, rounding mode) {
  const T nearest = small_float<T>::from_float(x);
  const bool up = mode == ru || (mode == rz && x < 0);
  if (mode == rn || !(up ? to_float(nearest) < x : to_float(nearest) > x)) return nearest;
  return bit_cast<T>(static_cast<unsigned short>(bit_cast<unsigned short>(nearest) + (up == (x > 0) ? 1 : -1)));
}

template <class T, class Integer>
HIPIFY_INLINE T from_integer(Integer x, rounding mode) {
  const bool negative = !(x > 0) && x != 0;
  const unsigned long long word = static_cast<unsigned long long>(x), magnitude = negative ? 0 - word : word;
  // Float holds 24 bits, and in half anything longer overflows either way.
  if (small_float<T>::format::bias < 24 || magnitude <= 1u << 24) return convert<T>(static_cast<float>(x), mode);
  return bit_cast<T>(encode<typename small_float<T>::format>(negative, magnitude, 0, mode));
}

#ifdef HIPIFY_HIP
// Floats that are good enough to be rounded to the type of the first argument. Half has cheaper ones.
template <class T>
HIPIFY_DEVICE_INLINE float exp2_for(T, float x) {
  return ::exp2f(x);
}
template <class T>
HIPIFY_DEVICE_INLINE float sin_for(T, float x) {
  return ::sinf(x);
}
template <class T>
HIPIFY_DEVICE_INLINE float cos_for(T, float x) {
  return ::cosf(x);
}
#endif

// A NaN loses to a number, and -0 is below +0: what the GPU's instructions do, and the C library may not.
#ifdef HIPIFY_GPU_PASS
HIPIFY_INLINE float maximum(float a, float b) { return __builtin_fmaxf(a, b); }
HIPIFY_INLINE float minimum(float a, float b) { return __builtin_fminf(a, b); }
#else
HIPIFY_INLINE float maximum(float a, float b) { return a != a || a < b || (a == b && __builtin_signbit(a)) ? b : a; }
HIPIFY_INLINE float minimum(float a, float b) { return -maximum(-a, -b); }
#endif

}  // namespace detail
}  // namespace hipify
}
#endif
