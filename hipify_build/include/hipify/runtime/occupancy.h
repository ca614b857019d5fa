// How many blocks of a kernel fit on a multiprocessor, and which size fits the most threads.
// HIP's answers overlook the kernel's launch bounds and the device's limits, and round a size up past the caller's own.
#ifndef HIPIFY_OCCUPANCY_H
#define HIPIFY_OCCUPANCY_H

#include <hipify/runtime/device.h>

// What a block may have on the GPU that is presented.
#define HIPIFY_MOST_SHARED_BYTES (163u << 10)

typedef size_t (*CUoccupancyB2DSize)(int block_size);

// A kernel of the program's or a function of a module's, with the limits that hold for it.
typedef struct {
  const void* kernel;
  hipFunction_t function;
  int most_threads, own_shared, device_shared, resident_threads, multiprocessors, wavefront;
} hipifyOccupant;

static inline hipError_t hipifyDescribeOccupant(hipifyOccupant* it, const void* kernel, hipFunction_t function) {
  hipFuncAttributes attributes;
  int device;
  hipError_t status = hipGetDevice(&device);
  it->kernel = kernel, it->function = function;
#define HIPIFY_ASK(member, name) \
  if (status == hipSuccess) status = hipDeviceGetAttribute(&it->member, hipDeviceAttribute##name, device);
  HIPIFY_ASK(device_shared, MaxSharedMemoryPerBlock)
  HIPIFY_ASK(resident_threads, MaxThreadsPerMultiProcessor)
  HIPIFY_ASK(multiprocessors, MultiprocessorCount)
  HIPIFY_ASK(wavefront, WarpSize)
#undef HIPIFY_ASK
  if (status != hipSuccess) return status;
  if (function) {
    status = hipFuncGetAttribute(&it->most_threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
    if (status != hipSuccess) return status;
    return hipFuncGetAttribute(&it->own_shared, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  }
  status = hipFuncGetAttributes(&attributes, kernel);
  if (status != hipSuccess) return status;
  it->most_threads = attributes.maxThreadsPerBlock, it->own_shared = (int)attributes.sharedSizeBytes;
  return status;
}

static inline hipError_t hipifyCountBlocks(int* blocks, const hipifyOccupant* it, int size, size_t shared) {
  hipError_t status;
  if (!blocks || size < 1) return hipErrorInvalidValue;
  *blocks = 0;
  if (size > it->most_threads || shared > HIPIFY_MOST_SHARED_BYTES) return hipSuccess;
  if (shared + it->own_shared > (size_t)it->device_shared) {  // a launch finds the rest elsewhere, but not a module's
    *blocks = it->kernel && shared + it->own_shared <= HIPIFY_MOST_SHARED_BYTES;
    return hipSuccess;
  }
  status = it->function ? hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(blocks, it->function, size, shared)
                        : hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, it->kernel, size, shared);
  if (*blocks > it->resident_threads / size) *blocks = it->resident_threads / size;
  if (*blocks > HIPIFY_MOST_RESIDENT_BLOCKS) *blocks = HIPIFY_MOST_RESIDENT_BLOCKS;
  return status;
}

// The largest of the sizes that keep the most threads resident. `shared_for` is given `context` and a size.
static inline hipError_t hipifyChooseBlockSize(int* grid, int* block, const void* kernel, hipFunction_t function,
                                               size_t (*shared_for)(void*, int), void* context, int limit) {
  hipifyOccupant it;
  int size, step, blocks, best = 0;
  hipError_t status =
      grid && block && limit >= 0 ? hipifyDescribeOccupant(&it, kernel, function) : hipErrorInvalidValue;
  if (status != hipSuccess) return status;
  *grid = *block = 0;
  size = limit && limit < it.most_threads ? limit : it.most_threads;
  while (size > 0 && best < it.resident_threads) {
    status = hipifyCountBlocks(&blocks, &it, size, shared_for(context, size));
    if (status != hipSuccess) return status;
    if (blocks * size > best) best = blocks * size, *block = size, *grid = blocks * it.multiprocessors;
    step = best ? it.wavefront : 32;  // part of a wavefront is worth a try only while nothing fits
    size = (size - 1) / step * step;
  }
  return status;
}

static inline size_t hipifySharedOfAnySize(void* bytes, int size) { return (void)size, *(size_t*)bytes; }
static inline size_t hipifySharedByCall(void* call, int size) { return (*(CUoccupancyB2DSize*)call)(size); }

// Each `flags` below concerns a cache that AMD's GPUs do not have.

static inline hipError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int size,
                                                                       size_t shared) {
  hipifyOccupant it;
  const hipError_t status = hipifyDescribeOccupant(&it, kernel, 0);
  return hipifyRecordError(status == hipSuccess ? hipifyCountBlocks(blocks, &it, size, shared) : status);
}

static inline hipError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                                int size, size_t shared,
                                                                                unsigned flags) {
  return (void)flags, cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, size, shared);
}

