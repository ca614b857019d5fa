// cuBLAS's numbers, compute types and workspace.
// needs: hipblas/hipblas.h
// hipcc: -lhipblas
// nvidia: cublas_v2.h
// nvcc: -lcublas
// skip gfx942: Debian's rocBLAS has no kernels for it
#include <cublas_v2.h>

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "check.h"

using Numbers = std::vector<float>;

void products(cublasHandle_t blas) {
  float *a = shared_array<float>(4), *identity = shared_array<float>(4), *c = shared_array<float>(4);
  const float one = 1, zero = 0;
  for (int index = 0; index < 4; ++index) a[index] = index + 1, identity[index] = index % 3 == 0;
  const auto product = [&](cublasOperation_t op, auto compute) {
    c[0] = 0;
    CHECK_OK(cublasGemmEx(blas, op, CUBLAS_OP_N, 2, 2, 2, &one, a, CUDA_R_32F, 2, identity, CUDA_R_32F, 2, &zero, c,
                          CUDA_R_32F, 2, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    CHECK_OK(cudaDeviceSynchronize());
    return Numbers(c, c + 4);
  };
  for (auto compute : {CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_PEDANTIC})
    CHECK(product(CUBLAS_OP_N, compute) == Numbers{1, 2, 3, 4});
  CHECK(product((cublasOperation_t)1, CUDA_R_32F) == Numbers{1, 3, 2, 4});
}

struct Problem {
  cublasOperation_t op;
  cublasFillMode_t fill;
};

template <cublasOperation_t Op>
int rows_of() { return Op ? 7 : 3; }

__global__ void store(int number, int* out) { *out = number; }

void numbers(cublasHandle_t blas) {
  static_assert(std::is_enum<cublasStatus_t>::value && !std::is_same<cublasHandle_t, void*>::value, "");
  const int from_a_file[] = {1, 0};
  Problem problem;
  memcpy(&problem, from_a_file, sizeof problem);
  CHECK(problem.op == CUBLAS_OP_T && problem.fill == CUBLAS_FILL_MODE_LOWER && rows_of<CUBLAS_OP_N>() == 3);
  int* out = shared_array<int>(1);
  store<<<1, 1>>>(CUBLAS_FILL_MODE_UPPER, out);

  // [2 0; 1 1] transposed, times (1, 2). The other triangle holds what must not be read.
  float *a = shared_array<float>(4), *x = shared_array<float>(2);
  a[0] = 2, a[1] = 1, a[2] = 50, a[3] = 1, x[0] = 1, x[1] = 2;
  cublasStatus_t (*const multiply)(cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int,
                                   const float*, int, float*, int) = cublasStrmv;
  CHECK_OK(multiply(blas, problem.fill, problem.op, cublasDiagType_t(), 2, a, 2, x, 1));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(*out == 1 && x[0] == 4 && x[1] == 2);
  const cublasStatus_t refusal = multiply(blas, problem.fill, problem.op, CUBLAS_DIAG_UNIT, -1, a, 2, x, 1);
  CHECK_EQ(int(refusal), 7);
  CHECK(cublasGetStatusName(refusal) == std::string("CUBLAS_STATUS_INVALID_VALUE"));
  cublasAtomicsMode_t atomics;
  CHECK_OK(cublasGetAtomicsMode(blas, &atomics));
  CHECK(atomics == CUBLAS_ATOMICS_NOT_ALLOWED);
  cublasMath_t mode;
  CHECK_OK(cublasGetMathMode(blas, &mode));
  CHECK_OK(cublasSetMathMode(blas, mode));
}

int main() {
  cublasHandle_t blas;
  char* workspace;
  int version = 0;
  CHECK_OK(cublasCreate(&blas));
  CHECK_OK(cublasGetVersion(blas, &version));
  CHECK_EQ(version, CUBLAS_VERSION);
  CHECK_EQ(cublasGetCudartVersion(), size_t{CUDART_VERSION});
  CHECK_OK(cudaMalloc(&workspace, 1 << 20));
  CHECK(cublasSetWorkspace(blas, workspace + 1, 1024) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK_OK(cublasSetWorkspace(blas, workspace, 1 << 20));
  CHECK_OK(cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH));
  products(blas);
  numbers(blas);
  CHECK_OK(cublasDestroy(blas));
  return finish();
}
