// Calls that set the device up.
#ifndef HIPIFY_SETTINGS_H
#define HIPIFY_SETTINGS_H

#include <hipify/detail/version.h>
#include <hipify/runtime/driver_types.h>

// HIP has limits for the stack and the heap. Its printf has no buffer to fill, and the rest tune NVIDIA's L2 cache.
#define cudaLimitMaxL2FetchGranularity ((enum hipLimit_t)5)
#define cudaLimitPersistingL2CacheSize ((enum hipLimit_t)6)
#define CU_LIMIT_MAX_L2_FETCH_GRANULARITY cudaLimitMaxL2FetchGranularity
#define CU_LIMIT_PERSISTING_L2_CACHE_SIZE cudaLimitPersistingL2CacheSize

#ifdef __cplusplus
extern "C" {
#endif
extern size_t hipify_limits[4];
__attribute__((weak, visibility("default"))) size_t hipify_limits[4] = {1 << 20, 64, 0, 8 << 20};
#ifdef __cplusplus
}
#endif

// Where a limit that HIP does not keep is remembered. ROCm 6 gives the size of all memory for that of the heap.
static inline size_t* hipifyOwnLimit(int limit) {
  if (limit == hipLimitMallocHeapSize) return hipify_limits + 3;
  return limit == hipLimitPrintfFifoSize ? hipify_limits : limit == 5 || limit == 6 ? hipify_limits + limit - 4 : 0;
}

static inline hipError_t cudaDeviceSetLimit(enum hipLimit_t limit, size_t value) {
  size_t* own = hipifyOwnLimit(limit);
#if HIPIFY_HAS_SETTABLE_LIMITS
  const hipError_t status = !own || limit == hipLimitMallocHeapSize ? hipDeviceSetLimit(limit, value) : hipSuccess;
#else
  const hipError_t status = own ? hipSuccess : hipifyRecordError(hipErrorUnsupportedLimit);
#endif
  if (own && status == hipSuccess) *own = value;
  return status;
}

static inline hipError_t cudaDeviceGetLimit(size_t* value, enum hipLimit_t limit) {
  const size_t* own = hipifyOwnLimit(limit);
  return own ? (*value = *own, hipSuccess) : hipDeviceGetLimit(value, limit);
}

#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
static inline CUresult cuCtxSetLimit(enum hipLimit_t limit, size_t value) {
  return (CUresult)cudaDeviceSetLimit(limit, value);
}
static inline CUresult cuCtxGetLimit(size_t* value, enum hipLimit_t limit) {
  return (CUresult)cudaDeviceGetLimit(value, limit);
}

// The first device of the list is the one that CUDA would try first, and AMD's are never exclusive.
static inline hipError_t cudaSetValidDevices(int* devices, int count) {
  return count > 0 ? hipSetDevice(devices[0]) : hipSuccess;
}

#define cudaInitDeviceFlagsAreValid 1

static inline hipError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  int current;
  hipError_t status = hipGetDevice(&current);
  if (status != hipSuccess) return status;
  status = hipSetDevice(device);
  if (status == hipSuccess && flags & cudaInitDeviceFlagsAreValid) status = hipSetDeviceFlags(device_flags);
  (void)hipSetDevice(current);
  return hipifyRecordError(status);
}

// HIP's profiler calls only fail, where CUDA's succeed when no profiler is attached.
static inline hipError_t cudaProfilerStart(void) { return hipSuccess; }
static inline hipError_t cudaProfilerStop(void) { return hipSuccess; }
static inline CUresult cuProfilerStart(void) { return CUDA_SUCCESS; }
static inline CUresult cuProfilerStop(void) { return CUDA_SUCCESS; }

#endif
