// What kind of memory a pointer refers to. CUDA answers for any pointer, a null one too.
#ifndef HIPIFY_POINTERS_H
#define HIPIFY_POINTERS_H

#include <string.h>

#include <hipify/detail/version.h>
#include <hipify/runtime/api.h>

#if HIPIFY_HAS_CUDAS_POINTER_ATTRIBUTES
#define cudaPointerAttributes hipPointerAttribute_t
#define cudaMemoryType hipMemoryType
#define cudaMemoryTypeUnregistered hipMemoryTypeUnregistered
#define cudaMemoryTypeHost hipMemoryTypeHost
#define cudaMemoryTypeDevice hipMemoryTypeDevice
#define cudaMemoryTypeManaged hipMemoryTypeManaged
#else
// ROCm 5 has other members and other numbers.
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
#endif

static inline hipError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes, const void* pointer) {
  hipPointerAttribute_t found;
  hipError_t status = hipErrorInvalidValue;
  hipifyKeepLastError();
  if (pointer) status = hipPointerGetAttributes(&found, pointer);
  if (status == hipErrorInvalidValue) {
    if (pointer) (void)hipifyTakeHipError();
    memset(attributes, 0, sizeof *attributes);
    attributes->device = hipInvalidDeviceId;
    attributes->hostPointer = (void*)pointer;
    return hipSuccess;
  }
  if (status != hipSuccess) return status;
#if HIPIFY_HAS_CUDAS_POINTER_ATTRIBUTES
  *attributes = found;
#else
  attributes->type = found.memoryType == hipMemoryTypeHost ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
  if (found.isManaged) attributes->type = cudaMemoryTypeManaged;
  attributes->device = found.device;
  attributes->devicePointer = found.devicePointer;
  attributes->hostPointer = found.hostPointer;
#endif
  if (attributes->type != cudaMemoryTypeDevice) attributes->hostPointer = (void*)pointer;
  return status;
}

#endif
