// Compiled to flush subnormal numbers.
#include <hip/hip_runtime.h>

#include "../original/kernel.h"

#define EXP2 __builtin_amdgcn_exp2f
#define LOG2 __builtin_amdgcn_logf
#define RCP __builtin_amdgcn_rcpf
constexpr float log2_e = 1.44269504f, ln_2 = 0.693147181f;

KERNEL(fast_functions, float4, float) { OUT = __sinf(IN.x) * EXP2(IN.y * log2_e) + LOG2(fabsf(IN.z)) * ln_2 * RCP(IN.w); }

KERNEL(fast_intrinsics, float4, float4) {
  OUT = make_float4(__cosf(IN.x), LOG2(IN.y) * ln_2, EXP2(IN.z * log2_e), EXP2(LOG2(IN.x) * IN.y) * RCP(IN.w));
}

KERNEL(fast_gelu, float, float) {
  const float x = IN, scale = -2 * log2_e * 0.7978846f;
  OUT = x * RCP(1 + EXP2(x * (scale + scale * 0.044715f * (x * x))));
}

KERNEL(fast_silu, float, float) { OUT = IN * RCP(1 + EXP2(IN * -log2_e)); }

KERNEL(fast_normalise, float2, float2) {
  const float scale = __builtin_amdgcn_rsqf(IN.x * IN.x + IN.y * IN.y);
  OUT = make_float2(IN.x * scale, IN.y * scale);
}
