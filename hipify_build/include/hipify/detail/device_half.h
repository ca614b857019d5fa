// Includes HIP's half header for the GPU's compiler, where a cast to an integer is undefined out of range. CUDA's
// saturates.
#ifndef HIPIFY_DETAIL_DEVICE_HALF_H
#define HIPIFY_DETAIL_DEVICE_HALF_H
#pragma GCC system_header

// The member goes in at the one `protected` of HIP's header, once the headers that it includes have been read.
#include <assert.h>
#include <algorithm>
#include <type_traits>
#include <utility>

#include <hipify/detail/narrow.h>

#ifndef __HIP_NO_HALF_CONVERSIONS__
#define protected                                                                                                \
 public:                                                                                                         \
  template <class T,                                                                                             \
            typename std::enable_if<std::is_integral<T>::value && !std::is_same<T, bool>::value, int>::type = 0> \
  HIPIFY_INLINE operator T() const HIPIFY_OVERRIDE {                                                             \
    return ::hipify::detail::to_integer<T>(static_cast<float>(this->data), ::hipify::detail::rz);                \
  }                                                                                                              \
 protected
#endif
#if HIPIFY_HAS_HALF2_OF_HALVES
// nvcc takes `pair = {}`, where clang cannot choose between a pair and a raw pair. An enum beats both. The member goes
// in at each `public`, and the line keeps two in one class apart.
namespace hipify {
namespace detail {
template <int Line>
struct empty_braces {
  enum type {};
};
}  // namespace detail
}  // namespace hipify
#define public                                                                                    \
 public:                                                                                          \
  HIPIFY_INLINE auto operator=(::hipify::detail::empty_braces<__LINE__>::type)->decltype(*this) { \
    return data = decltype(data)(), *this;                                                        \
  }                                                                                               \
 public
#include <hip/hip_fp16.h>
#undef public
#else
#include <hipify/detail/half2_type.h>
#endif
#undef protected
#endif
