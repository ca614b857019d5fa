// Both arms of a branch reach a full-warp intrinsic, here through a helper.
// The programming guide allows this from sm_70.
#include "check.h"
__device__ int warp_total(int x) {
  for (int d = 16; d; d /= 2) x += __shfl_xor_sync(0xffffffff, x, d);
  return x;
}
__global__ void total(const int* in, int n, int* out) {
  int i = threadIdx.x;
  if (i < n) {
    out[i] = warp_total(in[i]);
  } else {
    out[i] = -warp_total(0);
  }
}
int main() {
  int in[32];
  for (int& x : in) x = 1;
  int* out = zeros<int>(32);
  total<<<1, 32>>>(upload(in, 32), 21, out);
  int* h = download(out, 32);
  for (int i = 0; i < 32; ++i) CHECK_THAT("total", h[i], i < 21 ? 21 : -21);
  return finish();
}
