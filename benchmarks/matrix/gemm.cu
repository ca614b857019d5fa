// One tiled half GEMM, c = a bᵀ with sums in float, and three ways to multiply the tiles that it has in shared memory.
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdio>

namespace wmma = nvcuda::wmma;

constexpr int threads = 256, depth = 32, pitch = depth + 8;  // the padding spreads a column over the banks
typedef half Line[pitch];

// The eight warps stand in two rows of four. Each has Side / 2 rows of the block's tile, and Side / 4 columns.
template <int Side>
struct WarpTile {
  static constexpr int rows = Side / 2, columns = Side / 4;
  const unsigned lane = threadIdx.x % 32, top = threadIdx.x / 128 * rows, left = threadIdx.x / 32 % 4 * columns;
};

template <int Side>
struct Wmma : WarpTile<Side> {
  static constexpr int down = Side / 32, across = Side / 64;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[down][across];

  __device__ Wmma() {
    for (auto& row : sums)
      for (auto& each : row) wmma::fill_fragment(each, 0);
  }
  __device__ void add(const Line* a, const Line* b) {
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> rows[down];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> columns[across];
      for (int m = 0; m < down; ++m) wmma::load_matrix_sync(rows[m], a[this->top + 16 * m] + k, pitch);
      for (int n = 0; n < across; ++n) wmma::load_matrix_sync(columns[n], b[this->left + 16 * n] + k, pitch);
#pragma unroll
      for (int i = 0; i < down * across; ++i) {
        const int m = i / across, n = i % across;
        wmma::mma_sync(sums[m][n], rows[m], columns[n], sums[m][n]);
      }
    }
  }
  __device__ void store(float* c, int width) {
#pragma unroll
    for (int i = 0; i < down * across; ++i) {
      float* corner = c + (this->top + i / across * 16) * width + this->left + i % across * 16;
      wmma::store_matrix_sync(corner, sums[i / across][i % across], width, wmma::mem_row_major);
    }
  }
};

__device__ inline void load_four_matrices(unsigned (&to)[4], const half* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

template <int Side>
struct MmaSync : WarpTile<Side> {
  static constexpr int down = Side / 32, across = Side / 32;
  float sums[down][across][4] = {};

  __device__ void add(const Line* a, const Line* b) {
    const unsigned lane = this->lane;
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      unsigned rows[down][4], columns[across / 2][4];
      for (int m = 0; m < down; ++m) load_four_matrices(rows[m], a[this->top + 16 * m + lane % 16] + k + lane / 16 * 8);
      for (int n = 0; n < across / 2; ++n)
        load_four_matrices(columns[n], b[this->left + 16 * n + lane / 16 * 8 + lane % 8] + k + lane / 8 % 2 * 8);
#pragma unroll
      for (int i = 0; i < down * across; ++i) {
        const int m = i / across, n = i % across;
        const unsigned *x = rows[m], *y = columns[n / 2] + n % 2 * 2;
        float* sum = sums[m][n];
        asm volatile(
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
      }
    }
  }
  __device__ void store(float* c, int width) {
    c += (this->top + this->lane / 4) * width + this->left + this->lane % 4 * 2;
#pragma unroll
    for (int i = 0; i < down * across * 4; ++i) {
      const int m = i / 4 / across, n = i / 4 % across;
      c[(16 * m + i % 4 / 2 * 8) * width + 8 * n + i % 2] = sums[m][n][i % 4];
    }
  }
};

template <class T, int Count>
using Vector = T __attribute__((ext_vector_type(Count)));

#ifdef __GFX11__
// For WMMA, where a wavefront is a warp.
template <int Side>
struct ByHand : WarpTile<Side> {
  static constexpr int down = Side / 32, across = Side / 64;
  typedef Vector<_Float16, 16> Operand __attribute__((aligned(16)));
  Vector<float, 8> sums[down][across] = {};

  __device__ void add(const Line* a, const Line* b) {
#pragma unroll
    for (int i = 0; i < 2 * down * across; ++i) {
      const int k = i / (down * across) * 16, m = i / across % down, n = i % across;
      const Operand x = *reinterpret_cast<const Operand*>(a[this->top + 16 * m + this->lane % 16] + k);
      const Operand y = *reinterpret_cast<const Operand*>(b[this->left + 16 * n + this->lane % 16] + k);
      sums[m][n] = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, y, sums[m][n]);
    }
  }
  __device__ void store(float* c, int width) {
    c += (this->top + this->lane / 16) * width + this->left + this->lane % 16;
#pragma unroll
    for (int i = 0; i < down * across * 8; ++i) {
      const int m = i / 8 / across, n = i / 8 % across;
      c[(16 * m + i % 8 * 2) * width + 16 * n] = sums[m][n][i % 8];
    }
  }
};
#elif defined(__GFX12__)
// For RDNA4's WMMA, where each half of a wavefront has half of a line.
template <int Side>
struct ByHand : WarpTile<Side> {
  static constexpr int down = Side / 32, across = Side / 64;
  typedef Vector<_Float16, 8> Operand;
  Vector<float, 8> sums[down][across] = {};

