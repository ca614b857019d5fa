// What happens round each `kernel<<<...>>>(...)`.
//
// clang hands a launch's configuration to the last function declared under the name __hipPushCallConfiguration.
// The temporary that ours takes as a default argument lives until the launch has been made, and sees how it went.
#ifndef HIPIFY_LAUNCH_H
#define HIPIFY_LAUNCH_H
#if defined(__HIP__) && defined(__clang__)

#include <stdio.h>

#ifdef HIPIFY_HAS_KERNEL_COPIES
#include <hipify/runtime/kernel_copies.h>
#endif

// CUDA's second argument counts blocks on a multiprocessor, and clang's counts wavefronts on one of its four units.
#define HIPIFY_LAUNCH_BOUNDS(...)                                                     \
  __attribute__((amdgpu_flat_work_group_size(1, ::hipify::most_threads(__VA_ARGS__)), \
                 amdgpu_waves_per_eu(::hipify::least_wavefronts(__VA_ARGS__))))

extern "C++" {
namespace hipify {

constexpr unsigned most_threads(unsigned threads, unsigned = 0, unsigned = 0) { return threads ? threads : 1024; }

constexpr unsigned wavefronts_on_a_unit(unsigned threads) {
#if defined(__GFX8__) || defined(__GFX9__)
  return threads > 8 * 256 ? 0 : (threads + 255) / 256;  // nvcc too ignores what no multiprocessor holds
#else
  return threads > 8 * 256 ? 0 : (threads + 127) / 128;
#endif
}
constexpr unsigned least_wavefronts(unsigned threads, unsigned blocks = 0, unsigned = 0) {
  return blocks > 1 ? wavefronts_on_a_unit(threads * blocks) : 0;
}

class LaunchWatch {
 public:
  LaunchWatch() {}
  ~LaunchWatch() {
    hipifyKeepLastError();
    if (is_malformed_) (void)hipifyRecordError(hipErrorInvalidConfiguration);
    if (exceeded_limit_ && hipPeekAtLastError() != hipSuccess) explain(exceeded_limit_);
  }

  void begin(dim3 grid, dim3 block, size_t shared_bytes) {
    hipifyKeepLastError();
    const unsigned long long threads = 1ull * block.x * block.y * block.z;
    is_malformed_ = !grid.x || !grid.y || !grid.z || !threads || threads > 1024;
    if (is_malformed_) return;
    if ((1ull * grid.x * block.x) >> 32) exceeded_limit_ = "2^32 threads or more along x";
    if (shared_bytes > 64 * 1024) exceeded_limit_ = "that much shared memory";
  }

 private:
  // CUDA would have run the kernel, so the program may well not check.
  static void explain(const char* limit) {
    static int count;
    if (__atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) == 0)
      fprintf(stderr, "hipify: a kernel was not launched: this AMD GPU cannot give it %s\n", limit);
  }

  bool is_malformed_ = false;
  const char* exceeded_limit_ = nullptr;
};

typedef hipError_t (*PushConfiguration)(dim3, dim3, size_t, hipStream_t);

}  // namespace hipify

static inline hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                    hipStream_t stream = nullptr,
                                                    hipify::LaunchWatch&& watch = hipify::LaunchWatch()) {
#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
  if (!stream) stream = hipStreamPerThread;
#endif
  watch.begin(grid, block, shared_bytes);
  return static_cast<hipify::PushConfiguration>(__hipPushCallConfiguration)(grid, block, shared_bytes, stream);
}
}

#elif !defined(HIPIFY_LAUNCH_BOUNDS)
#define HIPIFY_LAUNCH_BOUNDS(...)
#endif
#endif
