// A header scales an accumulator's rows in registers. The layout is unspecified, but attention kernels lean on it.
#include "check.h"
#include <mma.h>
#include "epilogue.cuh"
using namespace nvcuda;
__global__ void product(const float* scales, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(a, __float2half(1.f)); wmma::fill_fragment(b, __float2half(1.f)); wmma::fill_fragment(c, 0.f);
  wmma::mma_sync(c, a, b, c);
  scale_rows(c, scales);
  wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}
int main() {
  float scales[16];
  for (int i = 0; i < 16; ++i) scales[i] = i + 1;
  float* out = zeros<float>(256);
  product<<<1, 32>>>(upload(scales, 16), out);
  float* h = download(out, 256);
  for (int i = 0; i < 256; ++i) CHECK_THAT("element", h[i], 16 * (i / 16 + 1));
  return finish();
}
