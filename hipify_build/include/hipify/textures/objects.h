// Making and destroying texture and surface objects.
#ifndef HIPIFY_TEXTURES_OBJECTS_H
#define HIPIFY_TEXTURES_OBJECTS_H

#include <hipify/textures/arrays.h>

struct cudaTextureDesc {
  enum hipTextureAddressMode addressMode[3];
  enum hipTextureFilterMode filterMode;
  enum hipTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  enum hipTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
};

// What an object points to: the part that kernels read, and then what it was made from.
typedef struct hipifyObject {
  hipifyTexture texture;
  hipResourceDesc resource;
  struct cudaTextureDesc sampling;
  struct hipResourceViewDesc view;
} hipifyObject;

// A resource of any kind, as one or more levels.
typedef struct hipifyLevels {
  unsigned count;
  hipifyArray arrays[hipifyMostLevels];
  hipArray_t handles[hipifyMostLevels];
} hipifyLevels;

static inline hipResourceDesc hipifyResource(enum hipResourceType type) {
  hipResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = type;
  return resource;
}

static inline hipError_t hipifyLevelInMemory(hipifyLevels* levels, void* data, hipChannelFormatDesc format,
                                             size_t width_bytes, size_t rows, size_t pitch) {
  if (!hipifyIsValidFormat(format)) return hipifyInvalidFormat();
  const hipExtent extent = make_hipExtent(width_bytes / hipifyTexelBytes(format), rows, 0);
  if (!data || (size_t)data % hipifyTexelBytes(format) || pitch < width_bytes || (extent.width | rows) > INT_MAX)
    return hipifyRecordError(hipErrorInvalidValue);
  levels->arrays[0].format = format;
  levels->arrays[0].image = hipifyImageAt(data, extent, pitch);
  return hipSuccess;
}

static inline hipError_t hipifyFindLevels(hipifyLevels* levels, const hipResourceDesc* resource) {
  memset(levels, 0, sizeof *levels);
  levels->count = 1;
  switch (resource->resType) {
    case hipResourceTypeLinear:
      return hipifyLevelInMemory(levels, resource->res.linear.devPtr, resource->res.linear.desc,
                                 resource->res.linear.sizeInBytes, 1, resource->res.linear.sizeInBytes);
    case hipResourceTypePitch2D:
      if (!resource->res.pitch2D.width || !resource->res.pitch2D.height) break;
      return hipifyLevelInMemory(levels, resource->res.pitch2D.devPtr, resource->res.pitch2D.desc,
                                 resource->res.pitch2D.width * hipifyTexelBytes(resource->res.pitch2D.desc),
                                 resource->res.pitch2D.height, resource->res.pitch2D.pitchInBytes);
    case hipResourceTypeArray:
      return hipifyDescribeArray(levels->arrays, levels->handles[0] = resource->res.array.array);
    case hipResourceTypeMipmappedArray: {
      hipError_t error = hipSuccess;
      levels->count = hipifyLevelCount(resource->res.mipmap.mipmap);
      if (!levels->count || levels->count > hipifyMostLevels) break;
      for (unsigned level = 0; error == hipSuccess && level < levels->count; ++level) {
        error = cudaGetMipmappedArrayLevel(&levels->handles[level], resource->res.mipmap.mipmap, level);
        if (error == hipSuccess) error = hipifyDescribeArray(&levels->arrays[level], levels->handles[level]);
      }
      return error;
    }
  }
  return hipifyRecordError(hipErrorInvalidValue);
}

// The views count up through 1, 2 and 4 channels of each type: unsigned and signed 8, 16 and 32 bits, half and float.
static inline hipChannelFormatDesc hipifyViewedFormat(enum hipResourceViewFormat view) {
  const int channels = 1 << ((int)view - 1) % 3, type = ((int)view - 1) / 3, integer_types = 6;
  if (type >= integer_types) return hipifyFormat(channels, 16 << (type - integer_types), hipChannelFormatKindFloat);
  return hipifyFormat(channels, 8 << type / 2, type % 2 ? hipChannelFormatKindSigned : hipChannelFormatKindUnsigned);
}

