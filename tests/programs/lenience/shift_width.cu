// Undefined in C++; PTX's shl and shr clamp the count, and bit readers lean on that.
#include "check.h"
__global__ void fields(const int* widths, unsigned long long word, unsigned long long* out) {
  int n = widths[threadIdx.x];
  out[threadIdx.x] = word & ((1ull << n) - 1);
  out[2 + threadIdx.x] = word >> n;
}
// Constants too, which a compiler folds early. nvcc's PTX for these has the values below.
#define LOW_ONES(count) ((1 << (count)) - 1)
template <int Count>
__device__ unsigned low_ones() { return (1u << Count) - 1; }
__global__ void folded(unsigned* out, unsigned value) {
  const unsigned mask = LOW_ONES(32);
  out[0] = low_ones<32>(), out[1] = low_ones<4>(), out[2] = mask, out[3] = -8 >> 32, out[4] = 1ull << 64;
  out[5] = value <<= 33;
}
int main() {
  auto* constants = zeros<unsigned>(6);
  folded<<<1, 1>>>(constants, 5);
  const unsigned *got = download(constants, 6), wanted[] = {~0u, 15, ~0u, ~0u, 0, 0};
  for (int i = 0; i < 6; ++i) CHECK_EQ(got[i], wanted[i]);
  int widths[] = {8, 64};
  auto* out = zeros<unsigned long long>(4);
  fields<<<1, 2>>>(upload(widths, 2), 0x1234, out);
  auto* h = download(out, 4);
  CHECK_THAT("low 8", h[0], 0x34); CHECK_THAT("low 64", h[1], 0x1234);
  CHECK_THAT("rest after 8", h[2], 0x12); CHECK_THAT("rest after 64", h[3], 0);
  return finish();
}
