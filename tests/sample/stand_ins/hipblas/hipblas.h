// As much of hipBLAS as the sample calls, for the CPU model: GEMM by its definition, on column-major matrices.
#pragma once

#include <hip/hip_fp16.h>

#define hipblasVersionMajor 3

typedef void* hipblasHandle_t;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;
enum hipblasStatus_t { HIPBLAS_STATUS_SUCCESS, HIPBLAS_STATUS_INVALID_VALUE = 3 };
enum hipblasOperation_t { HIPBLAS_OP_N = 111, HIPBLAS_OP_T };
enum hipblasFillMode_t { HIPBLAS_FILL_MODE_UPPER = 121, HIPBLAS_FILL_MODE_LOWER };
enum hipblasDiagType_t { HIPBLAS_DIAG_NON_UNIT = 131, HIPBLAS_DIAG_UNIT };
enum hipblasSideMode_t { HIPBLAS_SIDE_LEFT = 141, HIPBLAS_SIDE_RIGHT };
enum hipblasPointerMode_t { HIPBLAS_POINTER_MODE_HOST };
enum hipblasAtomicsMode_t { HIPBLAS_ATOMICS_NOT_ALLOWED };
enum hipDataType { HIP_R_32F, HIP_R_64F, HIP_R_16F, HIP_C_32F = 4, HIP_C_64F, HIP_R_32I = 10 };
enum hipblasComputeType_t { HIPBLAS_COMPUTE_32F = 2 };
enum hipblasGemmAlgo_t { HIPBLAS_GEMM_DEFAULT = 160 };

// They are called by their symbols.
#define HIPBLAS_EXPORT extern "C" __attribute__((weak))

HIPBLAS_EXPORT hipblasStatus_t hipblasCreate(hipblasHandle_t* handle) { return *handle = handle, HIPBLAS_STATUS_SUCCESS; }
HIPBLAS_EXPORT hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t, hipblasAtomicsMode_t) { return {}; }

HIPBLAS_EXPORT hipblasStatus_t hipblasGemmEx(hipblasHandle_t, hipblasOperation_t transa, hipblasOperation_t transb,
                                             int m, int n, int k, const void* alpha, const void* a, hipDataType a_type,
                                             int lda, const void* b, hipDataType b_type, int ldb, const void* beta,
                                             void* c, hipDataType c_type, int ldc, hipblasComputeType_t,
                                             hipblasGemmAlgo_t) {
  const bool plain_a = transa == HIPBLAS_OP_N, plain_b = transb == HIPBLAS_OP_N;
  if (lda < (plain_a ? m : k) || ldb < (plain_b ? k : n) || ldc < m) return HIPBLAS_STATUS_INVALID_VALUE;
  const auto read = [](const void* array, hipDataType type, int at) {
    if (type == HIP_R_32F) return static_cast<const float*>(array)[at];
    return __half2float(static_cast<const __half*>(array)[at]);
  };
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int d = 0; d < k; ++d) {
        sum += read(a, a_type, plain_a ? i + d * lda : d + i * lda) *
               read(b, b_type, plain_b ? d + j * ldb : j + d * ldb);
      }
      sum *= read(alpha, HIP_R_32F, 0);
      if (const float kept = read(beta, HIP_R_32F, 0)) sum += kept * read(c, c_type, i + j * ldc);
      if (c_type == HIP_R_32F) static_cast<float*>(c)[i + j * ldc] = sum;
      else static_cast<__half*>(c)[i + j * ldc] = __float2half(sum);
    }
  }
  return HIPBLAS_STATUS_SUCCESS;
}
