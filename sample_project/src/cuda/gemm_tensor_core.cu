// A warp computes a 16 by 16 tile, on NVIDIA's Tensor Cores or AMD's matrix cores.
#include <mma.h>

#include <type_traits>

#include "cuda/gemm.h"
#include "cuda/pack.cuh"
#include "cuda/variant.h"

namespace fused_kernels {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int kTile = 16;
constexpr int kWarp = 32;
constexpr int kWarpsPerBlock = 4;

template <bool Transposed>
using Layout = std::conditional_t<Transposed, wmma::col_major, wmma::row_major>;

template <bool TransA, bool TransB>
__global__ void __launch_bounds__(kWarpsPerBlock* kWarp)
    gemm_tensor_core(__half* out, const __half* a, const __half* b, unsigned m, unsigned n, unsigned k) {
  __shared__ __align__(32) float staged[kWarpsPerBlock][kTile * kTile];
  const unsigned warp = threadIdx.x / kWarp, across = n / kTile, tiles = m / kTile * across;

  for (unsigned tile = blockIdx.x * kWarpsPerBlock + warp; tile < tiles; tile += gridDim.x * kWarpsPerBlock) {
    const unsigned top = tile / across * kTile, left = tile % across * kTile;
    wmma::fragment<wmma::accumulator, kTile, kTile, kTile, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (unsigned depth = 0; depth < k; depth += kTile) {
      wmma::fragment<wmma::matrix_a, kTile, kTile, kTile, __half, Layout<TransA>> a_tile;
      wmma::fragment<wmma::matrix_b, kTile, kTile, kTile, __half, Layout<TransB>> b_tile;
      wmma::load_matrix_sync(a_tile, a + (TransA ? depth * m + top : top * k + depth), TransA ? m : k);
      wmma::load_matrix_sync(b_tile, b + (TransB ? left * k + depth : depth * n + left), TransB ? k : n);
      wmma::mma_sync(sums, a_tile, b_tile, sums);
    }
    // Which lane holds which sum is unspecified, so they are rounded to half by way of shared memory.
    wmma::store_matrix_sync(staged[warp], sums, kTile, wmma::mem_row_major);
    __syncwarp();
    for (unsigned item = threadIdx.x % kWarp; item < kTile * kTile; item += kWarp) {
      assign(out[(top + item / kTile) * n + left + item % kTile], staged[warp][item]);
    }
    __syncwarp();
  }
}

bool supports(const Gemm& op) {
  return op.m % kTile == 0 && op.n % kTile == 0 && packable<__half, kTile>(op.k, op.a, op.b);
}

void launch(const Gemm& op) {
  const auto kernel = op.transa ? (op.transb ? gemm_tensor_core<true, true> : gemm_tensor_core<true, false>)
                                : (op.transb ? gemm_tensor_core<false, true> : gemm_tensor_core<false, false>);
  kernel<<<grid_for(op.m / kTile * (op.n / kTile), kWarpsPerBlock), kWarpsPerBlock * kWarp>>>(
      static_cast<__half*>(op.out), static_cast<const __half*>(op.a), static_cast<const __half*>(op.b), op.m, op.n,
      op.k);
}

}  // namespace

Variant<Gemm> tensor_core_gemm() { return {"tensor_core", "m, n and k are multiples of 16", supports, launch}; }

}  // namespace fused_kernels
