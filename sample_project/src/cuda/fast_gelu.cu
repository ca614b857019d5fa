#include "cuda/pack.cuh"
#include "cuda/variant.h"

namespace fused_kernels {
namespace {

constexpr int kBlock = 256;

// x (1 + tanh u) / 2 is x / (1 + exp(-2u)), which is cheaper and does not cancel for negative x.
__device__ inline float gelu(float x) {
  const float u = 0.7978845608f * x * (1.0f + 0.044715f * x * x);
  return x / (1.0f + __expf(-2.0f * u));
}

template <class T, int Width>
__global__ void __launch_bounds__(kBlock)
    fast_gelu(T* out, const T* input, const T* bias, unsigned count, unsigned hidden) {
  for (unsigned at = (blockIdx.x * kBlock + threadIdx.x) * Width; at < count; at += gridDim.x * kBlock * Width) {
    float values[Width];
    load(values, input + at);
    if (bias) load_and_add(values, bias + at % hidden);
#pragma unroll
    for (int i = 0; i < Width; ++i) values[i] = gelu(values[i]);
    store(out + at, values);
  }
}

template <class T, int Width>
void launch(const FastGelu& op) {
  const int count = op.rows * op.hidden;
  fast_gelu<T, Width><<<grid_for(count, kBlock * Width), kBlock>>>(
      static_cast<T*>(op.out), static_cast<const T*>(op.input), static_cast<const T*>(op.bias), count, op.hidden);
}

template <class T, int Width>
Variant<FastGelu> packed() {
  return {"vec" + std::to_string(Width), whole_packs(Width),
          [](const FastGelu& op) { return packable<T, Width>(op.hidden, op.out, op.input, op.bias); },
          launch<T, Width>};
}

template <class T>
Variants<FastGelu> variants_of() {
  return {packed<T, 1>(), packed<T, 2>(), packed<T, kWidest<T>>()};
}

}  // namespace

const Variants<FastGelu>& FastGelu::variants(DType dtype) {
  static const auto float32 = variants_of<float>(), float16 = variants_of<__half>();
  return dtype == DType::float32 ? float32 : float16;
}

}  // namespace fused_kernels
