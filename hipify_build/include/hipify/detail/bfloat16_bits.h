// Rounding a float to bfloat16, which is its top half.
#ifndef HIPIFY_DETAIL_BFLOAT16_BITS_H
#define HIPIFY_DETAIL_BFLOAT16_BITS_H

#include <hipify/detail/base.h>

extern "C++" {
namespace hipify {
namespace detail {

// Each of these leaves its result in the top half of a word, and rubbish below.
#if defined(HIPIFY_GPU_PASS) && defined(__gfx950__)
HIPIFY_INLINE unsigned nearest_top(float x) {
  return static_cast<unsigned>(bit_cast<unsigned short>(static_cast<__bf16>(x))) << 16;
}
HIPIFY_INLINE unsigned nearest_top_of_result(float x) { return nearest_top(x); }
#else
// For what was computed from bfloat16 operands. A NaN then has nothing in its low half that could carry.
HIPIFY_INLINE unsigned nearest_top_of_result(float x) {
  const unsigned bits = bit_cast<unsigned>(x);
  return bits + 0x7fff + (bits >> 16 & 1);
}
HIPIFY_INLINE unsigned nearest_top(float x) { return x == x ? nearest_top_of_result(x) : 0x7fff0000; }
#endif

// `sum` is a * b + c, rounded to a float. If that made it a tie, what it lost decides. A tie comes about so only where the
// product is much the greater term, and there `lost` is exact. Elsewhere it cannot change the result.
HIPIFY_INLINE unsigned nearest_top_of_sum(float sum, float lost) {
  const unsigned bits = bit_cast<unsigned>(sum);
  const unsigned outwards = bit_cast<unsigned>(__builtin_fmaf(lost, __builtin_copysignf(1, sum), 0));
  return bits + 0x7fff + lesser(greater(static_cast<int>(outwards + (bits >> 16 & 1)), 0), 1);
}

HIPIFY_INLINE unsigned both_tops(unsigned low, unsigned high) {
#if defined(HIPIFY_GPU_PASS) && !defined(__gfx950__)
  return __builtin_amdgcn_perm(high, low, 0x07060302);
#else
  return low >> 16 | (high & 0xffff0000);
#endif
}

}  // namespace detail
}  // namespace hipify
}
#endif
