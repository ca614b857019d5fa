// cuda::std::numeric_limits, which unlike the standard library's knows half and bfloat16.
#ifndef HIPIFY_LIMITS_H
#define HIPIFY_LIMITS_H

#include <hipify/libraries/libcu_namespace.h>
extern "C++" {
#include <limits>
#include <type_traits>

struct __half;
struct __hip_bfloat16;

namespace hipify {
namespace detail {

// The header of each type specialises this.
template <class T>
struct small_float;

// A 16-bit type in IEEE's style, with `Digits` bits of significand.
template <class T, int Digits, int MinExponent10, int MaxExponent10>
struct small_float_limits {
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false, is_exact = false;
  static constexpr bool has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true, has_denorm_loss = false;
  static constexpr bool is_iec559 = true, is_bounded = true, is_modulo = false, traps = false, tinyness_before = false;
  static constexpr ::std::float_round_style round_style = ::std::round_to_nearest;
  static constexpr int radix = 2, digits = Digits;
  static constexpr int digits10 = (Digits - 1) * 30103 / 100000, max_digits10 = 2 + Digits * 30103 / 100000;
  static constexpr int max_exponent = 1 << (15 - Digits), min_exponent = 3 - max_exponent;
  static constexpr int min_exponent10 = MinExponent10, max_exponent10 = MaxExponent10;

  static constexpr T min() noexcept { return make(step); }
  static constexpr T max() noexcept { return make(top - 1); }
  static constexpr T lowest() noexcept { return make(0x8000 + top - 1); }
  static constexpr T epsilon() noexcept { return make((max_exponent - Digits) * step); }
  static constexpr T round_error() noexcept { return make((max_exponent - 2) * step); }
  static constexpr T infinity() noexcept { return make(top); }
  static constexpr T quiet_NaN() noexcept { return make(top + step / 2); }
  static constexpr T signaling_NaN() noexcept { return make(top + step / 4); }
  static constexpr T denorm_min() noexcept { return make(1); }

 private:
  static constexpr int step = 1 << (Digits - 1), top = 0x8000 - step;  // one in the exponent, and all ones there
  static constexpr T make(int bits) { return small_float<T>::from_bits(static_cast<unsigned short>(bits)); }
};

}  // namespace detail
}  // namespace hipify

namespace HIPIFY_LIBCU {
namespace std {

// The choice waits until it is used, since the types may be incomplete here.
template <class T, class Plain = typename ::std::remove_cv<T>::type>
using hipify_limits =
    typename ::std::conditional<::std::is_same<Plain, __half>::value,
                                ::hipify::detail::small_float_limits<Plain, 11, -4, 4>,
                                typename ::std::conditional<::std::is_same<Plain, __hip_bfloat16>::value,
                                                            ::hipify::detail::small_float_limits<Plain, 8, -37, 38>,
                                                            ::std::numeric_limits<T>>::type>::type;

template <class T>
class numeric_limits : public hipify_limits<T> {};

}  // namespace std
}  // namespace HIPIFY_LIBCU
}
#endif
