// The class template behind float4 and its kin. Include numeric/vectors.h, not this.
#ifndef HIPIFY_DETAIL_VECTOR_TYPE_H
#define HIPIFY_DETAIL_VECTOR_TYPE_H

extern "C++" {
// HIP's other headers count on the first two.
#include <array>
#include <iosfwd>
#include <type_traits>
}
#include <hipify/detail/base.h>
#include <hipify/runtime/dialect.h>

extern "C++" {
struct dim3;

template <class T, unsigned Width>
struct HIP_vector_type;

// What HIP's headers pass to the device library.
template <class T, unsigned Width>
struct HIP_vector_base {
#ifdef __clang__
  typedef T Native_vec_ __attribute__((ext_vector_type(Width)));
#else
  typedef T Native_vec_[Width];
#endif
};
template <class T>
struct HIP_vector_base<T, 3> {
  typedef T Native_vec_[3];
};

namespace hipify {
namespace detail {

template <class T>
using vector_member = typename std::conditional<std::is_same<T, char>::value, signed char, T>::type;

template <class From, class To>
using if_convertible = typename std::enable_if<std::is_convertible<const From&, To>::value, int>::type;

// As a parameter, each of these takes a conversion. So a function of the project's own is always the better match, and
// no further conversion can lead to it.
template <class T>
struct lone_value {
  template <class From, if_convertible<From, T> = 0>
  HIPIFY_INLINE constexpr lone_value(const From& from) : value(static_cast<T>(from)) {}
  T value;
};

template <class T, unsigned Width>
struct vector_operand {
  HIPIFY_INLINE vector_operand(const HIP_vector_type<T, Width>& whole) : vector(whole) {}
  template <class From, if_convertible<From, T> = 0>
  HIPIFY_INLINE vector_operand(const From& scalar) {
    for (unsigned i = 0; i < Width; ++i) vector[i] = static_cast<T>(scalar);
  }
  HIP_vector_type<T, Width> vector;
};

template <class T, unsigned Width>
struct vector_target {
  HIPIFY_INLINE vector_target(HIP_vector_type<T, Width>& whole) : vector(whole) {}
  HIP_vector_type<T, Width>& vector;
};

}  // namespace detail
}  // namespace hipify

// CUDA's vectors have no operators. These are for ROCm's headers and hand-written HIP, and yield to any other.
#define HIPIFY_FRIEND     \
  template <class = void> \
  friend HIPIFY_INLINE
#define HIPIFY_EACH_MEMBER(statement) \
  for (unsigned i = 0; i < sizeof a.vector / sizeof a.vector.x; ++i) statement
#define HIPIFY_BINARY(op)                                                              \
  HIPIFY_FRIEND HIP_vector_type operator op(hipify_operand a, hipify_operand b) {      \
    HIPIFY_EACH_MEMBER(a.vector[i] op## = b.vector[i]);                                \
    return a.vector;                                                                   \
  }                                                                                    \
  HIPIFY_FRIEND HIP_vector_type& operator op## = (hipify_target a, hipify_operand b) { \
    HIPIFY_EACH_MEMBER(a.vector[i] op## = b.vector[i]);                                \
    return a.vector;                                                                   \
  }
#define HIPIFY_UNARY(op)                                        \
  HIPIFY_FRIEND HIP_vector_type operator op(hipify_operand a) { \
    HIPIFY_EACH_MEMBER(a.vector[i] = op a.vector[i]);           \
    return a.vector;                                            \
  }
#define HIPIFY_STEP(op)                                             \
  HIPIFY_FRIEND HIP_vector_type& operator op(hipify_target a) {     \
    HIPIFY_EACH_MEMBER(op a.vector[i]);                             \
    return a.vector;                                                \
  }                                                                 \
  HIPIFY_FRIEND HIP_vector_type operator op(hipify_target a, int) { \
    const auto old = a.vector;                                      \
    HIPIFY_EACH_MEMBER(op a.vector[i]);                             \
    return old;                                                     \
  }
#define HIPIFY_TEST(op, if_different)                                        \
  HIPIFY_FRIEND bool operator op(hipify_operand a, hipify_operand b) {       \
    HIPIFY_EACH_MEMBER(if (a.vector[i] != b.vector[i]) return if_different); \
    return !if_different;                                                    \
  }

// A property is no data member, so braces and structured bindings do not see it.
#ifdef HIPIFY_HIP
#define HIPIFY_DATA                                                                  \
  typedef Native_vec_ hipify_native __attribute__((may_alias, aligned(sizeof(T))));  \
  HIPIFY_INLINE hipify_native& hipify_data() const { return *(hipify_native*)this; } \
  HIPIFY_INLINE void hipify_set_data(const Native_vec_& native) {                    \
    __builtin_memcpy((void*)this, &native, sizeof native);                           \
  }                                                                                  \
  __declspec(property(get = hipify_data, put = hipify_set_data)) Native_vec_ data;
#else
#define HIPIFY_DATA
#endif

// clang-format off
#define HIPIFY_MEMBERS(Width)                                                                               \
  typedef T value_type;                                                                                     \
  typedef typename HIP_vector_base<T, Width>::Native_vec_ Native_vec_;                                      \
  typedef hipify::detail::vector_member<T> hipify_member;                                                   \
  typedef hipify::detail::vector_operand<T, Width> hipify_operand;                                          \
  typedef hipify::detail::vector_target<T, Width> hipify_target;                                            \
  HIPIFY_DATA                                                                                               \
  HIPIFY_INLINE hipify_member& operator[](unsigned i) { return reinterpret_cast<hipify_member*>(this)[i]; } \
  HIPIFY_INLINE const hipify_member& operator[](unsigned i) const {                                         \
    return reinterpret_cast<const hipify_member*>(this)[i];                                                 \
  }                                                                                                         \
  HIPIFY_BINARY(+) HIPIFY_BINARY(-) HIPIFY_BINARY(*) HIPIFY_BINARY(/) HIPIFY_BINARY(%)                      \
  HIPIFY_BINARY(&) HIPIFY_BINARY(|) HIPIFY_BINARY(^) HIPIFY_BINARY(<<) HIPIFY_BINARY(>>)                    \
  HIPIFY_UNARY(-) HIPIFY_UNARY(~) HIPIFY_STEP(++) HIPIFY_STEP(--) HIPIFY_TEST(==, false) HIPIFY_TEST(!=, true)
// clang-format on

// ROCm's headers write `float2(x, y)`, which an aggregate allows only from C++20. Until then, constructors do what
// braces would: the members that are left out become zero.
#define HIPIFY_CONSTRUCTOR HIPIFY_INLINE constexpr HIP_vector_type
#define HIPIFY_LONE hipify::detail::lone_value<hipify_member>

template <class T>
struct HIP_vector_type<T, 1> {
  HIPIFY_MEMBERS(1)
  hipify_member x;
#ifndef __cpp_aggregate_paren_init
  HIP_vector_type() = default;
  HIPIFY_CONSTRUCTOR(HIPIFY_LONE a) : x(a.value) {}
#endif
};

template <class T>
struct HIPIFY_VECTOR_ALIGNMENT(T, 2) HIP_vector_type<T, 2> {
  HIPIFY_MEMBERS(2)
  hipify_member x, y;
#ifndef __cpp_aggregate_paren_init
  HIP_vector_type() = default;
  HIPIFY_CONSTRUCTOR(HIPIFY_LONE a) : x(a.value), y() {}
  HIPIFY_CONSTRUCTOR(hipify_member a, hipify_member b) : x(a), y(b) {}
#endif
};

#define HIPIFY_CONSTRUCTORS_OF_3                              \
  HIP_vector_type() = default;                                \
  HIPIFY_CONSTRUCTOR(HIPIFY_LONE a) : x(a.value), y(), z() {} \
  HIPIFY_CONSTRUCTOR(hipify_member a, hipify_member b, hipify_member c = hipify_member()) : x(a), y(b), z(c) {}

template <class T>
struct HIP_vector_type<T, 3> {
  HIPIFY_MEMBERS(3)
  hipify_member x, y, z;
#ifndef __cpp_aggregate_paren_init
  HIPIFY_CONSTRUCTORS_OF_3
#endif
};

template <class T>
struct HIPIFY_VECTOR_ALIGNMENT(T, 4) HIP_vector_type<T, 4> {
  HIPIFY_MEMBERS(4)
  hipify_member x, y, z, w;
#ifndef __cpp_aggregate_paren_init
  HIP_vector_type() = default;
  HIPIFY_CONSTRUCTOR(HIPIFY_LONE a) : x(a.value), y(), z(), w() {}
  HIPIFY_CONSTRUCTOR(hipify_member a, hipify_member b, hipify_member c = hipify_member(),
                     hipify_member d = hipify_member())
      : x(a), y(b), z(c), w(d) {}
#endif
};

// uint3 converts to and from dim3, and is the type of threadIdx. HIP's threadIdx is an empty class with x, y and z.
template <>
struct HIP_vector_type<unsigned, 3> {
 private:
  typedef unsigned T;

 public:
  HIPIFY_MEMBERS(3)
  unsigned x, y, z;
  HIPIFY_CONSTRUCTORS_OF_3
  template <class From, hipify::detail::if_convertible<From, dim3> = 0,
            typename std::enable_if<std::is_empty<From>::value || std::is_base_of<dim3, From>::value, int>::type = 0,
            class = decltype(std::declval<From>().z)>
  HIPIFY_CONSTRUCTOR(const From& from) : x(from.x), y(from.y), z(from.z) {}
  template <class To, typename std::enable_if<std::is_same<To, dim3>::value, int>::type = 0>
  HIPIFY_INLINE constexpr operator To() const {
    return To(x, y, z);
  }
};

#ifdef HIPIFY_HIP
template <class T, unsigned Width>
HIPIFY_INLINE
    typename HIP_vector_type<T, Width>::hipify_native& get_native_vector(const HIP_vector_type<T, Width>& vector) {
  return vector.hipify_data();
}
#endif

template <class T, unsigned Width>
HIPIFY_INLINE HIP_vector_type<T, Width> make_vector_type(T scalar) {
  return hipify::detail::vector_operand<T, Width>(scalar).vector;
}
}

#undef HIPIFY_FRIEND
#undef HIPIFY_EACH_MEMBER
#undef HIPIFY_BINARY
#undef HIPIFY_UNARY
#undef HIPIFY_STEP
#undef HIPIFY_TEST
#undef HIPIFY_DATA
#undef HIPIFY_MEMBERS
#undef HIPIFY_CONSTRUCTOR
#undef HIPIFY_CONSTRUCTORS_OF_3
#undef HIPIFY_LONE
#endif
