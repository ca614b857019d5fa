// Whole warps take roles whose barriers are in a header. The guide wants one __syncthreads for the block;
// PTX's bar.sync only needs each warp to be uniform, and warp-specialised kernels lean on that.
#include "check.h"
#include "roles.cuh"
__global__ void specialised(int tiles, int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) load_tiles(tile, tiles);
  else out[threadIdx.x - 32] = add_tiles(tile, tiles);
}
int main() {
  int* out = zeros<int>(96);
  specialised<<<1, 128>>>(4, out);
  int* h = download(out, 96);
  for (int i = 0; i < 96; ++i) CHECK_THAT("sum", h[i], 10);
  return finish();
}
