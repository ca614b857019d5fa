// NVIDIA only, and so listed in rocm-excludes.txt. Hopper can start a kernel while the one before it is finishing.
#include "cuda/fast_gelu.cuh"
#include "cuda/runtime.h"
#include "cuda/variant.h"

namespace fused_kernels {
namespace {

template <class T>
__global__ void __launch_bounds__(kGeluBlock)
    gelu_overlapped(T* out, const T* input, const T* bias, unsigned count, unsigned hidden) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();  // the input may be that kernel's result
  gelu_elements<T, kWidest<T>>(out, input, bias, count, hidden);
#else
  __trap();  // supports() keeps older code from being launched
#endif
}

// Code for an older GPU may run on Hopper too, and cannot wait.
template <class T>
bool can_wait() {
  cudaFuncAttributes kernel;
  check(cudaFuncGetAttributes(&kernel, gelu_overlapped<T>), "describing a kernel");
  return kernel.ptxVersion >= 90;
}

template <class T>
bool supports(const FastGelu& op) {
  static const bool waits = can_wait<T>();
  return waits && packable<T, kWidest<T>>(op.hidden, op.out, op.input, op.bias);
}

template <class T>
void launch(const FastGelu& op) {
  const int count = op.rows * op.hidden;
  cudaLaunchAttribute overlap = {};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = grid_for(count, kGeluBlock * kWidest<T>);
  config.blockDim = kGeluBlock;
  config.attrs = &overlap;
  config.numAttrs = 1;
  check(cudaLaunchKernelEx(&config, gelu_overlapped<T>, static_cast<T*>(op.out), static_cast<const T*>(op.input),
                           static_cast<const T*>(op.bias), count, op.hidden),
        "launching a kernel");
}

}  // namespace

template <class T>
Variant<FastGelu> overlapped_gelu() {
  return {"overlapped", whole_packs(kWidest<T>) + ", in code for compute capability 9.0 or later", supports<T>,
          launch<T>};
}

template Variant<FastGelu> overlapped_gelu<float>();
template Variant<FastGelu> overlapped_gelu<__half>();

}  // namespace fused_kernels
