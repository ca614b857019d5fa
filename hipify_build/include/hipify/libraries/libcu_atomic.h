// <cuda/atomic> and <cuda/std/atomic> on ROCm: scoped atomics for host and device code.
#ifndef HIPIFY_LIBCU_ATOMIC_H
#define HIPIFY_LIBCU_ATOMIC_H

#include <hipify/detail/coherent.h>
#include <hipify/libraries/libcu_namespace.h>
#include <hipify/libraries/libcu.h>
#include <hipify/libraries/libcu_wait.h>

extern "C++" {
#include <hip/hip_runtime.h>

#include <atomic>

namespace HIPIFY_LIBCU {

enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};

using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_consume;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

}  // namespace HIPIFY_LIBCU

#ifdef __HIP_DEVICE_COMPILE__
#define HIPIFY_SCOPE                                                          \
  (Scope == ::HIPIFY_LIBCU::thread_scope_system   ? __HIP_MEMORY_SCOPE_SYSTEM \
   : Scope == ::HIPIFY_LIBCU::thread_scope_device ? __HIP_MEMORY_SCOPE_AGENT  \
                                                  : __HIP_MEMORY_SCOPE_WORKGROUP)
#define HIPIFY_ATOMIC(device, host, ...) __hip_atomic_##device(__VA_ARGS__, HIPIFY_SCOPE)
#define HIPIFY_SWAP_IF(at, expected, desired, ...) \
  __hip_atomic_compare_exchange_strong(at, expected, desired, __VA_ARGS__, HIPIFY_SCOPE)
#else
#define HIPIFY_ATOMIC(device, host, ...) __atomic_##host(__VA_ARGS__)
#define HIPIFY_SWAP_IF(at, expected, desired, ...) \
  __atomic_compare_exchange_n(at, expected, desired, false, __VA_ARGS__)
#endif
#define HIPIFY_ORDER ::std::memory_order order = ::std::memory_order_seq_cst

