// Fused attention, o = softmax(q kᵀ) v, for heads of 64: with mma.sync, and written by hand for AMD.
// A block of four warps takes 64 queries, and passes over the keys 64 at a time.
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>

constexpr int threads = 128, head = 64, tile = 64, pitch = head + 8;
typedef half Line[pitch];

__device__ inline float power_of_two(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

template <bool Transposed>
__device__ inline void load_four_matrices(unsigned (&to)[4], const half* row) {
  const unsigned address = __cvta_generic_to_shared(row);
  if (Transposed)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(address));
  else
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(address));
}

__device__ inline void multiply(float (&sum)[4], const unsigned (&x)[4], const unsigned* y) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
               : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
}

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

struct MmaSync {
  const unsigned lane = threadIdx.x % 32, top = threadIdx.x / 32 * 16;
  unsigned queries[head / 16][4];
  float sums[head / 8][4] = {}, most[2] = {-INFINITY, -INFINITY}, total[2] = {};

  __device__ explicit MmaSync(const Line* q) {
    EACH(k, head / 16) load_four_matrices<false>(queries[k], q[top + lane % 16] + 16 * k + lane / 16 * 8);
  }
  __device__ void add(const Line* keys, const Line* values) {
    float scores[tile / 8][4] = {};
    unsigned y[4];
    EACH(k, head / 16) EACH(n, tile / 16) {
      load_four_matrices<false>(y, keys[16 * n + lane / 16 * 8 + lane % 8] + 16 * k + lane / 8 % 2 * 8);
      multiply(scores[2 * n], queries[k], y), multiply(scores[2 * n + 1], queries[k], y + 2);
    }
    EACH(row, 2) {
      float top_score = most[row];
      EACH(n, tile / 8) EACH(e, 2) top_score = fmaxf(top_score, scores[n][2 * row + e]);
      EACH(step, 2) top_score = fmaxf(top_score, __shfl_xor_sync(~0u, top_score, 1 << step));
      const float shrink = power_of_two(most[row] - top_score);
      most[row] = top_score, total[row] *= shrink;
      EACH(n, head / 8) EACH(e, 2) sums[n][2 * row + e] *= shrink;
      EACH(n, tile / 8) EACH(e, 2) total[row] += scores[n][2 * row + e] = power_of_two(scores[n][2 * row + e] - top_score);
    }
    EACH(k, tile / 16) {
      unsigned x[4];
      EACH(i, 4) {
        const half2 pair = __floats2half2_rn(scores[2 * k + i / 2][i % 2 * 2], scores[2 * k + i / 2][i % 2 * 2 + 1]);
        x[i] = reinterpret_cast<const unsigned&>(pair);
      }
      EACH(n, head / 16) {
        load_four_matrices<true>(y, values[16 * k + lane % 16] + 16 * n + lane / 16 * 8);
        multiply(sums[2 * n], x, y), multiply(sums[2 * n + 1], x, y + 2);
      }
    }
  }
  __device__ void store(float* o) {
    EACH(row, 2) {
      EACH(step, 2) total[row] += __shfl_xor_sync(~0u, total[row], 1 << step);
      EACH(n, head / 8) EACH(e, 2)
        o[(top + 8 * row + lane / 4) * head + 8 * n + lane % 4 * 2 + e] = sums[n][2 * row + e] / total[row];
    }
  }
};

template <class T, int Count>
using Vector = T __attribute__((ext_vector_type(Count)));

// It makes the transposed products, so that a lane has one query, and its scores are the next operand as they lie.
struct ByHand {
#if defined(__GFX11__) || defined(__GFX12__)
  static constexpr int lanes = 32;
#else
  static constexpr int lanes = 64;
#endif
#ifdef __GFX11__
  static constexpr int width = 16;
#else
  static constexpr int width = 256 / lanes;
#endif
  static constexpr int down = lanes / 32, count = 256 / lanes;
  typedef Vector<_Float16, width> Operand __attribute__((aligned(width == 4 ? 8 : 16)));
  typedef Vector<float, count> Sums;
  const unsigned lane = threadIdx.x % lanes, group = lane / 16, top = threadIdx.x / lanes * 16 * down;
  const unsigned along = group * width % 16;
  Operand queries[down][head / 16];
  Sums sums[down][head / 16] = {};
  float most[down], total[down] = {};

  static __device__ Sums multiply(Operand x, Operand y, Sums sums) {
#if defined(__GFX11__)
    return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(x, y, sums);
#elif defined(__GFX12__)
    return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(x, y, sums);
#else
    return __builtin_amdgcn_mfma_f32_16x16x16f16(x, y, sums, 0, 0, 0);
#endif
  }
  __device__ float across(float value, unsigned bits) const {
    const unsigned self = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
    return __int_as_float(__builtin_amdgcn_ds_bpermute(4 * (self ^ bits), __float_as_int(value)));
  }
  // RDNA3 deals rows out to its halves in turn. Giving it the rows in this order undoes that.
  __device__ unsigned line() const { return width == 16 ? lane % 2 * 8 + lane % 16 / 2 : lane % 16; }

