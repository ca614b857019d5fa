// Memory is read and written in packs of float or half; all arithmetic is in float.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

namespace fused_kernels {

// Elements in a 128-bit access, the widest that either vendor has.
template <class T>
constexpr int kWidest = 16 / sizeof(T);

// The alignment is what lets the compiler move a pack with one instruction.
template <class T, int Width>
struct alignas(sizeof(T) * Width) Pack {
  T items[Width];
};

__device__ inline float to_float(float value) { return value; }
__device__ inline float to_float(__half value) { return __half2float(value); }
__device__ inline void assign(float& to, float value) { to = value; }
__device__ inline void assign(__half& to, float value) { to = __float2half(value); }

template <class T, int Width>
__device__ inline void load(float (&values)[Width], const T* from) {
  const Pack<T, Width> pack = *reinterpret_cast<const Pack<T, Width>*>(from);
#pragma unroll
  for (int i = 0; i < Width; ++i) values[i] = to_float(pack.items[i]);
}

template <class T, int Width>
__device__ inline void load_and_add(float (&values)[Width], const T* from) {
  float addends[Width];
  load(addends, from);
#pragma unroll
  for (int i = 0; i < Width; ++i) values[i] += addends[i];
}

template <class T, int Width>
__device__ inline void store(T* to, const float (&values)[Width]) {
  Pack<T, Width> pack;
#pragma unroll
  for (int i = 0; i < Width; ++i) assign(pack.items[i], values[i]);
  *reinterpret_cast<Pack<T, Width>*>(to) = pack;
}

// Whether rows of `hidden` elements at these addresses divide into whole, aligned packs.
template <class T, int Width, class... Pointers>
bool packable(int hidden, Pointers... arrays) {
  return hidden % Width == 0 && (reinterpret_cast<std::uintptr_t>(arrays) | ...) % sizeof(Pack<T, Width>) == 0;
}

}  // namespace fused_kernels
