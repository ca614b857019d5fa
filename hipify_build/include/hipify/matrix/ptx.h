// What PTX's mma, ldmatrix, stmatrix and movmatrix are translated to.
#ifndef HIPIFY_MATRIX_PTX_H
#define HIPIFY_MATRIX_PTX_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipify/device/ptx.h>
#include <hipify/matrix/tiles.h>

extern "C++" {
namespace hipify {

typedef matrix::Half ptx_f16;
typedef matrix::Bfloat16 ptx_bf16;
typedef matrix::Tf32 ptx_tf32;
typedef matrix::Double ptx_f64;
typedef matrix::Int8 ptx_s8;
typedef matrix::Uint8 ptx_u8;
typedef matrix::E4m3 ptx_e4m3;
typedef matrix::E5m2 ptx_e5m2;
typedef matrix::Int4 ptx_s4;
typedef matrix::Uint4 ptx_u4;
typedef matrix::BitAnd ptx_and;
typedef matrix::BitXor ptx_xor;

template <int Count>
struct ptx_registers {
  ptx_word ptx_at[Count];
};

namespace matrix {

template <class T, int Count>
HIPIFY_DEVICE_INLINE void from_registers(T (&values)[Count], const ptx_word (&registers)[Count]) {
#pragma unroll
  for (int i = 0; i < Count; ++i) values[i] = ptx_get<T>(registers[i]);
}

template <class T, int Count>
HIPIFY_DEVICE_INLINE void to_registers(ptx_word (&registers)[Count], const T (&values)[Count]) {
#pragma unroll
  for (int i = 0; i < Count; ++i) registers[i] = ptx_put(values[i]);
}

// Where there are half as many registers as values, they hold halves.
template <int Values, int Count, class = typename std::enable_if<Values == 2 * Count>::type>
HIPIFY_DEVICE_INLINE void from_registers(float (&values)[Values], const ptx_word (&registers)[Count]) {
#pragma unroll
  for (int i = 0; i < Values; ++i) values[i] = Half::element(ptx_get<unsigned>(registers[i / 2]), i % 2);
}

template <int Values, int Count, class = typename std::enable_if<Values == 2 * Count>::type>
HIPIFY_DEVICE_INLINE void to_registers(ptx_word (&registers)[Count], const float (&values)[Values]) {
#pragma unroll
  for (int i = 0; i < Count; ++i) registers[i] = Half::pack(values[2 * i], values[2 * i + 1]);
}

// Element i of the four halves that lane `source` holds.
HIPIFY_DEVICE_INLINE float half_of_lane(const unsigned (&words)[2], unsigned source, unsigned i) {
  const ptx_word all = wavefront::read(ptx_join(words[0], words[1]), source);
  return Half::element(static_cast<unsigned>(all >> 16 * i), 0);
}

// These move 8 by 8 matrices of 16-bit elements. Lane 4g + t holds columns 2t and 2t + 1 of row g.

HIPIFY_DEVICE_INLINE unsigned transposed(unsigned word) {
  const unsigned lane = Warp32::lane(), source = Warp32::start() + lane % 4 * 8 + lane / 8, shift = lane / 4 % 2 * 16;
  Warp32::group().gather();
  return (wavefront::read(word, source) >> shift & 0xffff) | wavefront::read(word, source + 4) >> shift << 16;
}

// A lane's word of one in shared memory. Lane `8 * index + g` gives the address of row g.
HIPIFY_DEVICE_INLINE void* word_in_row(unsigned address, int index) {
  const unsigned lane = Warp32::lane();
  Warp32::group().gather();
  return ptx_shared_address(wavefront::read(address, Warp32::start() + 8 * index + lane / 4), lane % 4 * 4);
}

template <int Count, bool Transposed>
struct FromShared {
  static HIPIFY_DEVICE_INLINE Four<unsigned>::type loaded(unsigned address) {
    Four<unsigned>::type words = {};
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const unsigned word = ptx_load<unsigned, 1, 0>(word_in_row(address, i)).ptx_at[0];
      words[i] = Transposed ? transposed(word) : word;
    }
    return words;
  }
};

}  // namespace matrix

// The shape is counted in the tiles of product.h.
template <class A, class B, int Rows, int Depth, int Results, int Addends>
HIPIFY_DEVICE_INLINE ptx_registers<Results> ptx_mma(const ptx_word (&a)[Rows * Depth], const ptx_word (&b)[Depth],
                                                    const ptx_word (&c)[Addends], bool saturate) {
  typedef matrix::Tiles<Rows, 1, Depth> Shape;
  typename A::Word a_words[Shape::a_words], b_words[Shape::b_words];
  constexpr bool is_in_half = Results == Rows && Addends == Rows;
  typename std::conditional<is_in_half, unsigned, typename A::Sum>::type sums[is_in_half ? Rows : Shape::sums];
  matrix::from_registers(a_words, a);
  matrix::from_registers(b_words, b);
  matrix::from_registers(sums, c);
  matrix::multiply<A, B, Shape>(sums, a_words, b_words, saturate, false);
  ptx_registers<Results> d;
  matrix::to_registers(d.ptx_at, sums);
  return d;
}

// m8n8k4 in half is four products, each by a quad of lanes and the quad 16 lanes on. An operand's lanes either hold a
// line of it each, or an element of every line. Sums in float are laid out otherwise than sums in half.
template <bool ARows, bool BColumns, int Results, int Addends>
HIPIFY_DEVICE_INLINE ptx_registers<Results> ptx_mma_quads(const ptx_word (&a)[2], const ptx_word (&b)[2],
                                                          const ptx_word (&c)[Addends]) {
  const unsigned lane = wavefront::lane(), low_quad = lane & ~19u, own_quad = lane & ~3u;
  unsigned a_words[2], b_words[2];
  float addends[8], sums[8];
  Warp32::group().gather();
  matrix::from_registers(a_words, a);
  matrix::from_registers(b_words, b);
  matrix::from_registers(addends, c);
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) {
    const unsigned row = Results == 8 ? (lane & 1) + (i & 2) : lane % 4;  // within the quad's four
    const unsigned column = Results == 8 ? (i & 5) + (lane & 2) : i, b_quad = low_quad + column / 4 * 16;
    sums[i] = addends[i];
    if (Results != Addends) {
      const float left = wavefront::read(addends[i & 5], own_quad + row);
      const float right = wavefront::read(addends[i | 2], own_quad + row);
      sums[i] = lane & 2 ? right : left;
    }
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {
      const float x = matrix::half_of_lane(a_words, own_quad + (ARows ? row : k), ARows ? k : row);
      const float y = matrix::half_of_lane(b_words, b_quad + (BColumns ? column % 4 : k), BColumns ? k : column % 4);
      sums[i] = matrix::multiply_add(x, y, sums[i]);
    }
  }
  ptx_registers<Results> d;
  matrix::to_registers(d.ptx_at, sums);
  return d;
}

HIPIFY_DEVICE_INLINE unsigned ptx_movmatrix(unsigned word) { return matrix::transposed(word); }

template <int Count, bool Transposed>
HIPIFY_DEVICE_INLINE ptx_registers<Count> ptx_ldmatrix(ptx_word address) {
  typedef matrix::FromShared<Count, Transposed> How;
  const auto words = matrix::tile::load<How>(Transposed, ptx_shared_address(address, 0), ptx_get<unsigned>(address));
  ptx_registers<Count> loaded;
#pragma unroll
  for (int i = 0; i < Count; ++i) loaded.ptx_at[i] = words[i];
  return loaded;
}

template <int Count, bool Transposed>
HIPIFY_DEVICE_INLINE void ptx_stmatrix(ptx_word address, const ptx_word (&registers)[Count]) {
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    const unsigned word = ptx_get<unsigned>(registers[i]);
    ptx_store<unsigned, 0>(matrix::word_in_row(ptx_get<unsigned>(address), i), Transposed ? ptx_movmatrix(word) : word);
  }
}

}  // namespace hipify
}
#endif
#endif
