// How libcu++'s waits wait: by polling, as CUDA's do on the device.
#ifndef HIPIFY_LIBCU_WAIT_H
#define HIPIFY_LIBCU_WAIT_H

#include <hip/hip_runtime.h>
#include <sched.h>

extern "C++" {
namespace hipify {
namespace libcu {

constexpr double rest_nanoseconds = 32;  // at least
__host__ __device__ __forceinline__ void rest() {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_amdgcn_s_sleep(1);
#else
  sched_yield();
#endif
}

template <class Test>
__host__ __device__ __forceinline__ void wait_until(Test holds) {
  while (!holds()) rest();
}

template <class Test>
__host__ __device__ __forceinline__ bool wait_at_most(double nanoseconds, Test holds) {
  for (; !holds(); rest(), nanoseconds -= rest_nanoseconds)
    if (nanoseconds <= 0) return false;
  return true;
}

}  // namespace libcu
}  // namespace hipify
}
#endif
