// A warp's matrix product, with NVIDIA's layout of elements over the 32 lanes.
//
// That layout is made of tiles of eight rows. In a tile of A, lane 4g + t holds word t of row g; in one of B, word t of
// column g; and in one of the result, columns 2t and 2t + 1 of row g.
#ifndef HIPIFY_MATRIX_PRODUCT_H
#define HIPIFY_MATRIX_PRODUCT_H

#include <hipify/matrix/cores.h>

extern "C++" {
namespace hipify {
namespace matrix {

// How many tiles there are along m, n and k, and the order in which a lane's registers hold them.
template <int Rows, int Columns, int Depth>
struct Tiles {
  static constexpr int rows = Rows, columns = Columns, depth = Depth;
  static constexpr int a_words = Rows * Depth, b_words = Columns * Depth, sums = 2 * Rows * Columns;

  static HIPIFY_DEVICE_INLINE int a_index(int m, int k) { return Rows == 1 ? k : (m / 2 * Depth + k) * 2 + m % 2; }
  static HIPIFY_DEVICE_INLINE int b_index(int n, int k) { return n * Depth + k; }
  static HIPIFY_DEVICE_INLINE int sum_index(int m, int n) { return 2 * (n * Rows + m); }
};

// Adds the products of the words that the lanes at place `t` of their quads hold.
template <class A, class B, class Shape, class Word, class Sum>
HIPIFY_DEVICE_INLINE void add_by_lanes(Sum* sums, const Word* a, const Word* b, unsigned t) {
  const unsigned lane = wavefront::lane(), a_lane = (lane & ~3u) + t, b_lane = Warp32::start() + lane % 4 * 8 + t;
#pragma unroll
  for (int k = 0; k < Shape::depth; ++k) {
    Word rows[Shape::rows];
#pragma unroll
    for (int m = 0; m < Shape::rows; ++m) rows[m] = wavefront::read(a[Shape::a_index(m, k)], a_lane);
#pragma unroll
    for (int column = 0; column < 2 * Shape::columns; ++column) {
      const Word word = wavefront::read(b[Shape::b_index(column / 2, k)], b_lane + column % 2 * 4);
#pragma unroll
      for (int m = 0; m < Shape::rows; ++m) {
        Sum& sum = sums[Shape::sum_index(m, column / 2) + column % 2];
        sum = dot(A(), B(), rows[m], word, sum);
      }
    }
  }
}

// The plain form, for any format and any GPU.
template <class A, class B, class Shape, class Word, class Sum>
HIPIFY_DEVICE_INLINE void add_product(Sum* sums, const Word* a, const Word* b, std::false_type) {
#pragma unroll
  for (unsigned t = 0; t < 4; ++t) add_by_lanes<A, B, Shape>(sums, a, b, t);
}

#if defined(HIPIFY_MFMA) || defined(HIPIFY_WMMA)
// How a tile passes through a core. B's columns go in as its rows, so that a lane's sums lie along a row of the result.
// The lane then keeps either its first two sums or its next two, and another lane fetches them.
struct Route {
  unsigned a_source, b_source, result_source;
  bool keeps_first_pair;
#ifdef HIPIFY_MFMA
  // The core multiplies both warps' rows by both warps' columns. The sums that mix the two are dropped.
  static constexpr int lanes_gathered = 1;
  HIPIFY_DEVICE_INLINE explicit Route(unsigned lane)
      : a_source(lane % 16 * 4 + lane / 16),
        b_source(lane / 2 % 2 * 32 + (lane / 4 % 4 * 2 + lane % 2) * 4 + lane / 16),
        result_source(lane % 4 * 16 + lane / 4),
        keeps_first_pair(lane % 16 < 8) {}
#else
  // Each row and column goes in twice.
  static constexpr int lanes_gathered = 4;
  HIPIFY_DEVICE_INLINE explicit Route(unsigned lane)
      : a_source(lane % 16 / 2 * 4),
        b_source((lane % 2 * 4 + lane / 2 % 4) * 4),
        result_source(lane % 4 / 2 * 16 + lane / 4 * 2 + lane % 2),
        keeps_first_pair(lane % 2 == 0) {}
#endif
};

// One tile's rows as a core takes them, padded with zeros to whole instructions.
template <class Unit, int Depth>
struct Gathered {
  static constexpr int filled = Depth * Route::lanes_gathered, steps = (filled + Unit::words - 1) / Unit::words;
  unsigned words[steps * Unit::words] = {};

  HIPIFY_DEVICE_INLINE void gather(int k, unsigned word, unsigned source) {
#pragma unroll
    for (int t = 0; t < Route::lanes_gathered; ++t)
      words[k * Route::lanes_gathered + t] = wavefront::read(word, source + t);
  }
};

template <class Unit, class Shape, class Sum>
HIPIFY_DEVICE_INLINE void add_on_cores(Sum* sums, const unsigned* a, const unsigned* b) {
  typedef Gathered<Unit, Shape::depth> Operand;
  const Route route(wavefront::lane());
  Operand rows[Shape::rows], columns[Shape::columns];
#pragma unroll
  for (int k = 0; k < Shape::depth; ++k) {
#pragma unroll
    for (int n = 0; n < Shape::columns; ++n) columns[n].gather(k, b[Shape::b_index(n, k)], route.b_source);
#pragma unroll
    for (int m = 0; m < Shape::rows; ++m) rows[m].gather(k, a[Shape::a_index(m, k)], route.a_source);
  }
#pragma unroll
  for (int tile = 0; tile < Shape::rows * Shape::columns; ++tile) {
    const int m = tile % Shape::rows, n = tile / Shape::rows;
    typename Unit::Sums made = {};
#pragma unroll
    for (int step = 0; step < Operand::steps; ++step)
      made = Unit::multiply(columns[n].words + step * Unit::words, rows[m].words + step * Unit::words, made);
    const Sum left = route.keeps_first_pair ? made[0] : made[2], right = route.keeps_first_pair ? made[1] : made[3];
    Sum* const pair = sums + Shape::sum_index(m, n);
    pair[0] = plus(pair[0], wavefront::read(left, route.result_source));
    pair[1] = plus(pair[1], wavefront::read(right, route.result_source));
  }
}

template <class A, class B, class Shape, class Sum>
HIPIFY_DEVICE_INLINE void add_product(Sum* sums, const unsigned* a, const unsigned* b, std::true_type) {
#ifdef HIPIFY_MFMA
  if (!both_warps_run()) {
#pragma unroll 1  // every product carries a copy of this
    for (unsigned t = 0; t < 4; ++t) add_by_lanes<A, B, Shape>(sums, a, b, t);
    return;
  }
#endif
  add_on_cores<Core<B, A>, Shape>(sums, a, b);
}
#endif

// sums += a b.
template <class A, class B, class Shape, class Word, class Sum>
HIPIFY_DEVICE_INLINE void add_product(Sum* sums, const Word* a, const Word* b) {
  add_product<A, B, Shape>(sums, a, b, Core<B, A>());
}

}  // namespace matrix
}  // namespace hipify
}
#endif
