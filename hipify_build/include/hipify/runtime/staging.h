// CUDA is done with pageable memory by the time an asynchronous copy returns, so the caller may use it at once.
// HIP does the same for small ranges, but may come to large or pitched ones later.
#ifndef HIPIFY_STAGING_H
#define HIPIFY_STAGING_H

#include <hipify/detail/version.h>
#include <hipify/runtime/last_error.h>

#ifdef __cplusplus
#define HIPIFY_DEFAULT(value) = value
#else
#define HIPIFY_DEFAULT(value)
#endif

static inline int hipifyIsPageable(const void* pointer) {
  hipPointerAttribute_t attributes;
  if (hipPointerGetAttributes(&attributes, pointer) != hipSuccess) return hipifyTakeHipError() != hipSuccess;
#if HIPIFY_HAS_CUDAS_POINTER_ATTRIBUTES
  return attributes.type == hipMemoryTypeUnregistered;
#else
  return 0;
#endif
}

// Follows an asynchronous copy that gave `status`. A graph reads its source when it runs, under CUDA too.
static inline hipError_t hipifyAwaitPageable(hipError_t status, const void* to, const void* from, hipMemcpyKind kind,
                                             hipStream_t stream) {
  hipStreamCaptureStatus capture;
  if (status != hipSuccess || kind == hipMemcpyDeviceToDevice) return status;
  if (kind == hipMemcpyHostToDevice) to = 0;
  if (kind == hipMemcpyDeviceToHost) from = 0;
  if (!(from && hipifyIsPageable(from)) && !(to && hipifyIsPageable(to))) return status;
  if (hipStreamIsCapturing(stream, &capture) != hipSuccess || capture != hipStreamCaptureStatusNone) return status;
  return hipStreamSynchronize(stream);
}

static inline hipError_t hipifyMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                                           hipStream_t stream HIPIFY_DEFAULT(0)) {
  const hipError_t status = hipMemcpyAsync(to, from, bytes, kind, stream);
  return bytes > 64 * 1024 ? hipifyAwaitPageable(status, to, from, kind, stream) : status;
}

static inline hipError_t hipifyMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                             size_t width, size_t height, hipMemcpyKind kind,
                                             hipStream_t stream HIPIFY_DEFAULT(0)) {
  const hipError_t status = hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream);
  return hipifyAwaitPageable(status, to, from, kind, stream);
}

static inline hipError_t hipifyMemcpy3DAsync(const hipMemcpy3DParms* copy, hipStream_t stream HIPIFY_DEFAULT(0)) {
  const hipError_t status = hipMemcpy3DAsync(copy, stream);
  return copy ? hipifyAwaitPageable(status, copy->dstPtr.ptr, copy->srcPtr.ptr, copy->kind, stream) : status;
}

#undef hipMemcpyAsync
#undef hipMemcpy2DAsync
#undef hipMemcpy3DAsync
#define hipMemcpyAsync hipifyMemcpyAsync
#define hipMemcpy2DAsync hipifyMemcpy2DAsync
#define hipMemcpy3DAsync hipifyMemcpy3DAsync

#endif
