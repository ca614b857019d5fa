// CUDA scales the operands of a complex modulus and quotient. HIP squares them, which overflows from 2e19 in float.
#ifndef HIPIFY_COMPLEX_H
#define HIPIFY_COMPLEX_H

#include <hipify/numeric/complex_types.h>

#include <hip/hip_runtime.h>

#include <hip/hip_complex.h>
#include <math.h>

#define HIPIFY_COMPLEX(Complex, Real, f)                                                         \
  __host__ __device__ static inline Real hipifyCabs##f(Complex z) { return hypot##f(z.x, z.y); } \
  __host__ __device__ static inline Complex hipifyCdiv##f(Complex p, Complex q) {                \
    const Real shrink = 1 / (fabs##f(q.x) + fabs##f(q.y));                                       \
    const Real a = p.x * shrink, b = p.y * shrink, c = q.x * shrink, d = q.y * shrink;           \
    const Real norm = c * c + d * d;                                                             \
    return make_##Complex((a * c + b * d) / norm, (b * c - a * d) / norm);                       \
  }
HIPIFY_COMPLEX(hipFloatComplex, float, f)
HIPIFY_COMPLEX(hipDoubleComplex, double, )
#undef HIPIFY_COMPLEX

#endif
