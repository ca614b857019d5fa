// Waits in the forms that no pattern of words would know.
#include <cooperative_groups.h>

#include "check.h"

namespace cg = cooperative_groups;
constexpr int threads = 64;

struct Held {
  int* word;
  __device__ explicit Held(int* given) : word(given) {
  again:
    if (atomicMax(word, 1)) goto again;
    __threadfence();
  }
  __device__ ~Held() { __threadfence(), atomicMin(word, 0); }
};

__global__ void guard_object(int* word, volatile int* out) {
  Held held(word);
  *out += 1;
}

__global__ void for_a_tile(int* word, volatile int* out) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  for (int has = 0; !has; has = tile.shfl(has, 0))
    if (tile.thread_rank() == 0) has = !atomicCAS(word, 0, 1);
  out[tile.thread_rank()] += tile.shfl_xor(tile.thread_rank(), 1);
  __threadfence();
  tile.sync();
  if (tile.thread_rank() == 0) atomicExch(word, 0);
}

__global__ void losers_wait_for_the_winner(int* word, volatile int* out) {
  if (atomicCAS(word, 0, 1) == 0) {
    out[threads] = 42;
    __threadfence();
    atomicExch(word, 2);
  } else {
    while (atomicAdd(word, 0) != 2);
  }
  out[threadIdx.x] = out[threads];
}

__global__ void last_goes_first(volatile int* turn, volatile int* out) {
  while (*turn != threads - 1 - threadIdx.x);
  out[threadIdx.x] = *turn;
  *turn += 1;
}

struct Role {
  __device__ virtual int play(volatile int* flag) = 0;
};
struct Listener : Role {
  __device__ int play(volatile int* flag) override {
    while (!*flag);
    return *flag;
  }
};
struct Speaker : Role {
  __device__ int play(volatile int* flag) override { return *flag = 9, -1; }
};

__global__ void behind_virtual_calls(volatile int* flag, int* out) {
  Listener listener;
  Speaker speaker;
  Role* volatile roles[] = {&listener, &speaker};
  out[threadIdx.x] = roles[threadIdx.x == 5]->play(flag);
}

__global__ void roles_in_a_switch(int rounds, int* out) {
  __shared__ int slots[2][32];
  const int lane = threadIdx.x % 32;
  switch (threadIdx.x / 32) {
    case 0:
      for (int round = 0; round < rounds; ++round) slots[round % 2][lane] = lane + round, __syncthreads();
      break;
    default:
      for (int round = 0; round < rounds; ++round) __syncthreads(), out[lane] += slots[round % 2][31 - lane];
  }
}

template <class... Leading>
int* result_of(void (*kernel)(Leading...)) {
  int* out = zeros<int>(threads + 1);
  kernel<<<1, threads>>>(zeros<int>(1), out);
  return download(out, threads + 1);
}

int main() {
  CHECK_EQ(result_of(guard_object)[0], threads);
  const int *tiles = result_of(for_a_tile), *heard = result_of(losers_wait_for_the_winner);
  const int *turns = result_of(last_goes_first), *played = result_of(behind_virtual_calls);
  int* sums = zeros<int>(32);
  roles_in_a_switch<<<1, threads>>>(5, sums);
  sums = download(sums, 32);
  for (int t = 0; t < threads; ++t) {
    CHECK_EQ(tiles[t % 8], 8 * (t % 8 ^ 1));
    CHECK_EQ(heard[t], 42);
    CHECK_EQ(turns[t], threads - 1 - t);
    CHECK_EQ(played[t], t == 5 ? -1 : 9);
    CHECK_EQ(sums[t % 32], 5 * (31 - t % 32) + 10);
  }
  return finish();
}
