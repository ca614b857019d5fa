// PTX's sixteen numbered barriers. AMD has one, for the whole block, so these count warps in shared memory.
#ifndef HIPIFY_NAMED_BARRIERS_H
#define HIPIFY_NAMED_BARRIERS_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipify/warp/lanes.h>

extern "C" __device__ unsigned long long hipify_dispatch_id() __asm("llvm.amdgcn.dispatch.id");

extern "C++" {
namespace hipify {
namespace named_barrier {

// Nothing clears shared memory when a block starts. So the counts are valid only while `owner` holds this block's
// stamp, and locked only while `holder` does.
struct State {
  unsigned long long holder, owner;
  unsigned threads, votes, last_votes, round;
};

__device__ __forceinline__ State& state_of(unsigned id) {
  __shared__ State states[16];
  return states[id % 16];
}

// Never zero, and different for each block of each launch.
__device__ __forceinline__ unsigned long long block_stamp() {
  const unsigned long long packet = (unsigned long long)__builtin_amdgcn_dispatch_ptr();
  const unsigned long long block = (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return ((hipify_dispatch_id() << 24 ^ packet) * 0x9e3779b97f4a7c15ull + block) << 1 | 1;
}

// Adds one warp, and returns the round that it joined.
__device__ __forceinline__ unsigned join(State& state, unsigned threads, unsigned votes) {
  if (state.owner != block_stamp()) state.owner = block_stamp(), state.threads = state.votes = state.round = 0;
  const unsigned round = state.round;
  state.threads += 32;
  state.votes += votes;
  if (state.threads >= threads) {
    state.last_votes = state.votes;
    state.threads = state.votes = 0;
    __hip_atomic_store(&state.round, round + 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
  }
  return round;
}

// Both warps of a wavefront have arrived by the time this returns, so neither waits for ever on the other.
__device__ __forceinline__ unsigned arrive(State& state, unsigned threads, unsigned votes) {
  const unsigned leader = wavefront::first(Warp32::to_lanes(Warp32::ballot(~0u, true)));
  const unsigned long long stamp = block_stamp();
  unsigned round = 0;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  for (bool pending = wavefront::lane() == leader; wavefront::ballot(pending);) {
    if (pending &&
        __hip_atomic_exchange(&state.holder, stamp, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) != stamp) {
      round = join(state, threads, votes);
      __hip_atomic_store(&state.holder, 0ull, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
      pending = false;
    }
  }
  return wavefront::read(round, leader, Warp32::group());
}

// Returns the votes of all who took part.
__device__ __forceinline__ unsigned pass(State& state, unsigned threads, unsigned votes) {
  const unsigned round = arrive(state, threads, votes);
  while (__hip_atomic_load(&state.round, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) == round)
    __builtin_amdgcn_s_sleep(1);
  return state.last_votes;
}

}  // namespace named_barrier

// `threads` is how many take part, counted in whole warps.
__device__ __forceinline__ void barrier_arrive(unsigned id, unsigned threads) {
  named_barrier::arrive(named_barrier::state_of(id), threads, 0);
}

__device__ __forceinline__ unsigned barrier_popc(unsigned id, unsigned threads, bool vote) {
  return named_barrier::pass(named_barrier::state_of(id), threads, wavefront::count(Warp32::ballot(~0u, vote)));
}

__device__ __forceinline__ void barrier_sync(unsigned id, unsigned threads) {
  named_barrier::pass(named_barrier::state_of(id), threads, 0);
}
__device__ __forceinline__ bool barrier_or(unsigned id, unsigned threads, bool vote) {
  return barrier_popc(id, threads, vote) != 0;
}
__device__ __forceinline__ bool barrier_and(unsigned id, unsigned threads, bool vote) {
  return !barrier_or(id, threads, !vote);
}

}  // namespace hipify

__device__ __forceinline__ void __barrier_sync(unsigned) { __syncthreads(); }
__device__ __forceinline__ void __barrier_sync_count(unsigned id, unsigned threads) {
  hipify::barrier_sync(id, threads);
}
}
#endif
#endif
