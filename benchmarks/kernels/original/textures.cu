// The compiler does not know a texture's mode. Each comment says how many loads the way to count has, with the input's.
#include "kernel.h"

KERNEL(fetch_float, int, float) { OUT = tex1Dfetch<float>(texture, IN >> 23); }  // 2 loads

KERNEL(fetch_float4, int, float4) { OUT = tex1Dfetch<float4>(texture, IN >> 23); }  // 2 loads

KERNEL(nearest_2d, float2, float) { OUT = tex2D<float>(texture, IN.x, IN.y); }  // 2 loads

KERNEL(linear_2d, float2, float) { OUT = tex2D<float>(texture, IN.x, IN.y); }  // 5 loads

KERNEL(linear_2d_bytes, float2, float4) { OUT = tex2D<float4>(texture, IN.x, IN.y); }  // 5 loads, and v_cvt_f32_ubyte2

KERNEL(linear_3d, float4, float) { OUT = tex3D<float>(texture, IN.x, IN.y, IN.z); }  // 9 loads
