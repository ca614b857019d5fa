// A block reduction in which a warp that has no more work leaves the loop, hands its value over and ends.
#include "check.h"
__global__ void reduce(int* out) {
  __shared__ int cell[256];
  int t = threadIdx.x, mine = t, half = blockDim.x / 2;
  while (half >= 32 && t < half) {
    __syncthreads();
    mine += cell[t + half];
    half /= 2;
  }
  if (t >= 32) cell[t] = mine;
  else atomicAdd(out, mine);
}
int main() {
  int* out = zeros<int>(1);
  reduce<<<1, 256>>>(out);
  CHECK_THAT("sum", *download(out, 1), 255 * 128);
  return finish();
}
