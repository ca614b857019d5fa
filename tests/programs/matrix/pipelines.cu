// Products in loops, with all kinds of work between them, give what the manual's layouts say, in blocks of any size.
// Each kernel runs with the real instructions and with a plain model of them. Small integers keep every sum exact.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "check.h"

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define ROLLED(i, count) _Pragma("unroll 1") for (int i = 0; i < (count); ++i)

__device__ unsigned pack(float low, float high) {
  return __half_as_ushort(__float2half(low)) | __half_as_ushort(__float2half(high)) << 16;
}
__device__ float unpack(unsigned word, int i) { return __half2float(__ushort_as_half(word >> 16 * i)); }
__device__ unsigned rank() { return threadIdx.x + blockDim.x * threadIdx.y; }

struct Real {
  static __device__ void copy(unsigned* to, const unsigned* from, int zeros) { __pipeline_memcpy_async(to, from, 16, zeros); }
  static __device__ __forceinline__ void mma(float (&c)[4], const unsigned* a, const unsigned* b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  }
  static __device__ __forceinline__ void mma(unsigned (&c)[2], const unsigned* a, const unsigned* b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};"
                 : "+r"(c[0]), "+r"(c[1]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  }
  static __device__ __forceinline__ void four(unsigned* to, const unsigned* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(unsigned(__cvta_generic_to_shared(row))));
  }
  static __device__ __forceinline__ void two_across(unsigned* to, const unsigned* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                 : "=r"(to[0]), "=r"(to[1]) : "r"(unsigned(__cvta_generic_to_shared(row))));
  }
};

struct Model {
  static __device__ void copy(unsigned* to, const unsigned* from, int zeros) { EACH(i, 4) to[i] = zeros ? 0 : from[i]; }
  static __device__ __noinline__ void mma(float (&c)[4], const unsigned* a, const unsigned* b) {
    const unsigned g = rank() % 32 / 4, t = rank() % 4;
    ROLLED(i, 4) ROLLED(k, 8) {
      const unsigned x = __shfl_sync(~0u, a[k / 4 * 2 + i / 2], 4 * g + k % 4);
      const unsigned y = __shfl_sync(~0u, b[k / 4], 4 * (2 * t + i % 2) + k % 4);
      c[i] += unpack(x, 0) * unpack(y, 0) + unpack(x, 1) * unpack(y, 1);
    }
  }
  static __device__ void mma(unsigned (&c)[2], const unsigned* a, const unsigned* b) {
    float sums[] = {unpack(c[0], 0), unpack(c[0], 1), unpack(c[1], 0), unpack(c[1], 1)};
    mma(sums, a, b);
    c[0] = pack(sums[0], sums[1]), c[1] = pack(sums[2], sums[3]);
  }
  static __device__ const unsigned* row_of(const unsigned* row, unsigned lane) {
    return reinterpret_cast<const unsigned*>(__shfl_sync(~0u, reinterpret_cast<unsigned long long>(row), lane));
  }
  static __device__ __noinline__ void four(unsigned* to, const unsigned* row) {
    ROLLED(i, 4) to[i] = row_of(row, 8 * i + rank() % 32 / 4)[rank() % 4];
  }
  static __device__ __noinline__ void two_across(unsigned* to, const unsigned* row) {
    const unsigned g = rank() % 32 / 4, t = rank() % 4;
    ROLLED(i, 2) to[i] = pack(unpack(row_of(row, 8 * i + 2 * t)[g / 2], g % 2), unpack(row_of(row, 8 * i + 2 * t + 1)[g / 2], g % 2));
  }
};

constexpr int words = 2048, outputs = 16, most_threads = 128;
struct __align__(16) Memory {
  unsigned in[words];
  float out[most_threads * outputs];
  int count, lock;
};

#define KERNEL(name)                                                            \
  template <class Ops>                                                          \
  __global__ void __launch_bounds__(most_threads) name(Memory* memory, int rounds)
#define START(t)                                                                \
  __shared__ __align__(16) unsigned tile[words];                                \
  const unsigned lane = (t) % 32, warp = (t) / 32;                              \
  float* const out = memory->out + (t) * outputs;                               \
  for (unsigned at = (t); at < words; at += 32) tile[at] = memory->in[at];      \
  __syncthreads();                                                              \
  unsigned a[4], b[4];                                                          \
  float c[2][4] = {}
