// The __nv_atomic_* functions that nvcc has built in since CUDA 12.8. Each is a relaxed access between fences.
#ifndef HIPIFY_ORDERED_ATOMICS_H
#define HIPIFY_ORDERED_ATOMICS_H

#include <hipify/device/atomics.h>

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#ifdef HIPIFY_HIP
#include <type_traits>

#define HIPIFY_REACH int scope = __NV_THREAD_SCOPE_SYSTEM

extern "C++" {

HIPIFY_DEVICE_INLINE void __nv_atomic_thread_fence(int order, HIPIFY_REACH) {
  if (order == __NV_ATOMIC_RELAXED || scope == __NV_THREAD_SCOPE_THREAD) return;
  scope == __NV_THREAD_SCOPE_BLOCK    ? __threadfence_block()
  : scope == __NV_THREAD_SCOPE_SYSTEM ? __threadfence_system()
                                      : __threadfence();
}

namespace hipify {
namespace ordered {

template <class T>
using plain = typename ::std::remove_cv<T>::type;

template <class T>
HIPIFY_DEVICE_INLINE typename detail::word<sizeof(T)>::type* bits_at(T* address) {
  static_assert(sizeof(T) <= 8, "AMD GPUs have no atomic access of 16 bytes");
  return (typename detail::word<sizeof(T)>::type*)address;
}

// Fences that stand on either side of an access, for as long as this lives.
struct fences {
  int order, scope;
  HIPIFY_DEVICE_INLINE fences(int order, int scope) : order(order), scope(scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  HIPIFY_DEVICE_INLINE ~fences() {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
};

template <class T>
HIPIFY_DEVICE_INLINE T add(T* address, T value, int scope, ::std::true_type /* is real */) {
  return scope == __NV_THREAD_SCOPE_SYSTEM ? atomicAdd_system(address, value) : atomicAdd(address, value);
}
template <class T>
HIPIFY_DEVICE_INLINE T add(T* address, T value, int scope, ::std::false_type) {
  typedef typename ::std::conditional<sizeof(T) == 4, unsigned, unsigned long long>::type bits;
  static_assert(sizeof(T) == sizeof(bits), "an atomic sum takes 4 or 8 bytes");
  return T(add((bits*)address, bits(value), scope, ::std::true_type()));
}

// The type that atomicMin and its kin take in place of T.
template <class T>
using integer =
    typename ::std::conditional<::std::is_signed<T>::value,
                                typename ::std::conditional<sizeof(T) == 4, int, long long>::type,
                                typename ::std::conditional<sizeof(T) == 4, unsigned, unsigned long long>::type>::type;

}  // namespace ordered
}  // namespace hipify

#define HIPIFY_PLAIN ::hipify::ordered::plain<T>
#define HIPIFY_FENCED(order) const ::hipify::ordered::fences fenced(order, scope)
#define HIPIFY_ACCESS(operation, address, ...)                                                                 \
  (scope == __NV_THREAD_SCOPE_SYSTEM                                                                           \
       ? __hip_atomic_##operation(::hipify::ordered::bits_at(address), __VA_ARGS__, __HIP_MEMORY_SCOPE_SYSTEM) \
       : __hip_atomic_##operation(::hipify::ordered::bits_at(address), __VA_ARGS__, __HIP_MEMORY_SCOPE_AGENT))
#define HIPIFY_BITS(value) ::hipify::detail::bit_cast<typename ::hipify::detail::word<sizeof(T)>::type>(value)

template <class T>
HIPIFY_DEVICE_INLINE HIPIFY_PLAIN __nv_atomic_load_n(T* address, int order, HIPIFY_REACH) {
  HIPIFY_FENCED(order);
  return ::hipify::detail::bit_cast<HIPIFY_PLAIN>(HIPIFY_ACCESS(load, address, __ATOMIC_RELAXED));
}
template <class T>
HIPIFY_DEVICE_INLINE void __nv_atomic_store_n(T* address, HIPIFY_PLAIN value, int order, HIPIFY_REACH) {
  HIPIFY_FENCED(order);
  HIPIFY_ACCESS(store, address, HIPIFY_BITS(value), __ATOMIC_RELAXED);
}
template <class T>
HIPIFY_DEVICE_INLINE HIPIFY_PLAIN __nv_atomic_exchange_n(T* address, HIPIFY_PLAIN value, int order, HIPIFY_REACH) {
  HIPIFY_FENCED(order);
  return ::hipify::detail::bit_cast<HIPIFY_PLAIN>(
      HIPIFY_ACCESS(exchange, address, HIPIFY_BITS(value), __ATOMIC_RELAXED));
}
// As in CUDA, it is never weak, and it keeps the stronger of its two orders.
template <class T>
HIPIFY_DEVICE_INLINE bool __nv_atomic_compare_exchange_n(T* address, HIPIFY_PLAIN* expected, HIPIFY_PLAIN value, bool,
                                                         int success, int failure, HIPIFY_REACH) {
  const int order = ::hipify::detail::greater(success, failure);
  HIPIFY_FENCED(order == __NV_ATOMIC_RELEASE && failure != __NV_ATOMIC_RELAXED ? __NV_ATOMIC_ACQ_REL : order);
  auto seen = HIPIFY_BITS(*expected);
  if (HIPIFY_ACCESS(compare_exchange_strong, address, &seen, HIPIFY_BITS(value), __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return true;
  *expected = ::hipify::detail::bit_cast<HIPIFY_PLAIN>(seen);
  return false;
}

// The same four, with their values behind pointers.
template <class T>
HIPIFY_DEVICE_INLINE void __nv_atomic_load(T* address, HIPIFY_PLAIN* result, int order, HIPIFY_REACH) {
  *result = __nv_atomic_load_n(address, order, scope);
}
template <class T>
HIPIFY_DEVICE_INLINE void __nv_atomic_store(T* address, const HIPIFY_PLAIN* value, int order, HIPIFY_REACH) {
  __nv_atomic_store_n(address, *value, order, scope);
}
template <class T>
HIPIFY_DEVICE_INLINE void __nv_atomic_exchange(T* address, const HIPIFY_PLAIN* value, HIPIFY_PLAIN* result, int order,
                                               HIPIFY_REACH) {
  *result = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class T>
HIPIFY_DEVICE_INLINE bool __nv_atomic_compare_exchange(T* address, HIPIFY_PLAIN* expected, const HIPIFY_PLAIN* value,
                                                       bool weak, int success, int failure, HIPIFY_REACH) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, weak, success, failure, scope);
}

#define HIPIFY_CHANGE(op, ...)                                                                                        \
  template <class T>                                                                                                  \
  HIPIFY_DEVICE_INLINE HIPIFY_PLAIN __nv_atomic_fetch_##op(T* address, HIPIFY_PLAIN value, int order, HIPIFY_REACH) { \
    HIPIFY_FENCED(order);                                                                                             \
    __VA_ARGS__;                                                                                                      \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  HIPIFY_DEVICE_INLINE void __nv_atomic_##op(T* address, HIPIFY_PLAIN value, int order, HIPIFY_REACH) {               \
    __nv_atomic_fetch_##op(address, value, order, scope);                                                             \
  }
#define HIPIFY_SUM(op, sign)                                                                               \
  HIPIFY_CHANGE(op, return ::hipify::ordered::add<HIPIFY_PLAIN>((HIPIFY_PLAIN*)address, sign value, scope, \
                                                                ::std::is_floating_point<T>()))
#define HIPIFY_ON_INTEGER(op, function)                                                                               \
  HIPIFY_CHANGE(op, typedef ::hipify::ordered::integer<T> I; static_assert(                                           \
                    ::std::is_integral<T>::value && sizeof(T) == sizeof(I), "this takes an integer of 4 or 8 bytes"); \
                return scope == __NV_THREAD_SCOPE_SYSTEM ? function##_system((I*)address, I(value))                   \
                                                         : function((I*)address, I(value)))
HIPIFY_SUM(add, +)
HIPIFY_SUM(sub, -)
HIPIFY_ON_INTEGER(and, atomicAnd)
HIPIFY_ON_INTEGER(or, atomicOr)
HIPIFY_ON_INTEGER(xor, atomicXor)
HIPIFY_ON_INTEGER(min, atomicMin)
HIPIFY_ON_INTEGER(max, atomicMax)
}

#undef HIPIFY_ON_INTEGER
#undef HIPIFY_SUM
#undef HIPIFY_CHANGE
#undef HIPIFY_BITS
#undef HIPIFY_ACCESS
#undef HIPIFY_FENCED
#undef HIPIFY_PLAIN
#undef HIPIFY_REACH
#endif
#endif
