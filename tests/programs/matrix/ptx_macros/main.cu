// PTX that the preprocessor puts together, or that spans statements; special registers; warp reductions.
#include "check.h"
#include "macros.cuh"

#define DEFINE_OPERATION(op, type, Type)                             \
  __device__ Type op##_##type(Type a, Type b) {                      \
    asm(#op "." #type " %0, %0, %1;" : "+r"(a) : "r"(b));            \
    return a;                                                        \
  }
#define FOR_BOTH_SIGNS(op) DEFINE_OPERATION(op, s32, int) DEFINE_OPERATION(op, u32, unsigned)
FOR_BOTH_SIGNS(min)
FOR_BOTH_SIGNS(div)

#ifdef UNSIGNED_SHIFTS
#define SHIFT_TYPE ".u32"
#else
#define SHIFT_TYPE ".s32"
#endif
#define APPLY(text, x) asm(text : "+r"(x))
#define SUM_UP_TO(n, sum)                                                                        \
  asm("{ .reg .pred more; .reg .u32 i<2>; mov.u32 i1, %1; mov.u32 %0, 0;\n"                      \
      "AGAIN: add.u32 %0, %0, i1; sub.u32 i1, i1, 1; setp.gt.s32 more, i1, 0; @more bra AGAIN; }" \
      : "=r"(sum) : "r"(n))

__global__ void put_together(int* out, const int* in) {
  const int five = in[0];
  out[0] = min_s32(-1, five), out[1] = min_u32(~0u, five), out[2] = div_s32(-10, five), out[3] = div_u32(10, five);
  LOAD_WITH(cg, out[4], in);
  LOAD_WITH(nc, out[5], in);
  SHIFT_LEFT(out[5], 0x4);
  asm("lop3.b32 %0, %1, 6, 3, " EXPANDED_TEXT_OF(MAJORITY) ";" : "=r"(out[6]) : "r"(five));
  asm("shr" SHIFT_TYPE " %0, %1, (1 << 2) - 3;" : "=r"(out[7]) : "r"(1 - five));
  out[8] = five;
  APPLY("neg.s32 %0, %0;", out[8]);
  APPLY("add.s32 %0, %0, -1;", out[8]);
  asm(
#if __CUDA_ARCH__ >= 1200
      "mov.u32 %0, %%clusterid.x;"
#elif defined(NEVER)
      "mov.u32 %0, 1;"
#else
      "mov.u32 %0, 2;"
#endif
      : "=r"(out[9]));
  SUM_UP_TO(five, out[10]);
  SUM_UP_TO(five - 1, out[11]);
  asm volatile("{ .reg .pred is_five;");
  asm volatile("setp.eq.s32 is_five, %0, 5;" :: "r"(five));
  asm volatile("selp.s32 %0, 10, 20, is_five; }" : "=r"(out[12]));
}

void check_texts() {
  const int wanted[] = {-1, 5, -2, 2, 5, 80, 7, -2, -6, 2, 15, 10, 10};
  int *in = shared_array<int>(1), *out = shared_array<int>(13);
  *in = 5;
  put_together<<<1, 1>>>(out, in);
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < 13; ++i) CHECK_EQ(out[i], wanted[i]);
}

typedef unsigned long long Limb;

__device__ unsigned subtract_first(unsigned a, unsigned b) {
  asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ unsigned subtract_next(unsigned a, unsigned b) {
  asm volatile("subc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__global__ void carry(Limb (*out)[5]) {
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  Limb low = ~0ull - 40, middle = ~0ull, high = 0;
  ADD_FIRST(low, static_cast<Limb>(thread));
  ADD_NEXT(middle, 0ull);
  ADD_NEXT(high, 0ull);
  out[thread][0] = low, out[thread][1] = middle, out[thread][2] = high;
  const unsigned lower = subtract_first(40, thread), upper = subtract_next(9, 2);
  out[thread][3] = static_cast<Limb>(upper) << 32 | lower;
  unsigned mixed;
  asm("{ .reg .u32 t; sub.cc.u32 t, 5, %1; addc.u32 %0, 100, 0; }" : "=r"(mixed) : "r"(thread));
  out[thread][4] = mixed;
}

void check_carries() {
  Limb(*out)[5] = shared_array<Limb[5]>(64);
  carry<<<1, dim3(8, 8)>>>(out);
  CHECK_OK(cudaDeviceSynchronize());
  for (Limb thread = 0; thread < 64; ++thread) {
    const bool carries = thread > 40;
    const Limb wanted[] = {thread - 41, carries - 1ull, carries, (7ull << 32) + 40 - thread, 100u + (thread <= 5)};
    for (int i = 0; i < 5; ++i) CHECK_EQ(out[thread][i], wanted[i]);
  }
}

struct Seen {
  unsigned y, width, block, blocks, lane, warp, multiprocessor, multiprocessors, sum, bits, matches;
  int least;
  unsigned long long start, end;
};

__global__ void look_round(Seen* all) {
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  Seen& seen = all[blockIdx.x * 96 + thread];
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(seen.start));
  READ_REGISTER(seen.y, tid.y);
  READ_REGISTER(seen.width, ntid.x);
  READ_REGISTER(seen.block, ctaid.x);
  READ_REGISTER(seen.blocks, nctaid.x);
  READ_REGISTER(seen.lane, laneid);
  READ_REGISTER(seen.warp, warpid);
  READ_REGISTER(seen.multiprocessor, smid);
  READ_REGISTER(seen.multiprocessors, nsmid);
  asm("redux.sync.add.u32 %0, %1, 0xffffffff;" : "=r"(seen.sum) : "r"(thread));
  asm("redux.sync.min.s32 %0, %1, -1;" : "=r"(seen.least) : "r"(40 - static_cast<int>(thread)));
  if (thread % 32 < 4) asm("redux.sync.or.b32 %0, %1, 0xf;" : "=r"(seen.bits) : "r"(1u << thread % 32));
  asm("match.any.sync.b32 %0, %1, -1;" : "=r"(seen.matches) : "r"(thread % 2));
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(seen.end));
}

