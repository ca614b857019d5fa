// Conversions, limits and atomics at the edges of their ranges.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuda/std/limits>

#include "check.h"

using Raw = __half_raw;
template <class Type> using Limits = cuda::std::numeric_limits<Type>;

enum { INTEGERS = 18, REALS = 13 };

// Once with constants, which the compiler folds, and once with values that it cannot see.
__device__ __forceinline__ void convert(float one, long long* out) {
  const float nan = __int_as_float(0x7fc00000) * one;
  const long long results[INTEGERS] = {
      __float2uint_rn(-one),         __float2int_rn(3e9f * one),   __float2int_rd(-3e9f * one),
      __float2int_rz(nan),           __float2uint_ru(5e9f * one),  __float2ll_rn(1e19f * one),
      __double2int_rn(2.5f * one),   __double2int_rz(nan),         __double2uint_rd(-0.5 * one),
      __double2ll_ru(-1e300 * one),  __float2int_ru(1.25f * one),  (long long)__float2ull_rz(-one),
      int(__float2half(7e4f * one)), unsigned(__float2half(-2 * one)), short(__float2half(4e4f * one)),
      int(__float2bfloat16(3e9f * one)), (unsigned char)__float2bfloat16(300 * one), int(__float2half(-2.5f * one))};
  for (int i = 0; i < INTEGERS; ++i) out[i] = results[i];
}

__host__ __device__ void halves(float* out) {
  Raw one = {0x3c00}, table[] = {{0x4000}, {0x4200}};
  __half2_raw pair = {0x3c00, 0x4000};
  pair.x = table[1].x;
  const Raw back = __float2half(2.f);
  const __half2 both = pair;
  constexpr __half most = Limits<__half>::max();
  const float results[REALS - 1] = {
      __half2float(one), __half2float(table[0]), __low2float(both) + __high2float(both), float(back.x),
      __half2float(most), __half2float(Limits<__half>::lowest()), __half2float(Limits<const __half>::infinity()),
      __half2float(Limits<__half>::epsilon()), __bfloat162float(Limits<__nv_bfloat16>::max()),
      __bfloat162float(Limits<__nv_bfloat16>::min()), float(Limits<__nv_bfloat16>::digits), float(Limits<short>::max())};
  for (int i = 0; i < REALS - 1; ++i) out[i] = results[i];
}

__global__ void compute(float one, long long* integers, float* reals) {
  convert(1, integers);
  convert(one, integers + INTEGERS);
  halves(reals);
  reals[REALS - 1] = __fdividef(3e38f * one, 2e38f) + __fdividef(6, 2 * one);
  reals[REALS - 1] *= __fdividef(0x1p-130f * one, 0x1p-130f * one) * (__log2f(0x1p-140f * one) + 141) * (__expf(-95 * one) > 0);
  half2 cleared = __float2half2_rn(one);
  cleared = {};
  static_assert(sizeof(::hexp(cleared.x)) == 2 && sizeof(::hsqrt(__float2bfloat16(one))) == 2, "");
  reals[REALS - 1] *= __half2float(::hexp(cleared.x)) + __half2float(::hsin(cleared.y));
}

struct Extremes { int least, in_block; unsigned most, bits, wrapped; long long wide; };

__global__ void race(Extremes* out) {
  __shared__ int least;
  least = 0;
  __syncthreads();
  const int i = threadIdx.x;
  atomicMin(&least, -i);
  atomicMin(&out->least, 5 - i);
  atomicMax(&out->most, 0x80000000u + i);
  atomicMax(&out->wide, (long long)i << 40);
  atomicOr(&out->bits, 1u << i % 8);
  atomicInc(&out->wrapped, 9);
  __syncthreads();
  out->in_block = least;
}

int main() {
  const long long int_min = -2147483648ll, long_max = 0x7fffffffffffffff;
  const long long wanted[INTEGERS] = {0, 0x7fffffff, int_min, 0, 0xffffffff, long_max, 2, int_min, 0, -long_max - 1, 2, 0,
                                      0x7fffffff, 0, 0x7fff, 0x7fffffff, 255, -2};
  const float wanted_reals[REALS] = {1, 2, 5, 0x4000, 65504, -65504, INFINITY, 0x1p-10f, 0x1.fep127f, 0x1p-126f, 8, 32767, 3};
  long long* integers = shared_array<long long>(2 * INTEGERS);
  float on_host[REALS], *reals = shared_array<float>(REALS);
  Extremes* extremes;
  CHECK_OK(cudaMallocManaged(&extremes, sizeof *extremes));
  *extremes = {};
  compute<<<1, 1>>>(1, integers, reals);
  race<<<1, 72>>>(extremes);
  CHECK_OK(cudaDeviceSynchronize());
  halves(on_host);
  for (int i = 0; i < 2 * INTEGERS; ++i) expect_equal(integers[i], wanted[i % INTEGERS], "conversion", i);
  for (int i = 0; i < REALS; ++i) CHECK_EQ(reals[i], wanted_reals[i]);
  for (int i = 0; i < REALS - 1; ++i) CHECK_EQ(on_host[i], wanted_reals[i]);
  CHECK(extremes->least == -66 && extremes->in_block == -71 && extremes->most == 0x80000047);
  CHECK(extremes->wide == 71ll << 40 && extremes->bits == 0xff && extremes->wrapped == 2);
  return finish();
}
