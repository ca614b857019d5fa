// CUDA's conversions to integers saturate. HIP's are casts, which are undefined for a value out of range.
#ifndef HIPIFY_CONVERSIONS_H
#define HIPIFY_CONVERSIONS_H
#ifdef __cplusplus

#include <hipify/detail/narrow.h>

#define HIPIFY_CONVERTING(Real, word, Integer, mode)                         \
  HIPIFY_DEVICE_FN Integer __##Real##2##word##_##mode(Real x) {              \
    return ::hipify::detail::to_integer<Integer>(x, ::hipify::detail::mode); \
  }
#define HIPIFY_IN_MODE(Real, mode)              \
  HIPIFY_CONVERTING(Real, int, int, mode)       \
  HIPIFY_CONVERTING(Real, uint, unsigned, mode) \
  HIPIFY_CONVERTING(Real, ll, long long, mode)  \
  HIPIFY_CONVERTING(Real, ull, unsigned long long, mode)

extern "C++" {
HIPIFY_IN_MODE(float, rn)
HIPIFY_IN_MODE(float, rz)
HIPIFY_IN_MODE(float, rd)
HIPIFY_IN_MODE(float, ru)
HIPIFY_IN_MODE(double, rn)
HIPIFY_IN_MODE(double, rz)
HIPIFY_IN_MODE(double, rd)
HIPIFY_IN_MODE(double, ru)
}

#undef HIPIFY_IN_MODE
#undef HIPIFY_CONVERTING
#endif
#endif