void check_registers() {
  const unsigned blocks = 50;
  Seen* all = shared_array<Seen>(blocks * 96);
  look_round<<<blocks, dim3(24, 4)>>>(all);
  CHECK_OK(cudaDeviceSynchronize());
  cudaDeviceProp gpu;
  CHECK_OK(cudaGetDeviceProperties(&gpu, 0));
  for (unsigned i = 0; i < blocks * 96; ++i) {
    const Seen& seen = all[i];
    const unsigned thread = i % 96, warp = thread / 32;
    CHECK(seen.y == thread / 24 && seen.width == 24 && seen.block == i / 96 && seen.blocks == blocks);
    CHECK_EQ(seen.lane, thread % 32);
    CHECK_EQ(seen.warp, all[i - seen.lane].warp);
    CHECK_EQ(seen.multiprocessors, static_cast<unsigned>(gpu.multiProcessorCount));
    CHECK(seen.multiprocessor < seen.multiprocessors);
    CHECK_EQ(seen.sum, 496 + 1024 * warp);
    CHECK_EQ(seen.least, 9 - 32 * static_cast<int>(warp));
    CHECK_EQ(seen.bits, thread % 32 < 4 ? 0xfu : 0u);
    CHECK_EQ(seen.matches, 0x55555555u << thread % 2);
    CHECK(seen.start <= seen.end);
  }
}

// Row r of the sparse matrix keeps the elements r % 3 and 3 of every four.
__host__ __device__ int kept(int row, int index) { return row + index - 12; }
__host__ __device__ int dense(int k, int column) { return k % 7 - column; }

__global__ void multiply_sparse(int (*out)[8]) {
  const int group = threadIdx.x / 4, rank = threadIdx.x % 4;
  unsigned a[2] = {}, b[2] = {};
  for (int i = 0; i < 8; ++i) {
    a[i / 4] |= (kept(group + i / 4 * 8, 4 * rank + i % 4) & 0xffu) << i % 4 * 8;
    b[i / 4] |= (dense(4 * rank + i % 4 + i / 4 * 16, group) & 0xffu) << i % 4 * 8;
  }
  const unsigned metadata = rank < 2 ? 0x44444444 : (0xc | (group + rank % 2 * 8) % 3) * 0x11111111u;
  int *upper = out[group] + 2 * rank, *lower = out[group + 8] + 2 * rank;
  asm("mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6,%7}, {1,1,1,1}, %8, 1;"
      : "=r"(upper[0]), "=r"(upper[1]), "=r"(lower[0]), "=r"(lower[1])
      : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]), "r"(metadata));
}

void check_sparse() {
  int(*out)[8] = shared_array<int[8]>(16);
  multiply_sparse<<<1, 32>>>(out);
  CHECK_OK(cudaDeviceSynchronize());
  for (int row = 0; row < 16; ++row) {
    for (int column = 0; column < 8; ++column) {
      int sum = 1;
      for (int i = 0; i < 16; ++i) sum += kept(row, i) * dense(i / 2 * 4 + (i % 2 ? 3 : row % 3), column);
      CHECK_EQ(out[row][column], sum);
    }
  }
}

__device__ __noinline__ void leave_if(bool is_done) {
  if (is_done) asm volatile("exit;");
}

__global__ void leave_early(int* out) {
  int own[2] = {1, 2};
  asm volatile("{ .reg .pred p; .reg .u64 a; isspacep.local p, %1; cvta.to.local.u64 a, %1;"
               "@p ld.local.s32 %0, [a + 2 * %2]; }" : "=r"(out[threadIdx.x]) : "l"(own), "n"(2) : "memory");
  leave_if(threadIdx.x % 3 == 0);
  __syncthreads();
  out[threadIdx.x] += 10;
}

void check_exit() {
  int* out = shared_array<int>(96);
  leave_early<<<1, 96>>>(out);
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < 96; ++i) CHECK_EQ(out[i], i % 3 ? 12 : 2);
}

int main() {
  check_exit();
  check_sparse();
  check_texts();
  check_carries();
  check_registers();
  return finish();
}
