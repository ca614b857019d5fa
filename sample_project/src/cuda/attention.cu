// Attention that never writes its scores: each query keeps a running maximum, and rescales its sums when that grows.
#include <cmath>

#include "cuda/pack.cuh"
#include "cuda/reduce.cuh"
#include "cuda/variant.h"

namespace fused_kernels {
namespace {

constexpr int kBlock = 128;

// A warp takes 32 columns of one query's result.
template <class T>
__global__ void __launch_bounds__(kBlock)
    attention_plain(T* out, const T* q, const T* k, const T* v, unsigned rows, unsigned length, unsigned head) {
  const unsigned lane = threadIdx.x % kWarp, pieces = (head + kWarp - 1) / kWarp;
  const float scale = rsqrtf(head);
  for (unsigned item = (blockIdx.x * kBlock + threadIdx.x) / kWarp; item < rows * pieces;
       item += gridDim.x * (kBlock / kWarp)) {
    const unsigned row = item / pieces, column = item % pieces * kWarp + lane, first = row - row % length;
    float most = -INFINITY, total = 0, sum = 0;
    for (unsigned key = first; key < first + length; ++key) {
      float score = 0;
      for (unsigned at = lane; at < head; at += kWarp)
        score += to_float(q[row * head + at]) * to_float(k[key * head + at]);
      score = scale * warp_reduce(score, [](float a, float b) { return a + b; });
      const float top = fmaxf(most, score), shrink = expf(most - top), weight = expf(score - top);
      most = top, total = total * shrink + weight;
      sum = sum * shrink + (column < head ? weight * to_float(v[key * head + column]) : 0);
    }
    if (column < head) assign(out[row * head + column], sum / total);
  }
}

constexpr int kHead = 64, kTile = 64, kPitch = kTile + 8;  // the padding spreads a column over the banks
using Line = Pack<__half, 2>[kPitch / 2];

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)

__device__ inline unsigned word_of(Pack<__half, 2> pair) {
  unsigned word;
  memcpy(&word, &pair, sizeof word);
  return word;
}

// sums += a b, for 16 rows, 8 columns and 16 steps. Lane 4 g + t has pairs t and t + 4 of rows g and g + 8 of a, the same
// of column g of b, and pair t of those rows of the sums.
__device__ inline void multiply(float (&sums)[4], const unsigned (&a)[4], const Line* columns, int first_pair) {
  const unsigned lane = threadIdx.x % kWarp;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  const Pack<__half, 2>* const column = columns[lane / 4] + first_pair + lane % 4;
  const unsigned b[] = {word_of(column[0]), word_of(column[4])};
  EACH(i, 4) EACH(step, 8) {
    const unsigned x = __shfl_sync(~0u, a[step / 4 * 2 + i / 2], step % 4, 4);
    const unsigned y = __shfl_sync(~0u, b[step / 4], threadIdx.x % 4 * 8 + i % 2 * 4 + step % 4);
    EACH(e, 2) sums[i] += to_float(__ushort_as_half(x >> 16 * e)) * to_float(__ushort_as_half(y >> 16 * e));
  }
#else
  const unsigned address = __cvta_generic_to_shared(columns[lane % 8] + first_pair + lane / 8 % 2 * 4);
  unsigned b[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
               : "=r"(b[0]), "=r"(b[1])
               : "r"(address)
               : "memory");
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

// Scores become weights, in place. What has been summed so far shrinks to match.
__device__ inline void weigh(float (&scores)[kTile / 8][4], float (&sums)[kHead / 8][4], float (&most)[2],
                             float (&total)[2]) {
  const float scale = rsqrtf(kHead);
  EACH(row, 2) {
    float top = most[row];
    EACH(n, kTile / 8) EACH(e, 2) top = fmaxf(top, scores[n][2 * row + e]);
    EACH(step, 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, 1 << step));
    const float shrink = __expf(scale * (most[row] - top));
    most[row] = top, total[row] *= shrink;
    EACH(n, kHead / 8) EACH(e, 2) sums[n][2 * row + e] *= shrink;
    EACH(n, kTile / 8) EACH(e, 2) total[row] += scores[n][2 * row + e] = __expf(scale * (scores[n][2 * row + e] - top));
  }
}

// A warp takes 16 queries. One product's sums are the next one's operand, on NVIDIA's cores and on AMD's.
template <class T>
__global__ void __launch_bounds__(kBlock)
    attention_tensor_core(T* out, const T* q, const T* k, const T* v, unsigned rows, unsigned length) {
  __shared__ __align__(16) Line keys[kTile], columns[kHead];
  const unsigned g = threadIdx.x % kWarp / 4, t = threadIdx.x % 4;
  for (unsigned top = blockIdx.x * kTile; top < rows; top += gridDim.x * kTile) {
    const unsigned corner = (top + threadIdx.x / kWarp * 16 + g) * kHead + 2 * t, first = top - top % length;
    unsigned queries[kHead / 16][4];
    EACH(step, kHead / 16)
    EACH(i, 4)
    queries[step][i] =
        word_of(*reinterpret_cast<const Pack<T, 2>*>(q + corner + i % 2 * 8 * kHead + 16 * step + i / 2 * 8));
    float sums[kHead / 8][4] = {}, most[2] = {-INFINITY, -INFINITY}, total[2] = {};
    for (unsigned start = first; start < first + length; start += kTile) {
      __syncthreads();
      EACH(pass, kTile * kHead / 8 / kBlock) {
        const unsigned line = (pass * kBlock + threadIdx.x) / 8, at = threadIdx.x % 8 * 8,
                       from = (start + line) * kHead + at;
        *reinterpret_cast<Pack<T, 8>*>(keys[line] + at / 2) = *reinterpret_cast<const Pack<T, 8>*>(k + from);
        const Pack<T, 8> values = *reinterpret_cast<const Pack<T, 8>*>(v + from);
        EACH(i, 8) columns[at + i][line / 2].items[line % 2] = values.items[i];
      }
      __syncthreads();
      float scores[kTile / 8][4] = {};
      EACH(step, kHead / 16) EACH(n, kTile / 8) multiply(scores[n], queries[step], keys + 8 * n, 8 * step);
      weigh(scores, sums, most, total);
      EACH(step, kTile / 16) {
        unsigned weights[4];
        EACH(i, 4) {
          const float* const pair = scores[2 * step + i / 2] + i % 2 * 2;
          weights[i] = word_of({{__float2half(pair[0]), __float2half(pair[1])}});
        }
        EACH(n, kHead / 8) multiply(sums[n], weights, columns + 8 * n, 8 * step);
      }
    }
    EACH(row, 2) {
      EACH(step, 2) total[row] += __shfl_xor_sync(~0u, total[row], 1 << step);
      EACH(n, kHead / 8)
      store(out + corner + 8 * (row * kHead + n), {sums[n][2 * row] / total[row], sums[n][2 * row + 1] / total[row]});
    }
  }
}

template <class T>
void launch_plain(const Attention& op) {
  const std::int64_t warps = std::int64_t{op.rows} * ((op.head + kWarp - 1) / kWarp);
  attention_plain<<<grid_for(warps, kBlock / kWarp), kBlock>>>(static_cast<T*>(op.out), static_cast<const T*>(op.q),
                                                               static_cast<const T*>(op.k), static_cast<const T*>(op.v),
                                                               op.rows, op.length, op.head);
}

bool suits_tensor_cores(const Attention& op) {
  return op.head == kHead && op.length % kTile == 0 && packable<__half, 8>(op.head, op.out, op.q, op.k, op.v);
}

void launch_on_tensor_cores(const Attention& op) {
  attention_tensor_core<<<grid_for(op.rows, kTile), kBlock>>>(
      static_cast<__half*>(op.out), static_cast<const __half*>(op.q), static_cast<const __half*>(op.k),
      static_cast<const __half*>(op.v), op.rows, op.length);
}

}  // namespace

const Variants<Attention>& Attention::variants(DType dtype) {
  static const Variants<Attention> float32 = {{"plain", kAnyShape, any_shape, launch_plain<float>}};
  static const Variants<Attention> float16 = {
      {"plain", kAnyShape, any_shape, launch_plain<__half>},
      {"tensor_core", "heads have 64 elements, and the length is a multiple of 64", suits_tensor_cores,
       launch_on_tensor_cores}};
  return dtype == DType::float32 ? float32 : float16;
}

}  // namespace fused_kernels
