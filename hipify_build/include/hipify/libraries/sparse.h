// cusparse.h on ROCm. Like NVIDIA's, it brings in the half type.
#ifndef HIPIFY_SPARSE_H
#define HIPIFY_SPARSE_H

#include <hipify/numeric/fp16.h>

#include <hipsparse/hipsparse.h>

#include <stdlib.h>

#if hipsparseVersionMajor >= 3
// cuSPARSE keeps the analysis of a triangular solve in the solve's descriptor. rocSPARSE keeps it in the matrix's, and
// makes only one, whatever the operation or the triangle. So each solve has a descriptor of the matrix to itself.
static inline hipsparseStatus_t hipifyDescribeAgain(hipsparseConstSpMatDescr_t* again,
                                                    hipsparseConstSpMatDescr_t matrix) {
  hipsparseFormat_t format;
  hipsparseFillMode_t fill;
  hipsparseDiagType_t diagonal;
  hipsparseIndexType_t row_type, column_type;
  hipsparseIndexBase_t base;
  hipDataType type;
  int64_t rows, columns, count;
  const void *row_data, *column_data, *values;
  hipsparseStatus_t status = hipsparseSpMatGetFormat(matrix, &format);
  if (*again) (void)hipsparseDestroySpMat(*again);
  *again = 0;
#define HIPIFY_THEN(call) \
  if (status == HIPSPARSE_STATUS_SUCCESS) status = hipsparse##call;
  if (status == HIPSPARSE_STATUS_SUCCESS && format == HIPSPARSE_FORMAT_CSR) {
    HIPIFY_THEN(ConstCsrGet(matrix, &rows, &columns, &count, &row_data, &column_data, &values, &row_type, &column_type,
                            &base, &type))
    HIPIFY_THEN(
        CreateConstCsr(again, rows, columns, count, row_data, column_data, values, row_type, column_type, base, type))
  } else {
    if (status == HIPSPARSE_STATUS_SUCCESS && format != HIPSPARSE_FORMAT_COO) status = HIPSPARSE_STATUS_NOT_SUPPORTED;
    HIPIFY_THEN(ConstCooGet(matrix, &rows, &columns, &count, &row_data, &column_data, &values, &row_type, &base, &type))
    HIPIFY_THEN(CreateConstCoo(again, rows, columns, count, row_data, column_data, values, row_type, base, type))
  }
  HIPIFY_THEN(SpMatGetAttribute(matrix, HIPSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill))
  HIPIFY_THEN(SpMatGetAttribute(matrix, HIPSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal))
  HIPIFY_THEN(SpMatSetAttribute((hipsparseSpMatDescr_t)*again, HIPSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill))
  HIPIFY_THEN(SpMatSetAttribute((hipsparseSpMatDescr_t)*again, HIPSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal))
#undef HIPIFY_THEN
  return status;
}

#define HIPIFY_LIST(...) __VA_ARGS__
#define HIPIFY_SOLVE_PARAMETERS(Kind, Dense, before)                                                  \
  hipsparseHandle_t handle, HIPIFY_LIST before, const void *alpha, hipsparseConstSpMatDescr_t matrix, \
      hipsparseConst##Dense##Descr_t in, hipsparse##Dense##Descr_t out, hipDataType type,             \
      hipsparse##Kind##Alg_t algorithm, cusparse##Kind##Descr_t solve
// `last` is what hipSPARSE's solve asks for beyond cuSPARSE's, and ignores.
#define HIPIFY_SOLVE(Kind, Dense, before, operations, last)                                                          \
  typedef struct cusparse##Kind##Descr {                                                                             \
    hipsparse##Kind##Descr_t theirs;                                                                                 \
    hipsparseConstSpMatDescr_t analysed;                                                                             \
  }* cusparse##Kind##Descr_t;                                                                                        \
  static inline hipsparseStatus_t cusparse##Kind##_createDescr(cusparse##Kind##Descr_t* solve) {                     \
    if (!solve) return HIPSPARSE_STATUS_INVALID_VALUE;                                                               \
    *solve = (cusparse##Kind##Descr_t)calloc(1, sizeof **solve);                                                     \
    return *solve ? hipsparse##Kind##_createDescr(&(*solve)->theirs) : HIPSPARSE_STATUS_ALLOC_FAILED;                \
  }                                                                                                                  \
  static inline hipsparseStatus_t cusparse##Kind##_destroyDescr(cusparse##Kind##Descr_t solve) {                     \
    if (solve && solve->analysed) (void)hipsparseDestroySpMat(solve->analysed);                                      \
    if (solve) (void)hipsparse##Kind##_destroyDescr(solve->theirs);                                                  \
    free(solve);                                                                                                     \
    return HIPSPARSE_STATUS_SUCCESS;                                                                                 \
  }                                                                                                                  \
  static inline hipsparseStatus_t cusparse##Kind##_bufferSize(HIPIFY_SOLVE_PARAMETERS(Kind, Dense, before),          \
                                                              size_t* bytes) {                                       \
    return hipsparse##Kind##_bufferSize(handle, HIPIFY_LIST operations, alpha, matrix, in, out, type, algorithm,     \
                                        solve ? solve->theirs : 0, bytes);                                           \
  }                                                                                                                  \
  static inline hipsparseStatus_t cusparse##Kind##_analysis(HIPIFY_SOLVE_PARAMETERS(Kind, Dense, before),            \
                                                            void* buffer) {                                          \
    const hipsparseStatus_t status =                                                                                 \
        solve ? hipifyDescribeAgain(&solve->analysed, matrix) : HIPSPARSE_STATUS_INVALID_VALUE;                      \
    if (status != HIPSPARSE_STATUS_SUCCESS) return status;                                                           \
    return hipsparse##Kind##_analysis(handle, HIPIFY_LIST operations, alpha, solve->analysed, in, out, type,         \
                                      algorithm, solve->theirs, buffer);                                             \
  }                                                                                                                  \
  static inline hipsparseStatus_t cusparse##Kind##_solve(HIPIFY_SOLVE_PARAMETERS(Kind, Dense, before)) {             \
    if (!matrix || !solve || !solve->analysed) return HIPSPARSE_STATUS_INVALID_VALUE;                                \
    return hipsparse##Kind##_solve(handle, HIPIFY_LIST operations, alpha, solve->analysed, in, out, type, algorithm, \
                                   solve->theirs HIPIFY_LIST last);                                                  \
  }
HIPIFY_SOLVE(SpSV, DnVec, (hipsparseOperation_t op), (op), ())
HIPIFY_SOLVE(SpSM, DnMat, (hipsparseOperation_t op_a, hipsparseOperation_t op_b), (op_a, op_b), (, 0))
#undef HIPIFY_SOLVE
#undef HIPIFY_SOLVE_PARAMETERS
#undef HIPIFY_LIST
#endif

#endif
