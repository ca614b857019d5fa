// cublasLt.h on ROCm. Each call restates its problem for hipBLASLt, which takes every matrix of a product to be in
// column order, and its scalars to be on the host and of the compute type, whatever it is told.
#ifndef HIPIFY_BLASLT_H
#define HIPIFY_BLASLT_H

// The order matters: hipBLASLt includes hipBLAS, which must be set up first.
#include <hipify/libraries/blaslt_descriptors.h>

// hipBLASLt reads this, whose global namespace `internal` is ambiguous after `using namespace cub`.
#if defined(HIPIFY_HIP) && __has_include(<hip/hip_fp8.h>)
#define internal hipify_fp8_internal
#include <hip/hip_fp8.h>
#undef internal
#endif
#include <hipblaslt/hipblaslt.h>

extern "C++" {
#include <map>
#include <mutex>
#include <utility>
#include <vector>

typedef struct {
  uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
  int reserved[4];
} cublasLtMatmulHeuristicResult_t;

namespace hipify {
namespace blaslt {

static_assert(sizeof(hipblasLtMatmulAlgo_t) <= sizeof(cublasLtMatmulAlgo_t), "an algorithm is kept in cuBLASLt's");

inline cublasStatus_t converted(hipblasStatus_t status) { return (cublasStatus_t)hipify_from_cublasStatus_t(status); }

// A cuBLAS handle serves cuBLASLt too, and hipBLAS's does not. So one that is not known here is given a partner.
struct handles {
  std::mutex lock;
  std::map<std::pair<void*, int>, hipblasLtHandle_t> by_device;
};

// It is never destroyed, as static objects may destroy their handles later.
__attribute__((visibility("default"))) inline handles& known() {
  static handles* all = new handles;
  return *all;
}

inline std::pair<void*, int> on_this_device(void* handle) {
  int device = 0;
  (void)hipGetDevice(&device);
  return {handle, device};
}

// hipBLASLt's descriptors for one call. After a failure, each step does nothing.
class call {
 public:
  explicit call(cublasLtHandle_t ours) : status_(ours ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED) {
    std::lock_guard<std::mutex> guard(known().lock);
    hipblasLtHandle_t& partner = known().by_device[on_this_device(ours)];
    if (is_sound() && !partner) status_ = hipblasLtCreate(&partner);
    handle = partner;
  }
  call(const call&) = delete;
  ~call() {
    for (hipblasLtMatrixLayout_t each : layouts)
      if (each) (void)hipblasLtMatrixLayoutDestroy(each);
    if (product) (void)hipblasLtMatmulDescDestroy(product);
  }

  bool is_sound() const { return status_ == HIPBLAS_STATUS_SUCCESS; }
  cublasStatus_t status() const { return converted(status_); }
  void require(bool holds, hipblasStatus_t failure = HIPBLAS_STATUS_NOT_SUPPORTED) {
    if (is_sound() && !holds) status_ = failure;
  }
  template <class Function, class... Arguments>
  void then(Function function, Arguments... arguments) {
    if (is_sound()) status_ = function(arguments...);
  }

  // A matrix in row order is its own transpose in column order.
  void describe(int place, cublasLtMatrixLayout_t ours, bool as_columns) {
    const uint64_t* values = ours->values;
    const int order = ours->narrow(CUBLASLT_MATRIX_LAYOUT_ORDER);
    uint64_t rows = values[CUBLASLT_MATRIX_LAYOUT_ROWS], columns = values[CUBLASLT_MATRIX_LAYOUT_COLS];
    require(order == CUBLASLT_ORDER_COL || order == CUBLASLT_ORDER_ROW);
    if (as_columns && order == CUBLASLT_ORDER_ROW) std::swap(rows, columns);
    then(hipblasLtMatrixLayoutCreate, layouts + place, hipDataType(ours->narrow(CUBLASLT_MATRIX_LAYOUT_TYPE)), rows,
         columns, int64_t(values[CUBLASLT_MATRIX_LAYOUT_LD]));
    for (auto attribute : {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                           CUBLASLT_MATRIX_LAYOUT_ORDER})
      if (ours->has(attribute) && !(as_columns && attribute == CUBLASLT_MATRIX_LAYOUT_ORDER))
        then(hipblasLtMatrixLayoutSetAttribute, layouts[place],
             hipblasLtMatrixLayoutAttribute_t(hipify_to_cublasLtMatrixLayoutAttribute_t(attribute)), values + attribute,
             size_of(attribute));
  }

  // A result in row order is computed as its transpose, for which A and B change places.
  void describe(cublasLtMatmulDesc_t given, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d) {
    require(given && a && b && d, HIPBLAS_STATUS_INVALID_VALUE);
    if (!is_sound()) return;
    cublasLtMatmulDescOpaque_t ours = *given;
    const int epilogue = ours.narrow(CUBLASLT_MATMUL_DESC_EPILOGUE),
              mode = ours.narrow(CUBLASLT_MATMUL_DESC_POINTER_MODE);
    has_alpha_vector = mode > CUBLASLT_POINTER_MODE_DEVICE;
    is_swapped = is_by_rows(d);
    if (!c) c = d;
    require(is_by_rows(c) == is_swapped && ours.narrow(CUBLASLT_MATMUL_DESC_TRANSC) == CUBLAS_OP_N);
    require(mode != CUBLASLT_POINTER_MODE_DEVICE_VECTOR);
    // hipBLASLt writes a matrix where cuBLASLt writes a mask of bits.
    require(epilogue != CUBLASLT_EPILOGUE_RELU_AUX && epilogue != CUBLASLT_EPILOGUE_RELU_AUX_BIAS);
    if (is_swapped) {
      // A vector would run along the wrong side.
      require(!has_alpha_vector && (epilogue == CUBLASLT_EPILOGUE_DEFAULT || epilogue == CUBLASLT_EPILOGUE_RELU ||
                                    epilogue == CUBLASLT_EPILOGUE_GELU));
      std::swap(a, b);
      exchange(ours, CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB);
      exchange(ours, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER);
      exchange(ours, CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_DESC_B_SCALE_MODE);
    }
    describe(0, a, true), describe(1, b, true), describe(2, c, true), describe(3, d, true);
    create_product(ours);
    set_operation(HIPBLASLT_MATMUL_DESC_TRANSA, ours.narrow(CUBLASLT_MATMUL_DESC_TRANSA), is_by_rows(a) != is_swapped);
    set_operation(HIPBLASLT_MATMUL_DESC_TRANSB, ours.narrow(CUBLASLT_MATMUL_DESC_TRANSB), is_by_rows(b) != is_swapped);
    const int32_t vector_mode = HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    if (has_alpha_vector)
      then(hipblasLtMatmulDescSetAttribute, product, HIPBLASLT_MATMUL_DESC_POINTER_MODE, &vector_mode,
           sizeof vector_mode);
    for (int number = CUBLASLT_MATMUL_DESC_EPILOGUE; number <= CUBLASLT_MATMUL_DESC_B_SCALE_MODE; ++number) {
      const auto attribute = cublasLtMatmulDescAttributes_t(number);
      const int theirs = hipify_to_cublasLtMatmulDescAttributes_t(number);
      if (ours.has(attribute) && theirs >= 0 && ours.narrow(attribute) != -1)
        then(hipblasLtMatmulDescSetAttribute, product, hipblasLtMatmulDescAttributes_t(theirs), ours.values + number,
             size_of(attribute));
    }
  }

  // Gives alpha or beta on the host, in `room`. Fetching one waits for the stream, which a capture cannot do.
  const void* scalar(double* room, const void* given, bool is_on_device, hipStream_t stream) {
    hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
    const size_t bytes = scale_ == HIP_R_16F ? 2 : scale_ == HIP_R_64F ? 8 : 4;
    require(given, HIPBLAS_STATUS_INVALID_VALUE);
    if (is_on_device)
      require(hipStreamIsCapturing(stream, &capture) == hipSuccess && capture == hipStreamCaptureStatusNone);
    if (!is_sound()) return room;
    if (is_on_device)
      require(hipMemcpyWithStream(room, given, bytes, hipMemcpyDefault, stream) == hipSuccess,
              HIPBLAS_STATUS_EXECUTION_FAILED);
    else
      memcpy(room, given, bytes);
    if (scale_ == HIP_R_16F) {
      __half narrow;
      memcpy(static_cast<void*>(&narrow), room, bytes);
      const float wide = __half2float(narrow);
      memcpy(room, &wide, sizeof wide);
    }
    return room;
  }

  hipblasLtHandle_t handle;
  hipblasLtMatmulDesc_t product = nullptr;
  hipblasLtMatrixLayout_t layouts[4] = {};
  bool is_swapped = false, has_alpha_vector = false;

 private:
  static bool is_by_rows(cublasLtMatrixLayout_t it) {
    return it->narrow(CUBLASLT_MATRIX_LAYOUT_ORDER) == CUBLASLT_ORDER_ROW;
  }

  static void exchange(cublasLtMatmulDescOpaque_t& it, cublasLtMatmulDescAttributes_t a,
                       cublasLtMatmulDescAttributes_t b) {
    std::swap(it.values[a], it.values[b]);
    if (it.has(a) != it.has(b)) it.given ^= uint64_t(1) << a | uint64_t(1) << b;
  }

  // hipBLASLt sums halves in single precision only, which loses nothing.
  void create_product(const cublasLtMatmulDescOpaque_t& ours) {
    auto compute = hipblasComputeType_t(
        hipifyPlainComputeType((cublasComputeType_t)ours.narrow(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE)));
    if (compute == HIPBLAS_COMPUTE_16F) compute = HIPBLAS_COMPUTE_32F;
    const hipDataType wanted = compute == HIPBLAS_COMPUTE_64F   ? HIP_R_64F
                               : compute == HIPBLAS_COMPUTE_32I ? HIP_R_32I
                                                                : HIP_R_32F;
    scale_ = hipDataType(ours.narrow(CUBLASLT_MATMUL_DESC_SCALE_TYPE));
    require(scale_ == wanted || (scale_ == HIP_R_16F && wanted == HIP_R_32F && !has_alpha_vector));
    then(hipblasLtMatmulDescCreate, &product, compute, wanted);
  }

  void set_operation(hipblasLtMatmulDescAttributes_t attribute, int operation, bool is_flipped) {
    require(hipify_to_cublasOperation_t(operation) >= 0, HIPBLAS_STATUS_INVALID_VALUE);
    const int32_t theirs =
        (operation != CUBLAS_OP_N) != is_flipped ? HIPBLAS_OP_T : HIPBLAS_OP_N;  // no type is complex
    then(hipblasLtMatmulDescSetAttribute, product, attribute, &theirs, sizeof theirs);
  }

  hipblasStatus_t status_;
  hipDataType scale_ = HIP_R_32F;
};

}  // namespace blaslt
}  // namespace hipify

inline cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  namespace lt = ::hipify::blaslt;
  hipblasLtHandle_t made;
  const hipblasStatus_t status = handle ? hipblasLtCreate(&made) : HIPBLAS_STATUS_INVALID_VALUE;
  std::lock_guard<std::mutex> guard(lt::known().lock);
  if (status == HIPBLAS_STATUS_SUCCESS)
    *handle = static_cast<cublasLtHandle_t>(lt::known().by_device[lt::on_this_device(made)] = made);
  return lt::converted(status);
}

