// New memory is zero. CUDA promises no such thing, but programs find it so, and come to count on it.
//
// ROCm takes each allocation of over 2 MiB from the kernel's driver, as it does the host's memory, and those pages are
// clean. It cuts smaller ones from blocks that it keeps, and uses itself. So only those need clearing.
#ifndef HIPIFY_ZEROED_H
#define HIPIFY_ZEROED_H

#include <stdlib.h>

#include <hipify/runtime/staging.h>

#ifndef HIPIFY_ZERO_ALLOCATIONS
#define HIPIFY_ZERO_ALLOCATIONS 1
#endif
#define HIPIFY_LARGEST_REUSED (2u << 20)
#define HIPIFY_MOST_DEVICES 256

#ifdef __cplusplus
extern "C" {
#endif
extern hipStream_t hipify_clearing_streams[HIPIFY_MOST_DEVICES];
__attribute__((weak, visibility("default"))) hipStream_t hipify_clearing_streams[HIPIFY_MOST_DEVICES];
#ifdef __cplusplus
}
#endif

// Some builds of ROCm complain at exit of a stream that is left.
static inline void hipifyDestroyClearingStreams(void) {
  int device;
  for (device = 0; device < HIPIFY_MOST_DEVICES; ++device) {
    hipStream_t stream = __atomic_exchange_n(hipify_clearing_streams + device, (hipStream_t)0, __ATOMIC_ACQ_REL);
    if (stream) (void)hipStreamDestroy(stream);
  }
}

// It waits for none of the program's streams. Those of one priority share the hardware's queues, so it takes the
// highest, which few use.
static inline hipError_t hipifyClearingStream(hipStream_t* stream) {
  hipStream_t made;
  int device, least, greatest;
  hipError_t status = hipGetDevice(&device);
  if (status != hipSuccess) return status;
  *stream = __atomic_load_n(hipify_clearing_streams + device, __ATOMIC_ACQUIRE);
  if (*stream) return status;
  status = hipDeviceGetStreamPriorityRange(&least, &greatest);
  if (status == hipSuccess) status = hipStreamCreateWithPriority(&made, hipStreamNonBlocking, greatest);
  if (status != hipSuccess) return status;
  if (!__atomic_compare_exchange_n(hipify_clearing_streams + device, stream, made, 0, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE))
    return hipStreamDestroy(made);
  *stream = made;
  atexit(hipifyDestroyClearingStreams);
  return status;
}

// Follows an allocation that gave `status`.
static inline hipError_t hipifyClear(hipError_t status, void** memory, size_t bytes) {
  hipStream_t stream;
  if (status != hipSuccess || !bytes || bytes > HIPIFY_LARGEST_REUSED || !HIPIFY_ZERO_ALLOCATIONS) return status;
  status = hipifyClearingStream(&stream);
  if (status == hipSuccess) status = hipMemsetAsync(*memory, 0, bytes, stream);
  return status == hipSuccess ? hipStreamSynchronize(stream) : status;
}

static inline hipError_t hipifyMalloc(void** memory, size_t bytes) {
  return hipifyClear(hipMalloc(memory, bytes), memory, bytes);
}

static inline hipError_t hipifyMallocPitch(void** memory, size_t* pitch, size_t width, size_t height) {
  const hipError_t status = hipMallocPitch(memory, pitch, width, height);
  return status == hipSuccess && width && height ? hipifyClear(status, memory, *pitch * height) : status;
}

static inline hipError_t hipifyMalloc3D(hipPitchedPtr* memory, hipExtent extent) {
  const hipError_t status = hipMalloc3D(memory, extent);
  if (status != hipSuccess || !memory->ptr) return status;
  return hipifyClear(status, &memory->ptr, memory->pitch * extent.height * extent.depth);
}

// It destroys every stream of the device.
static inline hipError_t hipifyDeviceReset(void) {
  int device;
  if (hipGetDevice(&device) == hipSuccess) hipify_clearing_streams[device] = 0;
  return hipDeviceReset();
}

#ifdef __cplusplus
extern "C++" {
template <class T>
hipError_t hipifyMalloc(T** memory, size_t bytes) {
  return hipifyMalloc((void**)memory, bytes);
}
template <class T>
hipError_t hipifyMallocPitch(T** memory, size_t* pitch, size_t width, size_t height) {
  return hipifyMallocPitch((void**)memory, pitch, width, height);
}
}
#endif

#define hipMalloc hipifyMalloc
#define hipMallocPitch hipifyMallocPitch
#define hipMalloc3D hipifyMalloc3D
#define hipDeviceReset hipifyDeviceReset

#endif
