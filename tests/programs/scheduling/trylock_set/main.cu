// A retry loop round a container's try-lock operation. Needs sm_70's scheduling.
#include "check.h"
#include "set.cuh"
__global__ void fill(Set set) {
  int key = threadIdx.x;
  while (set.try_add(key) == Outcome::busy) {}
}
int main() {
  int* sizes = zeros<int>(4);
  fill<<<1, 64>>>(Set{{zeros<unsigned>(1)}, sizes, zeros<int>(256)});
  int* h = download(sizes, 4);
  for (int i = 0; i < 4; ++i) CHECK_THAT("bucket size", h[i], 16);
  return finish();
}
