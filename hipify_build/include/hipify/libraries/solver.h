// cuSOLVER's headers on ROCm: its types and numbers over hipSOLVER. Like NVIDIA's, they bring in cuBLAS and cuSPARSE.
#ifndef HIPIFY_SOLVER_H
#define HIPIFY_SOLVER_H

#include <hipify/libraries/blas.h>
#include <hipify/libraries/optional_sparse.h>

#include <hipsolver/hipsolver.h>

#include <hipify/libraries/generated/solver_types.h>

#define HIPIFY_SOLVER(...) HIPIFY_ADAPT(cusolverStatus_t, __VA_ARGS__)
#include <hipify/libraries/generated/solver_calls.h>

HIPIFY_SOLVER(hipifyGetDeterministicMode, hipsolverDnGetDeterministicMode, (cusolverDnHandle_t handle, int* mode),
              (void*, int*), (handle, mode))

static inline cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                              cusolverDeterministicMode_t* mode) {
  int theirs;
  const cusolverStatus_t status = mode ? hipifyGetDeterministicMode(handle, &theirs) : CUSOLVER_STATUS_INVALID_VALUE;
  if (status == CUSOLVER_STATUS_SUCCESS)
    *mode = (cusolverDeterministicMode_t)hipify_from_cusolverDeterministicMode_t(theirs);
  return status;
}

#endif
