// The lock is in another unit. Taking it has a usual name, and giving it up has not.
// nvcc: -rdc=true
// hipcc: -fgpu-rdc
#include "check.h"
__device__ void acquire(int* gate);
__device__ void give_back(int* gate);
__global__ void count(int* gate, volatile int* total) {
  if (threadIdx.x % 32 == 0) {
    acquire(gate);
    *total += 1;
    give_back(gate);
  }
}
int main() {
  int* p = zeros<int>(2);
  count<<<2, 128>>>(p, p + 1);
  CHECK_THAT("total", download(p, 2)[1], 8);
  return finish();
}