namespace hipify {
namespace libcu {

template <size_t Bytes>
struct word;
template <>
struct word<1> {
  typedef unsigned char __attribute__((may_alias)) type;
};
template <>
struct word<2> {
  typedef unsigned short __attribute__((may_alias)) type;
};
template <>
struct word<4> {
  typedef unsigned __attribute__((may_alias)) type;
};
template <>
struct word<8> {
  typedef unsigned long long __attribute__((may_alias)) type;
};

template <class To, class From>
__host__ __device__ To same_bits(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

// Everything works on the bits of T, at the address that `Place` gives.
template <class T, ::HIPIFY_LIBCU::thread_scope Scope, class Place>
class operations : public Place {
  typedef typename word<sizeof(T)>::type bits;
  typedef typename ::std::conditional<::std::is_pointer<T>::value, ptrdiff_t, T>::type step;

  __host__ __device__ bits* at() const volatile { return reinterpret_cast<bits*>(this->address()); }

  __host__ __device__ bool has_bitwise() const volatile {
#ifdef __HIP_DEVICE_COMPILE__
    return detail::has_every_atomic<Scope == ::HIPIFY_LIBCU::thread_scope_system ? detail::system_scope
                                                                                 : detail::device_scope>(at());
#else
    return true;
#endif
  }

  template <class Change>
  __host__ __device__ T update(Change change, ::std::memory_order order) const volatile {
    T seen = load(::std::memory_order_relaxed);
    while (!compare_exchange_strong(seen, change(seen), order)) {
    }
    return seen;
  }
  __host__ __device__ T add(step value, ::std::memory_order order, ::std::true_type) const volatile {
    return same_bits<T>(HIPIFY_ATOMIC(fetch_add, fetch_add, at(), same_bits<bits>(value), int(order)));
  }
  __host__ __device__ T add(step value, ::std::memory_order order, ::std::false_type) const volatile {
    return update([value](T old) { return T(old + value); }, order);
  }

 public:
  typedef T value_type;
  static constexpr bool is_always_lock_free = true;
  static constexpr ::std::memory_order hipify_relaxed = ::std::memory_order_relaxed;  // for headers that lack <atomic>
  using Place::Place;

  __host__ __device__ bool is_lock_free() const volatile { return true; }
  __host__ __device__ T load(HIPIFY_ORDER) const volatile {
    return same_bits<T>(HIPIFY_ATOMIC(load, load_n, at(), int(order)));
  }
  __host__ __device__ void store(T value, HIPIFY_ORDER) const volatile {
    HIPIFY_ATOMIC(store, store_n, at(), same_bits<bits>(value), int(order));
  }
  __host__ __device__ T exchange(T value, HIPIFY_ORDER) const volatile {
    return same_bits<T>(HIPIFY_ATOMIC(exchange, exchange_n, at(), same_bits<bits>(value), int(order)));
  }
  __host__ __device__ bool compare_exchange_strong(T& expected, T desired, ::std::memory_order success,
                                                   ::std::memory_order failure) const volatile {
    bits seen = same_bits<bits>(expected);
    const bool swapped = HIPIFY_SWAP_IF(at(), &seen, same_bits<bits>(desired), int(success), int(failure));
    expected = same_bits<T>(seen);
    return swapped;
  }
  __host__ __device__ bool compare_exchange_strong(T& expected, T desired, HIPIFY_ORDER) const volatile {
    return compare_exchange_strong(expected, desired, order,
                                   order == ::std::memory_order_acq_rel   ? ::std::memory_order_acquire
                                   : order == ::std::memory_order_release ? ::std::memory_order_relaxed
                                                                          : order);
  }
  template <class... Orders>
  __host__ __device__ bool compare_exchange_weak(T& expected, T desired, Orders... orders) const volatile {
    return compare_exchange_strong(expected, desired, orders...);
  }

  // A waiter polls, so there is no one to wake.
  __host__ __device__ void wait(T old, HIPIFY_ORDER) const volatile {
    wait_until([&] { return same_bits<bits>(load(order)) != same_bits<bits>(old); });
  }
  __host__ __device__ void notify_one() const volatile {}
  __host__ __device__ void notify_all() const volatile {}

  __host__ __device__ T fetch_add(step value, HIPIFY_ORDER) const volatile {
    return add(value, order, ::std::is_integral<T>());
  }
  __host__ __device__ T fetch_sub(step value, HIPIFY_ORDER) const volatile {
    return ::std::is_integral<T>::value ? fetch_add(same_bits<step>(bits(0 - same_bits<bits>(value))), order)
                                        : update([value](T old) { return T(old - value); }, order);
  }
  __host__ __device__ T fetch_min(T value, HIPIFY_ORDER) const volatile {
    return update([value](T old) { return value < old ? value : old; }, order);
  }
  __host__ __device__ T fetch_max(T value, HIPIFY_ORDER) const volatile {
    return update([value](T old) { return old < value ? value : old; }, order);
  }
#define HIPIFY_BITWISE(name, symbol)                                                          \
  __host__ __device__ T name(T value, HIPIFY_ORDER) const volatile {                          \
    if (!has_bitwise()) return update([value](T old) { return T(old symbol value); }, order); \
    return same_bits<T>(HIPIFY_ATOMIC(name, name, at(), same_bits<bits>(value), int(order))); \
  }                                                                                           \
  __host__ __device__ T operator symbol## = (T value) const volatile { return name(value) symbol value; }
  HIPIFY_BITWISE(fetch_and, &)
  HIPIFY_BITWISE(fetch_or, |)
  HIPIFY_BITWISE(fetch_xor, ^)
#undef HIPIFY_BITWISE

  __host__ __device__ operator T() const volatile { return load(); }
  __host__ __device__ T operator+=(step value) const volatile { return fetch_add(value) + value; }
  __host__ __device__ T operator-=(step value) const volatile { return fetch_sub(value) - value; }
  __host__ __device__ T operator++() const volatile { return *this += 1; }
  __host__ __device__ T operator--() const volatile { return *this -= 1; }
  __host__ __device__ T operator++(int) const volatile { return fetch_add(1); }
  __host__ __device__ T operator--(int) const volatile { return fetch_sub(1); }
};

template <class T>
class owned {
  alignas(sizeof(T)) mutable T value_;

 protected:
  __host__ __device__ T* address() const volatile { return const_cast<T*>(&value_); }

 public:
  owned() = default;
  __host__ __device__ constexpr owned(T value) : value_(value) {}
  owned(const owned&) = delete;
};

template <class T>
class borrowed {
  T* value_;

 protected:
  __host__ __device__ T* address() const volatile { return value_; }

 public:
  __host__ __device__ explicit borrowed(const volatile T& value) : value_(const_cast<T*>(&value)) {}
};

template <class T, ::HIPIFY_LIBCU::thread_scope Scope>
using operations_at = operations<T, Scope, borrowed<T>>;

}  // namespace libcu
}  // namespace hipify

#undef HIPIFY_SWAP_IF
#undef HIPIFY_ATOMIC
#undef HIPIFY_SCOPE

namespace HIPIFY_LIBCU {

template <class T, thread_scope Scope = thread_scope_system>
struct atomic : ::hipify::libcu::operations<T, Scope, ::hipify::libcu::owned<T>> {
  atomic() = default;
  __host__ __device__ constexpr atomic(T value) : atomic::operations(value) {}
  __host__ __device__ T operator=(T value) volatile { return this->store(value), value; }
  __host__ __device__ T operator=(T value) { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : ::hipify::libcu::operations_at<typename ::std::remove_cv<T>::type, Scope> {
  static constexpr size_t required_alignment = sizeof(T);
  __host__ __device__ explicit atomic_ref(T& value) : atomic_ref::operations(value) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  __host__ __device__ T operator=(T value) const { return this->store(value), value; }
};

__host__ __device__ inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (order == memory_order_relaxed || scope == thread_scope_thread) return;
#ifdef __HIP_DEVICE_COMPILE__
  scope == thread_scope_block    ? __threadfence_block()
  : scope == thread_scope_device ? __threadfence()
                                 : __threadfence_system();
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

namespace std {
template <class T>
using atomic = ::HIPIFY_LIBCU::atomic<T>;
template <class T>
using atomic_ref = ::HIPIFY_LIBCU::atomic_ref<T>;
using ::HIPIFY_LIBCU::atomic_thread_fence;

class atomic_flag {
  atomic<unsigned> is_set_;

 public:
  atomic_flag() = default;
  __host__ __device__ constexpr atomic_flag(bool start) : is_set_(start) {}

  __host__ __device__ bool test(HIPIFY_ORDER) const { return is_set_.load(order); }
  __host__ __device__ bool test_and_set(HIPIFY_ORDER) { return is_set_.exchange(1, order); }
  __host__ __device__ void clear(HIPIFY_ORDER) { is_set_.store(0, order); }
  __host__ __device__ void wait(bool old, HIPIFY_ORDER) const { is_set_.wait(old, order); }
  __host__ __device__ void notify_one() const {}
  __host__ __device__ void notify_all() const {}
};

#define HIPIFY_ALIAS(name, Type) typedef atomic<Type> atomic_##name;
HIPIFY_ALIAS(bool, bool)
HIPIFY_ALIAS(char, char)
HIPIFY_ALIAS(schar, signed char)
HIPIFY_ALIAS(uchar, unsigned char)
HIPIFY_ALIAS(short, short)
HIPIFY_ALIAS(ushort, unsigned short)
HIPIFY_ALIAS(int, int)
HIPIFY_ALIAS(uint, unsigned)
HIPIFY_ALIAS(long, long)
HIPIFY_ALIAS(ulong, unsigned long)
HIPIFY_ALIAS(llong, long long)
HIPIFY_ALIAS(ullong, unsigned long long)
HIPIFY_ALIAS(size_t, ::size_t)
HIPIFY_ALIAS(ptrdiff_t, ::ptrdiff_t)
HIPIFY_ALIAS(int8_t, ::int8_t)
HIPIFY_ALIAS(int16_t, ::int16_t)
HIPIFY_ALIAS(int32_t, ::int32_t)
HIPIFY_ALIAS(int64_t, ::int64_t)
HIPIFY_ALIAS(uint8_t, ::uint8_t)
HIPIFY_ALIAS(uint16_t, ::uint16_t)
HIPIFY_ALIAS(uint32_t, ::uint32_t)
HIPIFY_ALIAS(uint64_t, ::uint64_t)
#undef HIPIFY_ALIAS

// The members again, as functions in the style of C.
#define HIPIFY_AS(function, member)                                                                      \
  template <class Atomic, class... Rest>                                                                 \
  __host__ __device__ auto function(Atomic* object, Rest... rest) -> decltype(object->member(rest...)) { \
    return object->member(rest...);                                                                      \
  }
#define HIPIFY_BOTH(prefix, member) HIPIFY_AS(prefix##member, member) HIPIFY_AS(prefix##member##_explicit, member)
HIPIFY_BOTH(atomic_, load)
HIPIFY_BOTH(atomic_, store)
HIPIFY_BOTH(atomic_, exchange)
HIPIFY_BOTH(atomic_, wait)
HIPIFY_BOTH(atomic_, fetch_add)
HIPIFY_BOTH(atomic_, fetch_sub)
HIPIFY_BOTH(atomic_, fetch_and)
HIPIFY_BOTH(atomic_, fetch_or)
HIPIFY_BOTH(atomic_, fetch_xor)
HIPIFY_BOTH(atomic_flag_, test)
HIPIFY_BOTH(atomic_flag_, test_and_set)
HIPIFY_BOTH(atomic_flag_, clear)
HIPIFY_BOTH(atomic_flag_, wait)
HIPIFY_AS(atomic_init, store)
HIPIFY_AS(atomic_notify_one, notify_one)
HIPIFY_AS(atomic_notify_all, notify_all)
HIPIFY_AS(atomic_flag_notify_one, notify_one)
HIPIFY_AS(atomic_flag_notify_all, notify_all)
#undef HIPIFY_BOTH
#undef HIPIFY_AS

#define HIPIFY_SWAP_AS(function)                                               \
  template <class Atomic, class T, class... Rest>                              \
  __host__ __device__ auto function(Atomic* object, T* expected, Rest... rest) \
      -> decltype(object->compare_exchange_strong(*expected, rest...)) {       \
    return object->compare_exchange_strong(*expected, rest...);                \
  }
HIPIFY_SWAP_AS(atomic_compare_exchange_strong)
HIPIFY_SWAP_AS(atomic_compare_exchange_strong_explicit)
HIPIFY_SWAP_AS(atomic_compare_exchange_weak)
HIPIFY_SWAP_AS(atomic_compare_exchange_weak_explicit)
#undef HIPIFY_SWAP_AS

__host__ __device__ inline void atomic_signal_fence(memory_order) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
}  // namespace std

}  // namespace HIPIFY_LIBCU
}

#undef HIPIFY_ORDER
#endif
