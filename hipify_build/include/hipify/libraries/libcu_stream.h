// <cuda/stream_ref>. NVIDIA's own loads NVIDIA's driver, so this one serves beside the rest of real libcu++ too.
#ifndef HIPIFY_LIBCU_STREAM_H
#define HIPIFY_LIBCU_STREAM_H

#include <hipify/libraries/libcu_namespace.h>
#include <hipify/runtime/api.h>

extern "C++" {
#include <cstddef>
#include <stdexcept>

namespace HIPIFY_LIBCU {

class stream_ref {
  hipStream_t stream_ = nullptr;

  static void check(hipError_t status) {
    if (status == hipSuccess) return;
    (void)hipGetLastError();
#ifdef __EXCEPTIONS
    throw ::std::runtime_error(hipGetErrorString(status));
#else
    __builtin_abort();
#endif
  }

 public:
  typedef hipStream_t value_type;

  stream_ref() = default;
  constexpr stream_ref(hipStream_t stream) noexcept : stream_(stream) {}
  stream_ref(int) = delete;
  stream_ref(::std::nullptr_t) = delete;

  constexpr hipStream_t get() const noexcept { return stream_; }
  friend constexpr bool operator==(stream_ref a, stream_ref b) noexcept { return a.stream_ == b.stream_; }
  friend constexpr bool operator!=(stream_ref a, stream_ref b) noexcept { return a.stream_ != b.stream_; }

  void sync() const { check(hipStreamSynchronize(stream_)); }
  void wait() const { sync(); }
  bool is_done() const {
    const hipError_t status = hipStreamQuery(stream_);
    return status != hipErrorNotReady && (check(status), true);
  }
  bool ready() const { return is_done(); }
  int priority() const {
    int result = 0;
    check(hipStreamGetPriority(stream_, &result));
    return result;
  }
};

}  // namespace HIPIFY_LIBCU
}
#endif
