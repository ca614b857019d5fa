// Conversion to a narrower floating-point format in any of the four rounding modes, rounding once.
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

}  // namespace detail
}  // namespace hipify
}
#endif
