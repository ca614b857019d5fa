// The CPU model's stand-in for HIP. It offers what AMD offers, and nothing that only CUDA has.
#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#ifdef __HIPCC__
#include <scalar_functions.h>
#include <wavefront_functions.h>

static const dim3& threadIdx = cpu_model::thread_index;
static const dim3& blockIdx = cpu_model::block_index;
static const dim3& blockDim = cpu_model::block_size;
static const dim3& gridDim = cpu_model::grid_size;

#define __builtin_trap() ::cpu_model::trap()
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)
#endif
