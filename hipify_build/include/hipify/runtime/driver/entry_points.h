// The driver's functions, looked up by name. HIP's own lookup knows only its names, and its meanings.
#ifndef HIPIFY_ENTRY_POINTS_H
#define HIPIFY_ENTRY_POINTS_H

#include <hipify/runtime/generated/entry_points.h>

// These choose a default stream, which here is the unit's own.
enum cudaGetDriverEntryPointFlags { cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream };
typedef enum CUdriverProcAddress_flags_enum {
  CU_GET_PROC_ADDRESS_DEFAULT,
  CU_GET_PROC_ADDRESS_LEGACY_STREAM,
  CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
} CUdriverProcAddress_flags;

enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound,
  cudaDriverEntryPointVersionNotSufficent
};
typedef enum CUdriverProcAddressQueryResult_enum {
  CU_GET_PROC_ADDRESS_SUCCESS,
  CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND,
  CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
} CUdriverProcAddressQueryResult;

static inline hipError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                                 enum cudaDriverEntryPointQueryResult* found HIPIFY_DEFAULT(0)) {
  if (!name || !function || flags > cudaEnablePerThreadDefaultStream) return hipifyRecordError(hipErrorInvalidValue);
  *function = hipifyEntryPoint(name);
  if (found) *found = *function ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  return hipSuccess;
}

// Only functions that have had one form since CUDA 11 are listed, so the version decides nothing.
static inline hipError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** function, unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult* found HIPIFY_DEFAULT(0)) {
  return (void)version, cudaGetDriverEntryPoint(name, function, flags, found);
}

static inline CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                                        CUdriverProcAddressQueryResult* found HIPIFY_DEFAULT(0)) {
  const hipError_t status = cudaGetDriverEntryPointByVersion(name, function, version, flags, 0);
  if (status != hipSuccess) return (CUresult)status;
  if (found) *found = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return *function || found ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
#define cuGetProcAddress_v2 cuGetProcAddress

#endif
