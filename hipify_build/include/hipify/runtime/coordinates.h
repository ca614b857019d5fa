// HIP's runtime header, with a threadIdx whose members are unsigned. In ROCm 5 they are empty objects that convert to
// it, so `auto i = threadIdx.x` would be no number, and printf would show nonsense.
#ifndef HIPIFY_COORDINATES_H
#define HIPIFY_COORDINATES_H

#include <hipify/detail/base.h>

#if !defined(HIPIFY_HIP) || HIPIFY_HAS_PLAIN_COORDINATES || defined(HIP_INCLUDE_HIP_HIP_RUNTIME_H)
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#define threadIdx hipify_hip_threadIdx
#define blockIdx hipify_hip_blockIdx
#define blockDim hipify_hip_blockDim
#define gridDim hipify_hip_gridDim
#include <hip/hip_runtime.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim

#define HIPIFY_AXIS(name, axis)                                                           \
  static HIPIFY_DEVICE_INLINE unsigned hipify_##axis() { return hipify_hip_##name.axis; } \
  __declspec(property(get = hipify_##axis)) unsigned axis;
#define HIPIFY_COORDINATES(name)                                         \
  struct hipify_##name {                                                 \
    HIPIFY_AXIS(name, x)                                                 \
    HIPIFY_AXIS(name, y)                                                 \
    HIPIFY_AXIS(name, z)                                                 \
    HIPIFY_DEVICE_INLINE operator dim3() const { return dim3(x, y, z); } \
  };                                                                     \
  static constexpr hipify_##name name{};
HIPIFY_COORDINATES(threadIdx)
HIPIFY_COORDINATES(blockIdx)
HIPIFY_COORDINATES(blockDim)
HIPIFY_COORDINATES(gridDim)
#undef HIPIFY_COORDINATES
#undef HIPIFY_AXIS
#endif
#endif
