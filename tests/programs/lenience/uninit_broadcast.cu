// Only the leader sets a value, and a helper broadcasts it.
// Passing the unset copies is undefined in C++; it is the usual idiom, and nvcc keeps the branch.
#include "check.h"
__device__ int from_lane(int value, int lane) { return __shfl_sync(0xffffffff, value, lane); }
__global__ void reserve(int* next, int* slots) {
  int lane = threadIdx.x % 32, base;
  if (lane == 0) base = atomicAdd(next, 32);
  base = from_lane(base, 0);
  slots[threadIdx.x] = base + lane;
}
int main() {
  int *next = zeros<int>(1), *slots = zeros<int>(64);
  reserve<<<1, 64>>>(next, slots);
  CHECK_THAT("reserved", *download(next, 1), 64);
  int *h = download(slots, 64), sum = 0;
  for (int i = 0; i < 64; ++i) sum += h[i];
  CHECK_THAT("sum of slots", sum, 63 * 32);
  return finish();
}
