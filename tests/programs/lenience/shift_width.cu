// Undefined in C++; PTX's shl and shr clamp the count, and bit readers lean on that.
#include "check.h"
__global__ void fields(const int* widths, unsigned long long word, unsigned long long* out) {
  int n = widths[threadIdx.x];
  out[threadIdx.x] = word & ((1ull << n) - 1);
  out[2 + threadIdx.x] = word >> n;
}
int main() {
  int widths[] = {8, 64};
  auto* out = zeros<unsigned long long>(4);
  fields<<<1, 2>>>(upload(widths, 2), 0x1234, out);
  auto* h = download(out, 4);
  CHECK_THAT("low 8", h[0], 0x34); CHECK_THAT("low 64", h[1], 0x1234);
  CHECK_THAT("rest after 8", h[2], 0x12); CHECK_THAT("rest after 64", h[3], 0);
  return finish();
}
