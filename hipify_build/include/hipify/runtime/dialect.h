// clang stops at these, where nvcc warns at most. Each keeps the meaning that nvcc gives it.
#ifndef HIPIFY_DIALECT_H
#define HIPIFY_DIALECT_H

#define HIPIFY_PRAGMA(...) _Pragma(#__VA_ARGS__)

// Before the body of a template, which the host pass then does not instantiate.
#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__)
#define HIPIFY_IN_DEVICE_PASS                                                                                     \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++17-extensions\"") if constexpr (true) \
      __builtin_unreachable();                                                                                    \
  else _Pragma("clang diagnostic pop")
#else
#define HIPIFY_IN_DEVICE_PASS
#endif

#if defined(__clang__) && defined(__cplusplus)

#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wregister"
#pragma clang diagnostic ignored "-Wreserved-user-defined-literal"
#if __has_warning("-Wmissing-template-arg-list-after-template-kw")
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
#endif
#if __has_warning("-Wdeprecated-literal-operator")
#pragma clang diagnostic ignored "-Wdeprecated-literal-operator"
#endif
#if __has_warning("-Wreturn-mismatch")
#pragma clang diagnostic ignored "-Wreturn-mismatch"
#else
#pragma clang diagnostic ignored "-Wreturn-type"  // an error becomes a warning only by way of this
#pragma clang diagnostic warning "-Wreturn-type"
#endif

// A repair turns `a << n` into `a << WideShift() << n` where n is a constant of a's width or more. nvcc shifts all out.
extern "C++" {
namespace hipify {

struct WideShift {};

template <class T>
struct ToBeShifted {
  T value;

  template <class Count>
  constexpr T operator<<(Count count) const {
    return static_cast<unsigned>(count) < 8 * sizeof(T) ? value << count : 0;
  }
  template <class Count>
  constexpr T operator>>(Count count) const {
    return static_cast<unsigned>(count) < 8 * sizeof(T) ? value >> count : value >> (8 * sizeof(T) - 1) >> 1;
  }
};

template <class T>
constexpr ToBeShifted<decltype(+T())> operator<<(T value, WideShift) {
  return {value};
}
template <class T>
constexpr ToBeShifted<decltype(+T())> operator>>(T value, WideShift) {
  return {value};
}

}  // namespace hipify
}

#endif
#endif
