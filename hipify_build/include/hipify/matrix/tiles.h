// Products and loads, cut into the pieces that the device stage knows by name and can move into the cores' layout.
// Their bodies are what runs wherever it does not. _compile/ir/matrix/tiles.py reads their arguments.
#ifndef HIPIFY_MATRIX_TILES_H
#define HIPIFY_MATRIX_TILES_H

#include <hipify/matrix/product.h>

extern "C++" {
namespace hipify {
namespace matrix {

template <class T>
struct Four {
  typedef T type __attribute__((vector_size(4 * sizeof(T))));
};

// Sums in half travel two to a word.
template <class A, class B, class Shape, class Word, class Sum>
HIPIFY_DEVICE_INLINE void multiply_as_is(Sum* sums, const Word* a, const Word* b) {
  add_product<A, B, Shape>(sums, a, b);
}
template <class A, class B, class Shape>
HIPIFY_DEVICE_INLINE void multiply_as_is(unsigned* words, const unsigned* a, const unsigned* b) {
  float sums[Shape::sums];
#pragma unroll
  for (int i = 0; i < Shape::sums; ++i) sums[i] = Half::element(words[i / 2], i % 2);
  add_product<A, B, Shape>(sums, a, b);
#pragma unroll
  for (int i = 0; i < Shape::sums / 2; ++i) words[i] = Half::pack(sums[2 * i], sums[2 * i + 1]);
}

namespace tile {

// 16 rows by 8 columns.
template <class A, class B, int Depth, class Sum>
HIPIFY_DEVICE_INLINE typename Four<Sum>::type product(int /* A's number */, int /* B's */, int /* Depth */,
                                                      int /* whether sums are in half */, int /* whether for wmma */,
                                                      unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0,
                                                      unsigned b1, Sum c0, Sum c1, Sum c2, Sum c3) {
  const unsigned a[] = {a0, a1, a2, a3}, b[] = {b0, b1};
  Sum sums[] = {c0, c1, c2, c3};
  Warp32::group().gather();
  multiply_as_is<A, B, Tiles<2, 1, Depth>>(sums, a, b);
  return typename Four<Sum>::type{sums[0], sums[1], sums[2], sums[3]};
}

// As ldmatrix: lane 8 i + g gives `row`, the 16 bytes of row g of matrix i. `How::loaded` does it from the other arguments.
template <class How, class... Arguments>
HIPIFY_DEVICE_INLINE Four<unsigned>::type load(int /* whether transposed */, const void* /* row */,
                                               Arguments... arguments) {
  return How::loaded(arguments...);
}

}  // namespace tile

template <class A, class B, class Shape, class Word, class Sum>
HIPIFY_DEVICE_INLINE void multiply_by_tiles(Sum* sums, const Word* a, const Word* b, bool, std::false_type) {
  Warp32::group().gather();
  multiply_as_is<A, B, Shape>(sums, a, b);
}

template <class A, class B, class Shape, class Sum>
HIPIFY_DEVICE_INLINE void multiply_by_tiles(Sum* sums, const unsigned* a, const unsigned* b, bool is_wmma,
                                            std::true_type) {
  constexpr int depth = Shape::depth, count = std::is_same<Sum, unsigned>::value ? 2 : 4;
#pragma unroll
  for (int i = 0; i < Shape::rows / 2 * Shape::columns; ++i) {
    const int m = i / Shape::columns * 2, n = i % Shape::columns;
    const unsigned *x = a + Shape::a_index(m, 0), *y = b + Shape::b_index(n, 0);
    Sum* const c = sums + Shape::sum_index(m, n) * count / 4;
    const auto d = tile::product<A, B, depth, Sum>(A::number, B::number, depth, count == 2, is_wmma, x[0], x[1],
                                                   x[2 * depth - 2], x[2 * depth - 1], y[0], y[depth - 1], c[0], c[1],
                                                   count == 4 ? c[2] : 0, count == 4 ? c[3] : 0);
#pragma unroll
    for (int j = 0; j < count; ++j) c[j] = d[j];
  }
}

template <class A, class Shape>
#ifdef HIPIFY_NO_MATRIX_CORES
using HasTiles = std::false_type;
#else
using HasTiles = std::integral_constant<bool, A::number != 0 && Shape::rows % 2 == 0>;
#endif

// sums += a b. Only sums of integers can saturate.
template <class A, class B, class Shape, class Word, class Sum>
HIPIFY_DEVICE_INLINE void multiply(Sum* sums, const Word* a, const Word* b, bool /* saturate */, bool is_wmma) {
  multiply_by_tiles<A, B, Shape>(sums, a, b, is_wmma, HasTiles<A, Shape>());
}

template <class A, class B, class Shape>
HIPIFY_DEVICE_INLINE void multiply(int* sums, const unsigned* a, const unsigned* b, bool saturate, bool is_wmma) {
  int made[Shape::sums];  // from zero they are too small to overflow
#pragma unroll
  for (int i = 0; i < Shape::sums; ++i) made[i] = saturate ? 0 : sums[i];
  multiply_by_tiles<A, B, Shape>(made, a, b, is_wmma, HasTiles<A, Shape>());
#pragma unroll
  for (int i = 0; i < Shape::sums; ++i) {
    const int most = __INT_MAX__ - detail::greater(made[i], 0), least = ~__INT_MAX__ - detail::lesser(made[i], 0);
    sums[i] = saturate ? detail::greater(detail::lesser(sums[i], most), least) + made[i] : made[i];
  }
}

}  // namespace matrix
}  // namespace hipify
}
#endif
