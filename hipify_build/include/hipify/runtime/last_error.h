// CUDA keeps a thread's last failure until it is asked for. Before ROCm 7, the next call that succeeds erases HIP's.
#ifndef HIPIFY_LAST_ERROR_H
#define HIPIFY_LAST_ERROR_H

#include <hipify/detail/version.h>

#ifdef __cplusplus
extern "C" {
#endif

// One variable for all of a program's units and libraries, in C or C++.
extern __thread hipError_t hipify_last_error;
__attribute__((weak, visibility("default"))) __thread hipError_t hipify_last_error;

// Clears HIP's own last error, which a call of ours may have set for a reason that is no concern of the program's.
static inline hipError_t hipifyTakeHipError(void) { return hipGetLastError(); }

// Makes a failure the last error. Work that is not ready yet is none.
static inline hipError_t hipifyRecordError(hipError_t status) {
  if (status != hipSuccess && status != hipErrorNotReady) {
    (void)hipifyTakeHipError();
    hipify_last_error = status;
  }
  return status;
}

static inline hipError_t hipifyPeekAtLastError(void) {
  (void)hipifyRecordError(hipPeekAtLastError());
  return hipify_last_error;
}

static inline hipError_t hipifyGetLastError(void) {
  const hipError_t status = hipifyPeekAtLastError();
  hipify_last_error = hipSuccess;
  return status;
}

// Follows a call whose result nobody looked at.
static inline void hipifyKeepLastError(void) {
#if !HIPIFY_HAS_LASTING_ERRORS
  (void)hipifyPeekAtLastError();
#endif
}

#ifdef __cplusplus
}
#endif

// Headers of other libraries in this unit read and clear the same error, as they do under CUDA.
#define hipGetLastError hipifyGetLastError
#define hipPeekAtLastError hipifyPeekAtLastError

#endif
