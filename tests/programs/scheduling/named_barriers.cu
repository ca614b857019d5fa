// The PTX manual's producer and consumer pattern (bar.arrive, bar.sync), through two small wrappers.
#include "check.h"
__device__ __forceinline__ void wait_at(int id) { asm volatile("bar.sync %0, 64;" ::"r"(id) : "memory"); }
__device__ __forceinline__ void pass_by(int id) { asm volatile("bar.arrive %0, 64;" ::"r"(id) : "memory"); }
enum { FULL = 1, EMPTY = 2 };
__global__ void relay(int rounds, int* out) {
  __shared__ int slot[32];
  int lane = threadIdx.x % 32;
  if (threadIdx.x / 32 == 0) {
    for (int r = 0; r < rounds; ++r) { wait_at(EMPTY); slot[lane] = r + 1; __threadfence_block(); pass_by(FULL); }
  } else {
    int sum = 0;
    for (int r = 0; r < rounds; ++r) { pass_by(EMPTY); wait_at(FULL); sum += slot[31 - lane]; }
    out[lane] = sum;
  }
}
int main() {
  int* out = zeros<int>(32);
  relay<<<1, 64>>>(4, out);
  int* h = download(out, 32);
  for (int i = 0; i < 32; ++i) CHECK_THAT("sum", h[i], 10);
  return finish();
}