inline cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  namespace lt = ::hipify::blaslt;
  std::lock_guard<std::mutex> guard(lt::known().lock);
  auto& all = lt::known().by_device;
  for (auto each = all.lower_bound({handle, 0}); each != all.end() && each->first.first == handle;
       each = all.erase(each))
    if (each->second && each->second != handle) (void)hipblasLtDestroy(each->second);
  return lt::converted(hipblasLtDestroy(handle));
}

inline cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                                     cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                                     cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                                     cublasLtMatmulPreference_t preference, int wanted,
                                                     cublasLtMatmulHeuristicResult_t* results, int* found) {
  if (!preference || wanted < 1 || !results || !found) return CUBLAS_STATUS_INVALID_VALUE;
  ::hipify::blaslt::call it(handle);
  hipblasLtMatmulPreference_t limits = nullptr;
  std::vector<hipblasLtMatmulHeuristicResult_t> theirs(wanted);
  *found = 0;
  it.describe(product, a, b, c, d);
  it.then(hipblasLtMatmulPreferenceCreate, &limits);
  it.then(hipblasLtMatmulPreferenceSetAttribute, limits, HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
          preference->values + CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, sizeof(uint64_t));
  it.then(hipblasLtMatmulAlgoGetHeuristic, it.handle, it.product, it.layouts[0], it.layouts[1], it.layouts[2],
          it.layouts[3], limits, wanted, theirs.data(), found);
  if (limits) (void)hipblasLtMatmulPreferenceDestroy(limits);
  for (int index = 0; index < wanted; ++index) {
    results[index] = {{}, theirs[index].workspaceSize, CUBLAS_STATUS_NOT_INITIALIZED, theirs[index].wavesCount, {}};
    if (index < *found) results[index].state = ::hipify::blaslt::converted(theirs[index].state);
    memcpy(&results[index].algo, &theirs[index].algo, sizeof theirs[index].algo);
  }
  return it.status();
}