static inline hipError_t hipifyApplyView(hipifyLevels* levels, const struct hipResourceViewDesc* view) {
  const hipifyArray whole = levels->arrays[0];
  if (view->format > hipResViewFormatFloat4 || !whole.image.data) return hipifyRecordError(hipErrorNotSupported);
  const hipChannelFormatDesc format = view->format ? hipifyViewedFormat(view->format) : whole.format;
  const unsigned faces = whole.flags & hipArrayCubemap ? 6 : 1;
  if (hipifyTexelBytes(format) != hipifyTexelBytes(whole.format) || view->firstMipmapLevel > view->lastMipmapLevel ||
      view->lastMipmapLevel >= levels->count || view->firstLayer > view->lastLayer ||
      view->lastLayer >= (unsigned)whole.image.size[2] / faces)
    return hipifyRecordError(hipErrorInvalidValue);
  levels->count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
  for (unsigned level = 0; level < levels->count; ++level) {
    hipifyArray* array = &levels->arrays[level];
    *array = array[view->firstMipmapLevel];
    array->format = format;
    if (array->flags & hipArrayLayered) {
      array->image.data += view->firstLayer * faces * array->image.slice_bytes;
      array->image.size[2] = (int)((view->lastLayer - view->firstLayer + 1) * faces);
    }
  }
  return hipSuccess;
}

static inline enum hipifyConversion hipifyConversionOf(hipChannelFormatDesc format,
                                                       const struct cudaTextureDesc* sampling) {
  const int to_unit = sampling->readMode == hipReadModeNormalizedFloat && format.x < 32;
  if (format.f == hipChannelFormatKindFloat) return format.x == 16 ? hipifyFromHalf : hipifyZeroExtend;
  if (format.f == hipChannelFormatKindSigned) return to_unit ? hipifySignedToUnit : hipifySignExtend;
  if (!to_unit) return hipifyZeroExtend;
  return sampling->sRGB && format.x == 8 ? hipifyFromSrgb : hipifyUnsignedToUnit;
}

static inline float hipifyBetween(float low, float value, float high) {
  return value > high ? high : value > low ? value : low;
}

static inline hipError_t hipifySetSampling(hipifyObject* object, const hipifyLevels* levels) {
  hipifyTexture* texture = &object->texture;
  const struct cudaTextureDesc* sampling = &object->sampling;
  const hipChannelFormatDesc format = levels->arrays[0].format;
  const float last_level = (float)(levels->count - 1);
  texture->channel_bytes = format.x / 8;
  texture->channels = hipifyChannelCount(format);
  texture->conversion = hipifyConversionOf(format, sampling);
  texture->filtered = sampling->filterMode == hipFilterModeLinear && object->resource.resType != hipResourceTypeLinear;
  texture->normalized = sampling->normalizedCoords || object->resource.resType == hipResourceTypeMipmappedArray ||
                        levels->arrays[0].flags & hipArrayCubemap;
  for (int axis = 0; axis < 3; ++axis) {
    const enum hipifyAddressing mode = (enum hipifyAddressing)sampling->addressMode[axis];
    const int is_kept = !sampling->seamlessCubemap && (texture->normalized || mode == hipifyBorder);
    texture->addressing[axis] = is_kept ? mode : hipifyClamp;
  }
  memcpy(texture->border, sampling->borderColor, sizeof texture->border);
  texture->levels_filtered = sampling->mipmapFilterMode == hipFilterModeLinear;
  texture->level_bias = sampling->mipmapLevelBias;
  texture->lowest_level = hipifyBetween(0, sampling->minMipmapLevelClamp, last_level);
  texture->highest_level = hipifyBetween(texture->lowest_level, sampling->maxMipmapLevelClamp, last_level);
  if (!texture->filtered) return hipSuccess;
  if (format.f != hipChannelFormatKindFloat && texture->conversion <= hipifySignExtend)
    return hipifyRecordError(hipErrorInvalidValue);
  return sampling->seamlessCubemap ? hipifyRecordError(hipErrorNotSupported) : hipSuccess;
}

