// CUDA's maths functions beyond the standard's: their host versions, and their overloads for float.
#ifndef HIPIFY_HOST_MATH_H
#define HIPIFY_HOST_MATH_H
#ifdef __HIP__

#include <hipify/runtime/compiler.h>

extern "C++" {
#include <type_traits>

namespace hipify {
namespace host_math {

// Long double leaves enough spare digits for plain formulas to round well to double.
typedef long double wide;
constexpr wide pi = 3.14159265358979323846264338327950288L;

inline wide sin_pi(wide x) {
  const wide turn = __builtin_remainderl(x, 2), size = __builtin_fabsl(turn);
  if (size == 0 || size == 1) return __builtin_copysignl(0, x);
  return __builtin_copysignl(__builtin_sinl(pi * (size > 0.5L ? 1 - size : size)), turn);
}

inline wide cos_pi(wide x) { return __builtin_sinl(pi * (0.5L - __builtin_fabsl(__builtin_remainderl(x, 2)))); }

inline wide scaled_erfc(wide x) {
  if (!(x > 50)) return __builtin_expl(x * x) * __builtin_erfcl(x);
  wide fraction = x;
  for (int k = 12; k > 0; --k) fraction = x + k / (2 * fraction);
  return 1 / (__builtin_sqrtl(pi) * fraction);
}

inline wide inverse_erf_near_zero(wide y) {
  wide x = y;
  for (int step = 0; step < 6 && y != 0; ++step) {
    x -= (__builtin_erfl(x) - y) * __builtin_expl(x * x) * __builtin_sqrtl(pi) / 2;
  }
  return x;
}

// Newton's method on log erfc, which is concave, so that it converges from any start.
inline wide inverse_erfc(wide y) {
  if (!(y > 0 && y < 2)) return y == 0 ? __builtin_infl() : y == 2 ? -__builtin_infl() : __builtin_nanl("");
  if (y > 0.5L) return y < 1.5L ? inverse_erf_near_zero(1 - y) : -inverse_erfc(2 - y);
  wide x = __builtin_sqrtl(-__builtin_logl(y));
  for (int step = 0; step < 8; ++step) {
    x += __builtin_logl(__builtin_erfcl(x) / y) * scaled_erfc(x) * __builtin_sqrtl(pi) / 2;
  }
  return x;
}

inline wide inverse_erf(wide y) {
  const wide size = __builtin_fabsl(y);
  return size < 0.5L ? inverse_erf_near_zero(y) : __builtin_copysignl(inverse_erfc(1 - size), y);
}

}  // namespace host_math
}  // namespace hipify

// Only a float itself picks these, so that an integer argument still goes to the double function.
#define HIPIFY_FOR_FLOAT template <class Real, typename std::enable_if<std::is_same<Real, float>::value, int>::type = 0>
#define HIPIFY_FLOAT_OVERLOAD(name) \
  HIPIFY_FOR_FLOAT __host__ __device__ float name(Real x) { return name##f(x); }

// As templates these yield to the C library's, where that is new enough to have them, and to a project's own.
#define HIPIFY_HOST_MATH(name, result)            \
  template <class = void>                         \
  __host__ double name(double argument) {         \
    using namespace ::hipify::host_math;          \
    const wide x = argument;                      \
    return static_cast<double>(result);           \
  }                                               \
  template <class = void>                         \
  __host__ float name##f(float x) {               \
    return static_cast<float>(name<>(double{x})); \
  }                                               \
  HIPIFY_FLOAT_OVERLOAD(name)
HIPIFY_HOST_MATH(rsqrt, wide{1} / __builtin_sqrtl(x))
HIPIFY_HOST_MATH(rcbrt, wide{1} / __builtin_cbrtl(x))
HIPIFY_HOST_MATH(sinpi, sin_pi(x))
HIPIFY_HOST_MATH(cospi, cos_pi(x))
HIPIFY_HOST_MATH(erfcx, scaled_erfc(x))
HIPIFY_HOST_MATH(erfinv, inverse_erf(x))
HIPIFY_HOST_MATH(erfcinv, inverse_erfc(x))
HIPIFY_HOST_MATH(normcdf, __builtin_erfcl(-x / __builtin_sqrtl(2)) / 2)
HIPIFY_HOST_MATH(normcdfinv, -__builtin_sqrtl(2) * inverse_erfc(2 * x))
#undef HIPIFY_HOST_MATH

template <class = void>
__host__ void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi<>(x);
  *cosine = cospi<>(x);
}
template <class = void>
__host__ void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif<>(x);
  *cosine = cospif<>(x);
}

HIPIFY_FLOAT_OVERLOAD(exp10)
HIPIFY_FOR_FLOAT __host__ __device__ void sincos(float x, Real* sine, Real* cosine) { sincosf(x, sine, cosine); }
HIPIFY_FOR_FLOAT __host__ __device__ void sincospi(float x, Real* sine, Real* cosine) { sincospif(x, sine, cosine); }
#undef HIPIFY_FLOAT_OVERLOAD
#undef HIPIFY_FOR_FLOAT
}

#endif
#endif
