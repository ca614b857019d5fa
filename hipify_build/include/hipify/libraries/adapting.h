// How a library gets NVIDIA's numbers and handles: its types are ours, and its functions convert them for ROCm's.
#ifndef HIPIFY_ADAPTING_H
#define HIPIFY_ADAPTING_H

#include <stdint.h>

#include <hipify/detail/version.h>

#ifdef __cplusplus
#define HIPIFY_CONVERSION static constexpr
#else
#define HIPIFY_CONVERSION static inline
#endif

#define HIPIFY_QUOTED(symbol) #symbol
#define HIPIFY_MEMBER(name, number) name = number,
#define HIPIFY_NAME_OF_STATUS(name, number) \
  if ((int)status == number) return #name;

// ROCm's function is declared again, and bound to its symbol, so that a ROCm which lacks it fails only those who call it.
#define HIPIFY_BIND(name, symbol, types) int hipify_##name types __asm__(HIPIFY_QUOTED(symbol));
#define HIPIFY_ADAPT(Status, name, symbol, parameters, types, arguments) \
  HIPIFY_BIND(name, symbol, types)                                       \
  static inline Status name parameters { return (Status)hipify_from_##Status(hipify_##name arguments); }

#define HIPIFY_ENUM(Type) typedef enum { HIPIFY_##Type(HIPIFY_MEMBER) } Type, hipify_##Type;

// No enum converts to another. So beside PyTorch or hand-written HIP, each that they exchange is a class that does.
// It has the enum's name, size and numbers, so units of the two kinds link with each other.
#if defined(__cplusplus) && HIPIFY_HAS_CUDAS_LIBRARY_TYPES && (defined(HIPIFY_BESIDE_HIP) || __has_include(<ATen/Config.h>))
extern "C++" {
namespace hipify {
template <class A, class B>
struct if_same {};
template <class A>
struct if_same<A, A> {
  typedef bool type;
};
}  // namespace hipify
}

#define HIPIFY_CONSTANT(name, number) static constexpr decltype(hipify_class_of(name##_hipify)) name = name##_hipify;
#define HIPIFY_VALUE(name, number) name##_hipify = number,
#define HIPIFY_ONLY(Theirs) template <class Other, typename ::hipify::if_same<Other, Theirs>::type = true>
#define HIPIFY_COMPARISON(Type, Theirs, op)                                                                          \
  HIPIFY_ONLY(Theirs) constexpr bool operator op(Type a, Other b) { return a.hipify_value op Type(b).hipify_value; } \
  HIPIFY_ONLY(Theirs) constexpr bool operator op(Other a, Type b) { return b op a; }
#define HIPIFY_EXCHANGED(Type, Theirs)                                                                    \
  extern "C++" {                                                                                          \
  enum hipify_##Type{HIPIFY_##Type(HIPIFY_VALUE)};                                                        \
  struct Type {                                                                                           \
    hipify_##Type hipify_value;                                                                           \
    Type() = default;                                                                                     \
    constexpr Type(hipify_##Type value) : hipify_value(value) {}                                          \
    constexpr Type(Theirs value) : hipify_value(static_cast<hipify_##Type>(hipify_from_##Type(value))) {} \
    explicit constexpr Type(long long value) : hipify_value(static_cast<hipify_##Type>(value)) {}         \
    constexpr operator hipify_##Type() const { return hipify_value; }                                     \
    HIPIFY_ONLY(Theirs) constexpr operator Other() const {                                                \
      return static_cast<Theirs>(hipify_to_##Type(hipify_value));                                         \
    }                                                                                                     \
  };                                                                                                      \
  Type hipify_class_of(hipify_##Type);                                                                    \
  HIPIFY_COMPARISON(Type, Theirs, ==)                                                                     \
  HIPIFY_COMPARISON(Type, Theirs, !=)                                                                     \
  HIPIFY_##Type(HIPIFY_CONSTANT)                                                                          \
  }
#else
#define HIPIFY_EXCHANGED(Type, Theirs) HIPIFY_ENUM(Type)
#endif

#endif
