// The conversions that CUDA's bfloat16 class has and HIP's lacks: from 64-bit integers, and from and to half.
// They are templates, so a ROCm that gains its own keeps those.
#ifndef HIPIFY_DETAIL_BFLOAT16_MEMBERS_H
#define HIPIFY_DETAIL_BFLOAT16_MEMBERS_H

#include <hipify/detail/bfloat16_bits.h>
#include <hipify/numeric/fp16.h>

#include <type_traits>

#define HIPIFY_IF(...) template <class T, typename std::enable_if<(__VA_ARGS__), int>::type = 0>
#define HIPIFY_IF_LONG HIPIFY_IF(std::is_integral<T>::value && sizeof(T) == 8)

#ifdef HIPIFY_HIP
// What the constructor of HIP's __half takes.
#define HIPIFY_TO_HALF                        \
  HIPIFY_IF(std::is_same<T, _Float16>::value) \
  HIPIFY_INLINE operator T() const { return static_cast<T>(operator float()); }
#else
#define HIPIFY_TO_HALF
#endif

#define HIPIFY_BFLOAT16_MEMBERS                                                                                       \
  HIPIFY_IF_LONG HIPIFY_INLINE __hip_bfloat16(T x)                                                                    \
      : __x(::hipify::detail::narrow<::hipify::detail::brain16>(                                                      \
            static_cast<typename std::conditional<std::is_signed<T>::value, long long, unsigned long long>::type>(x), \
            ::hipify::detail::rn)) {}                                                                                 \
  HIPIFY_IF_LONG HIPIFY_INLINE __hip_bfloat16& operator=(T x) { return *this = __hip_bfloat16(x); }                   \
  HIPIFY_IF(std::is_same<T, __half>::value)                                                                           \
  HIPIFY_INLINE explicit __hip_bfloat16(T x) : __hip_bfloat16(::hipify::detail::to_float(x)) {}                       \
  HIPIFY_TO_HALF

#endif
