// All of CUDA's pinned memory is mapped, and coherent while a kernel runs. HIP's is not if it is only asked to be
// portable or write-combined.
#ifndef HIPIFY_PINNED_H
#define HIPIFY_PINNED_H

#include <hipify/runtime/staging.h>

static inline hipError_t hipifyHostMalloc(void** memory, size_t bytes, unsigned flags HIPIFY_DEFAULT(0)) {
  return hipHostMalloc(memory, bytes, flags ? flags | hipHostMallocMapped : flags);
}

#ifdef __cplusplus
extern "C++" template <class T>
hipError_t hipifyHostMalloc(T** memory, size_t bytes, unsigned flags = 0) {
  return hipifyHostMalloc((void**)memory, bytes, flags);
}
#endif

#define hipHostMalloc hipifyHostMalloc

#endif
