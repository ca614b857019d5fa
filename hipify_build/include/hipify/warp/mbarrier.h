// cuda_awbarrier.h and its primitives on ROCm. PTX's mbarrier instructions become these too.
#ifndef HIPIFY_MBARRIER_H
#define HIPIFY_MBARRIER_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipify/warp/phases.h>

extern "C++" {
typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

namespace hipify {
typedef Phases<::HIPIFY_LIBCU::thread_scope_block> BlockPhases;
// PTX names a barrier by an address of any type.
__device__ inline uint64_t& mbarrier_at(void* address) { return *static_cast<uint64_t*>(address); }
}  // namespace hipify

__device__ inline uint32_t __mbarrier_maximum_count() { return hipify::BlockPhases::most; }
__device__ inline void __mbarrier_init(void* barrier, uint32_t count) {
  const ::HIPIFY_LIBCU::atomic_ref<uint64_t, ::HIPIFY_LIBCU::thread_scope_block> word(hipify::mbarrier_at(barrier));
  word.store(hipify::BlockPhases::start(count), ::std::memory_order_relaxed);
}
__device__ inline void __mbarrier_inval(void*) {}
__device__ inline __mbarrier_token_t __mbarrier_arrive(void* barrier, uint32_t count = 1) {
  return hipify::BlockPhases::arrive(hipify::mbarrier_at(barrier), count);
}
__device__ inline __mbarrier_token_t __mbarrier_arrive_and_drop(void* barrier, uint32_t count = 1) {
  return hipify::BlockPhases::arrive(hipify::mbarrier_at(barrier), count, count);
}
__device__ inline uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return hipify::BlockPhases::pending(token);
}
__device__ inline bool __mbarrier_test_wait_parity(void* barrier, bool parity) {
  return hipify::BlockPhases::has_ended(hipify::mbarrier_at(barrier), parity);
}
__device__ inline bool __mbarrier_test_wait(void* barrier, __mbarrier_token_t token) {
  return __mbarrier_test_wait_parity(barrier, hipify::BlockPhases::parity(token));
}
__device__ inline bool __mbarrier_try_wait_parity(void* barrier, bool parity, uint32_t nanoseconds) {
  return hipify::BlockPhases::wait_for(hipify::mbarrier_at(barrier), parity, nanoseconds);
}
__device__ inline bool __mbarrier_try_wait(void* barrier, __mbarrier_token_t token, uint32_t nanoseconds) {
  return __mbarrier_try_wait_parity(barrier, hipify::BlockPhases::parity(token), nanoseconds);
}

namespace nvcuda {
namespace experimental {

class awbarrier {
  typedef ::hipify::BlockPhases Shared;
  __mbarrier_t word_;

 public:
  struct arrival_token {
    __mbarrier_token_t value;
    __device__ uint32_t pending_count() const { return Shared::pending(value); }
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  static __host__ __device__ constexpr uint32_t(max)() { return Shared::most; }
  __device__ arrival_token arrive() { return {__mbarrier_arrive(&word_)}; }
  __device__ arrival_token arrive_and_drop() { return {__mbarrier_arrive_and_drop(&word_)}; }
  __device__ void wait(arrival_token token) { Shared::wait(word_, Shared::parity(token.value)); }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __device__ bool try_wait(arrival_token token, uint32_t time) {
    return __mbarrier_try_wait(&word_, token.value, time);
  }
  __device__ bool try_wait_parity(bool parity, uint32_t time) { return Shared::wait_for(word_, parity, time); }
  __device__ bool timed_wait(arrival_token token, uint32_t cycles) { return try_wait(token, cycles); }
  __device__ bool timed_wait_parity(bool parity, uint32_t cycles) { return try_wait_parity(parity, cycles); }
};

__device__ inline void init(awbarrier* barrier, uint32_t count) { __mbarrier_init(barrier, count); }
__device__ inline void inval(awbarrier*) {}

}  // namespace experimental
}  // namespace nvcuda
}
#endif
#endif
