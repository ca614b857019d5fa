// CUDA's intrinsics on two halfwords or four bytes packed in a word: __v*, __dp4a and __dp2a.
#ifndef HIPIFY_SIMD_H
#define HIPIFY_SIMD_H
#ifdef __cplusplus

#include <hip/hip_runtime.h>
#include <hipify/detail/base.h>

extern "C++" {
#include <type_traits>

namespace hipify {
namespace detail {

// Left word seen as lanes of `Bits` bits. Left lane is widened to an int, so that sums and differences cannot overflow.
template <int Bits, bool Signed>
struct packed {
  static constexpr int count = 32 / Bits;
  static constexpr unsigned ones = (1u << Bits) - 1;

  static HIPIFY_INLINE int get(unsigned word, int lane) {
    const unsigned top = word << (32 - Bits - lane * Bits);
    return Signed ? static_cast<int>(top) >> (32 - Bits) : static_cast<int>(top >> (32 - Bits));
  }
  static HIPIFY_INLINE unsigned put(int value, int lane) {
    return (static_cast<unsigned>(value) & ones) << lane * Bits;
  }
  static HIPIFY_INLINE int wrap(int value) { return get(static_cast<unsigned>(value), 0); }
  static HIPIFY_INLINE int clamp(int value) {
    const int top = static_cast<int>(ones >> Signed);
    return lesser(greater(value, Signed ? -top - 1 : 0), top);
  }
};
typedef packed<16, true> s2;
typedef packed<16, false> u2;
typedef packed<8, true> s4;
typedef packed<8, false> u4;

// c plus the products of a's lanes with those of b from `first` on.
template <class Left, class Right>
HIPIFY_INLINE unsigned dot(unsigned a, unsigned b, int first, unsigned c) {
  for (int lane = 0; lane < Left::count; ++lane)
    c += static_cast<unsigned>(Left::get(a, lane) * Right::get(b, first + lane));
  return c;
}

HIPIFY_INLINE int distance(int a, int b) { return a < b ? b - a : a - b; }

// The commonest operations take a whole word at a time, in a half or a third of the instructions.
template <class Lanes>
struct words;
template <int Bits, bool Signed>
struct words<packed<Bits, Signed>> {
  typedef packed<Bits, Signed> Lanes;
  static constexpr unsigned tops = Bits == 8 ? 0x80808080 : 0x80008000;

#ifdef HIPIFY_GPU_PASS
  typedef typename std::conditional<Signed, short, unsigned short>::type halfword;
  typedef halfword halfwords __attribute__((ext_vector_type(2)));

  // Bytes take two turns at the tops of halfwords, where they saturate and compare as those do.
#define HIPIFY_ON_WORD(name, operation, kept, value)                                                          \
  static HIPIFY_INLINE unsigned name(unsigned x, unsigned y) {                                                \
    const unsigned mask = Bits == 16 ? ~0u : kept;                                                            \
    const halfwords odd = operation(bit_cast<halfwords>(x & mask), bit_cast<halfwords>(y & mask));            \
    const halfwords even = operation(bit_cast<halfwords>(x) << 8, bit_cast<halfwords>(y) << 8);               \
    return Bits == 16 ? bit_cast<unsigned>(odd)                                                               \
                      : __builtin_amdgcn_perm(bit_cast<unsigned>(odd), bit_cast<unsigned>(even), 0x07030501); \
  }
#else
#define HIPIFY_ON_WORD(name, operation, kept, value)              \
  static HIPIFY_INLINE unsigned name(unsigned x, unsigned y) {    \
    unsigned result = 0;                                          \
    for (int lane = 0; lane < Lanes::count; ++lane) {             \
      const int a = Lanes::get(x, lane), b = Lanes::get(y, lane); \
      result |= Lanes::put(value, lane);                          \
    }                                                             \
    return result;                                                \
  }
#endif
  HIPIFY_ON_WORD(clamped_sum, __builtin_elementwise_add_sat, 0xff00ff00, Lanes::clamp(a + b))
  HIPIFY_ON_WORD(clamped_difference, __builtin_elementwise_sub_sat, 0xff00ff00, Lanes::clamp(a - b))
  HIPIFY_ON_WORD(larger, __builtin_elementwise_max, ~0u, greater(a, b))
  HIPIFY_ON_WORD(smaller, __builtin_elementwise_min, ~0u, lesser(a, b))
#undef HIPIFY_ON_WORD

  // Without signs, no lane of these can carry or borrow.
  static HIPIFY_INLINE unsigned saturated_sum(unsigned x, unsigned y) {
    return Signed ? clamped_sum(x, y) : smaller(x, ~y) + y;
  }
  static HIPIFY_INLINE unsigned saturated_difference(unsigned x, unsigned y) {
    return Signed ? clamped_difference(x, y) : larger(x, y) - y;
  }
  static HIPIFY_INLINE unsigned distances(unsigned x, unsigned y) {
    return Signed ? difference(larger(x, y), smaller(x, y)) : larger(x, y) - smaller(x, y);
  }

  static HIPIFY_INLINE unsigned sum_of_distances(unsigned x, unsigned y) {
    x ^= Signed ? tops : 0, y ^= Signed ? tops : 0;
#ifdef HIPIFY_GPU_PASS
    return Bits == 8 ? __builtin_amdgcn_sad_u8(x, y, 0) : __builtin_amdgcn_sad_u16(x, y, 0);
#else
    typedef packed<Bits, false> Sizes;
    return dot<Sizes, Sizes>(words<Sizes>::distances(x, y), tops >> (Bits - 1), 0, 0);
#endif
  }

  // The top bits are left out, so that nothing carries from lane to lane.
  static HIPIFY_INLINE unsigned sum(unsigned x, unsigned y) { return ((x & ~tops) + (y & ~tops)) ^ ((x ^ y) & tops); }
  static HIPIFY_INLINE unsigned difference(unsigned x, unsigned y) {
    return ((x | tops) - (y & ~tops)) ^ (~(x ^ y) & tops);
  }

  // A comparison's result is in the top bit of each lane, above rubbish.
  static HIPIFY_INLINE unsigned ne(unsigned x, unsigned y) { return (((x ^ y) & ~tops) + ~tops) | (x ^ y); }
  static HIPIFY_INLINE unsigned eq(unsigned x, unsigned y) { return ~ne(x, y); }
  static HIPIFY_INLINE unsigned ge(unsigned x, unsigned y) {
    return ((x ^ y) & (Signed ? y : x)) | (~(x ^ y) & ((x | tops) - (y & ~tops)));
  }
  static HIPIFY_INLINE unsigned le(unsigned x, unsigned y) { return ge(y, x); }
  static HIPIFY_INLINE unsigned lt(unsigned x, unsigned y) { return ~ge(x, y); }
  static HIPIFY_INLINE unsigned gt(unsigned x, unsigned y) { return ~ge(y, x); }

  static HIPIFY_INLINE unsigned as_ones(unsigned result) { return (result & tops) >> (Bits - 1); }
  static HIPIFY_INLINE unsigned as_masks(unsigned result) {
#ifdef HIPIFY_GPU_PASS
    typedef short with_signs __attribute__((ext_vector_type(2)));
    // The selector 12 gives a byte of zeros, and 13 one of ones.
    return Bits == 8 ? __builtin_amdgcn_perm(0, 0, as_ones(result) | 0x0c0c0c0c)
                     : bit_cast<unsigned>(bit_cast<with_signs>(result) >> 15);
#else
    return as_ones(result) * Lanes::ones;
#endif
  }
};

}  // namespace detail
}  // namespace hipify

// Adds up `term` over the lanes a, b and c of the words x, y and z, whose layout is Lanes.
#define HIPIFY_SUM(Layout, x, y, z, term)                                                \
  namespace d = ::hipify::detail;                                                        \
  typedef d::Layout Lanes;                                                               \
  unsigned result = 0;                                                                   \
  for (int lane = 0; lane < Lanes::count; ++lane) {                                      \
    const int a = Lanes::get(x, lane), b = Lanes::get(y, lane), c = Lanes::get(z, lane); \
    (void)b, (void)c, result += static_cast<unsigned>(term);                             \
  }                                                                                      \
  return result;
#define HIPIFY_UNARY(name, Layout, value) \
  HIPIFY_FN unsigned name(unsigned x) { HIPIFY_SUM(Layout, x, 0, 0, Lanes::put(value, lane)) }
#define HIPIFY_BINARY(name, Layout, value) \
  HIPIFY_FN unsigned name(unsigned x, unsigned y) { HIPIFY_SUM(Layout, x, y, 0, Lanes::put(value, lane)) }
#define HIPIFY_TERNARY(name, Layout, value) \
  HIPIFY_FN unsigned name(unsigned x, unsigned y, unsigned z) { HIPIFY_SUM(Layout, x, y, z, Lanes::put(value, lane)) }
#define HIPIFY_ON_WHOLE(name, Layout, ...)                       \
  HIPIFY_FN unsigned name(unsigned x, unsigned y) {              \
    typedef ::hipify::detail::words<::hipify::detail::Layout> w; \
    return __VA_ARGS__;                                          \
  }
#define HIPIFY_COMPARE_BY(test, suffix, Layout)                             \
  HIPIFY_ON_WHOLE(__vcmp##test##suffix, Layout, w::as_masks(w::test(x, y))) \
  HIPIFY_ON_WHOLE(__vset##test##suffix, Layout, w::as_ones(w::test(x, y)))

// `sign` is s or u, and n the number of lanes.
#define HIPIFY_BY_SIGN(sign, n)                                               \
  HIPIFY_ON_WHOLE(__vadd##sign##s##n, sign##n, w::saturated_sum(x, y))        \
  HIPIFY_ON_WHOLE(__vsub##sign##s##n, sign##n, w::saturated_difference(x, y)) \
  HIPIFY_BINARY(__vavg##sign##n, sign##n, (a + b + (a + b >= 0)) >> 1)        \
  HIPIFY_ON_WHOLE(__vabsdiff##sign##n, sign##n, w::distances(x, y))           \
  HIPIFY_ON_WHOLE(__vmax##sign##n, sign##n, w::larger(x, y))                  \
  HIPIFY_ON_WHOLE(__vmin##sign##n, sign##n, w::smaller(x, y))                 \
  HIPIFY_COMPARE_BY(ge, sign##n, sign##n)                                     \
  HIPIFY_COMPARE_BY(gt, sign##n, sign##n)                                     \
  HIPIFY_COMPARE_BY(le, sign##n, sign##n)                                     \
  HIPIFY_COMPARE_BY(lt, sign##n, sign##n)                                     \
  HIPIFY_ON_WHOLE(__vsad##sign##n, sign##n, w::sum_of_distances(x, y))
#define HIPIFY_BY_COUNT(n)                                         \
  HIPIFY_BY_SIGN(s, n)                                             \
  HIPIFY_BY_SIGN(u, n)                                             \
  HIPIFY_UNARY(__vabs##n, s##n, d::distance(a, 0))                 \
  HIPIFY_UNARY(__vabsss##n, s##n, Lanes::clamp(d::distance(a, 0))) \
  HIPIFY_UNARY(__vneg##n, s##n, -a)                                \
  HIPIFY_UNARY(__vnegss##n, s##n, Lanes::clamp(-a))                \
  HIPIFY_BINARY(__vhaddu##n, u##n, (a + b) >> 1)                   \
  HIPIFY_COMPARE_BY(eq, n, u##n)                                   \
  HIPIFY_COMPARE_BY(ne, n, u##n)
HIPIFY_BINARY(__vadd2, u2, a + b)
HIPIFY_BINARY(__vsub2, u2, a - b)
HIPIFY_ON_WHOLE(__vadd4, u4, w::sum(x, y))
HIPIFY_ON_WHOLE(__vsub4, u4, w::difference(x, y))
HIPIFY_BY_COUNT(2)
HIPIFY_BY_COUNT(4)

// The dynamic-programming family. `op` is max or min, `pick` computes it, and `wins` is true if it may pick the first.
#define HIPIFY_ON_WORDS(op, pick, wins, suffix, T)                                                                    \
  HIPIFY_FN T __vi##op##3_##suffix(T a, T b, T c) { return ::hipify::detail::pick(::hipify::detail::pick(a, b), c); } \
  HIPIFY_FN T __viadd##op##_##suffix(T a, T b, T c) {                                                                 \
    return ::hipify::detail::pick(static_cast<T>(static_cast<unsigned>(a) + static_cast<unsigned>(b)), c);            \
  }                                                                                                                   \
  HIPIFY_FN T __vib##op##_##suffix(T a, T b, bool* first) { return (*first = a wins b) ? a : b; }
#define HIPIFY_ON_HALFWORDS(op, pick, wins, suffix, Layout)                                  \
  HIPIFY_TERNARY(__vi##op##3_##suffix, Layout, d::pick(d::pick(a, b), c))                    \
  HIPIFY_TERNARY(__viadd##op##_##suffix, Layout, d::pick(Lanes::wrap(a + b), c))             \
  HIPIFY_FN unsigned __vib##op##_##suffix(unsigned x, unsigned y, bool* high, bool* low) {   \
    HIPIFY_SUM(Layout, x, y, 0, Lanes::put((*(lane ? high : low) = a wins b) ? a : b, lane)) \
  }
#define HIPIFY_WITH_RELU(name)                                                                                     \
  HIPIFY_FN int name##_s32_relu(int a, int b, int c) { return ::hipify::detail::greater(name##_s32(a, b, c), 0); } \
  HIPIFY_FN unsigned name##_s16x2_relu(unsigned a, unsigned b, unsigned c) {                                       \
    return __vmaxs2(name##_s16x2(a, b, c), 0);                                                                     \
  }
#define HIPIFY_BY_EXTREME(op, pick, wins)                                                   \
  HIPIFY_ON_WORDS(op, pick, wins, s32, int)                                                 \
  HIPIFY_ON_WORDS(op, pick, wins, u32, unsigned)                                            \
  HIPIFY_ON_HALFWORDS(op, pick, wins, s16x2, s2)                                            \
  HIPIFY_ON_HALFWORDS(op, pick, wins, u16x2, u2)                                            \
  HIPIFY_WITH_RELU(__vi##op##3)                                                             \
  HIPIFY_WITH_RELU(__viadd##op)                                                             \
  HIPIFY_FN int __vi##op##_s32_relu(int a, int b) { return __vi##op##3_s32_relu(a, b, b); } \
  HIPIFY_FN unsigned __vi##op##_s16x2_relu(unsigned a, unsigned b) { return __vi##op##3_s16x2_relu(a, b, b); }
HIPIFY_BY_EXTREME(max, greater, >=)
HIPIFY_BY_EXTREME(min, lesser, <=)

// The compiler does not always find the GPU's dot-product instructions in the loop.
HIPIFY_FN int __dp4a(int a, int b, int c) {
  namespace d = ::hipify::detail;
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__) || \
    defined(__gfx1030__)
  return __builtin_amdgcn_sdot4(a, b, c, false);
#elif defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_sudot4(true, a, true, b, c, false);
#else
  return static_cast<int>(d::dot<d::s4, d::s4>(a, b, 0, c));
#endif
}
HIPIFY_FN unsigned __dp4a(unsigned a, unsigned b, unsigned c) {
  return ::hipify::detail::dot<::hipify::detail::u4, ::hipify::detail::u4>(a, b, 0, c);
}

#define HIPIFY_DP2A(name, first, T, sign)                                  \
  HIPIFY_FN T name(T a, T b, T c) {                                        \
    namespace d = ::hipify::detail;                                        \
    return static_cast<T>(d::dot<d::sign##2, d::sign##4>(a, b, first, c)); \
  }
#define HIPIFY_ON_VECTORS(name, T, Left, Right)                                         \
  HIPIFY_FN T name(Left a, Right b, T c) {                                              \
    return name(::hipify::detail::bit_cast<T>(a), ::hipify::detail::bit_cast<T>(b), c); \
  }
#define HIPIFY_DOT_PRODUCTS(T, sign, Shorts, Chars) \
  HIPIFY_DP2A(__dp2a_lo, 0, T, sign)                \
  HIPIFY_DP2A(__dp2a_hi, 2, T, sign)                \
  HIPIFY_ON_VECTORS(__dp2a_lo, T, Shorts, Chars)    \
  HIPIFY_ON_VECTORS(__dp2a_hi, T, Shorts, Chars)    \
  HIPIFY_ON_VECTORS(__dp4a, T, Chars, Chars)
HIPIFY_DOT_PRODUCTS(int, s, short2, char4)
HIPIFY_DOT_PRODUCTS(unsigned, u, ushort2, uchar4)
}

#undef HIPIFY_SUM
#undef HIPIFY_UNARY
#undef HIPIFY_BINARY
#undef HIPIFY_TERNARY
#undef HIPIFY_ON_WHOLE
#undef HIPIFY_COMPARE_BY
#undef HIPIFY_BY_SIGN
#undef HIPIFY_BY_COUNT
#undef HIPIFY_ON_WORDS
#undef HIPIFY_ON_HALFWORDS
#undef HIPIFY_WITH_RELU
#undef HIPIFY_BY_EXTREME
#undef HIPIFY_DP2A
#undef HIPIFY_ON_VECTORS
#undef HIPIFY_DOT_PRODUCTS
#endif
#endif
