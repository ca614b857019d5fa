// tex2D and its kin. They overload HIP's, which take a pointer where CUDA's take an integer.
#if !defined(HIPIFY_TEXTURES_FETCH_H) && defined(__HIP__)
#define HIPIFY_TEXTURES_FETCH_H

#include <hipify/textures/usual.h>

extern "C++" {
namespace hipify {
namespace textures {

// Out of line a descriptor would be read lane by lane. This takes the lanes' textures in turn, and there is usually one.
template <class Texel, class Fetch>
HIPIFY_DEVICE_INLINE channel_bits<channels_of<Texel>::count> for_each_texture(cudaTextureObject_t object, Fetch fetch) {
  channel_bits<channels_of<Texel>::count> result = {};
#ifdef HIPIFY_GPU_PASS
  for (unsigned long long pending = __ballot(true); pending;) {
    const int lane = __builtin_ctzll(pending);
    const unsigned low = __builtin_amdgcn_readlane(int(object), lane);
    const unsigned high = __builtin_amdgcn_readlane(int(object >> 32), lane);
    cudaTextureObject_t shared = cudaTextureObject_t(high) << 32 | low;
    const bool is_mine = shared == object;
    __asm__("" : "+s"(shared));  // or the compiler would use `object` for it
    if (is_mine) result = fetch(described(shared));
    pending &= ~__ballot(is_mine);
  }
#else
  result = fetch(described(object));
#endif
  return result;
}

#define HIPIFY_OUT_OF_LINE __attribute__((device, noinline)) inline

template <class Texel, int Count = channels_of<Texel>::count>
HIPIFY_OUT_OF_LINE channel_bits<Count> element_in_any_mode(cudaTextureObject_t object, int index) {
  return for_each_texture<Texel>(object, [=](const hipifyTexture& texture) {
    const bool is_inside = unsigned(index) < unsigned(texture.base.size[0]);
    return is_inside ? texel<Count>(texture, texture.base, index, 0, 0) : channel_bits<Count>{};
  });
}

template <int Axes, class Texel, int Count = channels_of<Texel>::count>
HIPIFY_OUT_OF_LINE channel_bits<Count> sample_in_any_mode(cudaTextureObject_t object, float x, float y, float z,
                                                          int slice) {
  return for_each_texture<Texel>(object, [=](const hipifyTexture& texture) {
    return sampled<Axes, Texel>(texture, texture.base, {{x, y, z}, slice});
  });
}

template <int Axes, class Texel, int Count = channels_of<Texel>::count>
HIPIFY_OUT_OF_LINE channel_bits<Count> sample_levels(cudaTextureObject_t object, place where, float wanted) {
  return for_each_texture<Texel>(object, [=](const hipifyTexture& texture) {
    const float level =
        __builtin_fminf(__builtin_fmaxf(wanted + texture.level_bias, texture.lowest_level), texture.highest_level);
    const bool is_filtered = channels_of<Texel>::is_float && texture.levels_filtered;
    const between tap = is_filtered ? split(level) : between{int(level + 0.5f), 0};
    channel_bits<Count> value = {};
#pragma nounroll
    for (int step = 0; step <= (tap.weight != 0); ++step) {
      const channel_bits<Count> sample = sampled<Axes, Texel>(texture, texture.levels[tap.first + step], where);
      value = step ? mixed(value, sample, tap.weight) : sample;
    }
    return value;
  });
}

template <class Texel>
HIPIFY_DEVICE_INLINE Texel element(cudaTextureObject_t object, int index) {
  typedef channels_of<Texel> Channels;
  const hipifyTexture& texture = described(object);
  const unsigned count = texture.plain_texels[Channels::count / 2][sizeof(typename Channels::channel) / 2];
  Texel result = as_texel<Texel>(channel_bits<Channels::count>{});
  if (__builtin_expect(unsigned(index) < count, true))
    result = read_at<Texel, as_stored<Texel>>(texture.usual, index * unsigned(sizeof(Texel)));
  return __builtin_expect(count != 0, true) ? result : as_texel<Texel>(element_in_any_mode<Texel>(object, index));
}

template <int Axes, class Texel>
HIPIFY_DEVICE_INLINE Texel fetch(cudaTextureObject_t object, place where) {
  return sample_as_usual<Axes, Texel>(usual_part(described(object)), where, [=] {
    return as_texel<Texel>(sample_in_any_mode<Axes, Texel>(object, where.at[0], where.at[1], where.at[2], where.slice));
  });
}

template <int Axes, class Texel>
HIPIFY_DEVICE_INLINE Texel fetch(cudaTextureObject_t object, place where, float level) {
  return as_texel<Texel>(sample_levels<Axes, Texel>(object, where, level));
}

// The level at which the longer of two gradients spans one texel.
template <int Axes>
HIPIFY_DEVICE_INLINE float level_for(cudaTextureObject_t object, place along_x, place along_y) {
  float x_squared = 0, y_squared = 0;
  for (int axis = 0; axis < Axes; ++axis) {
    const float size = described(object).levels[0].size[axis];
    x_squared += along_x.at[axis] * size * (along_x.at[axis] * size);
    y_squared += along_y.at[axis] * size * (along_y.at[axis] * size);
  }
  return 0.5f * __builtin_log2f(__builtin_fmaxf(x_squared, y_squared));
}

HIPIFY_DEVICE_INLINE place as_place(float x) { return {{x, 0, 0}, 0}; }
HIPIFY_DEVICE_INLINE place as_place(float2 v) { return {{v.x, v.y, 0}, 0}; }
HIPIFY_DEVICE_INLINE place as_place(float4 v) { return {{v.x, v.y, v.z}, 0}; }

template <int Axes, class Texel, class Gradient>
HIPIFY_DEVICE_INLINE Texel fetch(cudaTextureObject_t object, place where, Gradient dx, Gradient dy) {
  return fetch<Axes, Texel>(object, where, level_for<Axes>(object, as_place(dx), as_place(dy)));
}

// The face of a cube that a direction points at. Faces go +x, -x, +y, -y, +z, -z.
struct cube_face {
  int axis;
  float sign;
  place direction;  // across the face, down it, and towards it

  HIPIFY_DEVICE_INLINE cube_face(float x, float y, float z) {
    const float a = __builtin_fabsf(x), b = __builtin_fabsf(y), c = __builtin_fabsf(z);
    axis = c >= a && c >= b ? 2 : b >= a ? 1 : 0;
    sign = (axis == 0 ? x : axis == 1 ? y : z) < 0 ? -1 : 1;
    direction = turned(x, y, z);
  }

  HIPIFY_DEVICE_INLINE place turned(float x, float y, float z) const {
    if (axis == 0) return {{-sign * z, -y, sign * x}, 0};
    if (axis == 1) return {{x, sign * z, sign * y}, 0};
    return {{sign * x, -y, sign * z}, 0};
  }

  HIPIFY_DEVICE_INLINE place where(cudaTextureObject_t object, int layer) const {
    const float* at = direction.at;
    const int first = 6 * clamped(layer, described(object).base.size[2] / 6);
    return {{(at[0] / at[2] + 1) / 2, (at[1] / at[2] + 1) / 2, 0}, first + 2 * axis + (sign < 0)};
  }

  // How far the place on the face moves when the direction moves by `step`.
  HIPIFY_DEVICE_INLINE float2 gradient(float4 step) const {
    const place moved = turned(step.x, step.y, step.z);
    const float *at = direction.at, *by = moved.at, scale = 0.5f / (at[2] * at[2]);
    return {(by[0] * at[2] - at[0] * by[2]) * scale, (by[1] * at[2] - at[1] * by[2]) * scale};
  }
};

template <class Texel, class... Level>
HIPIFY_DEVICE_INLINE Texel fetch_from_cube(cudaTextureObject_t object, cube_face face, int layer, Level... level) {
  return fetch<2, Texel>(object, face.where(object, layer), level...);
}

template <class Texel>
HIPIFY_DEVICE_INLINE Texel fetch_from_cube(cudaTextureObject_t object, cube_face face, int layer, float4 dx,
                                           float4 dy) {
  return fetch<2, Texel>(object, face.where(object, layer), face.gradient(dx), face.gradient(dy));
}

// One channel of the four texels that a linear filter would read, anticlockwise from that with the greater y.
HIPIFY_DEVICE_INLINE channel_bits<4> gathered(const hipifyTexture& texture, float x, float y, int channel) {
  const hipifyImage& image = texture.base;
  const footprint<2> taps(texture, image, {{x, y, 0}, 0});
  const int corners[4] = {2, 3, 1, 0};
  channel_bits<4> result;
#pragma unroll
  for (int each = 0; each < 4; ++each) {
    const int column = taps.index(corners[each], 0), row = taps.index(corners[each], 1);
    place centre = {{column + 0.5f, row + 0.5f, 0}, 0};
    for (int axis = 0; axis < 2 && texture.normalized; ++axis) centre.at[axis] /= image.size[axis];
    const channel_bits<4> all =
        is_for_units(image) ? sampled_by_units<2, 4>(image, centre) : texel<4>(texture, image, column, row, 0);
    result.bits[each] = all.bits[channel & 3];
  }
  return result;
}

template <class Texel>
HIPIFY_OUT_OF_LINE Texel gather(cudaTextureObject_t object, float x, float y, int channel) {
  return as_texel<Texel>(
      for_each_texture<Texel>(object, [=](const hipifyTexture& texture) { return gathered(texture, x, y, channel); }));
}
#undef HIPIFY_OUT_OF_LINE

// What a fetch through a texture reference returns.
template <class Stored, hipTextureReadMode Mode, bool IsGather = false, class Channels = channels_of<Stored>>
struct read_as {
  typedef typename std::conditional<Mode == hipReadModeElementType, typename Channels::channel, float>::type channel;
  static constexpr bool is_scalar = std::is_same<Stored, typename Channels::channel>::value && !IsGather;
  typedef typename std::conditional<is_scalar, channel, HIP_vector_type<channel, IsGather ? 4 : Channels::count>>::type
      type;
};

}  // namespace textures
}  // namespace hipify

// Each fetch has three forms: it returns its value, stores it through a first argument, or reads a texture reference.
#define HIPIFY_LIST(...) __VA_ARGS__
#ifdef __HIPCC_RTC__
#define HIPIFY_BY_REFERENCE(...)
#else
#define HIPIFY_BY_REFERENCE(name, shape, is_gather, parameters, ...)                       \
  template <class Stored, hipTextureReadMode Mode>                                         \
  HIPIFY_DEVICE_FN typename hipify::textures::read_as<Stored, Mode, is_gather>::type name( \
      texture<Stored, hipTextureType##shape, Mode> reference, HIPIFY_LIST parameters) {    \
    typedef typename hipify::textures::read_as<Stored, Mode, is_gather>::type Texel;       \
    const cudaTextureObject_t object = reinterpret_cast<size_t>(reference.textureObject);  \
    return hipify::textures::__VA_ARGS__;                                                  \
  }
#endif
#define HIPIFY_FETCH(name, shape, is_gather, parameters, ...)                                         \
  template <class Texel>                                                                              \
  HIPIFY_DEVICE_INLINE Texel name(cudaTextureObject_t object, HIPIFY_LIST parameters) {               \
    return hipify::textures::__VA_ARGS__;                                                             \
  }                                                                                                   \
  template <class Texel>                                                                              \
  HIPIFY_DEVICE_INLINE void name(Texel* result, cudaTextureObject_t object, HIPIFY_LIST parameters) { \
    *result = hipify::textures::__VA_ARGS__;                                                          \
  }                                                                                                   \
  HIPIFY_BY_REFERENCE(name, shape, is_gather, parameters, __VA_ARGS__)

// A shape has three fetches: plain, at a level of detail, and by gradients.
#define HIPIFY_FETCHES(shape, parameters, Gradient, function, ...)                                 \
  HIPIFY_FETCH(tex##shape, shape, false, parameters, HIPIFY_LIST function(object, __VA_ARGS__))    \
  HIPIFY_FETCH(tex##shape##Lod, shape, false, (HIPIFY_LIST parameters, float level),               \
               HIPIFY_LIST function(object, __VA_ARGS__, level))                                   \
  HIPIFY_FETCH(tex##shape##Grad, shape, false, (HIPIFY_LIST parameters, Gradient dx, Gradient dy), \
               HIPIFY_LIST function(object, __VA_ARGS__, dx, dy))

HIPIFY_FETCH(tex1Dfetch, 1D, false, (int x), element<Texel>(object, x))
HIPIFY_FETCH(tex2Dgather, 2D, true, (float x, float y, int channel = 0), gather<Texel>(object, x, y, channel))
HIPIFY_FETCHES(1D, (float x), float, (fetch<1, Texel>), {{x, 0, 0}, 0})
HIPIFY_FETCHES(2D, (float x, float y), float2, (fetch<2, Texel>), {{x, y, 0}, 0})
HIPIFY_FETCHES(3D, (float x, float y, float z), float4, (fetch<3, Texel>), {{x, y, z}, 0})
HIPIFY_FETCHES(1DLayered, (float x, int layer), float, (fetch<1, Texel>), {{x, 0, 0}, layer})
HIPIFY_FETCHES(2DLayered, (float x, float y, int layer), float2, (fetch<2, Texel>), {{x, y, 0}, layer})
HIPIFY_FETCHES(Cubemap, (float x, float y, float z), float4, (fetch_from_cube<Texel>), {x, y, z}, 0)
HIPIFY_FETCHES(CubemapLayered, (float x, float y, float z, int layer), float4, (fetch_from_cube<Texel>), {x, y, z},
               layer)

#undef HIPIFY_FETCHES
#undef HIPIFY_FETCH
#undef HIPIFY_BY_REFERENCE
#undef HIPIFY_LIST
}
#endif