static inline hipifyUsual hipifyAsUsual(const hipifyTexture* texture, const hipifyArray* array) {
  const hipifyImage* image = &array->image;
  const int is_to_unit = texture->conversion == hipifyUnsignedToUnit && texture->channel_bytes == 1;
  const int axes = array->flags & (hipArrayLayered | hipArrayCubemap) ? 2 : 3;
  const float steps = texture->filtered ? 256.0f : 1.0f;
  int is_usual = image->data && (is_to_unit || texture->conversion <= hipifySignExtend);
  hipifyUsual usual;
  memset(&usual, 0, sizeof usual);
  for (int axis = 0; axis < axes; ++axis) {
    const enum hipifyAddressing mode = texture->addressing[axis];
    const float size = (float)image->size[axis];
    // A float must hold each step, and half of one.
    is_usual &= (mode == hipifyClamp || (size == 1 && mode != hipifyBorder)) && size * steps <= 1 << 23;
    usual.axes[axis].scale = texture->normalized ? steps * size : steps;
    usual.axes[axis].last = steps * (size - 1);
  }
  is_usual &= image->row_bytes >> 24 == 0 && image->slice_bytes * image->size[2] <= UINT_MAX;
  if (is_usual)
    usual.mode = HIPIFY_USUAL_MODE(texture->channels, texture->channel_bytes, is_to_unit, texture->filtered);
  usual.data = image->data;
  usual.row_bytes = (unsigned)image->row_bytes;
  usual.slice_bytes = (unsigned)image->slice_bytes, usual.last_slice = (unsigned)image->size[2] - 1;
  return usual;
}

// HIP's arrays are for texture units alone. Those are known to mishandle layers and cubes.
static inline int hipifyUnitsCanRead(const hipifyArray* array) {
#ifdef HIPIFY_SOFTWARE_TEXTURES
  return (void)array, 0;
#else
  return !(array->flags & (hipArrayLayered | hipArrayCubemap));
#endif
}

static inline hipError_t hipifyMakeNativeTexture(void** native, const hipifyObject* object, const hipifyArray* array,
                                                 hipArray_t handle) {
  const hipifyTexture* texture = &object->texture;
  const int has_colour = texture->border[0] || texture->border[1] || texture->border[2] || texture->border[3];
  hipResourceDesc resource = hipifyResource(hipResourceTypeArray);
  hipTextureDesc sampling;
  memset(&sampling, 0, sizeof sampling);
  resource.res.array.array = handle;
  for (int axis = 0; axis < 3; ++axis) {
    sampling.addressMode[axis] = (enum hipTextureAddressMode)texture->addressing[axis];
    // HIP ignores the colour of the border.
    if (!hipifyUnitsCanRead(array) || (has_colour && texture->addressing[axis] == hipifyBorder))
      return hipifyRecordError(hipErrorNotSupported);
  }
  sampling.filterMode = object->sampling.filterMode;
  sampling.readMode = object->sampling.readMode;
  sampling.sRGB = object->sampling.sRGB;
  sampling.normalizedCoords = texture->normalized;
  return hipCreateTextureObject((hipTextureObject_t*)native, &resource, &sampling, NULL);
}

static inline void hipifyDestroyNatives(const hipifyTexture* texture) {
  for (int level = 0; level < hipifyMostLevels && texture->levels[level].native; ++level)
    (void)hipDestroyTextureObject((hipTextureObject_t)texture->levels[level].native);
}

static inline hipError_t hipifyUploadObject(unsigned long long* handle, const hipifyObject* object) {
  void* memory = NULL;
  hipError_t error = hipMalloc(&memory, sizeof *object);
  if (error == hipSuccess) error = hipMemcpy(memory, object, sizeof *object, hipMemcpyHostToDevice);
  if (error == hipSuccess)
    *handle = (size_t)memory;
  else
    (void)hipFree(memory);
  return error;
}

static inline hipError_t hipifyDownloadObject(hipifyObject* object, unsigned long long handle) {
  memset(object, 0, sizeof *object);
  return hipMemcpy(object, (void*)(size_t)handle, sizeof *object, hipMemcpyDeviceToHost);
}

