// What softmax.cu shares with its hand-written ROCm counterpart, which includes this file's translation.
#pragma once

#include <cmath>

#include "cuda/pack.cuh"
#include "cuda/variant.h"

namespace fused_kernels {

constexpr int kSoftmaxBlock = 256;

// Each group of `lanes` threads takes a row. `reduce(value, combine)` gives the group's result to all its lanes.
template <class T, int Width, class Reduce>
__device__ inline void softmax_rows(T* out, const T* input, unsigned rows, unsigned hidden, unsigned lanes,
                                    Reduce reduce) {
  const unsigned groups = kSoftmaxBlock / lanes;
  const unsigned start = threadIdx.x % lanes * Width, step = lanes * Width;
  for (unsigned row = blockIdx.x * groups + threadIdx.x / lanes; row < rows; row += gridDim.x * groups) {
    const unsigned first = row * hidden;
    float values[Width];

    float peak = -INFINITY;
    for (unsigned column = start; column < hidden; column += step) {
      load(values, input + first + column);
#pragma unroll
      for (int i = 0; i < Width; ++i) peak = fmaxf(peak, values[i]);
    }
    peak = reduce(peak, [](float a, float b) { return fmaxf(a, b); });

    float sum = 0;
    for (unsigned column = start; column < hidden; column += step) {
      load(values, input + first + column);
#pragma unroll
      for (int i = 0; i < Width; ++i) sum += __expf(values[i] - peak);
    }
    const float scale = 1.0f / reduce(sum, [](float a, float b) { return a + b; });

    for (unsigned column = start; column < hidden; column += step) {
      load(values, input + first + column);
#pragma unroll
      for (int i = 0; i < Width; ++i) values[i] = __expf(values[i] - peak) * scale;
      store(out + first + column, values);
    }
  }
}

template <class T, int Width>
Variant<Softmax> softmax_variant(const std::string& group, void (*launch)(const Softmax&)) {
  return {group + "_vec" + std::to_string(Width), whole_packs(Width),
          [](const Softmax& op) { return packable<T, Width>(op.hidden, op.out, op.input); }, launch};
}

}  // namespace fused_kernels