  __device__ explicit ByHand(const Line* q) {
    EACH(m, down) {
      most[m] = -INFINITY;
      EACH(k, head / 16) queries[m][k] = *reinterpret_cast<const Operand*>(q[top + 16 * m + lane % 16] + 16 * k + along);
    }
  }
  __device__ Operand weights(Sums scores) const {
    const auto own = __builtin_convertvector(scores, Vector<_Float16, count>);
#ifdef __GFX11__
    Vector<float, 8> words;
    EACH(i, 4) {
      const float mine = __builtin_bit_cast(Vector<float, 4>, own)[i], other = across(mine, 16);
      words[i] = group ? other : mine, words[4 + i] = group ? mine : other;
    }
    return __builtin_bit_cast(Operand, words);
#else
    return own;
#endif
  }
  __device__ void add(const Line* keys, const Line* values) {
    Sums scores[down][tile / 16] = {};
    EACH(k, head / 16) EACH(n, tile / 16) {
      const Operand x = *reinterpret_cast<const Operand*>(keys[16 * n + line()] + 16 * k + along);
      EACH(m, down) scores[m][n] = multiply(x, queries[m][k], scores[m][n]);
    }
    EACH(m, down) {
      float top_score = most[m];
      EACH(n, tile / 16) EACH(i, count) top_score = fmaxf(top_score, scores[m][n][i]);
      EACH(step, down) top_score = fmaxf(top_score, across(top_score, 16 << step));
      const float shrink = power_of_two(most[m] - top_score);
      most[m] = top_score, total[m] *= shrink;
      EACH(n, head / 16) sums[m][n] *= shrink;
      EACH(n, tile / 16) EACH(i, count) total[m] += scores[m][n][i] = power_of_two(scores[m][n][i] - top_score);
    }
    EACH(k, tile / 16) {
      Operand y[down];
      EACH(m, down) y[m] = weights(scores[m][k]);
      EACH(n, head / 16) {
        Operand x;
        EACH(i, width) x[i] = *reinterpret_cast<const _Float16*>(values[16 * k + along + i] + 16 * n + line());
        EACH(m, down) sums[m][n] = multiply(x, y[m], sums[m][n]);
      }
    }
  }
  __device__ void store(float* o) {
    EACH(m, down) {
      EACH(step, down) total[m] += across(total[m], 16 << step);
      EACH(n, head / 16) EACH(i, count) o[(top + 16 * m + lane % 16) * head + 16 * n + count * group + i] = sums[m][n][i] / total[m];
    }
  }
};

__device__ inline void fetch(Line* to, const half* from) {
  EACH(i, tile * head / 8 / threads) {
    const unsigned line = i * threads / 8 + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
    *reinterpret_cast<int4*>(to[line] + column) = *reinterpret_cast<const int4*>(from + line * head + column);
  }
}

template <class Form, int Head>
__global__ void __launch_bounds__(threads) attention(float* o, const half* q, const half* k, const half* v, int length) {
  __shared__ __align__(32) Line keys[tile], values[tile];
  fetch(keys, q + blockIdx.x * tile * head);
  __syncthreads();
  Form form(keys);
#pragma unroll 1
  for (int done = 0; done < length; done += tile) {
    __syncthreads();
    fetch(keys, k + done * head), fetch(values, v + done * head);
    __syncthreads();
    form.add(keys, values);
  }
  form.store(o + blockIdx.x * tile * head);
}

constexpr int length = 128;
struct Problem {
  half q[length * head], k[length * head], v[length * head];
  float o[length * head];
};

template <class Form>
bool is_right(Problem& all) {
  for (float& element : all.o) element = -1;
  attention<Form, head><<<length / tile, threads>>>(all.o, all.q, all.k, all.v, length);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < length; ++i) {
    double total = 0, sums[head] = {};
    for (int j = 0; j < length; ++j) {
      double score = 0;
      for (int d = 0; d < head; ++d) score += __half2float(all.q[i * head + d]) * __half2float(all.k[j * head + d]);
      total += exp2(score);
      for (int d = 0; d < head; ++d) sums[d] += exp2(score) * __half2float(all.v[j * head + d]);
    }
    for (int d = 0; d < head; ++d) right &= fabs(all.o[i * head + d] - sums[d] / total) < 2e-3;
  }
  if (!right) printf("wrong: %s\n", __PRETTY_FUNCTION__);
  return right;
}

int main() {
  Problem* all;
  if (cudaMallocHost(&all, sizeof *all) != cudaSuccess) return 1;
  unsigned seed = 1;
  for (half* each : {all->q, all->k, all->v})
    for (int i = 0; i < length * head; ++i) each[i] = __float2half((seed = seed * 1664525 + 1013904223) / 2147483648.0 - 1);
  return !(is_right<ByHand>(*all) & is_right<MmaSync>(*all));
}
