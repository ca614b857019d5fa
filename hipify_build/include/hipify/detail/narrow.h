// Conversion to a narrower floating-point format, or to an integer, in any of the four rounding modes, rounding once.
#ifndef HIPIFY_DETAIL_NARROW_H
#define HIPIFY_DETAIL_NARROW_H

#include <hipify/detail/base.h>

extern "C++" {
namespace hipify {
namespace detail {

// Named as CUDA's suffixes: to nearest even, towards zero, down, up.
enum rounding { rn, rz, rd, ru };

template <class Bits, int ExponentBits>
struct format {
  typedef Bits bits;
  static constexpr int fraction = 8 * sizeof(Bits) - 1 - ExponentBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr unsigned long long sign = 1ull << (fraction + ExponentBits);
  static constexpr unsigned long long infinity = sign - (1ull << fraction);
};
typedef format<unsigned short, 5> binary16;
typedef format<unsigned short, 8> brain16;
typedef format<unsigned, 8> binary32;
typedef format<unsigned long long, 11> binary64;

// The encoding of magnitude * 2^exponent.
template <class Format>
HIPIFY_INLINE typename Format::bits encode(bool negative, unsigned long long magnitude, int exponent, rounding mode) {
  typedef typename Format::bits bits;
  const unsigned long long sign = negative ? Format::sign + 0 : 0, halfway = 1ull << 63;
  if (magnitude == 0) return bits(sign);
  const bool away = mode == (negative ? rd : ru);
  const int zeros = __builtin_clzll(magnitude), biased = exponent + 63 - zeros + Format::bias;
  if (biased > 2 * Format::bias) return bits(sign | (Format::infinity - (mode != rn && !away)));
  magnitude <<= zeros;
  const int dropped = 63 - Format::fraction + greater(1 - biased, 0);
  const unsigned long long kept = dropped < 64 ? magnitude >> dropped : 0;
  const unsigned long long rest = dropped <= 64 ? magnitude << (64 - dropped) : 1;
  const bool carry = mode == rn ? rest > halfway - (kept & 1) : away && rest != 0;
  // The leading bit of `kept` adds the missing 1 to the exponent, and a carry out of it lands there too.
  return bits(sign | ((static_cast<unsigned long long>(greater(biased - 1, 0)) << Format::fraction) + kept + carry));
}

template <class Format>
HIPIFY_INLINE typename Format::bits narrow(unsigned long long x, rounding mode) {
  return encode<Format>(false, x, 0, mode);
}

template <class Format>
HIPIFY_INLINE typename Format::bits narrow(long long x, rounding mode) {
  const unsigned long long word = static_cast<unsigned long long>(x);
  return encode<Format>(x < 0, x < 0 ? 0 - word : word, 0, mode);
}

template <class Format>
HIPIFY_INLINE typename Format::bits narrow(double x, rounding mode) {
  typedef typename Format::bits bits;
  const unsigned long long word = bit_cast<unsigned long long>(x), fraction = word & ((1ull << 52) - 1);
  const bool negative = word >> 63;
  const int biased = static_cast<int>(word >> 52 & 0x7ff);
  if (biased == 0x7ff) return bits(fraction ? Format::sign - 1 : Format::infinity + negative * Format::sign);
  return encode<Format>(negative, biased ? fraction | 1ull << 52 : fraction, greater(biased, 1) - 1075, mode);
}

#define HIPIFY_WHOLE(Real, f)                       \
  HIPIFY_INLINE Real whole(Real x, rounding mode) { \
    return mode == rn   ? __builtin_rint##f(x)      \
           : mode == rd ? __builtin_floor##f(x)     \
           : mode == ru ? __builtin_ceil##f(x)      \
                        : __builtin_trunc##f(x);    \
  }
HIPIFY_WHOLE(float, f)
HIPIFY_WHOLE(double, )
#undef HIPIFY_WHOLE

HIPIFY_INLINE int exponent_of(float x) { return static_cast<int>(bit_cast<unsigned>(x) >> 23 & 0xff) - 127; }
HIPIFY_INLINE int exponent_of(double x) {
  return static_cast<int>(bit_cast<unsigned long long>(x) >> 52 & 0x7ff) - 1023;
}

// Saturates. NaN gives 0, or only the top bit if either type has 64.
template <class Integer, class Real>
HIPIFY_INLINE Integer saturated(Real x, Integer) {
  const bool is_signed = static_cast<Integer>(-1) < 1;
  const unsigned long long top = 1ull << (8 * sizeof(Integer) - 1);
  const Integer least = static_cast<Integer>(is_signed ? top : 0);
  if (x != x) return static_cast<Integer>(sizeof(Integer) == 8 || sizeof(Real) == 8 ? top : 0);
  if (!is_signed && x < 0) return 0;
  if (exponent_of(x) < 8 * static_cast<int>(sizeof(Integer)) - is_signed) return static_cast<Integer>(x);
  return x < 0 ? least : static_cast<Integer>(~least);
}

#ifdef HIPIFY_GPU_PASS
// The GPU's instruction does just that, but the compiler promises nothing of a cast.
#define HIPIFY_NATIVE(Integer, instruction)                         \
  HIPIFY_DEVICE_INLINE Integer saturated(float x, Integer result) { \
    __asm__(instruction " %0, %1" : "=v"(result) : "v"(x));         \
    return result;                                                  \
  }
HIPIFY_NATIVE(int, "v_cvt_i32_f32")
HIPIFY_NATIVE(unsigned, "v_cvt_u32_f32")
#undef HIPIFY_NATIVE
#endif

template <class Integer>
HIPIFY_INLINE Integer to_integer(float x, rounding mode) {
  return saturated(whole(x, mode), Integer());
}
template <class Integer>
HIPIFY_INLINE Integer to_integer(double x, rounding mode) {
  return saturated(whole(x, mode), Integer());
}

}  // namespace detail
}  // namespace hipify
}
#endif
