// CUDA's integer intrinsics, where HIP lacks them, gives them another type or (before ROCm 6) computes them wrongly.
#ifndef HIPIFY_INTEGER_H
#define HIPIFY_INTEGER_H
#ifdef __cplusplus

#include <hipify/detail/base.h>

extern "C++" {
namespace hipify {
namespace detail {

// The low three bits of each nibble of `selector` pick a byte of high:low.
HIPIFY_INLINE unsigned permuted_bytes(unsigned low, unsigned high, unsigned selector) {
#ifdef HIPIFY_GPU_PASS
  const unsigned pairs = __builtin_amdgcn_perm(0, selector, 0x0c010c00);
  return __builtin_amdgcn_perm(high, low, (pairs << 4 | pairs) & 0x07070707);
#else
  unsigned result = 0;
  for (unsigned byte = 0; byte < 4; ++byte, selector >>= 4)
    result |= ((selector & 4 ? high : low) >> 8 * (selector & 3) & 0xff) << 8 * byte;
  return result;
#endif
}

}  // namespace detail
}  // namespace hipify

HIPIFY_FN unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return ::hipify::detail::permuted_bytes(x, y, selector);
}

// HIP's counts are unsigned, so `__popc(x) - 1 < 0` is never true there.
HIPIFY_FN int __popc(unsigned x) { return __builtin_popcount(x); }
HIPIFY_FN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
HIPIFY_FN int __ffs(int x) { return __builtin_ffs(x); }
HIPIFY_FN int __ffs(unsigned x) { return __builtin_ffs(static_cast<int>(x)); }
HIPIFY_FN int __ffsll(long long x) { return __builtin_ffsll(x); }
HIPIFY_FN int __ffsll(unsigned long long x) { return __builtin_ffsll(static_cast<long long>(x)); }
// CUDA has one overload of each, which takes any integer. With HIP's two, the other types are ambiguous.
template <class T, class... None>
HIPIFY_INLINE int __ffs(T x, None...) {
  return __builtin_ffs(static_cast<int>(x));
}
template <class T, class... None>
HIPIFY_INLINE int __ffsll(T x, None...) {
  return __builtin_ffsll(static_cast<long long>(x));
}

HIPIFY_FN unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
HIPIFY_FN int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
HIPIFY_FN int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
HIPIFY_FN unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
HIPIFY_FN unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

// The position of the offset-th set bit from `base`, counting down if `offset` is negative; all ones if there is none.
HIPIFY_FN unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
  const int step = offset < 0 ? -1 : 1;
  for (unsigned position = base; position < 32; position += static_cast<unsigned>(step))
    if ((mask >> position & 1) && (offset -= step) == 0) return position;
  return ~0u;
}

HIPIFY_FN unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
HIPIFY_FN unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
HIPIFY_FN unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }
}
#endif
#endif
