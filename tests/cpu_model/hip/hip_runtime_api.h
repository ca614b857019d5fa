// The CPU model's host API. Device memory is host memory, and all work is done by the time a call returns.
#pragma once

#include <cpu_model.h>
#include <hip/amd_detail/host_defines.h>
#include <hip/hip_version.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#define __global__
#define __constant__
#define __managed__
#define __shared__ thread_local
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define HIP_SYMBOL(name) name

#define CPU_MODEL_ERRORS(X)                                                \
  X(hipSuccess, 0, "no error")                                             \
  X(hipErrorInvalidValue, 1, "invalid argument")                           \
  X(hipErrorOutOfMemory, 2, "out of memory")                               \
  X(hipErrorNotInitialized, 3, "initialization error")                     \
  X(hipErrorInvalidConfiguration, 9, "invalid configuration argument")     \
  X(hipErrorInsufficientDriver, 35, "driver is older than the runtime")    \
  X(hipErrorInvalidDeviceFunction, 98, "invalid device function")          \
  X(hipErrorNoDevice, 100, "no ROCm-capable device is detected")           \
  X(hipErrorInvalidDevice, 101, "invalid device ordinal")                  \
  X(hipErrorNoBinaryForGpu, 209, "no kernel image for the device")         \
  X(hipErrorInvalidHandle, 400, "invalid resource handle")                 \
  X(hipErrorNotReady, 600, "device not ready")                             \
  X(hipErrorLaunchOutOfResources, 701, "too many resources for a launch")  \
  X(hipErrorLaunchTimeOut, 702, "the launch timed out and was terminated") \
  X(hipErrorLaunchFailure, 719, "unspecified launch failure")              \
  X(hipErrorNotSupported, 801, "operation not supported")                  \
  X(hipErrorUnknown, 999, "unknown error")

#define CPU_MODEL_ENUMERATOR(name, value, text) name = value,
#define CPU_MODEL_NAME(name, value, text) if (error == name) return #name;
#define CPU_MODEL_TEXT(name, value, text) if (error == name) return text;
enum hipError_t { CPU_MODEL_ERRORS(CPU_MODEL_ENUMERATOR) hipErrorMemoryAllocation = hipErrorOutOfMemory };
inline const char* hipGetErrorName(hipError_t error) { CPU_MODEL_ERRORS(CPU_MODEL_NAME) return "hipErrorUnknown"; }
inline const char* hipGetErrorString(hipError_t error) { CPU_MODEL_ERRORS(CPU_MODEL_TEXT) return "unknown error"; }
inline hipError_t hipPeekAtLastError() { return hipError_t(cpu_model::last_error()); }
inline hipError_t hipGetLastError() { return hipError_t(std::exchange(cpu_model::last_error(), hipSuccess)); }

namespace cpu_model {
constexpr size_t memory_bytes = size_t{1} << 32;

inline hipError_t fail(hipError_t error) { return hipError_t(last_error() = error); }

// A fault inside a kernel shows when the host waits for it.
inline hipError_t kernel_fault() {
  const hipError_t error = hipPeekAtLastError();
  return error == hipErrorLaunchFailure || error == hipErrorLaunchTimeOut ? error : hipSuccess;
}
}  // namespace cpu_model

// Devices

typedef int hipDevice_t;

struct hipDeviceProp_t {
  char name[256] = "";
  char gcnArchName[256] = "cpu-model";
  size_t totalGlobalMem = cpu_model::memory_bytes;
  size_t sharedMemPerBlock = cpu_model::shared_bytes;
  int warpSize = 0;
  int maxThreadsPerBlock = cpu_model::max_block_threads;
  int maxThreadsDim[3] = {1024, 1024, 1024};
  int maxGridSize[3] = {0x7fffffff, 65536, 65536};
  int maxThreadsPerMultiProcessor = 2048;
  int multiProcessorCount = 2;
  int regsPerBlock = 65536;
  int l2CacheSize = 1 << 16;
  int clockRate = 1000000;
  int memoryClockRate = 1000000;
  int memoryBusWidth = 64;
  int major = 9, minor = 4;
};

