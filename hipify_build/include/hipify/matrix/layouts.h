// Which elements of a wmma fragment each lane holds, and how fragments in each layout are multiplied.
//
// A layout gives the place of a lane's word or sum. `lane` counts from the start of the wavefront.
#ifndef HIPIFY_MATRIX_LAYOUTS_H
#define HIPIFY_MATRIX_LAYOUTS_H

#include <hipify/matrix/tiles.h>

extern "C++" {
namespace hipify {
namespace matrix {

// `line` is the row of A or of the result, or the column of B. `along` counts words in A and B, columns in the result.
struct Place {
  unsigned line, along;
};

// That of product.h. NVIDIA's fragments of half repeat their words to fill 16 elements.
template <int M, int N, int Depth>
struct NvidiaLayout {
  typedef Tiles<M / 8, N / 8, Depth> Shape;

  static HIPIFY_DEVICE_INLINE Place a_place(unsigned lane, int word, int /* words */) {
    word %= Shape::a_words;
    const int m = M == 8 ? 0 : word / (2 * Depth) * 2 + word % 2, k = M == 8 ? word : word / 2 % Depth;
    return {8 * m + lane % 32 / 4, 4 * k + lane % 4};
  }
  static HIPIFY_DEVICE_INLINE Place b_place(unsigned lane, int word, int /* words */) {
    word %= Shape::b_words;
    return {word / Depth * 8 + lane % 32 / 4, word % Depth * 4 + lane % 4};
  }
  static HIPIFY_DEVICE_INLINE Place sum_place(unsigned lane, int i) {
    return {i / 2 % Shape::rows * 8 + lane % 32 / 4, i / 2 / Shape::rows * 8 + lane % 4 * 2 + i % 2};
  }

  template <class Format, class Sum, class Word, int AWords, int BWords>
  static HIPIFY_DEVICE_INLINE void multiply(Sum* sums, const Word (&a)[AWords], const Word (&b)[BWords],
                                            bool saturate) {
    matrix::multiply<Format, Format, Shape>(sums, a, b, saturate, true);
  }
};

// CoreLayout is for 16 by 16 by 16 in half or bfloat16, on CDNA, where the warps of a wavefront may part. It needs eight
// words of A. A fragment of half has room for them, and one of bfloat16 gets the other four from another lane.
struct EightWords {
  unsigned words[8];
};

#ifdef HIPIFY_MFMA
// The first warp's lanes give an MFMA the first half of k and get the first eight rows of its result; the second
// warp's have the rest. With zeros where one warp's rows meet the other's half of k, each warp has an 8 by 16 by 8
// product of its own, and four of those make the whole.
struct CoreLayout {
  static HIPIFY_DEVICE_INLINE bool feeds_own_rows(unsigned lane) { return lane / 8 % 2 == lane / 32; }

  // The first four words are for the upper eight rows, and the others for the lower.
  static HIPIFY_DEVICE_INLINE Place a_place(unsigned lane, int word, int words) {
    const bool is_lower = words == 8 ? word >= 4 : !feeds_own_rows(lane);
    return {8 * is_lower + lane % 8, lane / 16 % 2 * 4 + word % 4};
  }
  static HIPIFY_DEVICE_INLINE Place b_place(unsigned lane, int word, int /* words */) {
    return {lane % 16, lane / 16 % 2 * 4 + word % 4};
  }
  static HIPIFY_DEVICE_INLINE Place sum_place(unsigned lane, int i) {
    return {i / 4 * 8 + lane / 16 % 2 * 4 + i % 4, lane % 16};
  }

  static HIPIFY_DEVICE_INLINE EightWords whole(const unsigned (&words)[8]) { return bit_cast<EightWords>(words); }
  static HIPIFY_DEVICE_INLINE EightWords whole(const unsigned (&words)[4]) {
    EightWords both;
#pragma unroll
    for (int i = 0; i < 8; ++i) both.words[i] = i < 4 ? words[i] : wavefront::read(words[i % 4], wavefront::lane() ^ 8);
    return both;
  }

  // One shift clears four elements: the bit that survives is the sign of a zero.
  static HIPIFY_DEVICE_INLINE EightWords with_zeros(const EightWords& rows) {
    typedef Vector<unsigned long long, 4> Quads;
    Vector<unsigned, 8> words;  // word by word, since clang 15 would copy the whole through memory
#pragma unroll
    for (int i = 0; i < 8; ++i) words[i] = rows.words[i];
    words = (Vector<unsigned, 8>)((Quads)words << (feeds_own_rows(wavefront::lane()) ? 0 : 63));
    return {{words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]}};
  }

  template <class Format, class Words>
  static HIPIFY_DEVICE_INLINE void multiply(float (&sums)[8], const Words& a, const Words& b, bool /* saturate */) {
    typedef Core<Format, Format> Unit;
    Warp32::group().gather();
    const EightWords rows = with_zeros(whole(a));
    // Those zeros would turn an infinity of one warp into a NaN of the other.
    const wavefront::Lanes ready = Unit::finite_lanes(b);
    auto upper = from_words<typename Unit::Sums>(sums), lower = from_words<typename Unit::Sums>(sums + 4);
    Unit::two_products_if_all(ready, rows.words, b, upper, lower);
    if (__builtin_expect(ready != all_lanes, false)) multiply_by_lanes<Format>(upper, lower, rows, b);
    __builtin_memcpy(sums, &upper, sizeof upper);
    __builtin_memcpy(sums + 4, &lower, sizeof lower);
  }

  // Every product carries a copy of this loop, so it stays rolled. Rotating the sums keeps them in registers.
  template <class Format, class Sums>
  static HIPIFY_DEVICE_INLINE void multiply_by_lanes(Sums& upper, Sums& lower, const EightWords& rows,
                                                     const unsigned* b) {
    const unsigned lane = wavefront::lane();
    keep_whole(upper, lower);
#pragma unroll 1
    for (unsigned step = 0; step < 8; ++step) {
      const unsigned holders = (lane & 32) + step / 4 * 16, row = lane / 16 * 4 + step % 4;
      float above = upper[0], below = lower[0];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const unsigned word = wavefront::read(b[i], holders + lane % 16);
        above = dot(Format(), Format(), wavefront::read(rows.words[i], holders + row), word, above);
        below = dot(Format(), Format(), wavefront::read(rows.words[4 + i], holders + row), word, below);
      }
      upper = Sums{upper[1], upper[2], upper[3], above};
      lower = Sums{lower[1], lower[2], lower[3], below};
    }
    keep_whole(upper, lower);
  }

  // Or the compiler takes the vectors apart for this rare path, and pays with copies on the usual one.
  template <class Sums>
  static HIPIFY_DEVICE_INLINE void keep_whole(Sums& upper, Sums& lower) {
    __asm__("" : "+v"(upper), "+v"(lower));
  }
};
#else
typedef NvidiaLayout<16, 16, 2> CoreLayout;
#endif

}  // namespace matrix
}  // namespace hipify
}
#endif
