// Compiled with --use_fast_math.
#include "kernel.h"

KERNEL(fast_functions, float4, float) { OUT = sinf(IN.x) * expf(IN.y) + logf(fabsf(IN.z)) / IN.w; }

KERNEL(fast_intrinsics, float4, float4) {
  OUT = make_float4(__cosf(IN.x), __logf(IN.y), __expf(IN.z), __fdividef(__powf(IN.x, IN.y), IN.w));
}

KERNEL(fast_gelu, float, float) {
  const float x = IN;
  OUT = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

KERNEL(fast_silu, float, float) { OUT = IN / (1 + expf(-IN)); }

KERNEL(fast_normalise, float2, float2) {
  const float length = sqrtf(IN.x * IN.x + IN.y * IN.y);
  OUT = make_float2(IN.x / length, IN.y / length);
}
