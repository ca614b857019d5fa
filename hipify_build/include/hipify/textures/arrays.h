// CUDA arrays, kept in linear memory so that GPUs with no texture units can have them.
//
// Their handles have HIP's types. An array that HIP made, as for a graphics API, is told from ours by its first word.
#ifndef HIPIFY_TEXTURES_ARRAYS_H
#define HIPIFY_TEXTURES_ARRAYS_H

#include <hipify/detail/version.h>
#include <hipify/runtime/driver_types.h>
#include <hipify/textures/formats.h>
#include <hipify/textures/types.h>
#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define HIPIFY_BY_DEFAULT(value) = value
#else
#define HIPIFY_BY_DEFAULT(value)
#endif

// HIP's arrays start with a pointer, and no pointer has this value.
#define HIPIFY_ARRAY_TAG 0x4869706966794131ull

typedef struct hipifyArray {
  unsigned long long tag;
  hipChannelFormatDesc format;
  hipExtent extent;  // as it was asked for, with zero for a dimension that it lacks
  unsigned flags;
  hipifyImage image;
} hipifyArray;

typedef struct hipifyMipmappedArray {
  unsigned long long tag;
  unsigned count;
  hipArray_t levels[hipifyMostLevels];
} hipifyMipmappedArray;

static inline hipError_t hipifyInvalidFormat(void) { return hipifyRecordError(cudaErrorInvalidChannelDescriptor); }

static inline int hipifyIsOwnArray(const void* handle) {
  unsigned long long tag = 0;
  if (handle) memcpy(&tag, handle, sizeof tag);
  return tag == HIPIFY_ARRAY_TAG;
}

static inline hipifyImage hipifyImageAt(void* data, hipExtent extent, size_t row_bytes) {
  const size_t rows = extent.height ? extent.height : 1, slices = extent.depth ? extent.depth : 1;
  const hipifyImage image = {
      (char*)data, row_bytes, row_bytes * rows, {(int)extent.width, (int)rows, (int)slices}, NULL};
  return image;
}

// For an array of HIP's, the image has sizes and no data.
static inline hipError_t hipifyDescribeArray(hipifyArray* array, hipArray_const_t handle) {
  hipError_t error = hipSuccess;
  memset(array, 0, sizeof *array);
  if (!handle) return hipifyRecordError(hipErrorInvalidHandle);
  if (hipifyIsOwnArray(handle)) {
    memcpy(array, handle, sizeof *array);
    return hipSuccess;
  }
#if HIPIFY_HAS_ARRAY_QUERIES
  error = hipArrayGetInfo(&array->format, &array->extent, &array->flags, (hipArray_t)handle);
#else
  array->format = handle->desc;
  array->extent = make_hipExtent(handle->width, handle->height, handle->depth);
#endif
  array->image = hipifyImageAt(NULL, array->extent, array->extent.width * hipifyTexelBytes(array->format));
  return error;
}

static inline int hipifyIsValidExtent(hipExtent extent, unsigned flags) {
  const int is_layered = (flags & hipArrayLayered) != 0;
  // With this bound the size in bytes cannot overflow.
  const double most_texels = 1e15, texels = 1.0 * extent.width * (extent.height + 1) * (extent.depth + 1);
  if (!extent.width || (extent.width | extent.height | extent.depth) > INT_MAX || texels > most_texels) return 0;
  if (flags & hipArrayCubemap)
    return extent.width == extent.height && (is_layered ? extent.depth && extent.depth % 6 == 0 : extent.depth == 6);
  return is_layered ? extent.depth != 0 : extent.height || !extent.depth;
}

static inline hipError_t cudaMalloc3DArray(hipArray_t* handle, const hipChannelFormatDesc* format, hipExtent extent,
                                           unsigned flags HIPIFY_BY_DEFAULT(0)) {
  if (!handle || !format || !hipifyIsValidExtent(extent, flags)) return hipifyRecordError(hipErrorInvalidValue);
  if (!hipifyIsValidFormat(*format)) return hipifyInvalidFormat();
  hipifyImage image = hipifyImageAt(NULL, extent, extent.width * hipifyTexelBytes(*format));
  hipifyArray* array = (hipifyArray*)malloc(sizeof *array);
  if (!array) return hipifyRecordError(hipErrorOutOfMemory);
  const hipError_t error = hipMalloc((void**)&image.data, image.slice_bytes * (size_t)image.size[2]);
  if (error != hipSuccess) {
    free(array);
    return error;
  }
  const hipifyArray made = {HIPIFY_ARRAY_TAG, *format, extent, flags, image};
  *array = made;
  *handle = (hipArray_t)array;
  return hipSuccess;
}

