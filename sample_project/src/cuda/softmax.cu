// A warp takes a row. ROCm builds src/rocm/softmax.cu instead of this file.
#include "cuda/reduce.cuh"
#include "cuda/softmax_row.cuh"

namespace fused_kernels {
namespace {

template <class T, int Width>
__global__ void __launch_bounds__(kSoftmaxBlock) softmax_warp(T* out, const T* input, unsigned rows, unsigned hidden) {
  softmax_rows<T, Width>(out, input, rows, hidden, kWarp,
                         [](float value, auto combine) { return warp_reduce(value, combine); });
}

template <class T, int Width>
void launch(const Softmax& op) {
  softmax_warp<T, Width><<<grid_for(op.rows, kSoftmaxBlock / kWarp), kSoftmaxBlock>>>(
      static_cast<T*>(op.out), static_cast<const T*>(op.input), op.rows, op.hidden);
}

template <class T>
Variants<Softmax> variants_of() {
  return {softmax_variant<T, 1>("warp", launch<T, 1>), softmax_variant<T, kWidest<T>>("warp", launch<T, kWidest<T>>)};
}

}  // namespace

const Variants<Softmax>& Softmax::variants(DType dtype) {
  static const auto float32 = variants_of<float>(), float16 = variants_of<__half>();
  return dtype == DType::float32 ? float32 : float16;
}

}  // namespace fused_kernels
