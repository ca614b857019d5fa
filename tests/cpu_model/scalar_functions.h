// HIP's per-thread device functions, as far as the tests need them.
#pragma once

#include <math.h>
#include <wavefront_functions.h>

#include <type_traits>

template <class A, class B, class = std::enable_if_t<std::is_arithmetic<A>::value && std::is_arithmetic<B>::value>>
std::common_type_t<A, B> min(A a, B b) { return b < a || a != a ? b : a; }
template <class A, class B, class = std::enable_if_t<std::is_arithmetic<A>::value && std::is_arithmetic<B>::value>>
std::common_type_t<A, B> max(A a, B b) { return b > a || a != a ? b : a; }

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
// glibc declares these names for itself and does not export them.
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanhf approximate_tanhf  // which a support header then defines

inline unsigned __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline unsigned __ffs(int x) { return __builtin_ffs(x); }
inline unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
inline unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
inline unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
inline int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }

inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}

inline int __float_as_int(float x) { return cpu_model::bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return cpu_model::bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return cpu_model::bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return cpu_model::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return cpu_model::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return cpu_model::bits_as<double>(x); }

template <class T>
T __ldg(const T* address) { return *address; }

// A fiber is never interrupted in straight-line code, so these are atomic as they stand. Each first waits for
// the lanes that are earlier in the program, so that a lock hangs here if it would on the hardware.
#define CPU_MODEL_ATOMIC(name, T, updated) \
  inline T name(T* address, T value) {     \
    cpu_model::meet(0);                    \
    const T old = *address;                \
    *address = updated;                    \
    return old;                            \
  }
#define CPU_MODEL_ATOMICS(T)                                  \
  CPU_MODEL_ATOMIC(atomicAdd, T, old + value)                 \
  CPU_MODEL_ATOMIC(atomicSub, T, old - value)                 \
  CPU_MODEL_ATOMIC(atomicExch, T, value)                      \
  CPU_MODEL_ATOMIC(atomicMin, T, value < old ? value : old)   \
  CPU_MODEL_ATOMIC(atomicMax, T, value > old ? value : old)   \
  inline T atomicCAS(T* address, T expected, T value) {       \
    cpu_model::meet(0);                                       \
    const T old = *address;                                   \
    if (!std::memcmp(&old, &expected, sizeof old)) *address = value; \
    return old;                                               \
  }
#define CPU_MODEL_INTEGER_ATOMICS(T)          \
  CPU_MODEL_ATOMICS(T)                        \
  CPU_MODEL_ATOMIC(atomicAnd, T, old & value) \
  CPU_MODEL_ATOMIC(atomicOr, T, old | value)  \
  CPU_MODEL_ATOMIC(atomicXor, T, old ^ value)

CPU_MODEL_INTEGER_ATOMICS(int)
CPU_MODEL_INTEGER_ATOMICS(unsigned)
CPU_MODEL_INTEGER_ATOMICS(unsigned long)
CPU_MODEL_INTEGER_ATOMICS(unsigned long long)
CPU_MODEL_ATOMICS(float)
CPU_MODEL_ATOMICS(double)
CPU_MODEL_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
CPU_MODEL_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
