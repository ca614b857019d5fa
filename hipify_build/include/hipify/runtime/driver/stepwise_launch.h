// The driver's first way to launch: one call for the block's shape, one for each argument, and one for the grid.
#ifndef HIPIFY_DRIVER_STEPWISE_LAUNCH_H
#define HIPIFY_DRIVER_STEPWISE_LAUNCH_H

#include <stdlib.h>
#include <string.h>

#include <hipify/runtime/driver_types.h>

#ifdef __cplusplus
extern "C" {
#endif

// What has been set for one kernel. The list only grows, so readers need no lock.
typedef struct hipifyLaunchSetup {
  struct hipifyLaunchSetup* next;
  hipFunction_t function;
  unsigned block[3], shared_bytes;
  size_t argument_bytes;
  char arguments[4096];
} hipifyLaunchSetup;
extern hipifyLaunchSetup* hipify_launch_setups;
__attribute__((weak, visibility("default"))) hipifyLaunchSetup* hipify_launch_setups;

#ifdef __cplusplus
}
#endif

static inline hipifyLaunchSetup* hipifySetupOf(hipFunction_t function) {
  hipifyLaunchSetup* setup = __atomic_load_n(&hipify_launch_setups, __ATOMIC_ACQUIRE);
  while (setup && setup->function != function) setup = setup->next;
  if (setup || !function || !(setup = (hipifyLaunchSetup*)calloc(1, sizeof *setup))) return setup;
  setup->function = function;
  setup->block[0] = setup->block[1] = setup->block[2] = 1;
  while (
      !__atomic_compare_exchange_n(&hipify_launch_setups, &setup->next, setup, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    continue;
  return setup;
}

static inline CUresult cuFuncSetBlockShape(hipFunction_t function, int x, int y, int z) {
  hipifyLaunchSetup* setup = hipifySetupOf(function);
  if (!setup || x < 1 || y < 1 || z < 1) return CUDA_ERROR_INVALID_VALUE;
  setup->block[0] = x, setup->block[1] = y, setup->block[2] = z;
  return CUDA_SUCCESS;
}

static inline CUresult cuFuncSetSharedSize(hipFunction_t function, unsigned bytes) {
  hipifyLaunchSetup* setup = hipifySetupOf(function);
  if (!setup) return CUDA_ERROR_INVALID_VALUE;
  setup->shared_bytes = bytes;
  return CUDA_SUCCESS;
}

static inline CUresult cuParamSetSize(hipFunction_t function, unsigned bytes) {
  hipifyLaunchSetup* setup = hipifySetupOf(function);
  if (!setup || bytes > sizeof setup->arguments) return CUDA_ERROR_INVALID_VALUE;
  setup->argument_bytes = bytes;
  return CUDA_SUCCESS;
}

static inline CUresult cuParamSetv(hipFunction_t function, int offset, const void* value, unsigned bytes) {
  hipifyLaunchSetup* setup = hipifySetupOf(function);
  if (!setup || offset < 0 || (size_t)offset + bytes > sizeof setup->arguments) return CUDA_ERROR_INVALID_VALUE;
  memcpy(setup->arguments + offset, value, bytes);
  return CUDA_SUCCESS;
}

static inline CUresult cuParamSeti(hipFunction_t function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

static inline CUresult cuParamSetf(hipFunction_t function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

static inline CUresult cuLaunchGridAsync(hipFunction_t function, int width, int height, hipStream_t stream) {
  hipifyLaunchSetup* setup = hipifySetupOf(function);
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, 0, HIP_LAUNCH_PARAM_BUFFER_SIZE, 0, HIP_LAUNCH_PARAM_END};
  if (!setup) return CUDA_ERROR_INVALID_VALUE;
  extra[1] = setup->arguments, extra[3] = &setup->argument_bytes;
  return (CUresult)hipModuleLaunchKernel(function, width, height, 1, setup->block[0], setup->block[1], setup->block[2],
                                         setup->shared_bytes, stream, 0, extra);
}

static inline CUresult cuLaunchGrid(hipFunction_t function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, 0);
}

static inline CUresult cuLaunch(hipFunction_t function) { return cuLaunchGrid(function, 1, 1); }

#endif
