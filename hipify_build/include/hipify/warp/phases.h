// An arrive-and-wait barrier in one 64-bit word: the ground of cuda::barrier, of awbarrier and of PTX's mbarrier.
#ifndef HIPIFY_PHASES_H
#define HIPIFY_PHASES_H

#include <hipify/libraries/libcu_atomic.h>
#include <stdint.h>

extern "C++" {
namespace hipify {

// From the lowest bit: the arrivals still pending, those expected in each phase, and the phase's number.
// A token is the word as it was just before an arrival.
template <::HIPIFY_LIBCU::thread_scope Scope>
struct Phases {
  static constexpr unsigned bits = 21, most = (1u << 20) - 1;

  struct Nothing {
    __host__ __device__ void operator()() const {}
  };

  static __host__ __device__ constexpr uint64_t start(uint64_t count) { return count << bits | count; }
  static __host__ __device__ unsigned pending(uint64_t token) { return token & most; }
  static __host__ __device__ bool parity(uint64_t token) { return token >> 2 * bits & 1; }

  // Arrives `count` times, and leaves the later phases `dropped` times. The last to come starts the next phase.
  template <class Completion = Nothing>
  static __host__ __device__ uint64_t arrive(uint64_t& word, uint64_t count, uint64_t dropped = 0,
                                             Completion&& completion = Completion()) {
    const ::HIPIFY_LIBCU::atomic_ref<uint64_t, Scope> atomic(word);
    const uint64_t token = atomic.fetch_sub(dropped << bits | count, ::std::memory_order_acq_rel);
    if (pending(token) == count) {
      completion();
      const uint64_t expected = pending(token >> bits) - dropped;
      atomic.store(((token >> 2 * bits) + 1) << 2 * bits | start(expected), ::std::memory_order_release);
    }
    return token;
  }

  static __host__ __device__ bool has_ended(const uint64_t& word, bool phase_parity) {
    const ::HIPIFY_LIBCU::atomic_ref<uint64_t, Scope> atomic(const_cast<uint64_t&>(word));
    return parity(atomic.load(::std::memory_order_acquire)) != phase_parity;
  }

  static __host__ __device__ void wait(const uint64_t& word, bool phase_parity) {
    libcu::wait_until([&] { return has_ended(word, phase_parity); });
  }

  static __host__ __device__ bool wait_for(const uint64_t& word, bool phase_parity, double nanoseconds) {
    return libcu::wait_at_most(nanoseconds, [&] { return has_ended(word, phase_parity); });
  }
};

}  // namespace hipify
}
#endif