// The shared memory that a launch can add to the kernel's own, if `blocks` are to fit on a multiprocessor.
static inline hipError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks,
                                                                   int size) {
  hipifyOccupant it;
  int each;
  const hipError_t status = blocks > 0 && size > 0 ? hipifyDescribeOccupant(&it, kernel, 0) : hipErrorInvalidValue;
  if (status != hipSuccess) return hipifyRecordError(status);
  each = it.device_shared / blocks / 1024 * 1024;  // it is handed out in pieces
  *bytes = each > it.own_shared ? each - it.own_shared : 0;
  return status;
}

static inline CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int size,
                                                                   size_t shared) {
  hipifyOccupant it;
  const hipError_t status = hipifyDescribeOccupant(&it, 0, function);
  return (CUresult)(status == hipSuccess ? hipifyCountBlocks(blocks, &it, size, shared) : status);
}

static inline CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, hipFunction_t function,
                                                                            int size, size_t shared, unsigned flags) {
  return (void)flags, cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, size, shared);
}

static inline CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, hipFunction_t function,
                                                        CUoccupancyB2DSize shared_for, size_t shared, int limit) {
  if (shared_for)
    return (CUresult)hipifyChooseBlockSize(grid, block, 0, function, hipifySharedByCall, &shared_for, limit);
  return (CUresult)hipifyChooseBlockSize(grid, block, 0, function, hipifySharedOfAnySize, &shared, limit);
}

static inline CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, hipFunction_t function,
                                                                 CUoccupancyB2DSize shared_for, size_t shared,
                                                                 int limit, unsigned flags) {
  return (void)flags, cuOccupancyMaxPotentialBlockSize(grid, block, function, shared_for, shared, limit);
}

#ifdef __cplusplus
extern "C++" {
template <class Kernel>
hipError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel, int size, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, size, shared);
}
template <class Kernel>
hipError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel kernel, int size, size_t shared,
                                                                  unsigned /* flags */) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, size, shared);
}
template <class Kernel>
hipError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, Kernel kernel, int blocks, int size) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(bytes, (const void*)kernel, blocks, size);
}

template <class SharedFor, class Kernel>
hipError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel kernel, SharedFor shared_for,
                                                          int limit = 0) {
  const auto call = [](void* context, int size) -> size_t { return (*static_cast<SharedFor*>(context))(size); };
  return hipifyRecordError(hipifyChooseBlockSize(grid, block, (const void*)kernel, nullptr, call, &shared_for, limit));
}
template <class SharedFor, class Kernel>
hipError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* grid, int* block, Kernel kernel,
                                                                   SharedFor shared_for, int limit = 0,
                                                                   unsigned /* flags */ = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, shared_for, limit);
}
template <class Kernel>
hipError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel kernel, size_t shared = 0, int limit = 0) {
  return hipifyRecordError(
      hipifyChooseBlockSize(grid, block, (const void*)kernel, nullptr, hipifySharedOfAnySize, &shared, limit));
}
template <class Kernel>
hipError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, Kernel kernel, size_t shared = 0,
                                                       int limit = 0, unsigned /* flags */ = 0) {
  return cudaOccupancyMaxPotentialBlockSize(grid, block, kernel, shared, limit);
}
}
#endif

#endif
