// GEMM by cuBLAS, which becomes hipBLAS on ROCm.
#include <cublas_v2.h>

#include "cuda/gemm.h"
#include "cuda/variant.h"
#include "fused_kernels/device.h"

namespace fused_kernels {
namespace {

void check(cublasStatus_t status, const char* doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw DeviceError(std::string(doing) + " failed: " + cublasGetStatusString(status));
}

cublasHandle_t create_handle() {
  cublasHandle_t created = nullptr;
  check(cublasCreate(&created), "starting BLAS");
#ifndef USE_ROCM
  // Otherwise cuBLAS may add up the partial sums of a half GEMM in half.
  check(cublasSetMathMode(created, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION), "configuring BLAS");
#endif
  return created;
}

// Launches hold the stream's lock, so threads can share a handle. It is never destroyed, because at exit the
// runtime may be gone already.
cublasHandle_t handle() {
  static const cublasHandle_t shared = create_handle();
  return shared;
}

cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

// BLAS is column-major, and so sees each array transposed: ask it for out' = B' A'.
template <DType dtype>
void launch(const Gemm& op) {
  const auto type = dtype == DType::float32 ? CUDA_R_32F : CUDA_R_16F;
  const float one = 1, zero = 0;
  check(cublasGemmEx(handle(), operation(op.transb), operation(op.transa), op.n, op.m, op.k, &one, op.b, type,
                     op.transb ? op.k : op.n, op.a, type, op.transa ? op.m : op.k, &zero, op.out, type, op.n,
                     CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
        "GEMM");
}

}  // namespace

Variant<Gemm> blas_gemm(DType dtype) {
  return {"blas", kAnyShape, any_shape, dtype == DType::float32 ? launch<DType::float32> : launch<DType::float16>};
}

}  // namespace fused_kernels