#define FINISH EACH(i, 8) out[i] = c[i / 4][i % 4]

// As CUTLASS does: the next operands are fetched a round ahead, from addresses that are swizzled and stepped.
KERNEL(fetched_ahead) {
  START(rank());
  unsigned offset = (lane % 16 + 16 * warp) * 16 + (lane / 16 ^ lane % 4) * 4, next[4];
  Ops::four(next, tile + offset);
  EACH(i, 8) c[i / 4][i % 4] = unpack(tile[8 * lane + i], 1);
  ROLLED(round, rounds) {
    EACH(i, 4) a[i] = next[i];
    Ops::four(next, tile + (offset = (offset ^ 8) + 64));
    EACH(n, 2) Ops::two_across(b + 2 * n, tile + 1024 + lane % 16 * 12 + 4 * n + 192 * round);
    EACH(n, 2) Ops::mma(c[n], a, b + 2 * n);
  }
  FINISH;
}

// Each sum is finished before its neighbour is begun, and a third has none. The operands are plain loads.
KERNEL(one_at_a_time) {
  START(threadIdx.x);
  float lone[4] = {};
  ROLLED(round, rounds) {
    tile[(lane * 5 + round) % 32 + 256 * warp] = pack(round, lane % 3);
    __syncwarp();
    EACH(n, 3) EACH(k, 2) {
      EACH(i, 4) a[i] = tile[256 * warp + (lane / 4 + i % 2 * 8) * 16 + 8 * k + i / 2 * 4 + lane % 4];
      EACH(i, 2) b[i] = memory->in[(lane / 4 + 8 * n) * rounds * 8 + 8 * k + 4 * i + lane % 4] ^ 0x8000 * (lane % 2);
      if (n < 2) Ops::mma(c[n], a, b);
      else Ops::mma(lone, a, b);
    }
    __syncwarp();
  }
  FINISH;
  EACH(i, 4) out[8 + i] = lone[i];
}

// As in attention: sums are masked, reduced along rows, and become the next A.
KERNEL(sums_as_operands) {
  START(threadIdx.x);
  float totals[2] = {};
  Ops::four(a, tile + (lane % 16 + 16 * warp) * 8 + lane / 16 * 4);
  ROLLED(round, rounds) {
    float scores[2][4] = {};
    unsigned weights[4];
    Ops::four(b, tile + 512 + 128 * round + (lane / 16 * 8 + lane % 8) * 8 + lane / 8 % 2 * 4);
    EACH(n, 2) Ops::mma(scores[n], a, b + 2 * n);
    EACH(row, 2) {
      float most = -99;
      EACH(i, 4) {
        float& score = scores[i / 2][2 * row + i % 2];
        if (i / 2 * 8 + lane % 4 * 2 + i % 2 > lane / 4 + 8 * row + round + warp) score = 1;
        most = fmaxf(most, score);
      }
      EACH(step, 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, 1 << step, 4));
      totals[row] = totals[row] / 2 + most + __shfl_xor_sync(~0u, most, 4);
      EACH(i, 4) c[i / 2][2 * row + i % 2] *= most > 8 ? 0.5f : 1;
      EACH(n, 2) weights[2 * n + row] = pack(scores[n][2 * row] - most, scores[n][2 * row + 1] - most);
    }
    EACH(n, 2) Ops::two_across(b + 2 * n, tile + 1024 + lane % 16 * 8 + 4 * n);
    EACH(n, 2) Ops::mma(c[n], weights, b + 2 * n);
  }
  FINISH;
  out[8] = totals[0], out[9] = totals[1];
}

// Single lanes read and change their own sums in each round. Sums in half become B, and some rounds make no product.
KERNEL(sums_on_show) {
  START(rank());
  unsigned halves[2][2] = {};
  ROLLED(round, rounds) {
    EACH(i, 4) a[i] = tile[rank() * 4 + i + round], b[i] = tile[words - 1 - lane * 3 - i * 100];
    if (round != 1) EACH(n, 2) Ops::mma(halves[n], a, b + 2 * n);
    EACH(n, 2) Ops::mma(c[n], a, halves[n]);
    if (lane == 5 * round + warp) out[8 + round] = c[0][2], c[1][1] = round;
    c[0][0] += c[0][2];
  }
  FINISH;
  out[15] = unpack(halves[1][0], 1);
}

