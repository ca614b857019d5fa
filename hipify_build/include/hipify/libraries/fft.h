// cuFFT's plans are integers, and hipFFT's are pointers. A table pairs them. All else is hipFFT's, numbers included.
// A file's build may skip the code that names these, and then needs no such library.
#if !defined(HIPIFY_FFT_H) && __has_include(<hipfft/hipfft.h>)
#define HIPIFY_FFT_H

#include <hipify/libraries/adapting.h>
#include <hipify/numeric/complex_types.h>
#include <hipify/runtime/api.h>

#include <hipfft/hipfft.h>

typedef int cufftHandle;

#define CUFFT_LICENSE_ERROR ((hipfftResult)15)  // CUDA 13 dropped it

#define HIPIFY_MOST_PLANS (1 << 16)

#ifdef __cplusplus
extern "C" {
#endif
extern hipfftHandle hipify_fft_plans[HIPIFY_MOST_PLANS];
__attribute__((weak, visibility("default"))) hipfftHandle hipify_fft_plans[HIPIFY_MOST_PLANS];
#ifdef __cplusplus
}
#endif

// hipFFT's plan, or null. Programs take 0 and -1 to mean none.
static inline hipfftHandle hipifyFftPlan(cufftHandle plan) {
  return plan > 0 && plan < HIPIFY_MOST_PLANS ? __atomic_load_n(hipify_fft_plans + plan, __ATOMIC_ACQUIRE) : 0;
}

// Follows a call that made `*made`, and gave `status`.
static inline hipfftResult hipifyNumberPlan(hipfftResult status, hipfftHandle* made, cufftHandle* plan) {
  int number;
  if (status != HIPFFT_SUCCESS) return status;
  for (number = 1; plan && number < HIPIFY_MOST_PLANS; ++number) {
    hipfftHandle none = 0;
    if (hipifyFftPlan(number)) continue;
    if (__atomic_compare_exchange_n(hipify_fft_plans + number, &none, *made, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
      return *plan = number, status;
  }
  (void)hipfftDestroy(*made);
  return plan ? HIPFFT_ALLOC_FAILED : HIPFFT_INVALID_VALUE;
}

static inline hipfftResult cufftCreate(cufftHandle* plan) {
  hipfftHandle made;
  return hipifyNumberPlan(hipfftCreate(&made), &made, plan);
}
static inline hipfftResult cufftPlan1d(cufftHandle* plan, int x, hipfftType type, int batch) {
  hipfftHandle made;
  return hipifyNumberPlan(hipfftPlan1d(&made, x, type, batch), &made, plan);
}
static inline hipfftResult cufftPlan2d(cufftHandle* plan, int x, int y, hipfftType type) {
  hipfftHandle made;
  return hipifyNumberPlan(hipfftPlan2d(&made, x, y, type), &made, plan);
}
static inline hipfftResult cufftPlan3d(cufftHandle* plan, int x, int y, int z, hipfftType type) {
  hipfftHandle made;
  return hipifyNumberPlan(hipfftPlan3d(&made, x, y, z, type), &made, plan);
}
static inline hipfftResult cufftPlanMany(cufftHandle* plan, int rank, int* sizes, int* in, int in_stride, int in_step,
                                         int* out, int out_stride, int out_step, hipfftType type, int batch) {
  hipfftHandle made;
  return hipifyNumberPlan(
      hipfftPlanMany(&made, rank, sizes, in, in_stride, in_step, out, out_stride, out_step, type, batch), &made, plan);
}

static inline hipfftResult cufftDestroy(cufftHandle plan) {
  const hipfftHandle theirs = hipifyFftPlan(plan);
  if (!theirs) return HIPFFT_INVALID_PLAN;
  __atomic_store_n(hipify_fft_plans + plan, (hipfftHandle)0, __ATOMIC_RELEASE);
  return hipfftDestroy(theirs);
}

// The plan is the first parameter of each.
#define HIPIFY_FFT(name, symbol, parameters, types, arguments)                              \
  HIPIFY_BIND(name, symbol, types)                                                          \
  static inline hipfftResult name parameters {                                              \
    return hipifyFftPlan(_a) ? (hipfftResult)hipify_##name arguments : HIPFFT_INVALID_PLAN; \
  }
#include <hipify/libraries/generated/fft_calls.h>

#endif
