// What HIP's texture and surface functions take from the vector header that numeric/vectors.h replaces.
#ifndef HIPIFY_DETAIL_TEXELS_H
#define HIPIFY_DETAIL_TEXELS_H

extern "C++" {
template <class T, unsigned Width, class From, unsigned FromWidth>
HIPIFY_INLINE const HIP_vector_type<T, Width> __hipMapVector(const HIP_vector_type<From, FromWidth>& from) {
  HIP_vector_type<T, Width> to = {};
  for (unsigned i = 0; i < Width && i < FromWidth; ++i) to[i] = static_cast<T>(from[i]);
  return to;
}

#if !HIPIFY_HAS_TEXTURES_OF_ANY_VECTOR
namespace hipify {
namespace detail {

template <class T>
struct channel_of : exactly<T> {};
template <class T, unsigned Width>
struct channel_of<HIP_vector_type<T, Width>> : exactly<T> {};

}  // namespace detail
}  // namespace hipify

// The hardware gives and takes a word for each channel.
template <class T, class Words>
HIPIFY_INLINE const T mapFrom(const Words& words) {
  const unsigned size = sizeof(typename hipify::detail::channel_of<T>::type);
  T texel;
  for (unsigned i = 0; i < sizeof(T) / size; ++i)
    __builtin_memcpy((char*)&texel + size * i, (const char*)&words + 4 * i, size);
  return texel;
}

template <class Words, class T>
HIPIFY_INLINE const Words mapTo(const T& texel) {
  typedef typename hipify::detail::channel_of<T>::type Channel;
  typename std::conditional<sizeof(Channel) < 4, int, Channel>::type channels[4] = {};
  for (unsigned i = 0; i < sizeof(T) / sizeof(Channel); ++i) channels[i] = reinterpret_cast<const Channel*>(&texel)[i];
  Words words;
  __builtin_memcpy(&words, channels, sizeof words);
  return words;
}
#endif
}
#endif
