// The atomic functions that HIP lacks, or that fail on the host's memory. Those for half and bfloat16 are with their types.
#ifndef HIPIFY_ATOMICS_H
#define HIPIFY_ATOMICS_H

#include <hipify/detail/base.h>

#ifdef HIPIFY_HIP
#include <hip/hip_runtime.h>
#include <hipify/detail/coherent.h>

extern "C++" {

// Where the GPU's instruction may be dropped, each of these is made of compare-and-swap.
#define HIPIFY_FETCH(name, op, T, scope, result)                                        \
  HIPIFY_DEVICE_FN T name(T* address, T value) {                                        \
    namespace d = ::hipify::detail;                                                     \
    if (d::has_every_atomic<d::scope>(address))                                         \
      return __hip_atomic_fetch_##op(address, value, __ATOMIC_RELAXED, d::scope);       \
    return d::update_if_changed<d::scope>(address, [=](T old) -> T { return result; }); \
  }
#define HIPIFY_ON_INTEGER(T, suffix, scope)                                 \
  HIPIFY_FETCH(atomicMin##suffix, min, T, scope, value < old ? value : old) \
  HIPIFY_FETCH(atomicMax##suffix, max, T, scope, value > old ? value : old) \
  HIPIFY_FETCH(atomicAnd##suffix, and, T, scope, (old & value))             \
  HIPIFY_FETCH(atomicOr##suffix, or, T, scope, old | value)                 \
  HIPIFY_FETCH(atomicXor##suffix, xor, T, scope, old ^ value)

// A counter with no limit is a plain sum.
#define HIPIFY_COUNT(name, builtin, step, scope, agents, result)                                \
  HIPIFY_DEVICE_FN unsigned name(unsigned* address, unsigned limit) {                           \
    namespace d = ::hipify::detail;                                                             \
    if (d::has_every_atomic<d::scope>(address))                                                 \
      return __builtin_amdgcn_atomic_##builtin(address, limit, __ATOMIC_RELAXED, agents);       \
    if (limit == ~0u) return __hip_atomic_fetch_add(address, step, __ATOMIC_RELAXED, d::scope); \
    return d::update<d::scope>(address, [=](unsigned old) { return result; });                  \
  }

// A clang that has this attribute takes all memory for the GPU's own without it. With it, it writes the loop itself.
#if __has_extension(clang_atomic_attributes) && !defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
#define HIPIFY_ON_REAL(T, suffix, scope)                                         \
  HIPIFY_DEVICE_FN T atomicAdd##suffix(T* address, T value) {                    \
    namespace d = ::hipify::detail;                                              \
    if (d::has_every_atomic<d::scope>(address))                                  \
      return __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED, d::scope); \
    volatile T* const unknown = address; /* or the optimiser merges the two */   \
    [[clang::atomic(fine_grained_memory, remote_memory)]] {                      \
      return __hip_atomic_fetch_add(unknown, value, __ATOMIC_RELAXED, d::scope); \
    }                                                                            \
  }
#else
#define HIPIFY_ON_REAL(T, suffix, scope)
#endif

#define HIPIFY_IN_SCOPE(suffix, scope, agents)                                                          \
  HIPIFY_ON_INTEGER(int, suffix, scope)                                                                 \
  HIPIFY_ON_INTEGER(unsigned, suffix, scope)                                                            \
  HIPIFY_ON_INTEGER(unsigned long, suffix, scope)                                                       \
  HIPIFY_ON_INTEGER(long long, suffix, scope)                                                           \
  HIPIFY_ON_INTEGER(unsigned long long, suffix, scope)                                                  \
  HIPIFY_ON_REAL(float, suffix, scope)                                                                  \
  HIPIFY_ON_REAL(double, suffix, scope)                                                                 \
  HIPIFY_COUNT(atomicInc##suffix, inc32, 1u, scope, agents, old >= limit ? 0 : old + 1)                 \
  HIPIFY_COUNT(atomicDec##suffix, dec32, ~0u, scope, agents, old == 0 || old > limit ? limit : old - 1) \
  HIPIFY_DEVICE_FN unsigned short atomicCAS##suffix(unsigned short* address, unsigned short expected,   \
                                                    unsigned short value) {                             \
    return ::hipify::detail::compare_and_swap<::hipify::detail::scope>(address, expected, value);       \
  }                                                                                                     \
  /* As in CUDA, each element is atomic and the whole is not. */                                        \
  HIPIFY_DEVICE_FN float2 atomicAdd##suffix(float2* address, float2 value) {                            \
    float* const at = reinterpret_cast<float*>(address);                                                \
    return float2{atomicAdd##suffix(at, value.x), atomicAdd##suffix(at + 1, value.y)};                  \
  }                                                                                                     \
  HIPIFY_DEVICE_FN float4 atomicAdd##suffix(float4* address, float4 value) {                            \
    float* const at = reinterpret_cast<float*>(address);                                                \
    return float4{atomicAdd##suffix(at, value.x), atomicAdd##suffix(at + 1, value.y),                   \
                  atomicAdd##suffix(at + 2, value.z), atomicAdd##suffix(at + 3, value.w)};              \
  }
HIPIFY_IN_SCOPE(, device_scope, "agent")
HIPIFY_IN_SCOPE(_system, system_scope, "")

// What is atomic for the device is atomic for the block.
#define HIPIFY_FOR_BLOCK(name)                                        \
  template <class T, class... Values>                                 \
  HIPIFY_DEVICE_INLINE T name##_block(T* address, Values... values) { \
    return name(address, static_cast<T>(values)...);                  \
  }
HIPIFY_FOR_BLOCK(atomicAdd)
HIPIFY_FOR_BLOCK(atomicSub)
HIPIFY_FOR_BLOCK(atomicExch)
HIPIFY_FOR_BLOCK(atomicMin)
HIPIFY_FOR_BLOCK(atomicMax)
HIPIFY_FOR_BLOCK(atomicInc)
HIPIFY_FOR_BLOCK(atomicDec)
HIPIFY_FOR_BLOCK(atomicCAS)
HIPIFY_FOR_BLOCK(atomicAnd)
HIPIFY_FOR_BLOCK(atomicOr)
HIPIFY_FOR_BLOCK(atomicXor)
}

#undef HIPIFY_COUNT
#undef HIPIFY_ON_REAL
#undef HIPIFY_FETCH
#undef HIPIFY_ON_INTEGER
#undef HIPIFY_IN_SCOPE
#undef HIPIFY_FOR_BLOCK
#endif
#endif
