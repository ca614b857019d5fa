// These keep CUDA's results too: subnormal numbers, one rounding in a fused product, and NVIDIA's fp8 formats.
#include <hip/hip_runtime.h>

#include "../original/kernel.h"

typedef _Float16 pair __attribute__((ext_vector_type(2)));
typedef float floats __attribute__((ext_vector_type(2)));
using halves = Several<pair, 4>;
using bfloats = Several<unsigned, 4>;
#define AS __builtin_bit_cast
constexpr float log2_e = 1.44269504f;

KERNEL(intrinsics, float4, float4) {
  const float scale = fabsf(IN.w) < 0x1p-126f ? 0x1p24f : 1, power = exp2f(log2f(IN.x) * IN.y);
  OUT = make_float4(__cosf(IN.x), log2f(IN.y) * 0.693147181f, exp2f(IN.z * log2_e),
                    power * scale * __builtin_amdgcn_rcpf(IN.w * scale));
}

KERNEL(half2_fma, halves, pair) { OUT = __builtin_elementwise_fma(IN.at[0], IN.at[1], IN.at[2]) * IN.at[3]; }

KERNEL(half2_clamp, halves, pair) {
  const pair above = __builtin_elementwise_max(IN.at[0] - IN.at[1], IN.at[2]);
  OUT = __builtin_elementwise_min(above, __builtin_elementwise_abs(IN.at[3]));
}

KERNEL(half2_exp, pair, pair) {
  OUT = pair{_Float16(__builtin_amdgcn_exp2f(IN.x * log2_e)), _Float16(__builtin_amdgcn_exp2f(IN.y * log2_e))};
}

KERNEL(half2_from_floats, floats, pair) { OUT = __builtin_convertvector(IN, pair); }

__device__ floats widened(unsigned two) { return {AS(float, two << 16), AS(float, two & 0xffff0000)}; }
__device__ unsigned tops(unsigned low, unsigned high) { return __builtin_amdgcn_perm(high, low, 0x07060302); }
// In its top half. A NaN that comes from bfloat16 operands survives this.
__device__ unsigned rounded(float x) { return AS(unsigned, x) + 0x7fff + (AS(unsigned, x) >> 16 & 1); }
__device__ unsigned rounded_or_nan(float x) { return x == x ? rounded(x) : 0x7fff0000; }

// What the float has lost breaks a tie.
__device__ unsigned rounded(float x, float lost) {
  const int outwards = AS(int, fmaf(lost, copysignf(1, x), 0)) + (AS(int, x) >> 16 & 1);
  return AS(unsigned, x) + 0x7fff + min(max(outwards, 0), 1);
}

KERNEL(bfloat162_fma, bfloats, unsigned) {
  const floats a = widened(IN.at[0]), b = widened(IN.at[1]), c = widened(IN.at[2]);
  const floats sum = __builtin_elementwise_fma(a, b, c), lost = __builtin_elementwise_fma(a, b, -sum) + c;
  OUT = tops(rounded(sum.x, lost.x), rounded(sum.y, lost.y));
}

KERNEL(bfloat162_add_mul, bfloats, unsigned) {
  const floats sum = widened(IN.at[0]) + widened(IN.at[1]);
  const floats product = floats{widened(rounded(sum.x)).y, widened(rounded(sum.y)).y} * widened(IN.at[2]);
  OUT = tops(rounded(product.x), rounded(product.y));
}

KERNEL(bfloat162_max, bfloats, unsigned) {
  const floats most = __builtin_elementwise_max(widened(IN.at[0]), widened(IN.at[1]));
  OUT = tops(__float_as_uint(most.x), __float_as_uint(most.y));
}

KERNEL(bfloat162_from_floats, floats, unsigned) { OUT = tops(rounded_or_nan(IN.x), rounded_or_nan(IN.y)); }

KERNEL(bfloat16_scale, unsigned short, unsigned short) { OUT = rounded(widened(IN).x * 0.3f) >> 16; }

