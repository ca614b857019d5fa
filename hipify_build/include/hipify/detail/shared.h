// A __shared__ variable whose constructor never runs, as under nvcc. Translation has named its type `hipify_type_NAME`.
#ifndef HIPIFY_DETAIL_SHARED_H
#define HIPIFY_DETAIL_SHARED_H

#include <hipify/detail/base.h>

#ifdef HIPIFY_HIP
extern "C++" {
namespace hipify {
namespace detail {

template <class T>
union unconstructed {
  HIPIFY_DEVICE_INLINE unconstructed() {}
  HIPIFY_DEVICE_INLINE ~unconstructed() {}
  T hipify_value;
};

// The compiler aligns a large array to 16 bytes, and code that reads it as vectors counts on that.
template <class T>
constexpr unsigned hipify_alignment() {
  return sizeof(T) >= 16 && alignof(T) < 16 ? 16 : alignof(T);
}

}  // namespace detail
}  // namespace hipify
}

// A lambda need not capture a constant reference, just as it need not capture the variable.
#define HIPIFY_SHARED(name)                                                                   \
  __shared__::hipify::detail::unconstructed<hipify_type_##name> hipify_shared_##name          \
      __attribute__((__aligned__(::hipify::detail::hipify_alignment<hipify_type_##name>()))); \
  constexpr auto& name = hipify_shared_##name.hipify_value
#else
#define HIPIFY_SHARED(name) __shared__ hipify_type_##name name
#endif
#endif
