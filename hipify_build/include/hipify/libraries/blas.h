// cublas_v2.h on ROCm: cuBLAS's types and numbers over hipBLAS, and the calls that it lacks.
#ifndef HIPIFY_BLAS_H
#define HIPIFY_BLAS_H

// From ROCm 7 the first of these is the only interface.
#ifndef HIPBLAS_V2
#define HIPBLAS_V2
#endif
#ifndef HIPBLAS_USE_HIP_HALF
#define HIPBLAS_USE_HIP_HALF
#endif

#include <hipify/numeric/bf16.h>
#include <hipify/runtime/versions.h>

#include <hipblas/hipblas.h>

#include <hipify/libraries/adapting.h>
#include <hipify/libraries/generated/blas_types.h>

// hipBLAS 2 has the functions that take CUDA's data types only if it was first read with HIPBLAS_V2.
#if hipblasVersionMajor > 2 || defined(hipblasGemmEx)
#define HIPIFY_HAS_HIPBLAS_2
#endif

// The fast types permit less precision and the pedantic ones forbid it, so the plain type serves for both.
static inline int hipifyPlainComputeType(cublasComputeType_t type) {
  if (type == CUBLAS_COMPUTE_16F_PEDANTIC) type = CUBLAS_COMPUTE_16F;
  if (type == CUBLAS_COMPUTE_64F_PEDANTIC) type = CUBLAS_COMPUTE_64F;
  if (type == CUBLAS_COMPUTE_32I_PEDANTIC) type = CUBLAS_COMPUTE_32I;
  if (type == CUBLAS_COMPUTE_32F_PEDANTIC || type >= CUBLAS_COMPUTE_32F_FAST_16F) type = CUBLAS_COMPUTE_32F;
  return hipify_to_cublasComputeType_t(type);
}

#define HIPIFY_BLAS(...) HIPIFY_ADAPT(cublasStatus_t, __VA_ARGS__)
#include <hipify/libraries/generated/blas_calls.h>

#define cublasGetVersion_v2 cublasGetVersion
#define cublasSetWorkspace_v2 cublasSetWorkspace

static inline size_t cublasGetCudartVersion(void) { return HIPIFY_CUDART_VERSION; }

static inline cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version) {
  if (!version) return (void)handle, CUBLAS_STATUS_INVALID_VALUE;
  *version = HIPIFY_CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

static inline const char* cublasGetStatusName(cublasStatus_t status) {
  HIPIFY_cublasStatus_t(HIPIFY_NAME_OF_STATUS) return "<unknown>";
}
static inline const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

HIPIFY_BLAS(hipifyCreateBlas, hipblasCreate, (cublasHandle_t * handle), (cublasHandle_t*), (handle))

// cuBLAS gives the same bits on each run unless atomics are allowed. Before ROCm 7, rocBLAS allows them unasked.
static inline cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  const cublasStatus_t status = hipifyCreateBlas(handle);
  return status == CUBLAS_STATUS_SUCCESS ? cublasSetAtomicsMode(*handle, HIPBLAS_ATOMICS_NOT_ALLOWED) : status;
}

HIPIFY_BLAS(hipifySetMathMode, hipblasSetMathMode, (cublasHandle_t handle, int mode), (void*, int), (handle, mode))
HIPIFY_BLAS(hipifyGetMathMode, hipblasGetMathMode, (cublasHandle_t handle, int* mode), (void*, int*), (handle, mode))

// A math mode only permits faster arithmetic, so it is no error that this GPU has none.
static inline cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  const int theirs = hipify_to_cublasMath_t(mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  const cublasStatus_t status = theirs < 0 ? CUBLAS_STATUS_INVALID_VALUE : hipifySetMathMode(handle, theirs);
  if (status != CUBLAS_STATUS_NOT_SUPPORTED) return status;
  return hipifySetMathMode(handle, hipify_to_cublasMath_t(CUBLAS_DEFAULT_MATH));
}

static inline cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  int theirs;
  const cublasStatus_t status = mode ? hipifyGetMathMode(handle, &theirs) : CUBLAS_STATUS_INVALID_VALUE;
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  theirs = hipify_from_cublasMath_t(theirs);
  *mode = theirs < 0 ? CUBLAS_TF32_TENSOR_OP_MATH : (cublasMath_t)theirs;  // AMD's own fast mode is its like
  return status;
}

// rocBLAS keeps a workspace of its own, which grows. It would fail on a given one that is big enough only for cuBLAS.
static inline cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes) {
  const size_t alignment = 256;
  if (!handle) return (void)bytes, CUBLAS_STATUS_NOT_INITIALIZED;
  return (size_t)workspace % alignment ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

#ifdef HIPIFY_HAS_HIPBLAS_2
#define HIPIFY_GEMM_SHAPE cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k

static inline cublasStatus_t cublasSgemmEx(HIPIFY_GEMM_SHAPE, const float* alpha, const void* a, hipDataType a_type,
                                           int lda, const void* b, hipDataType b_type, int ldb, const float* beta,
                                           void* c, hipDataType c_type, int ldc) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

#ifdef __cplusplus
extern "C++" {
namespace hipify {

// cuBLAS's C++ interface also takes a data type where a compute type belongs.
static inline bool as_compute_type(hipDataType type, cublasComputeType_t& compute) {
  compute = type == HIP_R_16F                        ? CUBLAS_COMPUTE_16F
            : type == HIP_R_32I                      ? CUBLAS_COMPUTE_32I
            : type == HIP_R_64F || type == HIP_C_64F ? CUBLAS_COMPUTE_64F
                                                     : CUBLAS_COMPUTE_32F;
  return compute != CUBLAS_COMPUTE_32F || type == HIP_R_32F || type == HIP_C_32F;
}

}  // namespace hipify

#define HIPIFY_LIST(...) __VA_ARGS__
#define HIPIFY_WITH_A_DATA_TYPE(name, parameters, ...)                                           \
  static inline cublasStatus_t name(HIPIFY_GEMM_SHAPE, HIPIFY_LIST parameters, hipDataType type, \
                                    cublasGemmAlgo_t algorithm) {                                \
    cublasComputeType_t compute;                                                                 \
    if (!hipify::as_compute_type(type, compute)) return CUBLAS_STATUS_NOT_SUPPORTED;             \
    return name(handle, op_a, op_b, m, n, k, __VA_ARGS__, compute, algorithm);                   \
  }
HIPIFY_WITH_A_DATA_TYPE(cublasGemmEx,
                        (const void* alpha, const void* a, hipDataType a_type, int lda, const void* b,
                         hipDataType b_type, int ldb, const void* beta, void* c, hipDataType c_type, int ldc),
                        alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc)
HIPIFY_WITH_A_DATA_TYPE(cublasGemmStridedBatchedEx,
                        (const void* alpha, const void* a, hipDataType a_type, int lda, long long stride_a,
                         const void* b, hipDataType b_type, int ldb, long long stride_b, const void* beta, void* c,
                         hipDataType c_type, int ldc, long long stride_c, int count),
                        alpha, a, a_type, lda, stride_a, b, b_type, ldb, stride_b, beta, c, c_type, ldc, stride_c,
                        count)
HIPIFY_WITH_A_DATA_TYPE(cublasGemmBatchedEx,
                        (const void* alpha, const void* const* a, hipDataType a_type, int lda, const void* const* b,
                         hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type, int ldc,
                         int count),
                        alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, count)
#undef HIPIFY_LIST
#undef HIPIFY_WITH_A_DATA_TYPE
}
#endif

#undef HIPIFY_GEMM_SHAPE
#endif
#endif
