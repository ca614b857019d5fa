// What translation calls __half_raw and __half2_raw. CUDA's hold bits. The first member of HIP's is the value, so there
// `{0x3c00}` would mean 15360, and the members of its pair are no integers.
#ifndef HIPIFY_DETAIL_HALF_RAW_H
#define HIPIFY_DETAIL_HALF_RAW_H

#include <hipify/detail/base.h>

#ifdef HIPIFY_HIP
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc99-designator"
#pragma clang diagnostic ignored "-Wpedantic"

struct hipify_half_raw : __half_raw {
  hipify_half_raw() = default;
  HIPIFY_INLINE constexpr hipify_half_raw(unsigned short bits) : __half_raw{.x = bits} {}
  HIPIFY_INLINE constexpr hipify_half_raw(const __half_raw& raw) : __half_raw(raw) {}
  HIPIFY_INLINE hipify_half_raw(const __half& value)
      : hipify_half_raw(hipify::detail::bit_cast<unsigned short>(value)) {}
  template <class Half, typename std::enable_if<std::is_same<Half, __half>::value, int>::type = 0>
  HIPIFY_INLINE hipify_half_raw(const volatile Half& value) : __half_raw(value.operator __half_raw()) {}
};
#pragma clang diagnostic pop
#else
typedef __half_raw hipify_half_raw;
#endif

struct __attribute__((aligned(4))) hipify_half2_raw {
  unsigned short x, y;

  hipify_half2_raw() = default;
  HIPIFY_INLINE constexpr hipify_half2_raw(unsigned short low, unsigned short high = 0) : x(low), y(high) {}
  HIPIFY_INLINE hipify_half2_raw(const __half2& pair)
      : hipify_half2_raw(hipify::detail::bit_cast<hipify_half2_raw>(pair)) {}
  HIPIFY_INLINE operator __half2() const { return hipify::detail::bit_cast<__half2>(*this); }
};
#endif
