// cublas.h on ROCm: cuBLAS's first interface, with no handle, for the usual routines on real numbers.
// The other routines keep the parameters of cublas_v2.h, so a call in the old form does not compile.
#ifndef HIPIFY_BLAS_LEGACY_H
#define HIPIFY_BLAS_LEGACY_H

#include <hipify/libraries/blas.h>
#include <hipify/runtime/api.h>

#define cublasStatus cublasStatus_t

// One for the program.
__attribute__((weak)) cublasHandle_t hipify_legacy_handle;
__attribute__((weak)) int hipify_legacy_status;

static inline cublasStatus_t cublasInit(void) {
  return hipify_legacy_handle ? CUBLAS_STATUS_SUCCESS : cublasCreate(&hipify_legacy_handle);
}

static inline cublasStatus_t cublasShutdown(void) {
  const cublasHandle_t handle = hipify_legacy_handle;
  hipify_legacy_handle = 0;
  return handle ? cublasDestroy(handle) : CUBLAS_STATUS_SUCCESS;
}

// Programs that never call cublasInit work on NVIDIA.
static inline cublasHandle_t hipifyLegacyHandle(void) { return (void)cublasInit(), hipify_legacy_handle; }

static inline cublasStatus_t cublasGetError(void) {
  const cublasStatus_t status = (cublasStatus_t)hipify_legacy_status;
  hipify_legacy_status = CUBLAS_STATUS_SUCCESS;
  return status;
}

static inline cublasStatus_t cublasSetKernelStream(hipStream_t stream) {
  return cublasSetStream(hipifyLegacyHandle(), stream);
}