enum hipDeviceAttribute_t {
  hipDeviceAttributeComputeCapabilityMajor,
  hipDeviceAttributeComputeCapabilityMinor,
  hipDeviceAttributeL2CacheSize,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize,
  // The model has no answer to these.
  hipDeviceAttributeAccessPolicyMaxWindowSize, hipDeviceAttributeAsyncEngineCount, hipDeviceAttributeCanMapHostMemory,
  hipDeviceAttributeCanUseHostPointerForRegisteredMem, hipDeviceAttributeCanUseStreamWaitValue,
  hipDeviceAttributeClockRate, hipDeviceAttributeComputeMode, hipDeviceAttributeComputePreemptionSupported,
  hipDeviceAttributeConcurrentKernels, hipDeviceAttributeConcurrentManagedAccess, hipDeviceAttributeCooperativeLaunch,
  hipDeviceAttributeCooperativeMultiDeviceLaunch, hipDeviceAttributeDeviceOverlap,
  hipDeviceAttributeDirectManagedMemAccessFromHost, hipDeviceAttributeEccEnabled,
  hipDeviceAttributeGlobalL1CacheSupported, hipDeviceAttributeHostNativeAtomicSupported, hipDeviceAttributeHostNumaId,
  hipDeviceAttributeHostRegisterSupported, hipDeviceAttributeIntegrated, hipDeviceAttributeIsMultiGpuBoard,
  hipDeviceAttributeKernelExecTimeout, hipDeviceAttributeLocalL1CacheSupported, hipDeviceAttributeManagedMemory,
  hipDeviceAttributeMaxBlockDimX, hipDeviceAttributeMaxBlockDimY, hipDeviceAttributeMaxBlockDimZ,
  hipDeviceAttributeMaxBlocksPerMultiProcessor, hipDeviceAttributeMaxGridDimX, hipDeviceAttributeMaxGridDimY,
  hipDeviceAttributeMaxGridDimZ, hipDeviceAttributeMaxPitch, hipDeviceAttributeMaxRegistersPerBlock,
  hipDeviceAttributeMaxRegistersPerMultiprocessor, hipDeviceAttributeMaxSharedMemoryPerMultiprocessor,
  hipDeviceAttributeMaxSurface1D, hipDeviceAttributeMaxSurface1DLayered, hipDeviceAttributeMaxSurface2D,
  hipDeviceAttributeMaxSurface2DLayered, hipDeviceAttributeMaxSurface3D, hipDeviceAttributeMaxSurfaceCubemap,
  hipDeviceAttributeMaxSurfaceCubemapLayered, hipDeviceAttributeMaxTexture1DLayered,
  hipDeviceAttributeMaxTexture1DLinear, hipDeviceAttributeMaxTexture1DMipmap, hipDeviceAttributeMaxTexture1DWidth,
  hipDeviceAttributeMaxTexture2DGather, hipDeviceAttributeMaxTexture2DHeight, hipDeviceAttributeMaxTexture2DLayered,
  hipDeviceAttributeMaxTexture2DLinear, hipDeviceAttributeMaxTexture2DMipmap, hipDeviceAttributeMaxTexture2DWidth,
  hipDeviceAttributeMaxTexture3DAlt, hipDeviceAttributeMaxTexture3DDepth, hipDeviceAttributeMaxTexture3DHeight,
  hipDeviceAttributeMaxTexture3DWidth, hipDeviceAttributeMaxTextureCubemap, hipDeviceAttributeMaxTextureCubemapLayered,
  hipDeviceAttributeMaxThreadsPerMultiProcessor, hipDeviceAttributeMemoryBusWidth, hipDeviceAttributeMemoryClockRate,
  hipDeviceAttributeMemoryPoolSupportedHandleTypes, hipDeviceAttributeMemoryPoolsSupported,
  hipDeviceAttributeMultiGpuBoardGroupID, hipDeviceAttributePageableMemoryAccess,
  hipDeviceAttributePageableMemoryAccessUsesHostPageTables, hipDeviceAttributePciBusId, hipDeviceAttributePciDeviceId,
  hipDeviceAttributePciDomainID, hipDeviceAttributeReservedSharedMemPerBlock, hipDeviceAttributeSharedMemPerBlockOptin,
  hipDeviceAttributeSingleToDoublePrecisionPerfRatio, hipDeviceAttributeStreamPrioritiesSupported,
  hipDeviceAttributeSurfaceAlignment, hipDeviceAttributeTccDriver, hipDeviceAttributeTextureAlignment,
  hipDeviceAttributeTexturePitchAlignment, hipDeviceAttributeTotalConstantMemory, hipDeviceAttributeUnifiedAddressing,
  hipDeviceAttributeVirtualMemoryManagementSupported,
};

