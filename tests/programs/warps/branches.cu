// Warps that go separate ways and still meet, though on AMD two of them may share a wavefront.
#include <cooperative_groups.h>

#include <cuda/barrier>

#include "check.h"
#include "patterns.h"

#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int threads = 128;

__global__ void different_barriers(int* out) {
  __shared__ int first[threads], second[threads];
  const int t = threadIdx.x, warp = t >> 5;
  if (warp == 0) {
    const int own = 1000 + t;
    int* row = out + t;
    first[t] = own;
    __syncthreads();
    second[t] = first[t + 32] + own;
    __syncthreads();
    *row = second[t + 32];
  } else if (warp % 2) {
    float own = 2000 + t, unused_later = own;
    first[t] = unused_later;
    __syncthreads();
    own += first[(t + 32) % threads];
    second[t] = own;
    __syncthreads();
    out[t] = second[(t + 32) % threads];
  } else {
    first[t] = 3000 + t;
    __syncthreads();
    second[t] = first[t + 32] + first[t];
    cooperative_groups::this_thread_block().sync();
    out[t] = second[t + 32];
  }
}

__global__ void some_return_early(int* out, int count) {
  __shared__ int values[threads];
  const int t = threadIdx.x;
  values[t] = -1;
  __syncthreads();
  if (t >= count) {
    values[t] = 7;
    return;
  }
  values[t] = t;
  __syncthreads();
  out[t] = values[threads - 1 - t];
}

__device__ int swap_halves(bool is_first) {
  __shared__ int values[64];
  auto all = cooperative_groups::this_thread_block();
  int other;
  if (is_first) {
    values[threadIdx.x] = threadIdx.x;
    all.sync();
    other = values[threadIdx.x + 32];
  } else {
    values[threadIdx.x] = -threadIdx.x;
    all.sync();
    other = values[threadIdx.x - 32];
  }
  return other;
}

__global__ void role_as_an_argument(int* out) { out[threadIdx.x] = swap_halves(threadIdx.x < blockDim.x / 2); }

__global__ void some_wait_and_return(int* out) {
  __shared__ int values[threads];
  const int t = threadIdx.x;
  if (t >= 96) {
    values[t] = 7;
    __syncthreads();
    return;
  }
  values[t] = t;
  __syncthreads();
  out[t] = values[threads - 1 - t];
}

__global__ void one_waits_for_the_other(int* out) {
  __shared__ volatile int ready, message;
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) ready = 0, init(&barrier, threads);
  __syncthreads();
  if (threadIdx.x == 0) {
    while (!ready) {}
    out[0] = message;
  } else if (threadIdx.x == 32) {
    message = 41;
    __threadfence_block();
    ready = 1;
  }
  __syncthreads();
  if (threadIdx.x / 32 != 1) {
    barrier.arrive_and_wait();
    if (threadIdx.x == 5) out[1] = message;
  } else {
    message = 42;
    (void)barrier.arrive();
  }
}

// From before __syncwarp: the last warp relies on running in step.
__global__ void volatile_reduction(int* out) {
  __shared__ int sums[threads];
  const int t = threadIdx.x;
  sums[t] = t;
  __syncthreads();
  if (t < 64) sums[t] += sums[t + 64];
  __syncthreads();
  volatile int* unordered = sums;
  if (t < 32)
    for (int step = 32; step; step /= 2) unordered[t] += unordered[t + step];
  if (t == 0) out[2] = sums[0];
}

__global__ void votes_in_branches(unsigned* out) {
  const int t = threadIdx.x;
  const unsigned odd = __ballot_sync(0xffffffff, t % 2);
  if (t / 32 == 1) out[t] = __ballot_sync(0xffffffff, t % 4 == 0);
  else if (t % 2) out[t] = __ballot_sync(odd, t % 32 < 8) + __all_sync(odd, t % 2);
}

// The odd and the even warps each have a barrier of their own.
__global__ void numbered_barriers(int* out) {
  __shared__ int ring[threads];
  int value = threadIdx.x;
  for (int round = 0; round < 19; ++round) {
    ring[threadIdx.x] = value;
    __barrier_sync_count(1 + threadIdx.x / 32 % 2, 64);
    value = ring[threadIdx.x ^ 64];
    __barrier_sync_count(1 + threadIdx.x / 32 % 2, 64);
  }
  out[blockIdx.x * threads + threadIdx.x] = value;
}

int first_value(int t) { return t % threads + (t % threads < 32 ? 1000 : t / 32 % 2 ? 2000 : 3000); }

int main() {
  int *met = shared_array<int>(threads), *left = shared_array<int>(threads), *told = shared_array<int>(3);
  int* swapped = shared_array<int>(2 * threads);
  unsigned* votes = shared_array<unsigned>(threads);
  different_barriers<<<1, threads>>>(met);
  some_return_early<<<1, threads>>>(left, 96);
  int *halves = shared_array<int>(64), *waited = shared_array<int>(threads);
  role_as_an_argument<<<1, 64>>>(halves);
  some_wait_and_return<<<1, threads>>>(waited);
  one_waits_for_the_other<<<1, threads>>>(told);
  volatile_reduction<<<1, threads>>>(told);
  votes_in_branches<<<1, threads>>>(votes);
  numbered_barriers<<<2, threads>>>(swapped);
  CHECK_OK(cudaDeviceSynchronize());

  for (int t = 0; t < threads; ++t) {
    CHECK_EQ(met[t], first_value(t + 32) + first_value(t + 64));
    CHECK_EQ(left[t], t < 32 ? 7 : t < 96 ? threads - 1 - t : 0);
    CHECK_EQ(waited[t], left[t]);
    CHECK_EQ(halves[t % 64], t % 64 < 32 ? -32 - t % 64 : t % 64 - 32);
    CHECK_EQ(votes[t], t / 32 == 1 ? 0x11111111u : t % 2 ? 0xabu : 0);
    CHECK_EQ(swapped[threads + t], t ^ 64);
  }
  CHECK_EQ(told[0], 41);
  CHECK_EQ(told[1], 42);
  CHECK_EQ(told[2], 127 * 64);
  patterns::check();
  return finish();
}
