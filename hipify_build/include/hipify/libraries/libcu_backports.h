// What cuda::std offers to C++17 device code, and the standard library only from C++20, where it became constexpr.
#ifndef HIPIFY_LIBCU_BACKPORTS_H
#define HIPIFY_LIBCU_BACKPORTS_H

#include <hipify/libraries/libcu_namespace.h>
#if __cplusplus == 201703L
extern "C++" {
#include <functional>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <utility>

namespace HIPIFY_LIBCU {
namespace std {

template <class T>
using remove_cvref = ::std::remove_cv<::std::remove_reference_t<T>>;
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;
template <class T>
using type_identity = ::std::enable_if<true, T>;
template <class T>
using type_identity_t = typename type_identity<T>::type;

#ifdef __HIPCC__
// The host keeps the standard library's.
using ::std::accumulate, ::std::exchange, ::std::invoke, ::std::swap, ::std::tie;
#define HIPIFY_ON_DEVICE __attribute__((device)) constexpr

template <class T, class New = T>
HIPIFY_ON_DEVICE T exchange(T& object, New&& replacement) {
  T old = static_cast<T&&>(object);
  object = static_cast<New&&>(replacement);
  return old;
}

// With two parameters it yields to a project's own swap.
template <class T, class Same>
HIPIFY_ON_DEVICE ::std::enable_if_t<::std::is_same_v<T, Same>> swap(T& a, Same& b) {
  if constexpr (::std::is_array_v<T>) {
    for (::std::size_t index = 0; index < ::std::extent_v<T>; ++index) ::HIPIFY_LIBCU::std::swap(a[index], b[index]);
  } else {
    b = ::HIPIFY_LIBCU::std::exchange(a, static_cast<T&&>(b));
  }
}

template <class Function, class... Values>
HIPIFY_ON_DEVICE ::std::invoke_result_t<Function, Values...> invoke(Function&& function, Values&&... values) {
  return ::std::apply(static_cast<Function&&>(function), ::std::forward_as_tuple(static_cast<Values&&>(values)...));
}

template <class Iterator, class T, class Operator = ::std::plus<>>
HIPIFY_ON_DEVICE T accumulate(Iterator first, Iterator last, T total, Operator combine = {}) {
  for (; first != last; ++first) total = combine(static_cast<T&&>(total), *first);
  return total;
}

template <class... Types>
struct hipify_ties : ::std::tuple<Types&...> {
  constexpr explicit hipify_ties(Types&... places) : ::std::tuple<Types&...>(places...) {}
  hipify_ties(const hipify_ties&) = default;
  constexpr void operator=(const hipify_ties& values) { assign(values, ::std::index_sequence_for<Types...>()); }
  template <class Values>
  constexpr void operator=(const Values& values) {
    assign(values, ::std::index_sequence_for<Types...>());
  }

 private:
  template <class Values, ::std::size_t... Index>
  constexpr void assign(const Values& values, ::std::index_sequence<Index...>) {
    ((::std::get<Index>(*this) = ::std::get<Index>(values)), ...);
  }
};

template <class... Types>
HIPIFY_ON_DEVICE hipify_ties<Types...> tie(Types&... places) {
  return hipify_ties<Types...>(places...);
}
#undef HIPIFY_ON_DEVICE
#endif

template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

#define HIPIFY_ON_BITS(Result, name, ...)                                                         \
  template <class T>                                                                              \
  constexpr ::std::enable_if_t<::std::is_unsigned_v<T> && sizeof(T) <= 8, Result> name(T value) { \
    return __VA_ARGS__;                                                                           \
  }
HIPIFY_ON_BITS(int, popcount, __builtin_popcountll(value))
HIPIFY_ON_BITS(int, bit_width, value ? 64 - __builtin_clzll(value) : 0)
HIPIFY_ON_BITS(int, countl_zero, 8 * sizeof(T) - ::HIPIFY_LIBCU::std::bit_width(value))
HIPIFY_ON_BITS(int, countr_zero, value ? __builtin_ctzll(value) : 8 * sizeof(T))
HIPIFY_ON_BITS(int, countl_one, ::HIPIFY_LIBCU::std::countl_zero(T(~value)))
HIPIFY_ON_BITS(int, countr_one, ::HIPIFY_LIBCU::std::countr_zero(T(~value)))
HIPIFY_ON_BITS(bool, has_single_bit, ::HIPIFY_LIBCU::std::popcount(value) == 1)
HIPIFY_ON_BITS(T, bit_floor, value ? T(1) << (::HIPIFY_LIBCU::std::bit_width(value) - 1) : 0)
HIPIFY_ON_BITS(T, bit_ceil, value ? T(1) << ::HIPIFY_LIBCU::std::bit_width(T(value - 1)) : 1)
#undef HIPIFY_ON_BITS

template <class T>
constexpr T rotl(T value, int count) {
  const unsigned bits = 8 * sizeof(T), left = static_cast<unsigned>(count) % bits;
  return left ? T(value << left | value >> (bits - left)) : value;
}
template <class T>
constexpr T rotr(T value, int count) {
  return ::HIPIFY_LIBCU::std::rotl(value, -count);
}

inline constexpr ::std::size_t dynamic_extent = -1;

template <class T, ::std::size_t Extent = dynamic_extent>
class span {
  T* data_ = nullptr;
  ::std::size_t size_ = 0;

  template <class Range>
  using IfFits = ::std::enable_if_t<
      ::std::is_convertible_v<::std::remove_pointer_t<decltype(::std::data(::std::declval<Range&>()))> (*)[], T (*)[]>>;

 public:
  using element_type = T;
  using value_type = ::std::remove_cv_t<T>;
  using size_type = ::std::size_t;
  using pointer = T*;
  using reference = T&;
  using iterator = T*;
  static constexpr size_type extent = Extent;

  constexpr span() = default;
  constexpr span(T* first, size_type count) : data_(first), size_(count) {}
  template <class End>
  constexpr span(T* first, End* last) : span(first, last - first) {}
  template <class Range, class = IfFits<Range>>
  constexpr span(Range&& range) : span(::std::data(range), ::std::size(range)) {}

  constexpr T* data() const { return data_; }
  constexpr size_type size() const { return size_; }
  constexpr size_type size_bytes() const { return size_ * sizeof(T); }
  constexpr bool empty() const { return !size_; }
  constexpr T* begin() const { return data_; }
  constexpr T* end() const { return data_ + size_; }
  constexpr T& operator[](size_type index) const { return data_[index]; }
  constexpr T& front() const { return *data_; }
  constexpr T& back() const { return data_[size_ - 1]; }
  constexpr span<T> first(size_type count) const { return {data_, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type start, size_type count = dynamic_extent) const {
    return {data_ + start, count == dynamic_extent ? size_ - start : count};
  }
};
template <class T, class End>
span(T*, End) -> span<T>;
template <class Range>
span(Range&& range) -> span<::std::remove_pointer_t<decltype(::std::data(range))>>;

}  // namespace std
}  // namespace HIPIFY_LIBCU

#ifdef __HIPCC__
template <class... Types>
struct std::tuple_size<::HIPIFY_LIBCU::std::hipify_ties<Types...>> : ::std::tuple_size<::std::tuple<Types&...>> {};
template <::std::size_t Index, class... Types>
struct std::tuple_element<Index, ::HIPIFY_LIBCU::std::hipify_ties<Types...>>
    : ::std::tuple_element<Index, ::std::tuple<Types&...>> {};
#endif
}
#endif
#endif
