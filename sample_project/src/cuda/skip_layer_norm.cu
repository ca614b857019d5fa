// A block normalises a row. The variance comes from a second pass, because E[x^2] - E[x]^2 cancels badly.
#include "cuda/pack.cuh"
#include "cuda/reduce.cuh"
#include "cuda/variant.h"

namespace fused_kernels {
namespace {

constexpr int kPlainBlock = 256;
constexpr int kPacksPerThread = 4;

// Reads the row three times, and so takes any length.
template <class T>
__global__ void __launch_bounds__(kPlainBlock)
    skip_layer_norm_plain(T* out, const T* input, const T* skip, const T* gamma, const T* beta, const T* bias,
                          unsigned rows, unsigned hidden, float epsilon) {
  for (unsigned row = blockIdx.x; row < rows; row += gridDim.x) {
    const unsigned first = row * hidden;
    const auto value = [&](unsigned column) {
      const float sum = to_float(input[first + column]) + to_float(skip[first + column]);
      return bias ? sum + to_float(bias[column]) : sum;
    };

    float sum = 0;
    for (unsigned column = threadIdx.x; column < hidden; column += kPlainBlock) sum += value(column);
    const float mean = block_sum<kPlainBlock>(sum) / hidden;

    float squares = 0;
    for (unsigned column = threadIdx.x; column < hidden; column += kPlainBlock) {
      const float centred = value(column) - mean;
      squares += centred * centred;
    }
    const float scale = rsqrtf(block_sum<kPlainBlock>(squares) / hidden + epsilon);

    for (unsigned column = threadIdx.x; column < hidden; column += kPlainBlock) {
      assign(out[first + column], (value(column) - mean) * scale * to_float(gamma[column]) + to_float(beta[column]));
    }
  }
}

// Reads the row once and keeps it in registers, which needs every loop over `values` unrolled.
template <class T, int Block, int Width>
__global__ void __launch_bounds__(Block)
    skip_layer_norm_packed(T* out, const T* input, const T* skip, const T* gamma, const T* beta, const T* bias,
                           unsigned rows, unsigned hidden, float epsilon) {
  const auto column_of = [](int pack) { return (pack * Block + threadIdx.x) * Width; };
  for (unsigned row = blockIdx.x; row < rows; row += gridDim.x) {
    const unsigned first = row * hidden;
    float values[kPacksPerThread][Width] = {};

    float sum = 0;
#pragma unroll
    for (int pack = 0; pack < kPacksPerThread; ++pack) {
      const unsigned column = column_of(pack);
      if (column >= hidden) continue;
      load(values[pack], input + first + column);
      load_and_add(values[pack], skip + first + column);
      if (bias) load_and_add(values[pack], bias + column);
#pragma unroll
      for (int i = 0; i < Width; ++i) sum += values[pack][i];
    }
    const float mean = block_sum<Block>(sum) / hidden;

    float squares = 0;
#pragma unroll
    for (int pack = 0; pack < kPacksPerThread; ++pack) {
      if (column_of(pack) >= hidden) continue;
#pragma unroll
      for (int i = 0; i < Width; ++i) {
        values[pack][i] -= mean;
        squares += values[pack][i] * values[pack][i];
      }
    }
    const float scale = rsqrtf(block_sum<Block>(squares) / hidden + epsilon);

#pragma unroll
    for (int pack = 0; pack < kPacksPerThread; ++pack) {
      const unsigned column = column_of(pack);
      if (column >= hidden) continue;
      float result[Width];
      load(result, gamma + column);
#pragma unroll
      for (int i = 0; i < Width; ++i) result[i] *= values[pack][i] * scale;
      load_and_add(result, beta + column);
      store(out + first + column, result);
    }
  }
}

template <class T, int Block, auto kernel>
void launch(const SkipLayerNorm& op) {
  const auto in = [](const void* array) { return static_cast<const T*>(array); };
  kernel<<<grid_for(op.rows, 1), Block>>>(static_cast<T*>(op.out), in(op.input), in(op.skip), in(op.gamma), in(op.beta),
                                          in(op.bias), op.rows, op.hidden, op.epsilon);
}

template <class T, int Block, int Width>
Variant<SkipLayerNorm> packed() {
  constexpr int longest = Block * Width * kPacksPerThread;
  const std::string limit = "at most " + std::to_string(longest);
  return {"block" + std::to_string(Block) + "_vec" + std::to_string(Width),
          Width == 1 ? "hidden is " + limit : whole_packs(Width) + " and " + limit,
          [](const SkipLayerNorm& op) {
            return op.hidden <= longest &&
                   packable<T, Width>(op.hidden, op.out, op.input, op.skip, op.gamma, op.beta, op.bias);
          },
          launch<T, Block, skip_layer_norm_packed<T, Block, Width>>};
}

template <class T>
Variants<SkipLayerNorm> variants_of() {
  return {{"plain", kAnyShape, any_shape, launch<T, kPlainBlock, skip_layer_norm_plain<T>>},
          packed<T, 64, 1>(),
          packed<T, 256, 1>(),
          packed<T, 256, 2>(),
          packed<T, 32, kWidest<T>>(),
          packed<T, 64, kWidest<T>>(),
          packed<T, 128, kWidest<T>>(),
          packed<T, 256, kWidest<T>>(),
          packed<T, 512, kWidest<T>>()};
}

}  // namespace

const Variants<SkipLayerNorm>& SkipLayerNorm::variants(DType dtype) {
  static const auto float32 = variants_of<float>(), float16 = variants_of<__half>();
  return dtype == DType::float32 ? float32 : float16;
}

}  // namespace fused_kernels
