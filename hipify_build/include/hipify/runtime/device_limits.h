// The device's limits and features, where HIP's answer is missing or has another meaning than CUDA's.
#ifndef HIPIFY_DEVICE_LIMITS_H
#define HIPIFY_DEVICE_LIMITS_H

#include <stddef.h>
#include <string.h>

#include <hipify/detail/version.h>
#include <hipify/runtime/api.h>

// As on the GPU that is presented. Each of AMD's holds at least as many, and occupancy.h counts no more.
#define HIPIFY_MOST_RESIDENT_BLOCKS 32

// An attribute that HIP lacks is a number from its range for vendors, which holds where to find the answer:
// an `int` among the properties, or a constant from -1 up.
#define HIPIFY_FIRST_PROPERTY 21000
#define HIPIFY_FIRST_CONSTANT 25000
#define HIPIFY_CONSTANT_ATTRIBUTE(answer) ((hipDeviceAttribute_t)(HIPIFY_FIRST_CONSTANT + (answer) + 1))
#define HIPIFY_NO_ATTRIBUTE ((hipDeviceAttribute_t)(HIPIFY_FIRST_PROPERTY - 1))

#if defined(HIP_INCLUDE_HIP_HIP_RUNTIME_API_H) && HIPIFY_HAS_CUDAS_DEVICE_PROPERTIES
#define HIPIFY_PROPERTY_ATTRIBUTE(member) \
  ((hipDeviceAttribute_t)(HIPIFY_FIRST_PROPERTY + offsetof(hipDeviceProp_t, member)))

// A GPU without texture units reports no sizes, and gets its textures in software. These are NVIDIA's sizes.
static inline void hipifyPresentTextureLimits(hipDeviceProp_t* properties) {
#define HIPIFY_SIZES(member, ...)                                            \
  {                                                                          \
    const int sizes[] = {__VA_ARGS__};                                       \
    memcpy(&properties->max##member, sizes, sizeof properties->max##member); \
  }
#define HIPIFY_BOTH(shape, ...) HIPIFY_SIZES(Texture##shape, __VA_ARGS__) HIPIFY_SIZES(Surface##shape, __VA_ARGS__)
  HIPIFY_BOTH(1D, 131072)
  HIPIFY_BOTH(2D, 131072, 65536)
  HIPIFY_BOTH(3D, 16384, 16384, 16384)
  HIPIFY_BOTH(1DLayered, 32768, 2048)
  HIPIFY_BOTH(2DLayered, 32768, 32768, 2048)
  HIPIFY_BOTH(Cubemap, 32768)
  HIPIFY_BOTH(CubemapLayered, 32768, 2046)
  HIPIFY_SIZES(Texture1DLinear, 1 << 28)
  HIPIFY_SIZES(Texture2DLinear, 131072, 65000, 2097120)
  HIPIFY_SIZES(Texture1DMipmap, 32768)
  HIPIFY_SIZES(Texture2DMipmap, 32768, 32768)
  HIPIFY_SIZES(Texture2DGather, 32768, 32768)
#undef HIPIFY_BOTH
#undef HIPIFY_SIZES
}

static inline void hipifyPresentLimits(hipDeviceProp_t* properties) {
  if (properties->maxTexture1D <= 0) hipifyPresentTextureLimits(properties);
  properties->maxBlocksPerMultiProcessor = HIPIFY_MOST_RESIDENT_BLOCKS;  // ROCm 6 gives too few
  properties->managedMemory = 1;  // HIP's tells whether it migrates; where it does not, it is pinned
  properties->persistingL2CacheMaxSize = 0;  // no part of the cache can be set aside
  properties->unifiedAddressing = 1;  // HIP's tells whether the host can reach managed memory directly
  properties->sharedMemPerMultiprocessor = properties->maxSharedMemoryPerMultiProcessor;  // not the whole GPU's
}

// HIP declares these attributes, but refuses them or would not agree with the properties above.
static inline hipDeviceAttribute_t hipifyAsProperty(hipDeviceAttribute_t attribute) {
#define HIPIFY_CASE(name, member) \
  if (attribute == hipDeviceAttribute##name) return HIPIFY_PROPERTY_ATTRIBUTE(member);
  HIPIFY_CASE(ManagedMemory, managedMemory)
  HIPIFY_CASE(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor)
  HIPIFY_CASE(MaxSurface1D, maxSurface1D)
  HIPIFY_CASE(MaxSurface1DLayered, maxSurface1DLayered)
  HIPIFY_CASE(MaxSurface2D, maxSurface2D)
  HIPIFY_CASE(MaxSurface2DLayered, maxSurface2DLayered)
  HIPIFY_CASE(MaxSurface3D, maxSurface3D)
  HIPIFY_CASE(MaxSurfaceCubemap, maxSurfaceCubemap)
  HIPIFY_CASE(MaxSurfaceCubemapLayered, maxSurfaceCubemapLayered)
  HIPIFY_CASE(MaxTexture1DWidth, maxTexture1D)
  HIPIFY_CASE(MaxTexture1DLinear, maxTexture1DLinear)
  HIPIFY_CASE(MaxTexture1DMipmap, maxTexture1DMipmap)
  HIPIFY_CASE(MaxTexture2DWidth, maxTexture2D)
  HIPIFY_CASE(MaxTexture2DHeight, maxTexture2D[1])
  HIPIFY_CASE(MaxTexture3DWidth, maxTexture3D)
  HIPIFY_CASE(MaxTexture3DHeight, maxTexture3D[1])
  HIPIFY_CASE(MaxTexture3DDepth, maxTexture3D[2])
  HIPIFY_CASE(MaxTextureCubemap, maxTextureCubemap)
  HIPIFY_CASE(MaxTexture1DLayered, maxTexture1DLayered)
  HIPIFY_CASE(MaxTexture2DGather, maxTexture2DGather)
  HIPIFY_CASE(MaxTexture2DLayered, maxTexture2DLayered)
  HIPIFY_CASE(MaxTexture2DLinear, maxTexture2DLinear)
  HIPIFY_CASE(MaxTexture2DMipmap, maxTexture2DMipmap)
  HIPIFY_CASE(MaxTexture3DAlt, maxTexture3DAlt)
  HIPIFY_CASE(MaxTextureCubemapLayered, maxTextureCubemapLayered)
  HIPIFY_CASE(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio)
  HIPIFY_CASE(TccDriver, tccDriver)
#undef HIPIFY_CASE
  return attribute;
}

#else
// ROCm 5's properties lack these members, so the query fails there.
#define HIPIFY_PROPERTY_ATTRIBUTE(member) HIPIFY_NO_ATTRIBUTE
static inline void hipifyPresentLimits(hipDeviceProp_t* properties) { (void)properties; }
static inline hipDeviceAttribute_t hipifyAsProperty(hipDeviceAttribute_t attribute) { return attribute; }
#endif

static inline hipError_t hipifyGetLimit(int* value, hipDeviceAttribute_t attribute, int device) {
  const int number = hipifyAsProperty(attribute);
  hipDeviceProp_t properties;
  hipError_t status;
  if (number < HIPIFY_FIRST_PROPERTY || !value) return hipDeviceGetAttribute(value, attribute, device);
  status = hipGetDeviceProperties(&properties, device);
  if (status != hipSuccess) return status;
  hipifyPresentLimits(&properties);
  if (number >= HIPIFY_FIRST_CONSTANT)
    *value = number - HIPIFY_FIRST_CONSTANT - 1;
  else
    memcpy(value, (const char*)&properties + (number - HIPIFY_FIRST_PROPERTY), sizeof *value);
  return status;
}

#endif
