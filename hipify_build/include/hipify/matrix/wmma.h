// <mma.h> on ROCm: the functions of nvcuda::wmma, for warps of 32 lanes.
#ifndef HIPIFY_MATRIX_WMMA_H
#define HIPIFY_MATRIX_WMMA_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipify/device/ptx.h>
#include <hipify/matrix/probes.h>

extern "C++" {
namespace hipify {
namespace matrix {

// Element `step` of the run that starts at `start` in a line. The lines are rows if `by_lines`, else interleaved.
template <class T>
HIPIFY_DEVICE_INLINE T& in_memory(T* first, unsigned stride, bool by_lines, unsigned line, unsigned start, int step) {
  return by_lines ? (first + line * stride + start)[step] : (first + line)[(start + step) * stride];
}

template <class Side, bool IsA>
HIPIFY_DEVICE_INLINE void load_elements(typename Side::Base& to, const void* from, unsigned stride, bool by_lines) {
  typedef typename Side::Kind Kind;
  typedef typename Side::Layout Layout;
  const auto* const first = static_cast<const typename Kind::Stored*>(from);
#pragma unroll
  for (int i = 0; i < Side::words * Kind::stored_per_word; ++i) {
    const int word = i / Kind::stored_per_word;
    const Place place = IsA ? Layout::a_place(wavefront::lane(), word, Side::words)
                            : Layout::b_place(wavefront::lane(), word, Side::words);
    to.x[i] = in_memory(first, stride / Kind::per_stored, by_lines, place.line, place.along * Kind::stored_per_word,
                        i % Kind::stored_per_word);
  }
}

// A fragment of at most four of ldmatrix's matrices, whose rows are 16 bytes of a line or 8 elements across the lines.
template <class Side, bool IsA, bool ByLines>
struct InTiles {
  typedef typename Side::Kind::Stored Stored;
  static constexpr int count = Side::words / Side::repeats;
  static constexpr bool fits =
      Side::is_nvidias && Side::Format::number != 0 && count <= 4 && (ByLines || sizeof(Stored) == 2);

  static HIPIFY_DEVICE_INLINE const Stored* row(const Stored* first, unsigned stride) {
    const unsigned lane = Warp32::lane(), g = lane % 8, word = lane / 8 % count;
    const Place corner = IsA ? Side::Layout::a_place(0, word, count) : Side::Layout::b_place(0, word, count);
    const unsigned along = corner.along * Side::Kind::stored_per_word;
    return ByLines ? first + ((corner.line + g) * stride + along) : first + ((along + g) * stride + corner.line);
  }

  static HIPIFY_DEVICE_INLINE Four<unsigned>::type loaded(const Stored* first, unsigned stride) {
    typename Side::Base fragment;
    load_elements<Side, IsA>(fragment, first, stride, ByLines);
    unsigned words[4] = {};  // clang 15 would keep a vector that is written in halves on the stack
    __builtin_memcpy(words, static_cast<const void*>(fragment.x), 4 * count);
    return Four<unsigned>::type{words[0], words[1], words[2], words[3]};
  }

  static HIPIFY_DEVICE_INLINE void load(typename Side::Base& to, const void* from, unsigned stride, std::true_type) {
    const Stored* const first = static_cast<const Stored*>(from);
    const auto words = tile::load<InTiles>(!ByLines, row(first, stride), first, stride);
    unsigned all[Side::words];
#pragma unroll
    for (int i = 0; i < Side::words; ++i) all[i] = words[i % count];
    __builtin_memcpy(static_cast<void*>(to.x), all, sizeof all);
  }

  static HIPIFY_DEVICE_INLINE void load(typename Side::Base& to, const void* from, unsigned stride, std::false_type) {
    load_elements<Side, IsA>(to, from, stride, ByLines);
  }
};

template <class Side, bool IsA, bool ByLines>
HIPIFY_DEVICE_INLINE void load_operand(typename Side::Base& to, const void* from, unsigned stride) {
  typedef InTiles<Side, IsA, ByLines> How;
  How::load(to, from, stride, std::integral_constant<bool, How::fits>());
}

template <int M, int N, int K, class T>
HIPIFY_DEVICE_INLINE T& sum_in_memory(T* first, unsigned stride, nvcuda::wmma::layout_t order, int i) {
  const Place place = LayoutFor<M, N, K, T, 1>::sum_place(wavefront::lane(), i);
  return in_memory(first, stride, order == nvcuda::wmma::mem_row_major, place.line, place.along, 0);
}

template <class T>
HIPIFY_DEVICE_INLINE T widen(T sum) {
  return sum;
}
HIPIFY_DEVICE_INLINE float widen(__half sum) { return __half2float(sum); }
template <class T>
HIPIFY_DEVICE_INLINE void assign(T& to, T sum) {
  to = sum;
}
HIPIFY_DEVICE_INLINE void assign(__half& to, float sum) { to = __float2half(sum); }

template <class Layout, class Format, class D, class A, class B, class C>
HIPIFY_DEVICE_INLINE void multiply_words(D& d, const A& a, const B& b, const C& c, bool saturate, std::false_type) {
  typename Format::Sum sums[C::num_elements];
#pragma unroll
  for (int i = 0; i < C::num_elements; ++i) sums[i] = widen(c.x[i]);
  Layout::template multiply<Format>(sums, a, b, saturate);
#pragma unroll
  for (int i = 0; i < D::num_elements; ++i) assign(d.x[i], sums[i]);
}

// With sums in half.
template <class Layout, class Format, class D, class A, class B, class C>
HIPIFY_DEVICE_INLINE void multiply_words(D& d, const A& a, const B& b, const C& c, bool, std::true_type) {
  unsigned sums[C::num_elements / 2];
  __builtin_memcpy(sums, static_cast<const void*>(c.x), sizeof sums);
  Layout::template multiply<Format>(sums, a, b, false);
  __builtin_memcpy(static_cast<void*>(d.x), sums, sizeof sums);
}

template <class Format, int M, int N, int K, class T, class D, class A, class B, class C>
HIPIFY_DEVICE_INLINE void multiply_fragments(D& d, const A& a, const B& b, const C& c, bool saturate) {
  if (probe_takes(a) && probe_takes(b) && probe_takes(c) && probe_makes(d)) return;
  typename Format::Word a_words[Operand<M, N, K, T, M>::words], b_words[Operand<M, N, K, T, N>::words];
  __builtin_memcpy(a_words, static_cast<const void*>(a.x), sizeof a_words);
  __builtin_memcpy(b_words, static_cast<const void*>(b.x), sizeof b_words);
  typedef Operand<M, N, K, T, M> Side;
  typedef std::integral_constant<bool, Side::is_nvidias && sizeof d.x[0] == 2 && sizeof c.x[0] == 2> IsInHalf;
  multiply_words<typename Side::Layout, Format>(d, a_words, b_words, c, saturate, IsInHalf());
}

// A value of less than a byte is repeated across its word.
template <class Stored>
HIPIFY_DEVICE_INLINE Stored repeated(const Stored& value, std::integral_constant<int, 1>) {
  return value;
}
template <class Stored, int Count>
HIPIFY_DEVICE_INLINE Stored repeated(const Stored& value, std::integral_constant<int, Count>) {
  const unsigned ones = (1u << 32 / Count) - 1;
  return static_cast<Stored>((value & ones) * (~0u / ones));
}

}  // namespace matrix
}  // namespace hipify

namespace nvcuda {
namespace wmma {

template <class T, class Stored, int Elements, int StoredElements>
HIPIFY_DEVICE_INLINE void fill_fragment(hipify::matrix::Storage<T, Stored, Elements, StoredElements>& to,
                                        const typename hipify::detail::exactly<Stored>::type& value) {
  const Stored filling = hipify::matrix::repeated(value, std::integral_constant<int, Elements / StoredElements>());
#pragma unroll
  for (int i = 0; i < StoredElements; ++i) to.x[i] = filling;
}

template <int M, int N, int K, class T, class Order>
HIPIFY_DEVICE_INLINE void load_matrix_sync(fragment<matrix_a, M, N, K, T, Order>& to,
                                           const typename hipify::matrix::Element<T>::InMemory* from, unsigned stride) {
  typedef hipify::matrix::Operand<M, N, K, T, M> Side;
  if (hipify::matrix::probe_makes(to)) return;
  hipify::matrix::load_operand<Side, true, std::is_same<Order, row_major>::value>(to, from, stride);
}

template <int M, int N, int K, class T, class Order>
HIPIFY_DEVICE_INLINE void load_matrix_sync(fragment<matrix_b, M, N, K, T, Order>& to,
                                           const typename hipify::matrix::Element<T>::InMemory* from, unsigned stride) {
  typedef hipify::matrix::Operand<M, N, K, T, N> Side;
  if (hipify::matrix::probe_makes(to)) return;
  hipify::matrix::load_operand<Side, false, std::is_same<Order, col_major>::value>(to, from, stride);
}

template <int M, int N, int K, class T>
HIPIFY_DEVICE_INLINE void load_matrix_sync(fragment<accumulator, M, N, K, T>& to,
                                           const typename hipify::detail::exactly<T>::type* from, unsigned stride,
                                           layout_t order) {
  if (hipify::matrix::probe_makes(to)) return;
#pragma unroll
  for (int i = 0; i < M * N / 32; ++i) to.x[i] = hipify::matrix::sum_in_memory<M, N, K>(from, stride, order, i);
}

// Other lanes go on to read what this one stores, often with no __syncwarp between.
template <int M, int N, int K, class T>
HIPIFY_DEVICE_INLINE void store_matrix_sync(typename hipify::detail::exactly<T>::type* to,
                                            const fragment<accumulator, M, N, K, T>& from, unsigned stride,
                                            layout_t order) {
  if (hipify::matrix::probe_takes(from)) return;
  hipify::Warp32::group().gather();
  hipify::wavefront::sync();
#pragma unroll
  for (int i = 0; i < M * N / 32; ++i) hipify::matrix::sum_in_memory<M, N, K>(to, stride, order, i) = from.x[i];
  hipify::wavefront::sync();
}

template <int M, int N, int K, class D, class T, class AOrder, class BOrder, class C>
HIPIFY_DEVICE_INLINE void mma_sync(fragment<accumulator, M, N, K, D>& d,
                                   const fragment<matrix_a, M, N, K, T, AOrder>& a,
                                   const fragment<matrix_b, M, N, K, T, BOrder>& b,
                                   const fragment<accumulator, M, N, K, C>& c, bool saturate = false) {
  hipify::matrix::multiply_fragments<typename hipify::matrix::Element<T>::Format, M, N, K, T>(d, a, b, c, saturate);
}

HIPIFY_DEVICE_INLINE void bmma_sync(fragment<accumulator, 8, 8, 128, int>& d,
                                    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
                                    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
                                    const fragment<accumulator, 8, 8, 128, int>& c,
                                    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  typedef experimental::precision::b1 Bit;
  if (operation == experimental::bmmaBitOpXOR)
    hipify::matrix::multiply_fragments<hipify::matrix::BitXor, 8, 8, 128, Bit>(d, a, b, c, false);
  else
    hipify::matrix::multiply_fragments<hipify::matrix::BitAnd, 8, 8, 128, Bit>(d, a, b, c, false);
}

HIPIFY_DEVICE_INLINE float __float_to_tf32(float value) { return hipify::ptx_round_to_tf32(value); }

}  // namespace wmma
}  // namespace nvcuda
}
#endif
#endif
