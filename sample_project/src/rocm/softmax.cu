// Hand-written HIP, built in place of src/cuda/softmax.cu: a whole wavefront takes a row.
// This file is not translated, so warpSize is the hardware's own 32 or 64.
#include <hip/hip_runtime.h>

#include "rocm/runtime.h"
#include "rocm/softmax_row.cuh"

namespace fused_kernels {
namespace {

template <class T, int Width>
__global__ void __launch_bounds__(kSoftmaxBlock)
    softmax_wavefront(T* out, const T* input, unsigned rows, unsigned hidden) {
  softmax_rows<T, Width>(out, input, rows, hidden, warpSize, [](float value, auto combine) {
    for (int distance = warpSize / 2; distance > 0; distance /= 2) value = combine(value, __shfl_xor(value, distance));
    return value;
  });
}

// One binary may hold code for both widths, so the host has to ask.
int wavefront_size() {
  int lanes = 0;
  check(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0), "reading the wavefront size");
  return lanes;
}

template <class T, int Width>
void launch(const Softmax& op) {
  const int rows_per_block = kSoftmaxBlock / wavefront_size();
  softmax_wavefront<T, Width><<<grid_for(op.rows, rows_per_block), kSoftmaxBlock>>>(
      static_cast<T*>(op.out), static_cast<const T*>(op.input), op.rows, op.hidden);
}

template <class T>
Variants<Softmax> variants_of() {
  return {softmax_variant<T, 1>("wavefront", launch<T, 1>),
          softmax_variant<T, kWidest<T>>("wavefront", launch<T, kWidest<T>>)};
}

}  // namespace

const Variants<Softmax>& Softmax::variants(DType dtype) {
  static const auto float32 = variants_of<float>(), float16 = variants_of<__half>();
  return dtype == DType::float32 ? float32 : float16;
}

}  // namespace fused_kernels
