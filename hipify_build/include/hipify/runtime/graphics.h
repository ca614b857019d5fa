// Sharing OpenGL's buffers and images.
#ifndef HIPIFY_GRAPHICS_H
#define HIPIFY_GRAPHICS_H

#include <hipify/runtime/driver.h>

// Programs pass these when they register a resource too: the values are those of cudaGraphicsRegisterFlags.
enum cudaGraphicsMapFlags { cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard };
typedef enum CUgraphicsMapResourceFlags_enum {
  CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE,
  CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY,
  CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD
} CUgraphicsMapResourceFlags;

// The flags only promise less access, and HIP maps for reading and writing.
static inline hipError_t cudaGraphicsResourceSetMapFlags(hipGraphicsResource_t resource, unsigned flags) {
  if (!resource) return hipifyRecordError(hipErrorInvalidHandle);
  return flags <= cudaGraphicsMapFlagsWriteDiscard ? hipSuccess : hipifyRecordError(hipErrorInvalidValue);
}

static inline CUresult cuGraphicsResourceSetMapFlags(hipGraphicsResource_t resource, unsigned flags) {
  return (CUresult)cudaGraphicsResourceSetMapFlags(resource, flags);
}

static inline hipError_t cudaGLSetGLDevice(int device) { return hipSetDevice(device); }

// HIP attaches itself to the OpenGL context only when asked for its devices, which CUDA programs need not do.
static inline void hipifyAttachToGL(void) {
  unsigned count;
  int device;
  (void)hipGLGetDevices(&count, &device, 1, hipGLDeviceListAll);
}

static inline hipError_t cudaGraphicsGLRegisterBuffer(hipGraphicsResource_t* resource, unsigned buffer,
                                                      unsigned flags) {
  hipifyAttachToGL();
  return hipGraphicsGLRegisterBuffer(resource, buffer, flags);
}

static inline hipError_t cudaGraphicsGLRegisterImage(hipGraphicsResource_t* resource, unsigned image, unsigned target,
                                                     unsigned flags) {
  hipifyAttachToGL();
  return hipGraphicsGLRegisterImage(resource, image, target, flags);
}

static inline CUresult cuGraphicsGLRegisterBuffer(hipGraphicsResource_t* resource, unsigned buffer, unsigned flags) {
  return (CUresult)cudaGraphicsGLRegisterBuffer(resource, buffer, flags);
}

static inline CUresult cuGraphicsGLRegisterImage(hipGraphicsResource_t* resource, unsigned image, unsigned target,
                                                 unsigned flags) {
  return (CUresult)cudaGraphicsGLRegisterImage(resource, image, target, flags);
}

#endif
