// CUDA gives a null pointer for no bytes of managed memory, though its manual says that it refuses, as HIP does.
#ifndef HIPIFY_MANAGED_H
#define HIPIFY_MANAGED_H

#include <hipify/runtime/staging.h>

static inline hipError_t hipifyMallocManaged(void** memory, size_t bytes,
                                             unsigned flags HIPIFY_DEFAULT(hipMemAttachGlobal)) {
  if (bytes || !memory) return hipMallocManaged(memory, bytes, flags);
  *memory = 0;
  return hipSuccess;
}

#ifdef __cplusplus
extern "C++" template <class T>
hipError_t hipifyMallocManaged(T** memory, size_t bytes, unsigned flags = hipMemAttachGlobal) {
  return hipifyMallocManaged((void**)memory, bytes, flags);
}
#endif

#define hipMallocManaged hipifyMallocManaged

#endif
