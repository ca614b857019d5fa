// A function reached by pointer has a 4 KiB frame. No recursion, so ptxas sizes the stack.
#include "check.h"
typedef int (*Filter)(int, int);
__device__ __noinline__ int windowed(int seed, int n) {
  int window[1024];
  for (int i = 0; i < n; ++i) window[i * 33 % 1024] = seed + i;
  __syncthreads();
  int sum = 0;
  for (int i = n - 1; i >= 0; --i) sum += window[i * 33 % 1024];
  return sum;
}
__device__ __noinline__ int plain(int seed, int) { return seed; }
__device__ Filter filters[] = {plain, windowed};
__global__ void apply(int which, int n, int* out) { out[threadIdx.x] = filters[which](threadIdx.x * 100, n); }
int main() {
  int* out = zeros<int>(128);
  apply<<<1, 128>>>(1, 1024, out);
  int* h = download(out, 128);
  for (int i = 0; i < 128; ++i) CHECK_THAT("sum", h[i], i * 100 * 1024 + 1023 * 512);
  return finish();
}
