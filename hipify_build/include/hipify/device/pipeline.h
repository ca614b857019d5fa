// cp.async, and cuda_pipeline.h with its primitives. As written here a copy is finished at once. In a loop, the device
// stage puts off the store until it is waited for.
#ifndef HIPIFY_PIPELINE_H
#define HIPIFY_PIPELINE_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipify/device/ptx.h>
#include <hipify/warp/copy.h>

extern "C++" {
namespace hipify {

#ifdef HIPIFY_GPU_PASS
typedef __attribute__((address_space(3))) void* SharedAddress;
#define HIPIFY_IN_SHARED __attribute__((address_space(3)))
#else
typedef void* SharedAddress;
#define HIPIFY_IN_SHARED
#endif

template <int Count>
struct Words {
  typedef unsigned type __attribute__((vector_size(4 * Count)));
};

// The stage knows these by name.
namespace late {

template <int Count>
HIPIFY_DEVICE_INLINE void store(SharedAddress to, typename Words<Count>::type words) {
  typedef HIPIFY_IN_SHARED typename Words<Count>::type __attribute__((may_alias)) Stored;
  *static_cast<Stored*>(to) = words;
}
HIPIFY_DEVICE_INLINE void commit() {}
// For all but so many of the latest groups; with -1, for copies that are in no group yet too.
HIPIFY_DEVICE_INLINE void wait(int) {}

}  // namespace late
#undef HIPIFY_IN_SHARED

template <int Count>
HIPIFY_DEVICE_INLINE void start_copy(void* to, const void* from, unsigned present) {
  typename Words<Count>::type words;
  ptx_copy_words<Count>(&words, from, present);
  late::store<Count>((SharedAddress)to, words);
}

// Writes 4, 8 or 16 bytes, of which those past `present` are zeros. That size is the alignment too.
HIPIFY_DEVICE_INLINE void ptx_start_copy(void* to, const void* from, unsigned size, unsigned present) {
  if (size == 4) return start_copy<1>(to, from, present);
  if (size == 8) return start_copy<2>(to, from, present);
  start_copy<4>(to, from, present);
}
HIPIFY_DEVICE_INLINE void ptx_commit_copies() { late::commit(); }
HIPIFY_DEVICE_INLINE void ptx_wait_for_copies(int pending) { late::wait(pending); }

}  // namespace hipify

__device__ __forceinline__ void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  hipify::ptx_start_copy(to, from, bytes, bytes - zeros);
}
__device__ __forceinline__ void __pipeline_commit() { hipify::late::commit(); }
__device__ __forceinline__ void __pipeline_wait_prior(size_t pending) { hipify::late::wait(pending < 8 ? pending : 8); }
__device__ __forceinline__ void __pipeline_arrive_on(void*) { hipify::late::wait(-1); }

namespace nvcuda {
namespace experimental {

class pipeline {
  size_t batches_ = 0;

 public:
  __device__ pipeline() {}
  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;

  __device__ size_t commit() { return __pipeline_commit(), batches_++; }
  __device__ void commit_and_wait() { wait(commit()); }
  __device__ void wait(size_t) { __pipeline_wait_prior(0); }
  template <unsigned Pending>
  __device__ void wait_prior() {
    __pipeline_wait_prior(Pending);
  }
  template <class Barrier>
  __device__ void arrive_on(Barrier&) {
    __pipeline_arrive_on(nullptr);
  }
};

template <size_t Count, class T>
__device__ auto segment(T* start) -> T (*)[Count] {
  return reinterpret_cast<T(*)[Count]>(start);
}

template <class T>
__device__ void memcpy_async(T& to, const T& from, pipeline&) {
  ::hipify::copy_share<alignof(T)>(0, 1, &to, &from, sizeof(T));
}

template <class T, size_t To, size_t From>
__device__ void memcpy_async(T (*to)[To], const T (*from)[From], pipeline&) {
  ::hipify::copy_share<alignof(T)>(0, 1, to, from, sizeof *from);
  __builtin_memset(static_cast<void*>(*to + From), 0, sizeof *to - sizeof *from);
}

}  // namespace experimental
}  // namespace nvcuda
}
#endif
#endif
