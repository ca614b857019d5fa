// What the host asks of a kernel, and tells it.
#ifndef HIPIFY_FUNCTIONS_H
#define HIPIFY_FUNCTIONS_H

#include <hipify/runtime/device.h>
#include <hipify/runtime/occupancy.h>

static inline hipError_t cudaFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel) {
  const hipError_t status = hipFuncGetAttributes(attributes, kernel);
  if (status == hipSuccess) attributes->ptxVersion = attributes->binaryVersion = HIPIFY_PRESENTED_ARCH / 10;
  return status;
}

// Programs ask for more shared memory here, and take a refusal as the sign to use less. HIP 6 never refuses.
static inline hipError_t cudaFuncSetAttribute(const void* kernel, hipFuncAttribute attribute, int value) {
  hipFuncAttributes attributes;
  hipError_t status;
  if (attribute > hipFuncAttributePreferredSharedMemoryCarveout)
    return hipifyRecordError(hipErrorInvalidValue);  // clusters
  if (attribute != hipFuncAttributeMaxDynamicSharedMemorySize) return hipFuncSetAttribute(kernel, attribute, value);
  __asm__ __volatile__("/* hipify opt-in */"
                       :
                       : "g"(kernel), "g"(value));  // tells the device stage which kernels may need a copy
  status = hipFuncGetAttributes(&attributes, kernel);
  if (status != hipSuccess) return hipifyRecordError(status);
  return value < 0 || value + attributes.sharedSizeBytes > HIPIFY_MOST_SHARED_BYTES
             ? hipifyRecordError(hipErrorInvalidValue)
             : status;
}

static inline CUresult cuFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  const hipError_t status = hipFuncGetAttribute(value, attribute, function);
  const int is_version = attribute == HIP_FUNC_ATTRIBUTE_PTX_VERSION || attribute == HIP_FUNC_ATTRIBUTE_BINARY_VERSION;
  if (status == hipSuccess && is_version) *value = HIPIFY_PRESENTED_ARCH / 10;
  return (CUresult)status;
}

// A kernel may use all the shared memory that there is without asking, and the rest are hints.
static inline CUresult cuFuncSetAttribute(hipFunction_t function, hipFunction_attribute attribute, int value) {
  int most;
  const CUresult status = cuFuncGetAttribute(&most, HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function);
  if (status || attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return status;
  return attribute == HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= most ? status
                                                                                        : CUDA_ERROR_INVALID_VALUE;
}

static inline CUresult cuFuncSetCacheConfig(hipFunction_t function, hipFuncCache_t preference) {
  return function && preference <= hipFuncCachePreferEqual ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static inline CUresult cuFuncSetSharedMemConfig(hipFunction_t function, hipSharedMemConfig banks) {
  return function && banks <= hipSharedMemBankSizeEightByte ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

#ifdef __cplusplus
extern "C++" {
template <class... Parameters>
hipError_t cudaFuncGetAttributes(hipFuncAttributes* attributes, void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}
template <class... Parameters>
hipError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), hipFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}
}
#endif

#endif
