// A large returned struct that a lambda captures. With clang 21, plain HIP loses what the lambda writes.
#include "check.h"
struct Big { int v[22]; };
__device__ Big make(int x) {
  Big b;
  [&] { for (int i = 0; i < 22; ++i) b.v[i] = x; }();
  return b;
}
__global__ void k(int* p) { *p = make(*p).v[0]; }
int main() {
  int* p; cudaMallocManaged(&p, 4); *p = 7;
  k<<<1, 1>>>(p); cudaDeviceSynchronize();
  CHECK_EQ(*p, 7);
  return finish();
}