// What may happen only once for each thread, beside the products.
KERNEL(counted) {
  START(threadIdx.x);
  ROLLED(round, rounds) {
    Ops::four(a, tile + threadIdx.x * 4 + 16 * round), Ops::four(b, tile + 1024 + lane * 4);
    EACH(n, 2) Ops::mma(c[n], a, b + 2 * n);
    atomicAdd(&memory->count, int(c[1][3]));
    out[8] += 1;
    __syncthreads();
  }
  if (lane % 8 == 0) {
    while (atomicCAS(&memory->lock, 0, 1)) {}
    *(volatile float*)&memory->out[outputs - 1] += c[0][0] + warp;
    __threadfence();
    atomicExch(&memory->lock, 0);
  }
  FINISH;
}

// Three buffers, filled two rounds ahead. Some threads copy zeros, and some nothing.
KERNEL(copied_ahead) {
  START(threadIdx.x);
  ROLLED(round, rounds + 2) {
    unsigned* const to = tile + round % 3 * 512 + 4 * threadIdx.x;
    if (lane != 9) Ops::copy(to, memory->in + 4 * (threadIdx.x + 9 * round), lane == 3 ? 16 : 0);
    __pipeline_commit();
    if (round == 3) __pipeline_wait_prior(0), out[8] = to[1];
    __pipeline_wait_prior(2);
    __syncthreads();
    Ops::four(a, tile + (round + 1) % 3 * 512 + lane * 4), Ops::four(b, tile + 1536 + lane * 4);
    EACH(n, 2) Ops::mma(c[n], a, b + 2 * n);
    __syncthreads();
  }
  __pipeline_wait_prior(0);
  out[9] = tile[(rounds + 1) % 3 * 512 + 4 * threadIdx.x];
  FINISH;
}

// The warps take different numbers of rounds.
KERNEL(out_of_step) {
  START(threadIdx.x);
  ROLLED(round, rounds * int(warp)) {
    Ops::four(a, tile + threadIdx.x * 4 + 16 * round), Ops::four(b, tile + 1024 + lane * 4);
    EACH(n, 2) Ops::mma(c[n], a, b + 2 * n);
  }
  FINISH;
}

// One warp of a pair has gone.
KERNEL(left_behind) {
  START(threadIdx.x);
  if (warp == 1) asm volatile("exit;");
  ROLLED(round, rounds) {
    Ops::four(a, tile + threadIdx.x * 4 + 16 * round), Ops::four(b, tile + 1024 + lane * 4);
    EACH(n, 2) Ops::mma(c[n], a, b + 2 * n);
  }
  FINISH;
}

typedef void (*Kernel)(Memory*, int);

void compare(const char* name, Kernel real, Kernel model, dim3 block, int rounds) {
  static Memory *both = nullptr, given;
  if (!both) cudaMallocHost(&both, 2 * sizeof *both);
  for (unsigned at = 0, seed = 1; at < 2 * words; ++at)
    reinterpret_cast<half*>(given.in)[at] = __float2half(int((seed = seed * 1664525 + 1013904223) >> 29) % 5 - 2);
  both[0] = both[1] = given;
  real<<<1, block>>>(both, rounds), model<<<1, block>>>(both + 1, rounds);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  int wrong = both[0].count != both[1].count;
  for (int at = 0; at < most_threads * outputs; ++at) wrong += both[0].out[at] != both[1].out[at];
  if (wrong) printf("%s, %u by %u threads, %d rounds: %d wrong\n", name, block.x, block.y, rounds, wrong);
  CHECK(!wrong);
}

#define COMPARE(name, ...) compare(#name, name<Real>, name<Model>, __VA_ARGS__)

int main() {
  for (unsigned threads : {32, 96, 128}) {
    COMPARE(fetched_ahead, threads, 3), COMPARE(one_at_a_time, threads, 3), COMPARE(sums_as_operands, threads, 3);
    COMPARE(sums_on_show, threads, 3), COMPARE(counted, threads, 2), COMPARE(out_of_step, threads, 1);
    COMPARE(copied_ahead, threads, 4), COMPARE(left_behind, threads, 1);
  }
  COMPARE(fetched_ahead, dim3(48, 2), 2), COMPARE(sums_on_show, dim3(8, 12), 3), COMPARE(fetched_ahead, 64, 0);
  COMPARE(sums_on_show, 50, 0), COMPARE(counted, 41, 0);  // a warp that is not whole may pass the products by
  return finish();
}
