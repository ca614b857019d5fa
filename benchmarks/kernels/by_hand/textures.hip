// Loads and arithmetic for one format and mode, as a port to a GPU with no texture units has them. Edges clamp, and
// weights have CUDA's eight bits. An infinite texel is not catered for.
#include <hip/hip_runtime.h>

#include "../original/kernel.h"

template <class T>
__device__ T element(Image image, unsigned index) {
  return index < image.width ? *reinterpret_cast<const T*>(image.data + index * unsigned(sizeof(T))) : T();
}

template <class T>
__device__ T texel(Image image, unsigned x, unsigned y, unsigned z = 0) {
  return *reinterpret_cast<const T*>(image.data + (x * 4 + __umul24(y, image.row_bytes) + __umul24(z, image.slice_bytes)));
}

__device__ unsigned nearest(float at, int size) { return __builtin_amdgcn_fmed3f(at, 0, size - 1); }

struct Tap {
  unsigned first, second;
  float weight;

  __device__ Tap(float at, int size) {
    const unsigned steps = __builtin_amdgcn_fmed3f(at * 256 - 127.5f, 0, (size - 1) * 256);
    first = steps >> 8, second = (steps + 255) >> 8, weight = (steps & 255) * (1.0f / 256);
  }
  __device__ float mixed(float a, float b) const { return a + weight * (b - a); }
};

__device__ float in_slice(Image image, Tap x, Tap y, unsigned z) {
  const auto row = [&](unsigned at) { return x.mixed(texel<float>(image, x.first, at, z), texel<float>(image, x.second, at, z)); };
  return y.mixed(row(y.first), row(y.second));
}

KERNEL(fetch_float, int, float) { OUT = element<float>(image, IN >> 23); }

KERNEL(fetch_float4, int, float4) { OUT = element<float4>(image, IN >> 23); }

KERNEL(nearest_2d, float2, float) { OUT = texel<float>(image, nearest(IN.x, image.width), nearest(IN.y, image.height)); }

KERNEL(linear_2d, float2, float) { OUT = in_slice(image, Tap(IN.x, image.width), Tap(IN.y, image.height), 0); }

KERNEL(linear_2d_bytes, float2, float4) {
  const Tap x(IN.x, image.width), y(IN.y, image.height);
  const unsigned a = texel<unsigned>(image, x.first, y.first), b = texel<unsigned>(image, x.second, y.first);
  const unsigned c = texel<unsigned>(image, x.first, y.second), d = texel<unsigned>(image, x.second, y.second);
  const auto channel = [&](int shift) {
    const auto of = [=](unsigned word) { return float(word >> shift & 255); };
    return y.mixed(x.mixed(of(a), of(b)), x.mixed(of(c), of(d))) * (1.0f / 255);
  };
  OUT = make_float4(channel(0), channel(8), channel(16), channel(24));
}

KERNEL(linear_3d, float4, float) {
  const Tap x(IN.x, image.width), y(IN.y, image.height), z(IN.z, image.depth);
  OUT = z.mixed(in_slice(image, x, y, z.first), in_slice(image, x, y, z.second));
}
