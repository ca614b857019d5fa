// A product with a bias, described as llm.c describes it, and products in every order.
// needs: hipblaslt/hipblaslt.h
// hipcc: -lhipblaslt -lhipblas
// nvidia: cublasLt.h
// nvcc: -lcublasLt -lcublas
// skip gfx942: Debian's hipBLASLt has no kernels for it
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>

#include "check.h"

template <class Value>
cublasStatus_t set(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute, Value value) {
  return cublasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value);
}

// D = 2 A B + 3 C for a 3 x 5 result, with descriptors on the stack and the scalars on the device.
void product_in_orders(cublasLtHandle_t handle, int by_rows) {
  // These come to A transposed times B in every order, the one product for which Debian's hipBLASLt loads its kernels.
  const cublasOperation_t op_a = by_rows & 1 ? CUBLAS_OP_N : CUBLAS_OP_T, op_b = by_rows & 2 ? CUBLAS_OP_T : CUBLAS_OP_N;
  const int m = 3, n = 5, k = 4, leading = 8;
  const int sizes[3][2] = {{op_a ? k : m, op_a ? m : k}, {op_b ? n : k, op_b ? k : n}, {m, n}};
  cublasLtMatrixLayoutOpaque_t layouts[3];
  nv_bfloat16* data[3] = {};
  const auto at = [&](int which, int row, int column) -> float {
    return data[which][by_rows >> which & 1 ? row * leading + column : column * leading + row];
  };
  for (int which = 0; which < 3; ++which) {
    const cublasLtOrder_t order = by_rows >> which & 1 ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
    CHECK_OK(cublasLtMatrixLayoutInit(layouts + which, CUDA_R_16BF, sizes[which][0], sizes[which][1], leading));
    CHECK_OK(cublasLtMatrixLayoutSetAttribute(layouts + which, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
    data[which] = shared_array<nv_bfloat16>(leading * leading);
    for (int index = 0; index < leading * leading; ++index) data[which][index] = float(index % (3 + 2 * which));
  }
  float wanted[m][n];
  for (int index = 0; index < m * n; ++index) {
    const int row = index / n, column = index % n;
    wanted[row][column] = 3 * at(2, row, column);
    for (int step = 0; step < k; ++step)
      wanted[row][column] += 2 * (op_a ? at(0, step, row) : at(0, row, step)) * (op_b ? at(1, column, step) : at(1, step, column));
  }

  const float scalars[] = {2, 3}, *on_device = upload(scalars, 2);
  cublasLtMatmulDescOpaque_t product;
  CHECK_OK(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK_OK(set(&product, CUBLASLT_MATMUL_DESC_TRANSA, op_a));
  CHECK_OK(set(&product, CUBLASLT_MATMUL_DESC_TRANSB, op_b));
  CHECK_OK(set(&product, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE));
  CHECK_OK(cublasLtMatmul(handle, &product, on_device, data[0], layouts, data[1], layouts + 1, on_device + 1, data[2],
                          layouts + 2, data[2], layouts + 2, NULL, NULL, 0, 0));
  CHECK_OK(cudaDeviceSynchronize());
  for (int index = 0; index < m * n; ++index) CHECK_EQ(at(2, index / n, index % n), wanted[index / n][index % n]);
}

int main() {
  const int size = 16;
  auto *a = shared_array<nv_bfloat16>(size * size), *b = shared_array<nv_bfloat16>(size * size);
  auto *d = shared_array<nv_bfloat16>(size * size), *bias = shared_array<nv_bfloat16>(size);
  for (int index = 0; index < size * size; ++index) a[index] = float(index % 5), b[index] = float(index % 3);
  for (int row = 0; row < size; ++row) bias[row] = float(row);

  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t square;
  cublasLtMatmulPreference_t preference;
  CHECK_OK(cublasLtCreate(&handle));
  CHECK_OK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F_FAST_16BF, CUDA_R_32F));
  CHECK_OK(set(product, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T));
  CHECK_OK(set(product, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS));
  CHECK_OK(set(product, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, CUDA_R_16BF));
  CHECK_OK(set(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias));
  CHECK_OK(set(product, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_32F));
  cublasComputeType_t compute;
  CHECK_OK(cublasLtMatmulDescGetAttribute(product, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, &compute, sizeof compute, NULL));
  CHECK(compute == CUBLAS_COMPUTE_32F_FAST_16BF);
  CHECK_OK(cublasLtMatrixLayoutCreate(&square, CUDA_R_16BF, size, size, size));
  CHECK_OK(cublasLtMatmulPreferenceCreate(&preference));

  int found = 0;
  cublasLtMatmulHeuristicResult_t best;
  const float one = 1, zero = 0;
  CHECK_OK(cublasLtMatmulAlgoGetHeuristic(handle, product, square, square, square, square, preference, 1, &best, &found));
  CHECK_EQ(found, 1);
  CHECK_OK(cublasLtMatmul(handle, product, &one, a, square, b, square, &zero, d, square, d, square, &best.algo, NULL, 0, 0));
  CHECK_OK(cudaDeviceSynchronize());
  for (int at = 0; at < size * size; ++at) {
    const int row = at % size, column = at / size;
    int wanted = row;
    for (int k = 0; k < size; ++k) wanted += (row * size + k) % 5 * ((column * size + k) % 3);
    CHECK_EQ(float(d[at]), wanted);
  }
  CHECK_OK(cublasLtMatmulDescDestroy(product));
  for (int by_rows = 0; by_rows < 8; ++by_rows) product_in_orders(handle, by_rows);
  CHECK_OK(cublasLtDestroy(handle));

  cublasHandle_t blas;
  CHECK_OK(cublasCreate(&blas));
  product_in_orders((cublasLtHandle_t)blas, 7);
  return finish();
}
