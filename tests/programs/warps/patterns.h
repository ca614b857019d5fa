// Shuffles whose patterns the compiler knows, which become other instructions than those whose patterns it does not.
#pragma once

#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"

namespace patterns {

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

__device__ __forceinline__ int4 each_kind(int value, int operand, int width) {
  return {__shfl_sync(~0u, value, operand, width), __shfl_up_sync(~0u, value, operand, width),
          __shfl_down_sync(~0u, value, operand, width), __shfl_xor_sync(~0u, value, operand, width)};
}

__device__ __noinline__ bool is_as_usual(int4 got, int operand, int width) {
  const int4 wanted = each_kind(rank() + 1, operand, width);
  return got.x == wanted.x && got.y == wanted.y && got.z == wanted.z && got.w == wanted.w;
}

// `zero` keeps the usual form's pattern unknown, even to a compiler that looks across calls.
template <int Width, int... Operands>
__global__ void fixed(int zero, int* wrong) {
  const bool are_right[] = {is_as_usual(each_kind(rank() + 1, Operands, Width), Operands + zero, Width)...};
  for (bool is_right : are_right) atomicAdd(wrong, !is_right);
}

struct Results {
  int sum, scan, neighbour, group_scan, least;
  float most;
};

// `threadIdx.x % 32` is the lane in some blocks, and in others it is not.
__global__ void collectives(Results* out) {
  const int x = threadIdx.x % 32, value = rank() * rank() % 101;
  int sum = value, scan = value;
  float most = value % 3 ? value : NAN;
  for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (x == 0) out[rank()].sum = sum;
  for (int step = 1; step < 32; step *= 2) {
    const int earlier = __shfl_up_sync(~0u, scan, step);
    if (x >= step) scan += earlier;
    most = fmaxf(most, __shfl_xor_sync(~0u, most, step));
  }
  Results& mine = out[rank()];
  mine.scan = scan, mine.most = most, mine.neighbour = __shfl_sync(~0u, value, x ^ 1);
  namespace cg = cooperative_groups;
  mine.group_scan = cg::inclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), value);
  if (rank() % 64 != 37) mine.least = __reduce_min_sync(rank() / 32 % 2 ? ~0x20u : ~0u, value);
}

__global__ void ragged(int* out) { out[threadIdx.x] = __reduce_add_sync(~0u, threadIdx.x); }

// CUDA promises nothing of a lane that has left, but programs count on zero.
__global__ void early_leavers(int* out) {
  int sum = out[threadIdx.x];
  if (threadIdx.x >= 43 || !sum) return;
  for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
  out[threadIdx.x] = sum;
}

void check_warp(const Results* got, int first, int row) {
  int values[32], sums[32], scans[32], least = 101, most = 0, total = 0;
  for (int lane = 0; lane < 32; ++lane) values[lane] = sums[lane] = scans[lane] = (first + lane) * (first + lane) % 101;
  for (int step = 16; step; step /= 2)
    for (int lane = 0; lane < 32; ++lane) sums[lane] += sums[lane + step < 32 ? lane + step : lane];
  for (int step = 1; step < 32; step *= 2)
    for (int lane = 31; lane >= 0; --lane)
      if ((first + lane) % row % 32 >= step) scans[lane] += scans[lane >= step ? lane - step : lane];
  for (int lane = 0; lane < 32; ++lane) {
    if (values[lane] % 3 && values[lane] > most) most = values[lane];
    if ((first + lane) % 64 != 37 && values[lane] < least) least = values[lane];
  }
  for (int lane = 0; lane < 32; ++lane) {
    const int x = (first + lane) % row % 32;
    CHECK_EQ(got[lane].sum, x ? 0 : sums[lane]);
    CHECK_EQ(got[lane].scan, scans[lane]);
    CHECK_EQ(got[lane].neighbour, values[x ^ 1]);
    CHECK_EQ(got[lane].group_scan, total += values[lane]);
    CHECK_EQ(got[lane].least, (first + lane) % 64 == 37 ? 0 : least);
    CHECK_EQ(got[lane].most, most);
  }
}

void check() {
  int* counts = shared_array<int>(46);
  fixed<32, 1, 2, 4, 8, 15, 16, 21><<<1, 96>>>(0, counts + 45);
  fixed<16, 1, 4, 7><<<1, 96>>>(0, counts + 45);
  fixed<4, 1, 3><<<1, 32>>>(0, counts + 45);
  ragged<<<1, 45>>>(counts);
  CHECK_OK(cudaDeviceSynchronize());
  for (int thread = 0; thread < 46; ++thread) CHECK_EQ(counts[thread], thread < 32 ? 496 : thread < 45 ? 494 : 0);
  int* ones = shared_array<int>(64);
  for (int thread = 0; thread < 64; ++thread) ones[thread] = 1;
  early_leavers<<<1, 64>>>(ones);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(ones[32], 11);
  for (dim3 block : {dim3(32), dim3(96), dim3(32, 3), dim3(48, 2), dim3(16, 6), dim3(3, 32)}) {
    Results* results = shared_array<Results>(96);
    collectives<<<1, block>>>(results);
    CHECK_OK(cudaDeviceSynchronize());
    for (int first = 0; first < int(block.x * block.y); first += 32) check_warp(results + first, first, block.x);
  }
}

}  // namespace patterns