inline cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product, const void* alpha,
                                     const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                                     cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                                     cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                                     const cublasLtMatmulAlgo_t* algorithm, void* workspace, size_t workspace_bytes,
                                     hipStream_t stream) {
  ::hipify::blaslt::call it(handle);
  it.describe(product, a_layout, b_layout, c_layout, d_layout);
  if (!it.is_sound()) return it.status();
  const int mode = product->narrow(CUBLASLT_MATMUL_DESC_POINTER_MODE);
  const bool is_on_device = mode == CUBLASLT_POINTER_MODE_DEVICE;
  double scalars[2] = {};
  if (!it.has_alpha_vector) alpha = it.scalar(scalars, alpha, is_on_device, stream);
  if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) it.scalar(scalars + 1, beta, is_on_device, stream);
  if (it.is_swapped) std::swap(a, b);
  hipblasLtMatmulAlgo_t chosen;
  if (algorithm) memcpy(static_cast<void*>(&chosen), algorithm, sizeof chosen);
  it.then(hipblasLtMatmul, it.handle, it.product, alpha, a, it.layouts[0], b, it.layouts[1], scalars + 1, c ? c : d,
          it.layouts[2], d, it.layouts[3], algorithm ? &chosen : nullptr, workspace, workspace_bytes, stream);
  return it.status();
}

