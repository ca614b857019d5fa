// Fetches in the usual modes, which cost their loads and arithmetic. sampling.h has every mode, at ten times the length.
#ifndef HIPIFY_TEXTURES_USUAL_H
#define HIPIFY_TEXTURES_USUAL_H

#include <hipify/detail/coherent.h>
#include <hipify/textures/sampling.h>

extern "C++" {
namespace hipify {
namespace textures {

template <class Channel, int Count>
struct __attribute__((aligned(sizeof(Channel) * Count))) stored_texel {
  Channel channels[Count];
};

template <class Stored>
HIPIFY_DEVICE_INLINE Stored stored_at(const hipifyUsual& image, unsigned offset) {
  return word_at<Stored>((const char*)(const __attribute__((address_space(1))) char*)(size_t)image.data + offset);
}

// Each reader has a mode, the type that is stored, and a way to finish a channel after any filtering.
template <class Texel, class Channel = typename channels_of<Texel>::channel, int Count = channels_of<Texel>::count>
struct as_stored {
  typedef stored_texel<Channel, Count> stored;
  static constexpr unsigned mode = HIPIFY_USUAL_MODE(Count, sizeof(Channel), false, false);
  static HIPIFY_DEVICE_INLINE Channel channel(const stored& texel, int which) { return texel.channels[which]; }
  static HIPIFY_DEVICE_INLINE Channel finished(Channel value) { return value; }
};

template <class Texel, int Count = channels_of<Texel>::count>
struct bytes_to_unit {
  typedef typename detail::word<Count>::type stored;
  static constexpr unsigned mode = HIPIFY_USUAL_MODE(Count, 1, true, false);
  static HIPIFY_DEVICE_INLINE float channel(stored texel, int which) { return texel >> 8 * which & 0xff; }
  // 1/255 in two parts gives the correctly rounded quotient of every byte.
  static HIPIFY_DEVICE_INLINE float finished(float value) {
    return __builtin_fmaf(value, 1.0f / 255, value * float(1.0 / 255 - double(1.0f / 255)));
  }
};

// The offset of an index along an axis.
template <class Reader>
HIPIFY_DEVICE_INLINE unsigned along(const hipifyUsual& image, int axis, unsigned index) {
  if (axis == 1) return (index & 0xffffff) * (image.row_bytes & 0xffffff);  // a quicker instruction
  return index * (axis ? image.slice_bytes : unsigned(sizeof(typename Reader::stored)));
}

template <int Axes>
HIPIFY_DEVICE_INLINE unsigned start_of_slice(const hipifyUsual& image, place where) {
  return Axes == 3 ? 0
                   : detail::lesser<unsigned>(detail::greater(where.slice, 0), image.last_slice) * image.slice_bytes;
}

// NaN gives 0.
HIPIFY_DEVICE_INLINE unsigned within(float at, float last) { return unsigned(__builtin_amdgcn_fmed3f(at, 0, last)); }

template <class Texel, class Reader>
HIPIFY_DEVICE_INLINE Texel read_at(const hipifyUsual& image, unsigned offset) {
  const typename Reader::stored texel = stored_at<typename Reader::stored>(image, offset);
  typename channels_of<Texel>::channel parts[channels_of<Texel>::count];
  for (int each = 0; each < channels_of<Texel>::count; ++each)
    parts[each] = Reader::finished(Reader::channel(texel, each));
  return detail::bit_cast<Texel>(parts);
}

template <int Axes, class Texel, class Reader>
HIPIFY_DEVICE_INLINE Texel nearest(const hipifyUsual& image, place where) {
  unsigned offset = start_of_slice<Axes>(image, where);
#pragma unroll
  for (int axis = 0; axis < Axes; ++axis)
    offset += along<Reader>(image, axis, within(where.at[axis] * image.axes[axis].scale, image.axes[axis].last));
  return read_at<Texel, Reader>(image, offset);
}

// False if the result is not finite, for then the subtractions may have spoilt it.
template <int Axes, class Reader, class Texel>
HIPIFY_DEVICE_INLINE bool interpolate(Texel& result, const hipifyUsual& image, place where) {
  unsigned offsets[Axes][2];
  float weights[Axes];
#pragma unroll
  for (int axis = 0; axis < Axes; ++axis) {
    const unsigned steps =
        within(__builtin_fmaf(where.at[axis], image.axes[axis].scale, 0.5f - 128), image.axes[axis].last);
    offsets[axis][0] = along<Reader>(image, axis, steps >> 8);
    offsets[axis][1] = along<Reader>(image, axis, (steps + 255) >> 8);
    weights[axis] = (steps & 255) * (1.0f / 256);
  }
  typename Reader::stored corners[1 << Axes];
#pragma unroll
  for (int corner = 0; corner < 1 << Axes; ++corner) {
    unsigned offset = start_of_slice<Axes>(image, where);
#pragma unroll
    for (int axis = Axes - 1; axis >= 0; --axis) offset += offsets[axis][corner >> axis & 1];
    corners[corner] = stored_at<typename Reader::stored>(image, offset);
  }
  typename channels_of<Texel>::channel parts[channels_of<Texel>::count];
  float total = -0.0f;
#pragma unroll
  for (int each = 0; each < channels_of<Texel>::count; ++each) {
    float values[1 << Axes];
#pragma unroll
    for (int corner = 0; corner < 1 << Axes; ++corner) values[corner] = Reader::channel(corners[corner], each);
#pragma unroll
    for (int axis = 0; axis < Axes; ++axis)
#pragma unroll
      for (int corner = 0; corner < 1 << Axes; corner += 2 << axis)
        values[corner] = __builtin_fmaf(weights[axis], values[corner + (1 << axis)] - values[corner], values[corner]);
    total += parts[each] = Reader::finished(values[0]);
  }
  result = detail::bit_cast<Texel>(parts);
  return __builtin_isfinite(total);
}

// Two wide loads ahead of the branches can leave a loop, where a load in each branch could not.
HIPIFY_DEVICE_INLINE hipifyUsual usual_part(const hipifyTexture& texture) {
  typedef unsigned eight __attribute__((ext_vector_type(8), aligned(8)));
  typedef unsigned four __attribute__((ext_vector_type(4), aligned(8)));
  struct words {
    eight first;
    four second;
  };
  const words& stored = reinterpret_cast<const words&>(texture.usual);
  return detail::bit_cast<hipifyUsual>(words{stored.first, stored.second});
}

// Each `else` would cost a flag and a test, so only the rarer modes have one.
template <int Axes, class Texel, class AnyMode>
HIPIFY_DEVICE_INLINE Texel sample_as_usual(const hipifyUsual& image, place where, AnyMode in_any_mode) {
  const bool is_float = channels_of<Texel>::is_float;
  const unsigned plain = as_stored<Texel>::mode, filtered = is_float ? plain << 1 : 0;
  const unsigned bytes = is_float ? bytes_to_unit<Texel>::mode : 0, filtered_bytes = bytes << 1;
  Texel result = as_texel<Texel>(channel_bits<channels_of<Texel>::count>{});
  if (image.mode & plain) result = nearest<Axes, Texel, as_stored<Texel>>(image, where);
  if (image.mode & filtered && __builtin_expect(!interpolate<Axes, as_stored<Texel>>(result, image, where), false))
    result = in_any_mode();
  if (image.mode & (plain | filtered)) return result;
  if (image.mode & bytes) result = nearest<Axes, Texel, bytes_to_unit<Texel>>(image, where);
  if (image.mode & filtered_bytes) interpolate<Axes, bytes_to_unit<Texel>>(result, image, where);
  return __builtin_expect((image.mode & (bytes | filtered_bytes)) != 0, true) ? result : in_any_mode();
}

}  // namespace textures
}  // namespace hipify
}
#endif
