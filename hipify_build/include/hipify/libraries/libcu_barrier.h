// <cuda/barrier>, <cuda/latch> and <cuda/semaphore> on ROCm, for host and device code.
#ifndef HIPIFY_LIBCU_BARRIER_H
#define HIPIFY_LIBCU_BARRIER_H

#include <hipify/libraries/libcu_namespace.h>
#include <hipify/warp/copy.h>
#include <hipify/warp/phases.h>

extern "C++" {
#include <new>

namespace hipify {
namespace libcu {
template <class Duration>
__host__ __device__ double nanoseconds_in(const Duration& time) {
  return 1e9 * time.count() * Duration::period::num / Duration::period::den;
}

// A barrier with no completion function takes eight bytes, as CUDA's does.
template <class Function, bool = ::std::is_empty<Function>::value && ::std::is_default_constructible<Function>::value>
struct Completion {
  Function function;
  Completion() = default;
  __host__ __device__ constexpr Completion(Function given) : function(given) {}
  __host__ __device__ void complete() { function(); }
};
template <class Function>
struct Completion<Function, true> {
  Completion() = default;
  __host__ __device__ constexpr Completion(Function) {}
  __host__ __device__ void complete() { Function()(); }
};
typedef Phases<::HIPIFY_LIBCU::thread_scope_system>::Nothing NoCompletion;
}  // namespace libcu
}  // namespace hipify

namespace HIPIFY_LIBCU {

template <thread_scope Scope, class Function = ::hipify::libcu::NoCompletion>
class barrier : ::hipify::libcu::Completion<Function> {
  typedef ::hipify::Phases<Scope> Phases;
  uint64_t word_;

  __host__ __device__ uint64_t count_in(ptrdiff_t count, ptrdiff_t dropped) {
    return Phases::arrive(word_, count, dropped, [this] { this->complete(); });
  }

 public:
  typedef uint64_t arrival_token;

  barrier() = default;
  barrier(const barrier&) = delete;
  barrier& operator=(const barrier&) = delete;
  __host__ __device__ constexpr barrier(ptrdiff_t count, Function function = Function())
      : ::hipify::libcu::Completion<Function>(function), word_(Phases::start(count)) {}

  friend __host__ __device__ void init(barrier* place, ptrdiff_t count) { new (place) barrier(count); }
  friend __host__ __device__ void init(barrier* place, ptrdiff_t count, Function function) {
    new (place) barrier(count, function);
  }

  static __host__ __device__ constexpr ptrdiff_t(max)() { return Phases::most; }
  __host__ __device__ arrival_token arrive(ptrdiff_t count = 1) { return count_in(count, 0); }
  __host__ __device__ void arrive_and_drop() { count_in(1, 1); }
  __host__ __device__ void arrive_and_wait() { wait(arrive()); }
  __host__ __device__ void wait(arrival_token token) const { wait_parity(Phases::parity(token)); }
  __host__ __device__ void wait_parity(bool parity) const { Phases::wait(word_, parity); }

  template <class Duration>
  __host__ __device__ bool try_wait_for(arrival_token token, const Duration& time) const {
    return try_wait_parity_for(Phases::parity(token), time);
  }
  template <class Duration>
  __host__ __device__ bool try_wait_parity_for(bool parity, const Duration& time) const {
    return Phases::wait_for(word_, parity, ::hipify::libcu::nanoseconds_in(time));
  }
};

namespace device {
__device__ inline uint64_t* barrier_native_handle(barrier<thread_scope_block>& barrier) {
  return reinterpret_cast<uint64_t*>(&barrier);
}
}  // namespace device

template <thread_scope Scope>
class latch {
  atomic<ptrdiff_t, Scope> pending_;

 public:
  __host__ __device__ constexpr latch(ptrdiff_t count) : pending_(count) {}

  static __host__ __device__ constexpr ptrdiff_t(max)() { return PTRDIFF_MAX; }
  __host__ __device__ void count_down(ptrdiff_t count = 1) { pending_.fetch_sub(count, memory_order_release); }
  __host__ __device__ bool try_wait() const { return pending_.load(memory_order_acquire) == 0; }
  __host__ __device__ void wait() const {
    ::hipify::libcu::wait_until([this] { return try_wait(); });
  }
  __host__ __device__ void arrive_and_wait(ptrdiff_t count = 1) { count_down(count), wait(); }
};

template <thread_scope Scope, ptrdiff_t Most = INT32_MAX>
class counting_semaphore {
  atomic<typename ::std::conditional<(Most > INT32_MAX), ptrdiff_t, int>::type, Scope> available_;

 public:
  __host__ __device__ constexpr counting_semaphore(ptrdiff_t count = 0) : available_(count) {}

  static __host__ __device__ constexpr ptrdiff_t(max)() { return Most; }
  __host__ __device__ void release(ptrdiff_t count = 1) { available_.fetch_add(count, memory_order_release); }
  __host__ __device__ bool try_acquire() {
    for (auto seen = available_.load(memory_order_relaxed); seen > 0;)
      if (available_.compare_exchange_strong(seen, seen - 1, memory_order_acquire)) return true;
    return false;
  }
  __host__ __device__ void acquire() {
    ::hipify::libcu::wait_until([this] { return try_acquire(); });
  }
  template <class Duration>
  __host__ __device__ bool try_acquire_for(const Duration& time) {
    return ::hipify::libcu::wait_at_most(::hipify::libcu::nanoseconds_in(time), [this] { return try_acquire(); });
  }
};

template <thread_scope Scope>
using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std {
template <class Function = ::hipify::libcu::NoCompletion>
using barrier = ::HIPIFY_LIBCU::barrier<thread_scope_system, Function>;
typedef ::HIPIFY_LIBCU::latch<thread_scope_system> latch;
template <ptrdiff_t Most = INT32_MAX>
using counting_semaphore = ::HIPIFY_LIBCU::counting_semaphore<thread_scope_system, Most>;
typedef counting_semaphore<1> binary_semaphore;
}  // namespace std

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  __host__ __device__ explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

template <class Size>
struct hipify_alignment : ::std::integral_constant<size_t, 1> {};
template <size_t Alignment>
struct hipify_alignment<aligned_size_t<Alignment>> : ::std::integral_constant<size_t, Alignment> {};

// The last argument is a barrier or a pipeline, whose next arrival or commit publishes the copy.
template <class Size, class Sync>
__host__ __device__ async_contract_fulfillment memcpy_async(void* to, const void* from, Size bytes, Sync&) {
  ::hipify::copy_share<hipify_alignment<Size>::value>(0, 1, to, from, bytes);
  return async_contract_fulfillment::none;
}

template <class Group, class Size, class Sync>
__host__ __device__ async_contract_fulfillment memcpy_async(const Group& group, void* to, const void* from, Size bytes,
                                                            Sync&) {
  ::hipify::copy_share<hipify_alignment<Size>::value>(group.thread_rank(), group.size(), to, from, bytes);
  return async_contract_fulfillment::none;
}

}  // namespace HIPIFY_LIBCU
}
#endif
