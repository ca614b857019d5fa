// cuda_occupancy.h on ROCm: occupancy worked out from properties and attributes alone, with no kernel to ask about.
#ifndef HIPIFY_OCCUPANCY_CALCULATOR_H
#define HIPIFY_OCCUPANCY_CALCULATOR_H

#include <hipify/runtime/occupancy.h>

typedef enum cudaOccError_enum {
  CUDA_OCC_SUCCESS,
  CUDA_OCC_ERROR_INVALID_INPUT,
  CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;
typedef enum cudaOccCacheConfig_enum {
  CACHE_PREFER_NONE,
  CACHE_PREFER_SHARED,
  CACHE_PREFER_L1,
  CACHE_PREFER_EQUAL
} cudaOccCacheConfig;

#ifdef __cplusplus
extern "C++" {
struct cudaOccDeviceProp {
  int computeMajor = 0, computeMinor = 0, maxThreadsPerBlock = 0, maxThreadsPerMultiprocessor = 0, warpSize = 0,
      numSms = 0;
  int regsPerBlock = 0;
  size_t sharedMemPerBlock = 0, sharedMemPerMultiprocessor = 0;

  cudaOccDeviceProp() = default;
  template <class Properties>
  cudaOccDeviceProp(const Properties& from)
      : computeMajor(from.major),
        computeMinor(from.minor),
        maxThreadsPerBlock(from.maxThreadsPerBlock),
        maxThreadsPerMultiprocessor(from.maxThreadsPerMultiProcessor),
        warpSize(from.warpSize),
        numSms(from.multiProcessorCount),
        regsPerBlock(from.regsPerBlock),
        sharedMemPerBlock(from.sharedMemPerBlock),
        sharedMemPerMultiprocessor(from.sharedMemPerBlock) {}
};

struct cudaOccFuncAttributes {
  int maxThreadsPerBlock = 0, numRegs = 0;
  size_t sharedSizeBytes = 0;

  cudaOccFuncAttributes() = default;
  template <class Attributes>
  cudaOccFuncAttributes(const Attributes& from)
      : maxThreadsPerBlock(from.maxThreadsPerBlock), numRegs(from.numRegs), sharedSizeBytes(from.sharedSizeBytes) {}
};

// AMD's caches and shared memory are apart, so neither member matters.
struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig = CACHE_PREFER_NONE;
  int carveoutConfig = -1;
};

struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
};

inline int __occDivideRoundUp(int number, int divisor) { return (number + divisor - 1) / divisor; }
inline int __occRoundUp(int number, int unit) { return __occDivideRoundUp(number, unit) * unit; }

inline cudaOccError cudaOccSMemAllocationGranularity(int* bytes, const cudaOccDeviceProp*) {
  return *bytes = 1024, CUDA_OCC_SUCCESS;
}

inline cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult* result, const cudaOccDeviceProp* device,
                                                            const cudaOccFuncAttributes* kernel,
                                                            const cudaOccDeviceState* state, int size,
                                                            size_t dynamic_shared) {
  if (!result || !device || !kernel || !state || size < 1 || device->warpSize < 1) return CUDA_OCC_ERROR_INVALID_INPUT;
  const size_t shared = kernel->sharedSizeBytes + dynamic_shared;
  int& blocks = result->activeBlocksPerMultiprocessor = 0;
  if (size > kernel->maxThreadsPerBlock || shared > device->sharedMemPerBlock) return CUDA_OCC_SUCCESS;
  blocks = device->maxThreadsPerMultiprocessor / __occRoundUp(size, device->warpSize);
  if (blocks > HIPIFY_MOST_RESIDENT_BLOCKS) blocks = HIPIFY_MOST_RESIDENT_BLOCKS;
  // A multiprocessor has at least a block's registers, and hands them out at most 24 at a time.
  const int registers = __occRoundUp(kernel->numRegs, 24) * __occRoundUp(size, device->warpSize);
  if (blocks * registers > device->regsPerBlock)
    blocks = registers < device->regsPerBlock ? device->regsPerBlock / registers : 1;
  if (const size_t taken = __occRoundUp(static_cast<int>(shared), 1024))
    if (blocks * taken > device->sharedMemPerMultiprocessor)
      blocks = static_cast<int>(device->sharedMemPerMultiprocessor / taken);
  return CUDA_OCC_SUCCESS;
}

template <class SharedFor>
cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(int* grid, int* block, const cudaOccDeviceProp* device,
                                                               const cudaOccFuncAttributes* kernel,
                                                               const cudaOccDeviceState* state, SharedFor shared_for) {
  if (!grid || !block || !device || !kernel) return CUDA_OCC_ERROR_INVALID_INPUT;
  *grid = *block = 0;
  for (int size = kernel->maxThreadsPerBlock, best = 0; size > 0; size = (size - 1) / 32 * 32) {
    cudaOccResult result;
    if (const cudaOccError error =
            cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, size, shared_for(size)))
      return error;
    const int blocks = result.activeBlocksPerMultiprocessor;
    if (blocks * size > best) best = blocks * size, *block = size, *grid = blocks * device->numSms;
  }
  return CUDA_OCC_SUCCESS;
}

inline cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int* grid, int* block, const cudaOccDeviceProp* device,
                                                          const cudaOccFuncAttributes* kernel,
                                                          const cudaOccDeviceState* state, size_t dynamic_shared = 0) {
  return cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(grid, block, device, kernel, state,
                                                           [=](int) { return dynamic_shared; });
}
}
#endif

#endif
