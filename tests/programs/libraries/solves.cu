// One sparse matrix solved both ways, as a Cholesky preconditioner does; cuSOLVER's numbers; and cuFFT's plans.
// needs: hipsolver/hipsolver.h
// needs: hipfft/hipfft.h
// hipcc: -lhipsparse -lhipsolver -lhipfft
// nvidia: cusolverDn.h
// nvcc: -lcusparse -lcusolver -lcufft
// skip gfx942: Debian's rocSPARSE and rocSOLVER have no kernels for it
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include "check.h"

// L = [2 0; 1 1], and L L' x = b for x = (1, 2).
void sparse() {
  const int rows[] = {0, 1, 3}, columns[] = {0, 0, 1};
  const float values[] = {2, 1, 1}, b[] = {8, 6}, one = 1;
  float* data[] = {upload(b, 2), zeros<float>(2), zeros<float>(2)};
  cusparseHandle_t handle;
  cusparseSpMatDescr_t l;
  cusparseDnVecDescr_t vectors[3];
  cusparseSpSVDescr_t solves[2];
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  CHECK_OK(cusparseCreate(&handle));
  CHECK_OK(cusparseCreateCsr(&l, 2, 2, 3, upload(rows, 3), upload(columns, 3), upload(values, 3), CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  CHECK_OK(cusparseSpMatSetAttribute(l, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  for (int index = 0; index < 3; ++index) CHECK_OK(cusparseCreateDnVec(vectors + index, 2, data[index], CUDA_R_32F));
#define PROBLEM \
  handle, cusparseOperation_t(way), &one, l, vectors[way], vectors[way + 1], CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solves[way]
  for (int way = 0; way < 2; ++way) {
    size_t bytes;
    CHECK_OK(cusparseSpSV_createDescr(solves + way));
    CHECK_OK(cusparseSpSV_bufferSize(PROBLEM, &bytes));
    CHECK_OK(cusparseSpSV_analysis(PROBLEM, zeros<char>(bytes + 4)));
  }
  for (int way = 0; way < 2; ++way) CHECK_OK(cusparseSpSV_solve(PROBLEM));
  const float* x = download(data[2], 2);
  CHECK(x[0] == 1 && x[1] == 2);
  for (cusparseSpSVDescr_t solve : solves) CHECK_OK(cusparseSpSV_destroyDescr(solve));
}

// The same L, from its product. The upper triangle holds what must not be read.
void dense() {
  const float product[] = {4, 2, 50, 2};
  const auto lower = static_cast<cublasFillMode_t>(0);
  float* a = upload(product, 4);
  cusolverDnHandle_t handle;
  int words;
  CHECK_OK(cusolverDnCreate(&handle));
  CHECK_OK(cusolverDnSpotrf_bufferSize(handle, lower, 2, a, 2, &words));
  CHECK_OK(cusolverDnSpotrf(handle, lower, 2, a, 2, zeros<float>(words + 1), words, zeros<int>(1)));
  const float* l = download(a, 4);
  CHECK(l[0] == 2 && l[1] == 1 && l[2] == 50 && l[3] == 1);
  CHECK_OK(cusolverDnSsyevd_bufferSize(handle, static_cast<cusolverEigMode_t>(1), lower, 2, a, 2, a, &words));
  CHECK_OK(cusolverDnDestroy(handle));
}

void plans() {
  cufftHandle plan = -1, other = 0;
  CHECK_EQ(int(cufftSetStream(plan, 0)), 1);
  CHECK_OK(cufftCreate(&plan));
  CHECK_OK(cufftCreate(&other));
  CHECK(plan > 0 && other > 0 && plan != other);
  CHECK_OK(cufftSetAutoAllocation(plan, 0));
  CHECK_OK(cufftDestroy(plan));
  CHECK(cufftDestroy(plan) == CUFFT_INVALID_PLAN);
  CHECK_OK(cufftDestroy(other));
}

int main() {
  sparse();
  dense();
  plans();
  return finish();
}
