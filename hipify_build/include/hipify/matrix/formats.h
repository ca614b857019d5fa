// The number formats of the matrix instructions. Operands travel packed in words, with the first element lowest.
#ifndef HIPIFY_MATRIX_FORMATS_H
#define HIPIFY_MATRIX_FORMATS_H

#include <hipify/detail/base.h>
#include <hipify/warp/lanes.h>

extern "C++" {
namespace hipify {
namespace matrix {

using detail::bit_cast;

// The device stage knows a format by its `number`, if that is not 0.
template <class WordType, class SumType, int Count, int Number = 0>
struct Packed {
  typedef WordType Word;
  typedef SumType Sum;
  static constexpr int per_word = Count, number = Number;
};

struct Half : Packed<unsigned, float, 2, 1> {
  static HIPIFY_DEVICE_INLINE float element(Word word, int i) {
    return bit_cast<_Float16>(static_cast<unsigned short>(word >> 16 * i));
  }
  static HIPIFY_DEVICE_INLINE Word pack(float low, float high) {
    const _Float16 pair[] = {static_cast<_Float16>(low), static_cast<_Float16>(high)};
    return bit_cast<Word>(pair);
  }
};

struct Bfloat16 : Packed<unsigned, float, 2, 2> {
  static HIPIFY_DEVICE_INLINE float element(Word word, int i) { return bit_cast<float>(word >> 16 * i << 16); }
};

// NVIDIA's cores ignore the low 13 bits of a float; they do not round.
struct Tf32 : Packed<unsigned, float, 1, 3> {
  static constexpr unsigned kept_bits = 0xffffe000;
  static HIPIFY_DEVICE_INLINE float element(Word word, int) { return bit_cast<float>(word & kept_bits); }
};

struct Double : Packed<double, double, 1> {
  static HIPIFY_DEVICE_INLINE double element(Word word, int) { return word; }
};

// `Extended` is int or unsigned.
template <class Extended, int Bits>
struct Integer : Packed<unsigned, int, 32 / Bits,
                        Bits != 8                         ? 0
                        : std::is_signed<Extended>::value ? 4
                                                          : 5> {
  static HIPIFY_DEVICE_INLINE int element(unsigned word, int i) {
    return static_cast<Extended>(word << (32 - Bits * (i + 1))) >> (32 - Bits);
  }
};
typedef Integer<int, 8> Int8;
typedef Integer<unsigned, 8> Uint8;
typedef Integer<int, 4> Int4;
typedef Integer<unsigned, 4> Uint4;

// The top byte of a half.
struct E5m2 : Packed<unsigned, float, 4, 7> {
  static HIPIFY_DEVICE_INLINE float element(Word word, int i) { return Half::element(word >> 8 * i << 8, 0); }
};

// One bit further down, and 256 times larger. It has no infinity.
struct E4m3 : Packed<unsigned, float, 4, 6> {
  static HIPIFY_DEVICE_INLINE float element(Word word, int i) {
    const unsigned size = word >> 8 * i & 0x7f, sign = word >> 8 * i & 0x80;
    return Half::element(size == 0x7f ? 0x7fff : sign << 8 | size << 7, 0) * 256;
  }
};

// Single bits, with the operation that takes the place of the product.
struct BitAnd : Packed<unsigned, int, 32> {};
struct BitXor : Packed<unsigned, int, 32> {};

// Sums of integers wrap round.
HIPIFY_DEVICE_INLINE float plus(float a, float b) { return a + b; }
HIPIFY_DEVICE_INLINE int plus(int a, int b) { return static_cast<int>(static_cast<unsigned>(a) + b); }

HIPIFY_DEVICE_INLINE float multiply_add(float a, float b, float sum) { return __builtin_fmaf(a, b, sum); }
HIPIFY_DEVICE_INLINE double multiply_add(double a, double b, double sum) { return __builtin_fma(a, b, sum); }
HIPIFY_DEVICE_INLINE int multiply_add(int a, int b, int sum) { return plus(a * b, sum); }

// `sum` plus the dot product of two words.
template <class A, class B>
HIPIFY_DEVICE_INLINE typename A::Sum dot(A, B, typename A::Word a, typename B::Word b, typename A::Sum sum) {
#pragma unroll
  for (int i = 0; i < A::per_word; ++i) sum = multiply_add(A::element(a, i), B::element(b, i), sum);
  return sum;
}
HIPIFY_DEVICE_INLINE int dot(BitAnd, BitAnd, unsigned a, unsigned b, int sum) {
  return plus(sum, __builtin_popcount(a & b));
}
HIPIFY_DEVICE_INLINE int dot(BitXor, BitXor, unsigned a, unsigned b, int sum) {
  return plus(sum, __builtin_popcount(a ^ b));
}

}  // namespace matrix
}  // namespace hipify
}
#endif
