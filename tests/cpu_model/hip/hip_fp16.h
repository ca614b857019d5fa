// The CPU model's half precision, on the compiler's _Float16.
#pragma once

#include <hip/hip_runtime.h>

#include <cmath>
#include <type_traits>

struct __half_raw {
  unsigned short x;
};

struct __half2_raw {
  unsigned short x, y;
};

struct __half {
  _Float16 data;

  __half() = default;
  template <class T, class = std::enable_if_t<std::is_arithmetic<T>::value>>
  __half(T value) : data(static_cast<_Float16>(value)) {}
  __half(__half_raw raw) { std::memcpy(&data, &raw, sizeof data); }
  operator float() const { return data; }
  operator __half_raw() const {
    __half_raw raw;
    std::memcpy(&raw, &data, sizeof raw);
    return raw;
  }
};

struct alignas(4) __half2 {
  __half x, y;

  __half2() = default;
  __half2(__half x, __half y) : x(x), y(y) {}
};

using half = __half;
using half2 = __half2;

inline __half __float2half(float x) { return x; }
inline __half __float2half_rn(float x) { return x; }
inline float __half2float(__half x) { return x; }
inline __half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
inline unsigned short __half_as_ushort(__half x) { return x.operator __half_raw().x; }
inline __half __short_as_half(short bits) { return __ushort_as_half(bits); }
inline short __half_as_short(__half x) { return __half_as_ushort(x); }
inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half x) { return {x, x}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __float2half2_rn(float x) { return {x, x}; }
inline __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
inline float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
inline __half __low2half(__half2 pair) { return pair.x; }
inline __half __high2half(__half2 pair) { return pair.y; }
inline float __low2float(__half2 pair) { return pair.x; }
inline float __high2float(__half2 pair) { return pair.y; }

#define CPU_MODEL_HALF_ARITHMETIC(name, pair_name, op)                                  \
  inline __half name(__half a, __half b) { return float(a) op float(b); }               \
  inline __half2 pair_name(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  inline __half operator op(__half a, __half b) { return name(a, b); }                  \
  inline __half2 operator op(__half2 a, __half2 b) { return pair_name(a, b); }          \
  inline __half& operator op##=(__half& a, __half b) { return a = name(a, b); }         \
  inline __half2& operator op##=(__half2& a, __half2 b) { return a = pair_name(a, b); }
CPU_MODEL_HALF_ARITHMETIC(__hadd, __hadd2, +)
CPU_MODEL_HALF_ARITHMETIC(__hsub, __hsub2, -)
CPU_MODEL_HALF_ARITHMETIC(__hmul, __hmul2, *)
CPU_MODEL_HALF_ARITHMETIC(__hdiv, __h2div, /)

inline __half __hneg(__half a) { return -float(a); }
inline __half __habs(__half a) { return std::fabs(float(a)); }
inline __half __hfma(__half a, __half b, __half c) { return std::fma(double(a.data), double(b.data), double(c.data)); }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
inline bool __hisnan(__half a) { return std::isnan(float(a)); }
inline bool __heq(__half a, __half b) { return a.data == b.data; }
inline bool __hlt(__half a, __half b) { return a.data < b.data; }
inline bool __hgt(__half a, __half b) { return a.data > b.data; }
