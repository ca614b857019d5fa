// The GPU's matrix instructions, each of which multiplies 16 rows by 16 columns: MFMA on CDNA, and WMMA on RDNA3.
//
// `Core<A, B>::multiply(x, y, sums)` takes what this lane holds of a row of the left operand and of a column of the
// right one: `words` words of each. Afterwards the lane has sums of column `lane % 16`.
#ifndef HIPIFY_MATRIX_CORES_H
#define HIPIFY_MATRIX_CORES_H

#include <hipify/matrix/formats.h>

#if defined(HIPIFY_GPU_PASS) && !defined(HIPIFY_NO_MATRIX_CORES)
#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
#define HIPIFY_MFMA
#elif defined(__GFX11__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define HIPIFY_WMMA
#endif
#endif

extern "C++" {
namespace hipify {
namespace matrix {

template <class A, class B>
struct Core : std::false_type {};

#if defined(HIPIFY_MFMA) || defined(HIPIFY_WMMA)
template <class T, int Count>
using Vector = T __attribute__((ext_vector_type(Count)));

template <class T>
HIPIFY_DEVICE_INLINE T from_words(const void* words) {
  T value;
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}
#endif

#ifdef HIPIFY_MFMA
// MFMA ignores the execution mask. It overwrites registers of lanes that are switched off, and the compiler takes
// those for preserved. So it may run only while both warps do.
constexpr wavefront::Lanes all_lanes = ~0ull;
constexpr int integers_equal = 32, floats_less = 4;  // LLVM's numbers for these comparisons

// Before version 17, clang reuses the outcome of a vote inside a branch that fewer lanes take.
template <class T>
HIPIFY_DEVICE_INLINE T for_new_vote(T value) {
#if !HIPIFY_HAS_FRESH_VOTES
  __asm__ __volatile__("" : "+v"(value));
#endif
  return value;
}

HIPIFY_DEVICE_INLINE wavefront::Lanes lanes_with_zero(unsigned value) {
  return __builtin_amdgcn_uicmp(for_new_vote(value), 0, integers_equal);
}

HIPIFY_DEVICE_INLINE bool both_warps_run() { return __builtin_expect(lanes_with_zero(0) == all_lanes, true); }

// A row's words are spread over the lanes with the same `lane % 16`. Sum i is of row `lane / 16 * 4 + i`.
template <class Sum, int Words>
struct Mfma : std::true_type {
  typedef Vector<Sum, 4> Sums;
  static constexpr int words = Words;
};

// What wmma's main loops run. Round the builtin, a branch makes the compiler copy every sum in and out; this works in
// place. In assembly the wait states are ours to keep: the test gives the two that must precede an MFMA, and s_nop
// those that must pass before its result is read.
#ifdef __gfx90a__
#define HIPIFY_MFMA_WAIT "s_nop 10"
#else
#define HIPIFY_MFMA_WAIT "s_nop 7"
#endif
// Without optimisation, a variable comes back from memory in a vector register, whatever the constraint says.
#ifdef __OPTIMIZE__
#define HIPIFY_SCALAR(lanes) lanes
#else
#define HIPIFY_SCALAR(lanes) __builtin_amdgcn_uicmp(lanes == all_lanes, 1, integers_equal)
#endif
#define HIPIFY_TWO_PRODUCTS_IF_ALL_READY(mfma)                                                                       \
  static HIPIFY_DEVICE_INLINE void two_products_if_all(wavefront::Lanes ready, const unsigned* x, const unsigned* y, \
                                                       Sums& first, Sums& second) {                                  \
    __asm__("s_cmp_eq_u64 %2, -1\n\ts_cbranch_scc0 .Lhipify_skip%=\n\t" mfma " %0, %3, %7, %0\n\t" mfma              \
            " %1, %5, %7, %1\n\t" mfma " %0, %4, %8, %0\n\t" mfma " %1, %6, %8, %1\n\t" HIPIFY_MFMA_WAIT             \
            "\n.Lhipify_skip%=:"                                                                                     \
            : "+&v"(first), "+&v"(second)                                                                            \
            : "s"(HIPIFY_SCALAR(ready)), "v"(from_words<Operand>(x)), "v"(from_words<Operand>(x + 2)),               \
              "v"(from_words<Operand>(x + 4)), "v"(from_words<Operand>(x + 6)), "v"(from_words<Operand>(y)),         \
              "v"(from_words<Operand>(y + 2))                                                                        \
            : "scc");                                                                                                \
  }

template <>
struct Core<Half, Half> : Mfma<float, 2> {
  typedef Vector<_Float16, 4> Operand;
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_mfma_f32_16x16x16f16(from_words<Operand>(x), from_words<Operand>(y), sums, 0, 0, 0);
  }
  HIPIFY_TWO_PRODUCTS_IF_ALL_READY("v_mfma_f32_16x16x16f16")

  // The running lanes whose four words are finite. No four products of halves come near the limit.
  static HIPIFY_DEVICE_INLINE wavefront::Lanes finite_lanes(const unsigned* four) {
    typedef Vector<_Float16, 2> Pair;
    const float first = __builtin_amdgcn_fdot2(from_words<Pair>(four), from_words<Pair>(four + 1), 0, false);
    const float both = __builtin_amdgcn_fdot2(from_words<Pair>(four + 2), from_words<Pair>(four + 3), first, false);
    return __builtin_amdgcn_fcmpf(__builtin_fabsf(for_new_vote(both)), 1e30f, floats_less);
  }
};

template <>
struct Core<Bfloat16, Bfloat16> : Mfma<float, 2> {
  typedef Vector<short, 4> Operand;
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(from_words<Operand>(x), from_words<Operand>(y), sums, 0, 0, 0);
  }
  HIPIFY_TWO_PRODUCTS_IF_ALL_READY("v_mfma_f32_16x16x16bf16_1k")

  // Adding one to an exponent of all ones carries into the sign.
  static HIPIFY_DEVICE_INLINE wavefront::Lanes finite_lanes(const unsigned* four) {
    unsigned carried = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) carried |= (four[i] & 0x7f807f80) + 0x00800080;
    return lanes_with_zero(carried & 0x80008000);
  }
};
#undef HIPIFY_TWO_PRODUCTS_IF_ALL_READY
#undef HIPIFY_MFMA_WAIT
#undef HIPIFY_SCALAR

