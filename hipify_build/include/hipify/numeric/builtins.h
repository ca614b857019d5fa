// nvcc sends the compiler's own maths functions to its device library. clang would find some missing, and make others
// from the GPU's coarse instructions.
#ifndef HIPIFY_BUILTINS_H
#define HIPIFY_BUILTINS_H

#if defined(__HIP_DEVICE_COMPILE__) && defined(__cplusplus)
#include <hipify/detail/base.h>
#include <math.h>

extern "C++" {
namespace hipify {
namespace builtin {
#define HIPIFY_ONE(name)                                    \
  HIPIFY_INLINE double name(double x) { return ::name(x); } \
  HIPIFY_INLINE float name##f(float x) { return ::name##f(x); }
#define HIPIFY_TWO(name)                                                 \
  HIPIFY_INLINE double name(double x, double y) { return ::name(x, y); } \
  HIPIFY_INLINE float name##f(float x, float y) { return ::name##f(x, y); }
HIPIFY_ONE(acos)
HIPIFY_ONE(acosh)
HIPIFY_ONE(asin)
HIPIFY_ONE(asinh)
HIPIFY_ONE(atan)
HIPIFY_ONE(atanh)
HIPIFY_ONE(cbrt)
HIPIFY_ONE(cos)
HIPIFY_ONE(cosh)
HIPIFY_ONE(erf)
HIPIFY_ONE(erfc)
HIPIFY_ONE(exp)
HIPIFY_ONE(exp10)
HIPIFY_ONE(exp2)
HIPIFY_ONE(expm1)
HIPIFY_ONE(lgamma)
HIPIFY_ONE(log)
HIPIFY_ONE(log10)
HIPIFY_ONE(log1p)
HIPIFY_ONE(log2)
HIPIFY_ONE(logb)
HIPIFY_ONE(sin)
HIPIFY_ONE(sinh)
HIPIFY_ONE(tan)
HIPIFY_ONE(tanh)
HIPIFY_ONE(tgamma)
HIPIFY_TWO(atan2)
HIPIFY_TWO(fdim)
HIPIFY_TWO(hypot)
HIPIFY_TWO(nextafter)
HIPIFY_TWO(pow)
HIPIFY_TWO(remainder)
#undef HIPIFY_ONE
#undef HIPIFY_TWO
}  // namespace builtin
}  // namespace hipify
}
#define HIPIFY_BUILTIN(name, original) hipify::builtin::name
#else
#define HIPIFY_BUILTIN(name, original) original
#endif

#endif
