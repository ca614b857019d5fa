// CUDA's approximate functions, by the formulas that its programming guide gives. HIP makes several of them exact and
// ten times as long, and others lose subnormal numbers.
#ifndef HIPIFY_FAST_MATH_H
#define HIPIFY_FAST_MATH_H
#ifdef __cplusplus

#include <hip/hip_runtime.h>
#include <hipify/detail/base.h>
#include <math.h>

extern "C++" {
namespace hipify {
namespace detail {

constexpr float log2_of_e = 1.44269504f, log2_of_10 = 3.32192809f;

// One instruction each, good to 1 ulp. They take subnormal operands and results for zero.
#ifdef HIPIFY_GPU_PASS
HIPIFY_INLINE float raw_reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }
#else
HIPIFY_INLINE float raw_reciprocal(float x) { return 1 / x; }
#endif
#if defined(HIPIFY_GPU_PASS) && HIPIFY_HAS_RAW_EXP2
HIPIFY_INLINE float raw_exp2(float x) { return __builtin_amdgcn_exp2f(x); }
#else
HIPIFY_INLINE float raw_exp2(float x) { return __builtin_exp2f(x); }
#endif

// The compiler works this out.
HIPIFY_INLINE bool flushes_subnormals() {
#ifdef HIPIFY_GPU_PASS
  return bit_cast<unsigned>(__builtin_canonicalizef(__FLT_DENORM_MIN__)) == 0;
#else
  return false;
#endif
}

}  // namespace detail
}  // namespace hipify

// The reciprocal is zero for the largest divisors, which the compiler forgets when it works one out itself.
HIPIFY_DEVICE_FN float __fdividef(float x, float y) {
  namespace d = ::hipify::detail;
  if (__builtin_constant_p(y) && __builtin_fabsf(y) > 1 / __FLT_MIN__) return x * __builtin_copysignf(0, y);
  const float scale = !d::flushes_subnormals() && __builtin_fabsf(y) < __FLT_MIN__ ? 1 << 24 : 1;
  return x * scale * d::raw_reciprocal(y * scale);
}

// Near zero the subtraction would lose the relative error of 2^-11 that CUDA allows.
HIPIFY_DEVICE_FN float __tanhf(float x) {
  namespace d = ::hipify::detail;
  const float result = __builtin_fmaf(-2, d::raw_reciprocal(d::raw_exp2(x * (2 * d::log2_of_e)) + 1), 1);
  return __builtin_fabsf(x) < 1.0f / 128 ? x : result;
}

#ifdef HIPIFY_HIP
// exp2f and log2f are the GPU's instructions, with a scaling round them unless subnormal numbers are flushed.
HIPIFY_DEVICE_FN float __expf(float x) { return ::exp2f(x * ::hipify::detail::log2_of_e); }
HIPIFY_DEVICE_FN float __exp10f(float x) { return ::exp2f(x * ::hipify::detail::log2_of_10); }
HIPIFY_DEVICE_FN float __log2f(float x) { return ::log2f(x); }
HIPIFY_DEVICE_FN float __logf(float x) { return ::log2f(x) * 0.693147181f; }
HIPIFY_DEVICE_FN float __log10f(float x) { return ::log2f(x) * 0.301029996f; }
HIPIFY_DEVICE_FN float __powf(float x, float y) { return ::exp2f(y * ::log2f(x)); }
HIPIFY_DEVICE_FN float __tanf(float x) { return __sinf(x) * ::hipify::detail::raw_reciprocal(__cosf(x)); }
#endif
}

// For --use_fast_math. The device stage calls these in place of `/` and of the functions that they are named after,
// wherever a call comes from. As under nvcc, constants such as powf(10, 2) come out whole.
#if defined(HIPIFY_FAST_MATH) && defined(HIPIFY_GPU_PASS)
#define HIPIFY_INSTEAD extern "C" __attribute__((device, weak, always_inline))
HIPIFY_INSTEAD float hipify_fast_sinf(float x) { return __sinf(x); }
HIPIFY_INSTEAD float hipify_fast_cosf(float x) { return __cosf(x); }
HIPIFY_INSTEAD void hipify_fast_sincosf(float x, float* sine, float* cosine) { __sincosf(x, sine, cosine); }
HIPIFY_INSTEAD float hipify_fast_tanf(float x) { return __tanf(x); }
HIPIFY_INSTEAD float hipify_fast_tanhf(float x) { return __tanhf(x); }
HIPIFY_INSTEAD float hipify_fast_expf(float x) { return __expf(x); }
HIPIFY_INSTEAD float hipify_fast_exp10f(float x) {
  return __builtin_constant_p(x) ? __builtin_powf(10, x) : __exp10f(x);
}
HIPIFY_INSTEAD float hipify_fast_logf(float x) { return __logf(x); }
HIPIFY_INSTEAD float hipify_fast_log10f(float x) { return __builtin_constant_p(x) ? __builtin_log10f(x) : __log10f(x); }
HIPIFY_INSTEAD float hipify_fast_powf(float x, float y) {
  return __builtin_constant_p(x) && __builtin_constant_p(y) ? __builtin_powf(x, y) : __powf(x, y);
}
#ifndef HIPIFY_PRECISE_DIVISION
HIPIFY_INSTEAD float hipify_fast_division(float x, float y) {
  return __builtin_constant_p(x) && __builtin_constant_p(y) ? x / y : __fdividef(x, y);
}
#endif
#ifndef HIPIFY_PRECISE_ROOTS
HIPIFY_INSTEAD float hipify_fast_sqrtf(float x) {
  return __builtin_constant_p(x) || !::hipify::detail::flushes_subnormals() ? ::sqrtf(x) : __builtin_amdgcn_sqrtf(x);
}
#endif
#undef HIPIFY_INSTEAD
#endif
#endif
#endif
