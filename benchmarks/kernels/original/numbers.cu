// Approximate functions with subnormal numbers kept, and half, bfloat16 and fp8.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include "kernel.h"

using halves = Several<half2, 4>;
using bfloats = Several<__nv_bfloat162, 4>;

KERNEL(intrinsics, float4, float4) {
  OUT = make_float4(__cosf(IN.x), __logf(IN.y), __expf(IN.z), __fdividef(__powf(IN.x, IN.y), IN.w));
}

KERNEL(half2_fma, halves, half2) { OUT = __hmul2(__hfma2(IN.at[0], IN.at[1], IN.at[2]), IN.at[3]); }

KERNEL(half2_clamp, halves, half2) { OUT = __hmin2(__hmax2(__hsub2(IN.at[0], IN.at[1]), IN.at[2]), __habs2(IN.at[3])); }

KERNEL(half2_exp, half2, half2) { OUT = h2exp(IN); }

KERNEL(half2_from_floats, float2, half2) { OUT = __float22half2_rn(IN); }

KERNEL(bfloat162_fma, bfloats, __nv_bfloat162) { OUT = __hfma2(IN.at[0], IN.at[1], IN.at[2]); }

KERNEL(bfloat162_add_mul, bfloats, __nv_bfloat162) { OUT = __hadd2(IN.at[0], IN.at[1]) * IN.at[2]; }

KERNEL(bfloat162_max, bfloats, __nv_bfloat162) { OUT = __hmax2(IN.at[0], IN.at[1]); }

KERNEL(bfloat162_from_floats, float2, __nv_bfloat162) { OUT = __float22bfloat162_rn(IN); }

KERNEL(bfloat16_scale, __nv_bfloat16, __nv_bfloat16) { OUT = float(IN) * 0.3f; }

KERNEL(e4m3_from_floats, float4, __nv_fp8x4_e4m3) { OUT = __nv_fp8x4_e4m3(IN); }

KERNEL(e4m3_to_floats, __nv_fp8x4_e4m3, float4) { OUT = float4(IN); }

KERNEL(e4m3_to_half2, __nv_fp8x2_e4m3, half2) { OUT = half2(IN); }

KERNEL(e5m2_to_floats, __nv_fp8x4_e5m2, float4) { OUT = float4(IN); }
