// A producer warp and a consumer warp pass values through a one-slot mailbox; each role is a function.
#include "check.h"
struct Mailbox { volatile int full; volatile int data[32]; };
__device__ void produce(Mailbox& box, int rounds) {
  for (int r = 0; r < rounds; ++r) {
    while (box.full) {}
    box.data[threadIdx.x % 32] = r + 1;
    __threadfence_block(); __syncwarp();
    if (threadIdx.x % 32 == 0) box.full = 1;
    __syncwarp();
  }
}
__device__ int consume(Mailbox& box, int rounds) {
  int sum = 0;
  for (int r = 0; r < rounds; ++r) {
    while (!box.full) {}
    __threadfence_block();
    sum += box.data[threadIdx.x % 32];
    __syncwarp();
    if (threadIdx.x % 32 == 0) box.full = 0;
    __syncwarp();
  }
  return sum;
}
__global__ void pipeline(int rounds, int* out) {
  __shared__ Mailbox box;
  if (threadIdx.x == 0) box.full = 0;
  __syncthreads();
  if (threadIdx.x < 32) produce(box, rounds);
  else out[threadIdx.x - 32] = consume(box, rounds);
}
int main() {
  int* out = zeros<int>(32);
  pipeline<<<1, 64>>>(4, out);
  int* h = download(out, 32);
  for (int i = 0; i < 32; ++i) CHECK_THAT("sum", h[i], 10);
  return finish();
}
