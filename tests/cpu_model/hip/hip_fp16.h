// The CPU model's half precision. Like HIP's for host compilers, it has little but the types.
#pragma once

#include <hip/hip_runtime.h>

#include <type_traits>

struct __half_raw {
  unsigned short x;
};

struct alignas(4) __half2_raw {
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
inline float __half2float(__half x) { return x; }