static inline cublasStatus_t cublasAlloc(int count, int size, void** memory) {
  if (count <= 0 || size <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return hipMalloc(memory, (size_t)count * size) == hipSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

static inline cublasStatus_t cublasFree(void* memory) {
  return hipFree(memory) == hipSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

// A letter's place among the choices is its enumerator's number. Any other letter gives a number that is refused.
static inline int hipifyLegacyChoice(char letter, const char* choices) {
  int place = 0;
  while (choices[place] && choices[place] != (letter | ' ')) ++place;
  return choices[place] ? place : 15;
}
#define HIPIFY_LEGACY_OP(letter) (cublasOperation_t) hipifyLegacyChoice(letter, "ntc")
#define HIPIFY_LEGACY_FILL(letter) (cublasFillMode_t) hipifyLegacyChoice(letter, "lu")
#define HIPIFY_LEGACY_DIAGONAL(letter) (cublasDiagType_t) hipifyLegacyChoice(letter, "nu")
#define HIPIFY_LEGACY_SIDE(letter) (cublasSideMode_t) hipifyLegacyChoice(letter, "lr")

#define HIPIFY_LEGACY_DOES(name, parameters, ...)                           \
  static inline void hipifyLegacy##name parameters {                        \
    hipify_legacy_status = cublas##name(hipifyLegacyHandle(), __VA_ARGS__); \
  }
#define HIPIFY_LEGACY_GIVES(Result, name, parameters, ...)                           \
  static inline Result hipifyLegacy##name parameters {                               \
    Result result = 0;                                                               \
    hipify_legacy_status = cublas##name(hipifyLegacyHandle(), __VA_ARGS__, &result); \
    return result;                                                                   \
  }
#define HIPIFY_LEGACY_REAL(P, p, T)                                                                                    \
  HIPIFY_LEGACY_GIVES(int, I##p##amax, (int n, const T* x, int dx), n, x, dx)                                          \
  HIPIFY_LEGACY_GIVES(int, I##p##amin, (int n, const T* x, int dx), n, x, dx)                                          \
  HIPIFY_LEGACY_GIVES(T, P##asum, (int n, const T* x, int dx), n, x, dx)                                               \
  HIPIFY_LEGACY_GIVES(T, P##nrm2, (int n, const T* x, int dx), n, x, dx)                                               \
  HIPIFY_LEGACY_GIVES(T, P##dot, (int n, const T* x, int dx, const T* y, int dy), n, x, dx, y, dy)                     \
  HIPIFY_LEGACY_DOES(P##axpy, (int n, T alpha, const T* x, int dx, T* y, int dy), n, &alpha, x, dx, y, dy)             \
  HIPIFY_LEGACY_DOES(P##copy, (int n, const T* x, int dx, T* y, int dy), n, x, dx, y, dy)                              \
  HIPIFY_LEGACY_DOES(P##scal, (int n, T alpha, T* x, int dx), n, &alpha, x, dx)                                        \
  HIPIFY_LEGACY_DOES(P##swap, (int n, T* x, int dx, T* y, int dy), n, x, dx, y, dy)                                    \
  HIPIFY_LEGACY_DOES(P##ger, (int m, int n, T alpha, const T* x, int dx, const T* y, int dy, T* a, int lda), m, n,     \
                     &alpha, x, dx, y, dy, a, lda)                                                                     \
  HIPIFY_LEGACY_DOES(P##gemv,                                                                                          \
                     (char op, int m, int n, T alpha, const T* a, int lda, const T* x, int dx, T beta, T* y, int dy),  \
                     HIPIFY_LEGACY_OP(op), m, n, &alpha, a, lda, x, dx, &beta, y, dy)                                  \
  HIPIFY_LEGACY_DOES(P##symv,                                                                                          \
                     (char fill, int n, T alpha, const T* a, int lda, const T* x, int dx, T beta, T* y, int dy),       \
                     HIPIFY_LEGACY_FILL(fill), n, &alpha, a, lda, x, dx, &beta, y, dy)                                 \
  HIPIFY_LEGACY_DOES(P##trsv, (char fill, char op, char diagonal, int n, const T* a, int lda, T* x, int dx),           \
                     HIPIFY_LEGACY_FILL(fill), HIPIFY_LEGACY_OP(op), HIPIFY_LEGACY_DIAGONAL(diagonal), n, a, lda, x,   \
                     dx)                                                                                               \
  HIPIFY_LEGACY_DOES(P##gemm,                                                                                          \
                     (char op_a, char op_b, int m, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb,    \
                      T beta, T* c, int ldc),                                                                          \
                     HIPIFY_LEGACY_OP(op_a), HIPIFY_LEGACY_OP(op_b), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)   \
  HIPIFY_LEGACY_DOES(P##syrk, (char fill, char op, int n, int k, T alpha, const T* a, int lda, T beta, T* c, int ldc), \
                     HIPIFY_LEGACY_FILL(fill), HIPIFY_LEGACY_OP(op), n, k, &alpha, a, lda, &beta, c, ldc)              \
  HIPIFY_LEGACY_DOES(                                                                                                  \
      P##trsm,                                                                                                         \
      (char side, char fill, char op, char diagonal, int m, int n, T alpha, const T* a, int lda, T* b, int ldb),       \
      HIPIFY_LEGACY_SIDE(side), HIPIFY_LEGACY_FILL(fill), HIPIFY_LEGACY_OP(op), HIPIFY_LEGACY_DIAGONAL(diagonal), m,   \
      n, &alpha, a, lda, b, ldb)
HIPIFY_LEGACY_REAL(S, s, float)
HIPIFY_LEGACY_REAL(D, d, double)

#define cublasDasum hipifyLegacyDasum
#define cublasDaxpy hipifyLegacyDaxpy
#define cublasDcopy hipifyLegacyDcopy
#define cublasDdot hipifyLegacyDdot
#define cublasDgemm hipifyLegacyDgemm
#define cublasDgemv hipifyLegacyDgemv
#define cublasDger hipifyLegacyDger
#define cublasDnrm2 hipifyLegacyDnrm2
#define cublasDscal hipifyLegacyDscal
#define cublasDswap hipifyLegacyDswap
#define cublasDsymv hipifyLegacyDsymv
#define cublasDsyrk hipifyLegacyDsyrk
#define cublasDtrsm hipifyLegacyDtrsm
#define cublasDtrsv hipifyLegacyDtrsv
#define cublasIdamax hipifyLegacyIdamax
#define cublasIdamin hipifyLegacyIdamin
#define cublasIsamax hipifyLegacyIsamax
#define cublasIsamin hipifyLegacyIsamin
#define cublasSasum hipifyLegacySasum
#define cublasSaxpy hipifyLegacySaxpy
#define cublasScopy hipifyLegacyScopy
#define cublasSdot hipifyLegacySdot
#define cublasSgemm hipifyLegacySgemm
#define cublasSgemv hipifyLegacySgemv
#define cublasSger hipifyLegacySger
#define cublasSnrm2 hipifyLegacySnrm2
#define cublasSscal hipifyLegacySscal
#define cublasSswap hipifyLegacySswap
#define cublasSsymv hipifyLegacySsymv
#define cublasSsyrk hipifyLegacySsyrk
#define cublasStrsm hipifyLegacyStrsm
#define cublasStrsv hipifyLegacyStrsv

#endif
