// All extern __shared__ arrays start at one address (programming guide), which is 16-byte aligned in practice.
#include "check.h"
extern __shared__ char as_bytes[];
extern __shared__ double as_doubles[];
__global__ void views(int n, int* out) {
  __shared__ char flags[3];
  flags[threadIdx.x % 3] = 1;
  as_doubles[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[0] = ((double*)as_bytes)[n] + flags[n % 3];
}
__global__ void sums(int n, int* out) {
  __shared__ int count;
  extern __shared__ char pool[];
  double* total = (double*)pool;
  if (threadIdx.x == 0) count = n, *total = 0;
  __syncthreads();
  if (threadIdx.x == 0) out[1] = (size_t)pool % 16;
  if ((size_t)pool % 8 == 0) atomicAdd(total, 1.0);
  __syncthreads();
  out[2] = *total + count;
}
int main() {
  int* out = zeros<int>(3);
  views<<<1, 32, 256>>>(5, out);
  sums<<<1, 32, 256>>>(5, out);
  int* h = download(out, 3);
  CHECK_THAT("through the other view", h[0], 6); CHECK_THAT("address modulo 16", h[1], 0); CHECK_THAT("total", h[2], 37);
  return finish();
}
