// With a default stream for each thread, HIP swaps its functions by macro.
#ifndef HIPIFY_PER_THREAD_H
#define HIPIFY_PER_THREAD_H

#include <hipify/detail/version.h>

// clang launches kernels through this function, whose declaration ROCm 5's macro has renamed.
#if defined(hipLaunchKernel) && defined(__HIP__) && !HIPIFY_HAS_LAUNCH_BESIDE_PER_THREAD_STREAMS
#pragma push_macro("hipLaunchKernel")
#undef hipLaunchKernel
extern "C" hipError_t hipLaunchKernel(const void*, dim3, dim3, void**, size_t, hipStream_t);
#pragma pop_macro("hipLaunchKernel")
#endif

// ROCm 5.2's library lacks the function that its macro names.
#if defined(hipEventRecord) && !HIPIFY_HAS_PER_THREAD_EVENT_RECORD
#undef hipEventRecord
hipError_t hipifyRecordOnStream(hipEvent_t, hipStream_t) __asm__("hipEventRecord");
static inline hipError_t hipifyRecordPerThread(hipEvent_t event, hipStream_t stream __dparm(NULL)) {
  return hipifyRecordOnStream(event, stream ? stream : hipStreamPerThread);
}
#define hipEventRecord hipifyRecordPerThread
#endif

#endif
