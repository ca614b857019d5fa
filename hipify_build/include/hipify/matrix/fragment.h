// The types of nvcuda::wmma.
#ifndef HIPIFY_MATRIX_FRAGMENT_H
#define HIPIFY_MATRIX_FRAGMENT_H

#include <hipify/matrix/layouts.h>
#include <hipify/numeric/bf16.h>
#include <hipify/numeric/fp16.h>

extern "C++" {
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

}  // namespace wmma
}  // namespace nvcuda

namespace hipify {
namespace matrix {

// `Stored` is the type of a fragment's x[i], and `InMemory` what load_matrix_sync takes a pointer to.
template <class FormatType, class StoredType, class InMemoryType = StoredType>
struct ElementKind {
  typedef FormatType Format;
  typedef StoredType Stored;
  typedef InMemoryType InMemory;
  static constexpr int stored_per_word = sizeof(typename Format::Word) / sizeof(Stored);
  static constexpr int per_stored = Format::per_word / stored_per_word;
};

template <class T>
struct Element;
template <>
struct Element<__half> : ElementKind<Half, __half> {};
template <>
struct Element<__hip_bfloat16> : ElementKind<Bfloat16, __hip_bfloat16> {};
template <>
struct Element<double> : ElementKind<Double, double> {};
template <>
struct Element<signed char> : ElementKind<Int8, signed char> {};
template <>
struct Element<unsigned char> : ElementKind<Uint8, unsigned char> {};
template <>
struct Element<nvcuda::wmma::precision::tf32> : ElementKind<Tf32, float> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::s4> : ElementKind<Int4, int, void> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::u4> : ElementKind<Uint4, unsigned, void> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::b1> : ElementKind<BitXor, unsigned, void> {};

// The cores' own layout suits the one shape that nearly all code uses, for the formats whose sums are floats.
template <int M, int N, int K, class Sum>
using SuitsCores = std::integral_constant<bool, M == 16 && N == 16 && K == 16 && !std::is_integral<Sum>::value>;

// The device stage defines this where it has shown that the unit cannot tell which lane holds which element.
#ifdef HIPIFY_LAYOUT_IS_HIDDEN
template <int M, int N, int K, class Sum, int Depth>
using LayoutFor =
    typename std::conditional<SuitsCores<M, N, K, Sum>::value, CoreLayout, NvidiaLayout<M, N, Depth>>::type;
#else
template <int M, int N, int K, class Sum, int Depth>
using LayoutFor = NvidiaLayout<M, N, Depth>;
#endif

template <class T, class Stored, int Elements, int StoredElements = Elements>
struct alignas(8) Storage {
  typedef T element_type;
  typedef Stored storage_element_type;
  enum { num_elements = Elements, num_storage_elements = StoredElements };
  Stored x[StoredElements];
};

// A fragment of A, which has M `Lines`, or of B, which has N. It has as many elements as NVIDIA's.
template <int M, int N, int K, class T, int Lines>
struct Operand {
  typedef Element<T> Kind;
  typedef typename Kind::Format Format;
  typedef LayoutFor<M, N, K, typename Format::Sum, K / (4 * Format::per_word)> Layout;
  static constexpr int elements = std::is_same<T, __half>::value ? 16 : Lines * K / 32;
  static constexpr int words = elements / Format::per_word, repeats = elements / (Lines * K / 32);
  static constexpr bool is_nvidias = std::is_same<Layout, NvidiaLayout<M, N, K / (4 * Format::per_word)>>::value;
  typedef Storage<T, typename Kind::Stored, elements, elements / Kind::per_stored> Base;
};

}  // namespace matrix
}  // namespace hipify

namespace nvcuda {
namespace wmma {

template <class Use, int M, int N, int K, class T, class Order = void>
class fragment : public hipify::matrix::Operand<M, N, K, T, std::is_same<Use, matrix_a>::value ? M : N>::Base {
  static_assert(std::is_same<Order, row_major>::value || std::is_same<Order, col_major>::value,
                "a fragment of matrix_a or matrix_b is row_major or col_major");
};

template <int M, int N, int K, class T>
class fragment<accumulator, M, N, K, T, void> : public hipify::matrix::Storage<T, T, M * N / 32> {};

}  // namespace wmma
}  // namespace nvcuda
}
#endif
