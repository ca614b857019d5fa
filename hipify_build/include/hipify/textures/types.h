// The types of CUDA's textures and surfaces, and the descriptor that a texture or surface object points to.
#ifndef HIPIFY_TEXTURES_TYPES_H
#define HIPIFY_TEXTURES_TYPES_H

#ifndef __HIPCC_RTC__
#include <hipify/runtime/api.h>
#endif
#include <hipify/detail/version.h>

// ROCm 5's fetches work only with its own vector types.
#if !HIPIFY_HAS_TEXTURES_OF_ANY_VECTOR && !defined(HIPIFY_SOFTWARE_TEXTURES)
#define HIPIFY_SOFTWARE_TEXTURES 1
#endif

typedef unsigned long long cudaTextureObject_t, CUtexObject;
typedef unsigned long long cudaSurfaceObject_t, CUsurfObject;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

// The values of cudaTextureAddressMode.
enum hipifyAddressing { hipifyWrap, hipifyClamp, hipifyMirror, hipifyBorder };

// How a stored channel becomes the 32 bits that a fetch returns.
enum hipifyConversion {
  hipifyZeroExtend,
  hipifySignExtend,
  hipifyFromHalf,
  hipifyUnsignedToUnit,
  hipifySignedToUnit,
  hipifyFromSrgb
};

enum { hipifyMostLevels = 16 };

// Texels in linear memory. Layers and the faces of a cube lie along the third axis.
typedef struct hipifyImage {
  char* data;
  size_t row_bytes, slice_bytes;
  int size[3];
  void* native;  // in place of the data: HIP's own object, over an array that only texture units can read
} hipifyImage;

// A level in a usual mode: its edges clamp, 32 bits reach all of it, and its channels are read as they are stored, or
// are bytes that stand for 0 to 1. A fetch reads these in line, and calls a function for the rest.
typedef struct hipifyUsual {
  const char* data;
  unsigned mode;  // 0 if it is not usual
  unsigned row_bytes;
  struct {
    float scale, last;  // in texels, or with a filter in 256ths of one
  } axes[3];
  unsigned slice_bytes, last_slice;
} hipifyUsual;

// A bit for each, since the compiler would make comparisons a switch, which is slow on a GPU. Sizes are 1, 2 or 4.
#define HIPIFY_USUAL_MODE(channels, channel_bytes, is_to_unit, is_filtered) \
  (1u << ((channels) / 2 * 8 + ((is_to_unit) ? 3 : (channel_bytes) / 2) * 2 + (is_filtered)))

// It lives in device memory, and does not change.
typedef struct hipifyTexture {
  hipifyUsual usual;  // of the base
  // For tex1Dfetch, by half the channels and half their bytes: how many texels can be read as that type, with no conversion.
  unsigned plain_texels[3][3];
  hipifyImage base;  // the level for a fetch that names none
  int channel_bytes, channels;
  enum hipifyConversion conversion;
  enum hipifyAddressing addressing[3];
  int normalized, filtered;
  unsigned border[4];
  int levels_filtered;
  float level_bias, lowest_level, highest_level;
  hipifyImage levels[hipifyMostLevels];
} hipifyTexture;

#endif