// hipBLASLt's transform does heed the order and the pointer mode.
inline cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t transform,
                                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                                              const void* beta, const void* b, cublasLtMatrixLayout_t b_layout, void* c,
                                              cublasLtMatrixLayout_t c_layout, hipStream_t stream) {
  if (!transform || !c_layout) return CUBLAS_STATUS_INVALID_VALUE;
  ::hipify::blaslt::call it(handle);
  hipblasLtMatrixTransformDesc_t theirs = nullptr;
  const cublasLtMatrixLayout_t layouts[] = {a_layout, b_layout, c_layout};
  for (int place = 0; place < 3; ++place)
    if (layouts[place]) it.describe(place, layouts[place], false);
  it.then(hipblasLtMatrixTransformDescCreate, &theirs,
          hipDataType(transform->narrow(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE)));
  it.require(transform->narrow(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE) <= CUBLASLT_POINTER_MODE_DEVICE);
  for (auto attribute : {CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA,
                         CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB}) {
    int32_t value = transform->narrow(attribute);
    if (attribute != CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE) value = hipify_to_cublasOperation_t(value);
    it.then(hipblasLtMatrixTransformDescSetAttribute, theirs, hipblasLtMatrixTransformDescAttributes_t(attribute),
            &value, sizeof value);
  }
  it.then(hipblasLtMatrixTransform, it.handle, theirs, alpha, a, it.layouts[0], beta, b, it.layouts[1], c,
          it.layouts[2], stream);
  if (theirs) (void)hipblasLtMatrixTransformDescDestroy(theirs);
  return it.status();
}

inline size_t cublasLtGetVersion() { return HIPIFY_CUBLAS_VERSION; }
inline size_t cublasLtGetCudartVersion() { return HIPIFY_CUDART_VERSION; }
inline const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
inline const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
}
#endif
