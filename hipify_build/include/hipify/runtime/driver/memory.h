// The driver's copies, fills and waits that HIP lacks, or that take other arguments there.
#ifndef HIPIFY_DRIVER_MEMORY_H
#define HIPIFY_DRIVER_MEMORY_H

#include <hipify/runtime/driver.h>

enum { CU_MEM_ALLOCATION_COMP_NONE, CU_MEM_ALLOCATION_COMP_GENERIC };
enum { CU_STREAM_WRITE_VALUE_DEFAULT };

static inline CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  void* memory;
  const hipError_t status = address && bytes ? hipMalloc(&memory, bytes) : hipErrorInvalidValue;
  if (status == hipSuccess) *address = (CUdeviceptr)memory;
  return (CUresult)status;
}

static inline CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned flags) {
  return (CUresult)hipHostMalloc(memory, bytes, flags);
}

// Any pitch of HIP's suits elements of these sizes.
static inline CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                                       unsigned element_bytes) {
  void* memory;
  const int is_valid = address && width && height && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16);
  const hipError_t status = is_valid ? hipMallocPitch(&memory, pitch, width, height) : hipErrorInvalidValue;
  if (status == hipSuccess) *address = (CUdeviceptr)memory;
  return (CUresult)status;
}

static inline CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return (CUresult)hipMemcpy((void*)to, (const void*)from, bytes, hipMemcpyDefault);
}

static inline CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, hipStream_t stream) {
  return (CUresult)hipMemcpyAsync((void*)to, (const void*)from, bytes, hipMemcpyDefault, stream);
}

static inline CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, hipStream_t stream) {
  return (CUresult)hipMemcpyAsync((void*)to, from, bytes, hipMemcpyHostToDevice, stream);
}

static inline CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, hipStream_t stream) {
  return (CUresult)hipMemcpyAsync(to, (const void*)from, bytes, hipMemcpyDeviceToHost, stream);
}

// An address already says which device holds it.
static inline CUresult cuMemcpyPeer(CUdeviceptr to, hipCtx_t to_context, CUdeviceptr from, hipCtx_t from_context,
                                    size_t bytes) {
  return to_context && from_context ? cuMemcpy(to, from, bytes) : CUDA_ERROR_INVALID_CONTEXT;
}

static inline CUresult cuMemcpyPeerAsync(CUdeviceptr to, hipCtx_t to_context, CUdeviceptr from, hipCtx_t from_context,
                                         size_t bytes, hipStream_t stream) {
  return to_context && from_context ? cuMemcpyAsync(to, from, bytes, stream) : CUDA_ERROR_INVALID_CONTEXT;
}

#define HIPIFY_FILL_ROWS(bits, Value)                                                                                \
  static inline CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, Value value, size_t width,           \
                                                  size_t height, hipStream_t stream) {                               \
    CUresult status = CUDA_SUCCESS;                                                                                  \
    for (; height && !status; --height, to += pitch) status = cuMemsetD##bits##Async(to, value, width, stream);      \
    return status;                                                                                                   \
  }                                                                                                                  \
  static inline CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, Value value, size_t width, size_t height) { \
    const CUresult status = cuMemsetD2D##bits##Async(to, pitch, value, width, height, 0);                            \
    return status ? status : cuStreamSynchronize(0);                                                                 \
  }
HIPIFY_FILL_ROWS(8, unsigned char)
HIPIFY_FILL_ROWS(16, unsigned short)
HIPIFY_FILL_ROWS(32, unsigned)
#undef HIPIFY_FILL_ROWS

static inline CUresult cuStreamWaitValue32(hipStream_t stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  return (CUresult)hipStreamWaitValue32(stream, (void*)address, value, flags, ~0u);
}

static inline CUresult cuStreamWaitValue64(hipStream_t stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  return (CUresult)hipStreamWaitValue64(stream, (void*)address, value, flags, ~0ull);
}

HIPIFY_DRIVER(cuMemAllocAsync, hipMallocAsync, (CUdeviceptr*, size_t, hipStream_t))
HIPIFY_DRIVER(cuMemAdvise, hipMemAdvise, (CUdeviceptr, size_t, hipMemoryAdvise, hipDevice_t))

// CUDA 13's forms.
#ifdef __cplusplus
extern "C++" {
inline CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, hipMemoryAdvise advice, hipMemLocation where) {
  return cuMemAdvise(address, bytes, advice, where.type == hipMemLocationTypeDevice ? where.id : hipCpuDeviceId);
}
inline CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, hipMemLocation where, unsigned /* flags */,
                                   hipStream_t stream) {
  return cuMemPrefetchAsync(address, bytes, where.type == hipMemLocationTypeDevice ? where.id : hipCpuDeviceId, stream);
}
}
#endif

#endif
