// libcu++ on ROCm. cuda::std is the standard library itself, whose constexpr functions clang lets device code call.
#ifndef HIPIFY_LIBCU_H
#define HIPIFY_LIBCU_H

#include <hipify/libraries/libcu_namespace.h>
#include <hipify/libraries/libcu_backports.h>
#include <hipify/libraries/libcu_version.h>
#include <hipify/numeric/limits.h>

extern "C++" {
#include <functional>
#include <type_traits>

namespace HIPIFY_LIBCU {
namespace std {
using namespace ::std;

#if __cplusplus < 202002L
struct identity {
  template <class T>
  constexpr T&& operator()(T&& value) const {
    return static_cast<T&&>(value);
  }
};
#endif
}  // namespace std

template <class T, class U>
constexpr auto ceil_div(T a, U b) -> decltype(a / b) {
  return a / b + (a % b != 0);
}

template <class T, class U>
constexpr typename ::std::common_type<T, U>::type round_up(T a, U b) {
  return ::HIPIFY_LIBCU::ceil_div(a, b) * b;
}

template <class T, class U>
constexpr typename ::std::common_type<T, U>::type round_down(T a, U b) {
  return a / b * b;
}

template <class T = void>
struct minimum {
  constexpr T operator()(const T& a, const T& b) const { return a < b ? a : b; }
};
template <>
struct minimum<void> {
  template <class T, class U>
  constexpr typename ::std::common_type<T, U>::type operator()(const T& a, const U& b) const {
    return a < b ? a : b;
  }
};

template <class T = void>
struct maximum {
  constexpr T operator()(const T& a, const T& b) const { return a < b ? b : a; }
};
template <>
struct maximum<void> {
  template <class T, class U>
  constexpr typename ::std::common_type<T, U>::type operator()(const T& a, const U& b) const {
    return a < b ? b : a;
  }
};

// clang sees a device lambda's return type from the host too, so the claim only has to be passed through.
template <class Result, class Function>
constexpr Function proclaim_return_type(Function function) {
  return function;
}

}  // namespace HIPIFY_LIBCU
}
#endif
