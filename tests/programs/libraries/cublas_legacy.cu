// cuBLAS's first interface.
// needs: hipblas/hipblas.h
// hipcc: -lhipblas
// nvidia: cublas.h
// nvcc: -lcublas
// skip gfx942: Debian's rocBLAS has no kernels for it
#include <cublas.h>

#include "check.h"

int main() {
  const float matrix[] = {1, 2, 3, 4};
  float *a, got[4];
  CHECK_OK(cublasInit());
  CHECK_OK(cublasAlloc(8, sizeof *a, (void**)&a));
  CHECK_OK(cublasSetVector(4, sizeof *a, matrix, 1, a, 1));
  cublasSgemm('N', 't', 2, 2, 2, 2, a, 2, a, 2, 0, a + 4, 2);
  CHECK_OK(cublasGetError());
  CHECK_OK(cublasGetVector(4, sizeof *a, a + 4, 1, got, 1));
  CHECK(got[0] == 20 && got[1] == 28 && got[2] == 28 && got[3] == 40);
  CHECK_EQ(cublasSdot(4, a, 1, a, 1), 30);
  CHECK_EQ(cublasIsamax(4, a, 1), 4);

  cublasScopy(2, a + 2, 1, a + 4, 1);
  cublasStrsv('l', 'n', 'u', 2, a, 2, a + 4, 1);
  CHECK_OK(cublasGetVector(2, sizeof *a, a + 4, 1, got, 1));
  CHECK(got[0] == 3 && got[1] == -2);

  cublasSgemm('x', 'n', 2, 2, 2, 1, a, 2, a, 2, 0, a + 4, 2);
  CHECK(cublasGetError() != CUBLAS_STATUS_SUCCESS);
  CHECK_OK(cublasGetError());
  CHECK_OK(cublasFree(a));
  CHECK_OK(cublasShutdown());
  return finish();
}