inline hipError_t hipSetDevice(int device) { return device ? cpu_model::fail(hipErrorInvalidDevice) : hipSuccess; }
inline hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }
inline hipError_t hipGetDeviceCount(int* count) { return *count = 1, hipSuccess; }
inline hipError_t hipDeviceSynchronize() { return cpu_model::kernel_fault(); }
inline hipError_t hipRuntimeGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }
inline hipError_t hipDriverGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  *properties = {};
  properties->warpSize = cpu_model_wavefront();
  std::snprintf(properties->name, sizeof properties->name, "CPU model, %d lanes (not a GPU)", properties->warpSize);
  return hipSetDevice(device);
}

inline hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  const hipDeviceProp_t is;
  const int values[] = {is.major, is.minor, is.l2CacheSize, int(is.sharedMemPerBlock), is.maxThreadsPerBlock,
                        is.multiProcessorCount, cpu_model_wavefront()};
  if (const hipError_t error = hipSetDevice(device)) return error;
  if (attribute > hipDeviceAttributeWarpSize) return cpu_model::fail(hipErrorInvalidValue);
  return *value = values[attribute], hipSuccess;
}

// Streams and events

typedef struct ihipStream_t {}* hipStream_t;
typedef struct ihipEvent_t {
  std::chrono::steady_clock::time_point time;
  bool recorded = false;
}* hipEvent_t;
enum { hipStreamDefault, hipStreamNonBlocking };
enum { hipEventDefault, hipEventBlockingSync, hipEventDisableTiming };
#define hipStreamPerThread (reinterpret_cast<hipStream_t>(2))

inline hipError_t hipStreamCreate(hipStream_t* stream) { return *stream = new ihipStream_t, hipSuccess; }
inline hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return hipStreamCreate(stream); }
inline hipError_t hipStreamDestroy(hipStream_t stream) { return delete stream, hipSuccess; }
inline hipError_t hipStreamSynchronize(hipStream_t) { return cpu_model::kernel_fault(); }
inline hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned = 0) { return hipSuccess; }
inline hipError_t hipEventCreate(hipEvent_t* event) { return *event = new ihipEvent_t, hipSuccess; }
inline hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) { return hipEventCreate(event); }
inline hipError_t hipEventDestroy(hipEvent_t event) { return delete event, hipSuccess; }
inline hipError_t hipEventQuery(hipEvent_t) { return hipSuccess; }
inline hipError_t hipEventSynchronize(hipEvent_t) { return cpu_model::kernel_fault(); }

inline hipError_t hipEventRecord(hipEvent_t event, hipStream_t = nullptr) {
  return *event = {std::chrono::steady_clock::now(), true}, hipSuccess;
}

inline hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  if (!start->recorded || !stop->recorded) return cpu_model::fail(hipErrorInvalidHandle);
  return *milliseconds = std::chrono::duration<float, std::milli>(stop->time - start->time).count(), hipSuccess;
}

// Memory

enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
};

// New memory reads as NaN or -1, so that a kernel which counts on zeros fails.
template <class T>
hipError_t hipMalloc(T** pointer, size_t bytes) {
  void* memory = nullptr;
  if (bytes > cpu_model::memory_bytes || (bytes && posix_memalign(&memory, 256, bytes)))
    return cpu_model::fail(hipErrorOutOfMemory);
  return *pointer = static_cast<T*>(bytes ? std::memset(memory, 0xff, bytes) : nullptr), hipSuccess;
}

template <class T>
hipError_t hipHostMalloc(T** pointer, size_t bytes, unsigned = 0) { return hipMalloc(pointer, bytes); }
template <class T>
hipError_t hipMallocManaged(T** pointer, size_t bytes, unsigned = 1) { return hipMalloc(pointer, bytes); }
inline hipError_t hipFree(void* pointer) { return std::free(pointer), hipSuccess; }
inline hipError_t hipHostFree(void* pointer) { return hipFree(pointer); }

inline hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind) {
  if (bytes && !(to && from)) return cpu_model::fail(hipErrorInvalidValue);
  if (bytes) std::memmove(to, from, bytes);
  return cpu_model::kernel_fault();
}

inline hipError_t hipMemset(void* to, int value, size_t bytes) {
  if (bytes && !to) return cpu_model::fail(hipErrorInvalidValue);
  if (bytes) std::memset(to, value, bytes);
  return hipSuccess;
}

inline hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t = nullptr) {
  return hipMemcpy(to, from, bytes, kind);
}

inline hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t = nullptr) {
  return hipMemset(to, value, bytes);
}

template <class T>
hipError_t hipMemcpyToSymbol(T& symbol, const void* from, size_t bytes, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpy(reinterpret_cast<char*>(&symbol) + offset, from, bytes, kind);
}