template <>
struct Core<Tf32, Tf32> : Mfma<float, 1> {
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_mfma_f32_16x16x4f32(Tf32::element(*x, 0), Tf32::element(*y, 0), sums, 0, 0, 0);
  }
};

#ifdef __gfx90a__
template <>
struct Core<Int8, Int8> : Mfma<int, 1> {
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_mfma_i32_16x16x16i8(from_words<int>(x), from_words<int>(y), sums, 0, 0, 0);
  }
};
#else
template <>
struct Core<Int8, Int8> : Mfma<int, 2> {
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_mfma_i32_16x16x32_i8(from_words<long>(x), from_words<long>(y), sums, 0, 0, 0);
  }
};
#endif
#endif

#ifdef HIPIFY_WMMA
// Each lane holds the whole of row `lane % 16`. Sum i is of row `2 * i + lane / 16`.
template <class Sum, int Words>
struct Wmma : std::true_type {
  typedef Vector<Sum, 8> Sums;
  static constexpr int words = Words;
};

template <>
struct Core<Half, Half> : Wmma<float, 8> {
  typedef Vector<_Float16, 16> Operand;
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(from_words<Operand>(x), from_words<Operand>(y), sums);
  }
};

template <>
struct Core<Bfloat16, Bfloat16> : Wmma<float, 8> {
  typedef Vector<short, 16> Operand;
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(from_words<Operand>(x), from_words<Operand>(y), sums);
  }
};

template <class X, class Y>
struct Core<Integer<X, 8>, Integer<Y, 8>> : Wmma<int, 4> {
  typedef Vector<int, 4> Operand;
  static HIPIFY_DEVICE_INLINE Sums multiply(const unsigned* x, const unsigned* y, Sums sums) {
    return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(std::is_signed<X>::value, from_words<Operand>(x),
                                                      std::is_signed<Y>::value, from_words<Operand>(y), sums, false);
  }
};
#endif

}  // namespace matrix
}  // namespace hipify
}
#endif
