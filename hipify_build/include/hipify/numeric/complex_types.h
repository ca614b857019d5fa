// Comes before any ROCm header that brings HIP's complex types. On ROCm 5 those have operators, which CUDA's lack and
// projects write for themselves. Read as templates, they yield to the project's.
#ifndef HIPIFY_COMPLEX_TYPES_H
#define HIPIFY_COMPLEX_TYPES_H

#include <hipify/detail/version.h>
#include <hipify/numeric/vectors.h>

#if defined(__cplusplus) && !HIPIFY_HAS_COMPLEX_WITHOUT_OPERATORS
extern "C++" {
#include <cmath>
#pragma push_macro("__host__")
#undef __host__
#ifdef __HIP__
#define __host__          \
  template <class = void> \
  __attribute__((host))
#else
#define __host__ template <class = void>
#endif
#include <hip/hip_complex.h>
#pragma pop_macro("__host__")
}
#endif
#endif
