// wmma as kernels use it: sums carried round a loop that each warp leaves in its own time, and scaled by element.
// The emulator gets the instructions for the halves of gfx1100's registers wrong.
// clang: -Xclang -target-feature -Xclang -real-true16
#include <mma.h>

#include "check.h"

using namespace nvcuda;

constexpr int warps = 5, tile = 16, area = tile * tile;

__global__ void accumulate(float* out, const half* a, const half* b, half addend) {
  const int warp = threadIdx.x / 32;
  wmma::fragment<wmma::matrix_a, tile, tile, tile, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, tile, tile, tile, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, tile, tile, tile, float> sums, old;
  static_assert(decltype(left)::num_elements == 16 && decltype(sums)::num_elements == 8, "as on NVIDIA");
  wmma::fill_fragment(sums, 1);
  for (int step = 0; step <= warp * 3 % warps; ++step) {
    wmma::load_matrix_sync(left, a + step * area, tile);
    wmma::load_matrix_sync(right, b + warp * area, tile);
    for (int i = 0; i < left.num_elements; ++i) left.x[i] = left.x[i] + addend;
    wmma::mma_sync(sums, left, right, sums);
  }
  wmma::load_matrix_sync(old, out + warp * area, tile, wmma::mem_row_major);
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] = (warp + 1) * sums.x[i] + old.x[i];
  wmma::store_matrix_sync(out + warp * area, sums, tile, wmma::mem_row_major);
}

__global__ void fill_and_round(int* sums, float* rounded) {
  typedef wmma::experimental::precision::s4 Nibble;
  wmma::fragment<wmma::matrix_a, 8, 8, 32, Nibble, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 8, 8, 32, Nibble, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 8, 8, 32, int> product;
  wmma::fill_fragment(left, -3);
  wmma::fill_fragment(right, 2);
  wmma::fill_fragment(product, 1000);
  wmma::mma_sync(product, left, right, product);
  wmma::store_matrix_sync(sums, product, 8, wmma::mem_row_major);
  if (threadIdx.x < 2) rounded[threadIdx.x] = wmma::__float_to_tf32(rounded[threadIdx.x]);
}

int main() {
  half *a = shared_array<half>(warps * area), *b = shared_array<half>(warps * area);
  float* out = shared_array<float>(warps * area);
  for (int i = 0; i < warps * area; ++i) a[i] = __float2half(i % 7 - 3), b[i] = __float2half(i % 11 - 5), out[i] = i;
  accumulate<<<1, 32 * warps>>>(out, a, b, __float2half(1));
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < warps * area; ++i) {
    const int warp = i / area, row = i % area / tile, column = i % tile;
    int sum = 1;
    for (int step = 0; step <= warp * 3 % warps; ++step)
      for (int k = 0; k < tile; ++k) sum += ((step * area + row * tile + k) % 7 - 2) * ((warp * area + k * tile + column) % 11 - 5);
    CHECK_EQ(out[i], (warp + 1) * sum + i);
  }

  int* sums = shared_array<int>(64);
  out[0] = -(1 + 0x1p-11f), out[1] = 1 + 0x1p-12f;
  fill_and_round<<<1, 32>>>(sums, out);
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < 64; ++i) CHECK_EQ(sums[i], 1000 - 32 * 6);
  CHECK_EQ(out[0], -(1 + 0x1p-10f));
  CHECK_EQ(out[1], 1);
  return finish();
}