  __device__ void add(const Line* a, const Line* b) {
#pragma unroll
    for (int i = 0; i < 2 * down * across; ++i) {
      const int k = i / (down * across) * 16 + this->lane / 16 * 8, m = i / across % down, n = i % across;
      const Operand x = *reinterpret_cast<const Operand*>(a[this->top + 16 * m + this->lane % 16] + k);
      const Operand y = *reinterpret_cast<const Operand*>(b[this->left + 16 * n + this->lane % 16] + k);
      sums[m][n] = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x, y, sums[m][n]);
    }
  }
  __device__ void store(float* c, int width) {
    c += (this->top + this->lane / 16 * 8) * width + this->left + this->lane % 16;
#pragma unroll
    for (int i = 0; i < down * across * 8; ++i) {
      const int m = i / 8 / across, n = i / 8 % across;
      c[(16 * m + i % 8) * width + 16 * n] = sums[m][n][i % 8];
    }
  }
};
#else
// For MFMA. A wavefront has the tiles of both its warps, and a lane reads all its part of a line at once.
template <int Side>
struct ByHand {
  static constexpr int tiles = Side / 32;
  const unsigned lane = threadIdx.x % 64, top = threadIdx.x / 128 * Side / 2, left = threadIdx.x / 64 % 2 * Side / 2;
  Vector<float, 4> sums[tiles][tiles] = {};

  __device__ void add(const Line* a, const Line* b) {
    typedef Vector<_Float16, 8> Eight;
#pragma unroll
    for (int i = 0; i < tiles * tiles; ++i) {
      const int m = i / tiles, n = i % tiles;
      const Eight x = *reinterpret_cast<const Eight*>(a[top + 16 * m + lane % 16] + lane / 16 * 8);
      const Eight y = *reinterpret_cast<const Eight*>(b[left + 16 * n + lane % 16] + lane / 16 * 8);
      sums[m][n] = __builtin_amdgcn_mfma_f32_16x16x16f16(x.lo, y.lo, sums[m][n], 0, 0, 0);
      sums[m][n] = __builtin_amdgcn_mfma_f32_16x16x16f16(x.hi, y.hi, sums[m][n], 0, 0, 0);
    }
  }
  __device__ void store(float* c, int width) {
    c += (top + lane / 16 * 4) * width + left + lane % 16;
#pragma unroll
    for (int i = 0; i < tiles * tiles * 4; ++i) {
      const int m = i / 4 / tiles, n = i / 4 % tiles;
      c[(16 * m + i % 4) * width + 16 * n] = sums[m][n][i % 4];
    }
  }
};
#endif

template <template <int> class Product, int Side>
__global__ void __launch_bounds__(threads) gemm(float* c, const half* a, const half* b, int n, int k) {
  __shared__ __align__(32) Line a_lines[Side], b_lines[Side];
  const unsigned line = threadIdx.x / 4, column = threadIdx.x % 4 * 8;
  a += (blockIdx.y * Side + line) * k + column;
  b += (blockIdx.x * Side + line) * k + column;
  Product<Side> product;
#pragma unroll 1
  for (int done = 0; done < k; done += depth) {
#pragma unroll
    for (int more = 0; more < Side; more += threads / 4) {
      *reinterpret_cast<int4*>(a_lines[line + more] + column) = *reinterpret_cast<const int4*>(a + more * k + done);
      *reinterpret_cast<int4*>(b_lines[line + more] + column) = *reinterpret_cast<const int4*>(b + more * k + done);
    }
    __syncthreads();
    product.add(a_lines, b_lines);
    __syncthreads();
  }
  product.store(c + blockIdx.y * Side * n + blockIdx.x * Side, n);
}

constexpr int size = 128, inner = 64;
struct Matrices {
  half a[size * inner], b[size * inner];
  float c[size * size];
};

template <template <int> class Product, int Side>
bool is_right(Matrices& all) {
  for (float& element : all.c) element = -1;
  gemm<Product, Side><<<dim3(size / Side, size / Side), threads>>>(all.c, all.a, all.b, size, inner);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < size * size; ++i) {
    int sum = 0;
    for (int k = 0; k < inner; ++k) sum += (i / size * inner + k) % 13 * ((i % size * inner + k) % 11);
    right &= all.c[i] == sum;
  }
  if (!right) printf("wrong: %s\n", __PRETTY_FUNCTION__);
  return right;
}

int main() {
  Matrices* all;
  if (cudaMallocHost(&all, sizeof *all) != cudaSuccess) return 1;
  for (int i = 0; i < size * inner; ++i) all->a[i] = __float2half(i % 13), all->b[i] = __float2half(i % 11);
  return !(is_right<ByHand, 64>(*all) && is_right<Wmma, 64>(*all) && is_right<MmaSync, 64>(*all) &&
           is_right<ByHand, 128>(*all) && is_right<Wmma, 128>(*all) && is_right<MmaSync, 128>(*all));
}
