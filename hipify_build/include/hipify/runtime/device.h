// The device as the host asks about it: the compute capability that __CUDA_ARCH__ has, and warps of 32 lanes.
// HIP's own functions are untouched, so its libraries and hand-written files still see the hardware.
#ifndef HIPIFY_DEVICE_H
#define HIPIFY_DEVICE_H

#include <hipify/runtime/api.h>
#include <hipify/runtime/attributes.h>
#include <hipify/runtime/driver_types.h>

#ifndef HIPIFY_PRESENTED_ARCH
#define HIPIFY_PRESENTED_ARCH 800
#endif

#pragma push_macro("warpSize")
#undef warpSize
// A `warp_size` of 0 keeps the hardware's.
static inline void hipifyPresentProperties(hipDeviceProp_t* properties, int warp_size) {
  properties->major = HIPIFY_PRESENTED_ARCH / 100;
  properties->minor = HIPIFY_PRESENTED_ARCH % 100 / 10;
  if (warp_size) properties->warpSize = warp_size;
  hipifyPresentLimits(properties);
}

// For a project's own calls of HIP: they ask about the AMD GPU, but its kernels still have CUDA's warps.
static inline hipError_t hipifyGetHipProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) properties->warpSize = 32;
  return status;
}
#pragma pop_macro("warpSize")

static inline hipError_t hipifyGetHipAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
  return status;
}

// For files whose warp is the whole wavefront.
static inline hipError_t hipifyNativeGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) hipifyPresentProperties(properties, 0);
  return status;
}

static inline hipError_t hipifyPresentAttribute(int* value, hipDeviceAttribute_t attribute, int device, int warp_size) {
  const hipError_t status = hipifyGetLimit(value, attribute, device);
  if (status != hipSuccess) return status;
  if (attribute == hipDeviceAttributeComputeCapabilityMajor) *value = HIPIFY_PRESENTED_ARCH / 100;
  if (attribute == hipDeviceAttributeComputeCapabilityMinor) *value = HIPIFY_PRESENTED_ARCH % 100 / 10;
  if (attribute == hipDeviceAttributeWarpSize && warp_size) *value = warp_size;
  return status;
}

static inline hipError_t hipifyNativeDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute, int device) {
  return hipifyPresentAttribute(value, hipifyHipAttribute(attribute), device, 0);
}

static inline CUresult hipifyNativeDriverGetAttribute(int* value, CUdevice_attribute attribute, int device) {
  return (CUresult)hipifyPresentAttribute(value, hipifyHipAttribute(attribute), device, 0);
}

static inline hipError_t cudaGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) hipifyPresentProperties(properties, 32);
  return status;
}
#define cudaGetDeviceProperties_v2 cudaGetDeviceProperties

static inline hipError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute, int device) {
  return hipifyPresentAttribute(value, hipifyHipAttribute(attribute), device, 32);
}

static inline CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, int device) {
  return (CUresult)hipifyPresentAttribute(value, hipifyHipAttribute(attribute), device, 32);
}

// A project's own branch for ROCm may pair one vendor's function with the other's attribute.
#ifdef __cplusplus
extern "C++" {
static inline hipError_t cudaDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return hipifyPresentAttribute(value, attribute, device, 32);
}
static inline hipError_t hipifyNativeDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return hipifyPresentAttribute(value, attribute, device, 0);
}
static inline hipError_t hipifyGetHipAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return hipifyGetHipAttribute(value, hipifyHipAttribute(attribute), device);
}
}
#endif

static inline CUresult cuDeviceComputeCapability(int* major_part, int* minor_part, int device) {
  const CUresult status = cuDeviceGetAttribute(major_part, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  return status ? status : cuDeviceGetAttribute(minor_part, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

static inline hipError_t cudaRuntimeGetVersion(int* version) {
  const hipError_t status = hipRuntimeGetVersion(version);
  if (status == hipSuccess) *version = HIPIFY_CUDART_VERSION;
  return status;
}

// A driver is never older than the runtime that it serves.
static inline hipError_t cudaDriverGetVersion(int* version) {
  const int driver = HIPIFY_CUDA_VERSION;
  const hipError_t status = cudaRuntimeGetVersion(version);
  if (status == hipSuccess && *version < driver) *version = driver;
  return status;
}

static inline CUresult cuDriverGetVersion(int* version) { return (CUresult)cudaDriverGetVersion(version); }

#endif