static inline hipError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const hipResourceDesc* resource,
                                                 const struct cudaTextureDesc* sampling,
                                                 const struct hipResourceViewDesc* view) {
  hipifyLevels levels;
  hipifyObject object;
  hipifyTexture* texture = &object.texture;
  if (!handle || !resource || !sampling) return hipifyRecordError(hipErrorInvalidValue);
  memset(&object, 0, sizeof object);
  object.resource = *resource;
  object.sampling = *sampling;
  if (view) object.view = *view;
  hipError_t error = hipifyFindLevels(&levels, resource);
  if (error == hipSuccess && view) error = hipifyApplyView(&levels, view);
  if (error == hipSuccess) error = hipifySetSampling(&object, &levels);
  for (unsigned level = 0; error == hipSuccess && level < levels.count; ++level) {
    hipifyImage* image = &texture->levels[level];
    *image = levels.arrays[level].image;
    if (!image->data)
      error = hipifyMakeNativeTexture(&image->native, &object, &levels.arrays[level], levels.handles[level]);
  }
  const float base = hipifyBetween(texture->lowest_level, texture->level_bias, texture->highest_level);
  texture->base = texture->levels[(int)(base + 0.5f)];
  if (error == hipSuccess) texture->usual = hipifyAsUsual(texture, &levels.arrays[(int)(base + 0.5f)]);
  if (texture->base.data && texture->base.row_bytes <= UINT_MAX && texture->conversion <= hipifySignExtend)
    texture->plain_texels[texture->channels / 2][texture->channel_bytes / 2] = (unsigned)texture->base.size[0];
  if (error == hipSuccess) error = hipifyUploadObject(handle, &object);
  if (error != hipSuccess) hipifyDestroyNatives(texture);
  return error;
}

static inline hipError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const hipResourceDesc* resource) {
  hipifyArray array;
  hipifyObject object;
  if (!handle || !resource || resource->resType != hipResourceTypeArray) return hipifyRecordError(hipErrorInvalidValue);
  hipError_t error = hipifyDescribeArray(&array, resource->res.array.array);
  if (error == hipSuccess && !array.image.data)
    error = hipifyUnitsCanRead(&array) ? hipCreateSurfaceObject((hipSurfaceObject_t*)&array.image.native, resource)
                                       : hipifyRecordError(hipErrorNotSupported);
  memset(&object, 0, sizeof object);
  object.resource = *resource;
  object.texture.base = array.image;
  return error != hipSuccess ? error : hipifyUploadObject(handle, &object);
}

// Freeing the descriptor waits for the kernels that may still read it.
static inline hipError_t hipifyFreeObject(hipifyObject* object, unsigned long long handle) {
  const hipError_t error = hipifyDownloadObject(object, handle);
  return error != hipSuccess ? error : hipFree((void*)(size_t)handle);
}

static inline hipError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  hipifyObject object;
  if (!handle) return hipSuccess;
  const hipError_t error = hipifyFreeObject(&object, handle);
  hipifyDestroyNatives(&object.texture);
  return error;
}

static inline hipError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
  hipifyObject object;
  if (!handle) return hipSuccess;
  const hipError_t error = hipifyFreeObject(&object, handle);
  void* native = object.texture.base.native;
  return error == hipSuccess && native ? hipDestroySurfaceObject((hipSurfaceObject_t)native) : error;
}

#define HIPIFY_OBJECT_GETTER(name, Part, member)                                     \
  static inline hipError_t name(Part* part, unsigned long long handle) {             \
    const void* from = (const char*)(size_t)handle + offsetof(hipifyObject, member); \
    return handle ? hipMemcpy(part, from, sizeof *part, hipMemcpyDeviceToHost)       \
                  : hipifyRecordError(hipErrorInvalidValue);                         \
  }
HIPIFY_OBJECT_GETTER(cudaGetTextureObjectResourceDesc, hipResourceDesc, resource)
HIPIFY_OBJECT_GETTER(cudaGetSurfaceObjectResourceDesc, hipResourceDesc, resource)
HIPIFY_OBJECT_GETTER(cudaGetTextureObjectTextureDesc, struct cudaTextureDesc, sampling)
HIPIFY_OBJECT_GETTER(cudaGetTextureObjectResourceViewDesc, struct hipResourceViewDesc, view)
#undef HIPIFY_OBJECT_GETTER

#endif
