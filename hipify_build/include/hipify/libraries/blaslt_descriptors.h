// cuBLASLt's descriptors. They only hold what they are told, so they can live on the stack, as its Init calls allow.
#ifndef HIPIFY_BLASLT_DESCRIPTORS_H
#define HIPIFY_BLASLT_DESCRIPTORS_H

#include <stdlib.h>
#include <string.h>

#include <hipify/libraries/blas.h>
#include <hipify/libraries/generated/blaslt_types.h>

extern "C++" {
namespace hipify {
namespace blaslt {

template <class Attribute, int Count>
struct descriptor {
  uint64_t values[Count];
  uint64_t given;  // a bit for each attribute that the program has set

  void put(Attribute attribute, int64_t value) { values[attribute] = value; }
  bool has(Attribute attribute) const { return given >> attribute & 1; }
  int narrow(Attribute attribute) const { return static_cast<int32_t>(values[attribute]); }
};

// The size of each attribute's value, or 0 for one that nothing here can honour.

inline size_t size_of(cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE:
    case CUBLASLT_MATRIX_LAYOUT_ORDER:
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return 4;
    default: return hipify_to_cublasLtMatrixLayoutAttribute_t(attribute) < 0 ? 0 : 8;
  }
}

inline size_t size_of(cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return 1;
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
    case CUBLASLT_MATMUL_DESC_POINTER_MODE:
    case CUBLASLT_MATMUL_DESC_TRANSA:
    case CUBLASLT_MATMUL_DESC_TRANSB:
    case CUBLASLT_MATMUL_DESC_TRANSC:
    case CUBLASLT_MATMUL_DESC_EPILOGUE:
    case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET:
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE:
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
    case CUBLASLT_MATMUL_DESC_A_SCALE_MODE:
    case CUBLASLT_MATMUL_DESC_B_SCALE_MODE: return 4;
    default: return hipify_to_cublasLtMatmulDescAttributes_t(attribute) < 0 ? 0 : 8;
  }
}

// All but the workspace narrow a search among NVIDIA's kernels, and change no result.
inline size_t size_of(cublasLtMatmulPreferenceAttributes_t attribute) {
  if (attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES || attribute == CUBLASLT_MATMUL_PREF_IMPL_MASK) return 8;
  return static_cast<unsigned>(attribute) < CUBLASLT_MATMUL_PREF_IMPL_MASK ? 4 : 0;
}

inline size_t size_of(cublasLtMatrixTransformDescAttributes_t attribute) {
  return static_cast<unsigned>(attribute) <= CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB ? 4 : 0;
}

template <class Descriptor, class Attribute>
cublasStatus_t set(Descriptor* it, Attribute attribute, const void* value, size_t bytes) {
  if (!size_of(attribute)) return CUBLAS_STATUS_NOT_SUPPORTED;
  if (!it || !value || bytes != size_of(attribute)) return CUBLAS_STATUS_INVALID_VALUE;
  it->put(attribute, 0);
  memcpy(it->values + attribute, value, bytes);
  it->given |= uint64_t(1) << attribute;
  return CUBLAS_STATUS_SUCCESS;
}

// With no room for the value, it tells the size.
template <class Descriptor, class Attribute>
cublasStatus_t get(const Descriptor* it, Attribute attribute, void* value, size_t bytes, size_t* written) {
  if (!size_of(attribute)) return CUBLAS_STATUS_NOT_SUPPORTED;
  if (!it || (bytes ? !value || bytes != size_of(attribute) : !written)) return CUBLAS_STATUS_INVALID_VALUE;
  if (written) *written = size_of(attribute);
  if (bytes) memcpy(value, it->values + attribute, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Descriptor, class... Values>
cublasStatus_t create(Descriptor** it, cublasStatus_t (*init)(Descriptor*, Values...), Values... values) {
  if (!it) return CUBLAS_STATUS_INVALID_VALUE;
  *it = static_cast<Descriptor*>(malloc(sizeof **it));
  return *it ? init(*it, values...) : CUBLAS_STATUS_ALLOC_FAILED;
}

}  // namespace blaslt
}  // namespace hipify

#define HIPIFY_DESCRIPTOR(Name, Attribute, count)                                                               \
  struct Name##Opaque_t : ::hipify::blaslt::descriptor<Attribute, count> {};                                    \
  typedef Name##Opaque_t* Name##_t;                                                                             \
  inline cublasStatus_t Name##Destroy(Name##_t it) { return free(it), CUBLAS_STATUS_SUCCESS; }                  \
  inline cublasStatus_t Name##SetAttribute(Name##_t it, Attribute attribute, const void* value, size_t bytes) { \
    return ::hipify::blaslt::set(it, attribute, value, bytes);                                                  \
  }                                                                                                             \
  inline cublasStatus_t Name##GetAttribute(Name##_t it, Attribute attribute, void* value, size_t bytes,         \
                                           size_t* written) {                                                   \
    return ::hipify::blaslt::get(it, attribute, value, bytes, written);                                         \
  }
HIPIFY_DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t,
                  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET + 1)
HIPIFY_DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, CUBLASLT_MATMUL_DESC_B_SCALE_MODE + 1)
HIPIFY_DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, CUBLASLT_MATMUL_PREF_IMPL_MASK + 1)
HIPIFY_DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t,
                  CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB + 1)
#undef HIPIFY_DESCRIPTOR

// Most attributes start as 0: column order, no transposes, and scalars on the host.

inline cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t it, hipDataType type, uint64_t rows,
                                               uint64_t columns, int64_t leading) {
  if (!it) return CUBLAS_STATUS_INVALID_VALUE;
  *it = cublasLtMatrixLayoutOpaque_t();
  it->put(CUBLASLT_MATRIX_LAYOUT_TYPE, type);
  it->put(CUBLASLT_MATRIX_LAYOUT_ROWS, rows);
  it->put(CUBLASLT_MATRIX_LAYOUT_COLS, columns);
  it->put(CUBLASLT_MATRIX_LAYOUT_LD, leading);
  it->put(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1);
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t it, cublasComputeType_t compute, hipDataType scale) {
  if (!it) return CUBLAS_STATUS_INVALID_VALUE;
  *it = cublasLtMatmulDescOpaque_t();
  it->put(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute);
  it->put(CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale);
  it->put(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT);
  it->put(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, -1);
  it->put(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, -1);
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t it) {
  if (!it) return CUBLAS_STATUS_INVALID_VALUE;
  *it = cublasLtMatmulPreferenceOpaque_t();
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatrixTransformDescInit(cublasLtMatrixTransformDesc_t it, hipDataType scale) {
  if (!it) return CUBLAS_STATUS_INVALID_VALUE;
  *it = cublasLtMatrixTransformDescOpaque_t();
  it->put(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, scale);
  return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* it, hipDataType type, uint64_t rows,
                                                 uint64_t columns, int64_t leading) {
  return ::hipify::blaslt::create(it, cublasLtMatrixLayoutInit, type, rows, columns, leading);
}
inline cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* it, cublasComputeType_t compute,
                                               hipDataType scale) {
  return ::hipify::blaslt::create(it, cublasLtMatmulDescInit, compute, scale);
}
inline cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* it) {
  return ::hipify::blaslt::create(it, cublasLtMatmulPreferenceInit);
}
inline cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t* it, hipDataType scale) {
  return ::hipify::blaslt::create(it, cublasLtMatrixTransformDescInit, scale);
}
}
#endif
