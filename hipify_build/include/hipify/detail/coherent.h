// Relaxed atomic accesses with a scope, which on AMD GPUs is how a load or store gets past the nearer caches.
#ifndef HIPIFY_DETAIL_COHERENT_H
#define HIPIFY_DETAIL_COHERENT_H

#include <hipify/detail/base.h>

// HIPIFY_SCOPED(load, scope, p, __ATOMIC_RELAXED). Off the GPU there is one scope.
#ifdef HIPIFY_GPU_PASS
#define HIPIFY_SCOPED(operation, scope, ...) __hip_atomic_##operation(__VA_ARGS__, scope)
#else
#define HIPIFY_SCOPED(operation, scope, ...) HIPIFY_UNSCOPED_##operation(__VA_ARGS__)
#define HIPIFY_UNSCOPED_load __atomic_load_n
#define HIPIFY_UNSCOPED_store __atomic_store_n
#define HIPIFY_UNSCOPED_compare_exchange_strong(p, old, value, ...) \
  __atomic_compare_exchange_n(p, old, value, false, __VA_ARGS__)
#endif

extern "C++" {
namespace hipify {
namespace detail {

// Clang's __HIP_MEMORY_SCOPE_ values.
constexpr int block_scope = 3, device_scope = 4, system_scope = 5;

template <unsigned Bytes>
struct word {
  typedef unsigned long long type __attribute__((may_alias));
};
template <>
struct word<4> {
  typedef unsigned type __attribute__((may_alias));
};
template <>
struct word<2> {
  typedef unsigned short type __attribute__((may_alias));
};
template <>
struct word<1> {
  typedef unsigned char type __attribute__((may_alias));
};

// T cut into the widest pieces that its alignment allows.
template <class T>
struct pieces {
  typedef typename word<alignof(T)>::type piece;
  static constexpr unsigned count = sizeof(T) / sizeof(piece);
  piece at[count];
};

template <int Scope, class T>
HIPIFY_INLINE T load(const T* address) {
  typedef typename word<alignof(T)>::type piece;
  pieces<T> value;
  for (unsigned i = 0; i < pieces<T>::count; ++i)
    value.at[i] = HIPIFY_SCOPED(load, Scope, reinterpret_cast<const piece*>(address) + i, __ATOMIC_RELAXED);
  return bit_cast<T>(value);
}

template <int Scope, class T>
HIPIFY_INLINE void store(T* address, const T& whole) {
  typedef typename word<alignof(T)>::type piece;
  const pieces<T> value = bit_cast<pieces<T>>(whole);
  for (unsigned i = 0; i < pieces<T>::count; ++i)
    HIPIFY_SCOPED(store, Scope, reinterpret_cast<piece*>(address) + i, value.at[i], __ATOMIC_RELAXED);
}

template <int Scope, class Word>
HIPIFY_INLINE Word compare_and_swap(Word* address, Word expected, Word value) {
  HIPIFY_SCOPED(compare_exchange_strong, Scope, address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

// Atomically replaces *address by change(*address), and returns what was there. Comparing bits lets a NaN through.
template <int Scope, class T, class Change>
HIPIFY_INLINE T update(T* address, Change change) {
  typedef typename word<sizeof(T)>::type bits;
  bits* const place = reinterpret_cast<bits*>(address);
  bits old = HIPIFY_SCOPED(load, Scope, place, __ATOMIC_RELAXED);
  while (!HIPIFY_SCOPED(compare_exchange_strong, Scope, place, &old, bit_cast<bits>(change(bit_cast<T>(old))),
                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return bit_cast<T>(old);
}

// The same for an integer, without a write where nothing would change.
template <int Scope, class T, class Change>
HIPIFY_INLINE T update_if_changed(T* address, Change change) {
  T old = HIPIFY_SCOPED(load, Scope, address, __ATOMIC_RELAXED);
  while (change(old) != old && !HIPIFY_SCOPED(compare_exchange_strong, Scope, address, &old, change(old),
                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return old;
}

HIPIFY_DEVICE_INLINE bool is_shared(const void* address) {
#ifdef HIPIFY_GPU_PASS
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)address);
#else
  return (void)address, false;  // parsed, but never compiled
#endif
}

#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__)
#define HIPIFY_ATOMICS_REACH_HOST 1
#else
#define HIPIFY_ATOMICS_REACH_HOST 0
#endif

// PCIe carries only integer addition, exchange and compare-and-swap, and a GPU behind it drops any other atomic on
// pinned or managed memory. This says where the GPU's own instruction is right all the same: in shared memory, in a
// variable that the optimiser can name, and on the GPUs that make the change themselves if only they need see it.
template <int Scope>
HIPIFY_DEVICE_INLINE bool has_every_atomic(const void* address) {
#if defined(HIPIFY_GPU_PASS) && !defined(HIPIFY_NATIVE_ATOMICS)
  return (HIPIFY_ATOMICS_REACH_HOST && Scope != system_scope) ||
         __builtin_dynamic_object_size(address, 0) != (__SIZE_TYPE__)-1 || is_shared(address);
#else
  return (void)address, true;
#endif
}

}  // namespace detail
}  // namespace hipify
}
#endif