static inline hipError_t cudaMallocArray(hipArray_t* handle, const hipChannelFormatDesc* format, size_t width,
                                         size_t height HIPIFY_BY_DEFAULT(0), unsigned flags HIPIFY_BY_DEFAULT(0)) {
  return cudaMalloc3DArray(handle, format, make_hipExtent(width, height, 0), flags);
}

static inline hipError_t cudaFreeArray(hipArray_t handle) {
  if (!hipifyIsOwnArray(handle)) return handle ? hipFreeArray(handle) : hipSuccess;
  const hipError_t error = hipFree(((hipifyArray*)handle)->image.data);
  free(handle);
  return error;
}

static inline hipError_t cudaArrayGetInfo(hipChannelFormatDesc* format, hipExtent* extent, unsigned* flags,
                                          hipArray_const_t handle) {
  hipifyArray array;
  const hipError_t error = hipifyDescribeArray(&array, handle);
  if (format) *format = array.format;
  if (extent) *extent = array.extent;
  if (flags) *flags = array.flags;
  return error;
}

static inline hipError_t cudaGetChannelDesc(hipChannelFormatDesc* format, hipArray_const_t handle) {
  return cudaArrayGetInfo(format, NULL, NULL, handle);
}

static inline hipError_t cudaFreeMipmappedArray(hipMipmappedArray_t handle) {
  if (!hipifyIsOwnArray(handle)) return handle ? hipFreeMipmappedArray(handle) : hipSuccess;
  const hipifyMipmappedArray* mipmap = (const hipifyMipmappedArray*)handle;
  hipError_t error = hipSuccess;
  for (unsigned level = 0; level < mipmap->count; ++level) {
    const hipError_t freed = cudaFreeArray(mipmap->levels[level]);
    if (error == hipSuccess) error = freed;
  }
  free(handle);
  return error;
}

static inline size_t hipifyHalved(size_t size) { return size > 1 ? size / 2 : size; }

// As in CUDA, the count of levels is clamped to what the extent allows.
static inline hipError_t cudaMallocMipmappedArray(hipMipmappedArray_t* handle, const hipChannelFormatDesc* format,
                                                  hipExtent extent, unsigned count,
                                                  unsigned flags HIPIFY_BY_DEFAULT(0)) {
  const int is_volume = !(flags & (hipArrayLayered | hipArrayCubemap));
  if (!handle) return hipifyRecordError(hipErrorInvalidValue);
  hipifyMipmappedArray* mipmap = (hipifyMipmappedArray*)calloc(1, sizeof *mipmap);
  if (!mipmap) return hipifyRecordError(hipErrorOutOfMemory);
  mipmap->tag = HIPIFY_ARRAY_TAG;
  for (;;) {
    const hipError_t error = mipmap->count < hipifyMostLevels
                                 ? cudaMalloc3DArray(&mipmap->levels[mipmap->count], format, extent, flags)
                                 : hipifyRecordError(hipErrorInvalidValue);
    if (error != hipSuccess) {
      (void)cudaFreeMipmappedArray((hipMipmappedArray_t)mipmap);
      return error;
    }
    const int is_smallest = (extent.width | extent.height | (is_volume ? extent.depth : 0)) == 1;
    if (++mipmap->count >= count || is_smallest) break;
    extent = make_hipExtent(hipifyHalved(extent.width), hipifyHalved(extent.height),
                            is_volume ? hipifyHalved(extent.depth) : extent.depth);
  }
  *handle = (hipMipmappedArray_t)mipmap;
  return hipSuccess;
}

static inline unsigned hipifyLevelCount(hipMipmappedArray_const_t handle) {
  if (hipifyIsOwnArray(handle)) return ((const hipifyMipmappedArray*)handle)->count;
  return handle ? handle->max_mipmap_level + 1 : 0;
}

static inline hipError_t cudaGetMipmappedArrayLevel(hipArray_t* array, hipMipmappedArray_const_t handle,
                                                    unsigned level) {
  if (!hipifyIsOwnArray(handle)) return hipGetMipmappedArrayLevel(array, handle, level);
  if (!array || level >= hipifyLevelCount(handle)) return hipifyRecordError(hipErrorInvalidValue);
  *array = ((const hipifyMipmappedArray*)handle)->levels[level];
  return hipSuccess;
}

#endif