#if defined(__GFX12__) || defined(__gfx950__)
#define HAS_NVIDIAS_FP8
#endif

// Of a magnitude, in the low byte. Adding a large power of two rounds it.
__device__ unsigned e4m3_in_software(float x) {
  const float size = fminf(fabsf(x), 448);
  const unsigned exponent = max(AS(unsigned, size) & 0x7f800000, 121u << 23);
  return x == x ? AS(unsigned, size + AS(float, exponent + (20 << 23))) + (exponent >> 20) - (121 << 3) : 0x7f;
}

__device__ unsigned e4m3_pair(float low, float high, unsigned old, bool is_second) {
#ifdef __gfx942__  // its format has the same codes for half the value, and 240 where NVIDIA's has NaN
  const auto prepared = [](float x) { return x == x ? fminf(fabsf(x) / 2, 224) : 240; };
#else
  const auto prepared = [](float x) { return x == x ? __builtin_amdgcn_fmed3f(x, -448, 448) : x; };
#endif
#if defined(HAS_NVIDIAS_FP8) || defined(__gfx942__)
  return is_second ? __builtin_amdgcn_cvt_pk_fp8_f32(prepared(low), prepared(high), old, true)
                   : __builtin_amdgcn_cvt_pk_fp8_f32(prepared(low), prepared(high), old, false);
#else
  const unsigned two = __builtin_amdgcn_perm(e4m3_in_software(high), e4m3_in_software(low), 0x0c0c0400);
  return is_second ? two << 16 | old : two;
#endif
}

KERNEL(e4m3_from_floats, float4, unsigned) {
  unsigned codes = e4m3_pair(IN.z, IN.w, e4m3_pair(IN.x, IN.y, __float_as_uint(IN.x), false), true);
#ifndef HAS_NVIDIAS_FP8
  const auto signs = [](float a, float b) { return __builtin_amdgcn_perm(AS(unsigned, b), AS(unsigned, a), 0x07030703); };
  codes |= __builtin_amdgcn_perm(signs(IN.z, IN.w), signs(IN.x, IN.y), 0x05040100) & 0x80808080;
#endif
  OUT = codes;
}

// From the top byte of each half of the word.
__device__ pair from_e4m3(unsigned bytes) {
  const unsigned sizes = bytes >> 1 & 0x3f803f80;
  return AS(pair, (bytes & 0x80008000) | sizes | ((sizes + 0x00800080) & 0x40004000)) * 256;
}
__device__ unsigned spread(unsigned bytes, int first) { return __builtin_amdgcn_perm(0, bytes, 0x010c000c + first * 0x01000100); }

template <class Pair>
__device__ float4 joined(Pair low, Pair high) { return make_float4(low[0], low[1], high[0], high[1]); }

#ifdef HAS_NVIDIAS_FP8
KERNEL(e4m3_to_floats, unsigned, float4) {
  OUT = joined(__builtin_amdgcn_cvt_pk_f32_fp8(IN, false), __builtin_amdgcn_cvt_pk_f32_fp8(IN, true));
}

KERNEL(e4m3_to_half2, unsigned short, pair) {
  const auto two = __builtin_amdgcn_cvt_pk_f32_fp8(IN, false);
  OUT = AS(pair, __builtin_amdgcn_cvt_pkrtz(two[0], two[1]));
}

KERNEL(e5m2_to_floats, unsigned, float4) {
  OUT = joined(__builtin_amdgcn_cvt_pk_f32_bf8(IN, false), __builtin_amdgcn_cvt_pk_f32_bf8(IN, true));
}
#else
KERNEL(e4m3_to_floats, unsigned, float4) { OUT = joined(from_e4m3(spread(IN, 0)), from_e4m3(spread(IN, 2))); }

KERNEL(e4m3_to_half2, unsigned short, pair) { OUT = from_e4m3(spread(IN, 0)); }

KERNEL(e5m2_to_floats, unsigned, float4) { OUT = joined(AS(pair, spread(IN, 0)), AS(pair, spread(IN, 2))); }
#endif
