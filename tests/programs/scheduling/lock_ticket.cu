// A fair lock in one file, taken by one lane of each warp.
#include "check.h"
struct Turnstile { unsigned next; volatile unsigned serving; };
__global__ void count(Turnstile* t, volatile int* total) {
  if (threadIdx.x % 32 == 0) {
    unsigned ticket = atomicAdd(&t->next, 1);
    while (t->serving != ticket) {}
    __threadfence();
    *total += 1;
    __threadfence();
    t->serving = ticket + 1;
  }
}
int main() {
  int* total = zeros<int>(1);
  count<<<2, 128>>>(zeros<Turnstile>(1), total);
  CHECK_THAT("total", *download(total, 1), 8);
  return finish();
}
