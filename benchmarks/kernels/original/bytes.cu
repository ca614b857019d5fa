// Bytes and halfwords packed in a word, and dequantisation by inline PTX.
#include <cuda_fp16.h>

#include "kernel.h"

KERNEL(byte_perm_fixed, uint2, uint2) { OUT = make_uint2(__byte_perm(IN.x, IN.y, 0x5140), __byte_perm(IN.x, IN.y, 0x7362)); }

KERNEL(byte_perm_table, uint4, unsigned) { OUT = __byte_perm(IN.x, IN.y, IN.z); }

KERNEL(vadd4, uint2, unsigned) { OUT = __vadd4(IN.x, IN.y); }

KERNEL(vsubss4, uint2, unsigned) { OUT = __vsubss4(IN.x, IN.y); }

KERNEL(vcmpne4, uint2, unsigned) { OUT = __vcmpne4(IN.x & 0x83838383, IN.y & 0x83838383); }

KERNEL(vsadu4, uint2, unsigned) { OUT = __vsadu4(IN.x, IN.y); }

KERNEL(vmaxu4, uint2, unsigned) { OUT = __vmaxu4(IN.x, IN.y); }

KERNEL(vmaxs2_vaddss2, uint4, unsigned) { OUT = __vmaxs2(__vaddss2(IN.x, IN.y), IN.z); }

KERNEL(dp4a, int4, int2) { OUT = make_int2(__dp4a(IN.x, IN.y, IN.z), __dp4a(unsigned(IN.x), unsigned(IN.w), 0u)); }

KERNEL(int4_to_half_by_lop3, unsigned, uint2) {
  unsigned low, high;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(low) : "r"(IN), "n"(0x000f000f), "n"(0x64006400), "n"(0xea));
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(high) : "r"(IN), "n"(0x00f000f0), "n"(0x64006400), "n"(0xea));
  asm("sub.f16x2 %0, %1, %2;" : "=r"(low) : "r"(low), "r"(0x64086408));
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(high) : "r"(high), "r"(0x2c002c00), "r"(0xd480d480));
  OUT = make_uint2(low, high);
}

KERNEL(int8_to_half_by_prmt, unsigned, uint2) {
  unsigned low, high;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(low) : "r"(IN), "n"(0x64646464), "n"(0x5250));
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(high) : "r"(IN), "n"(0x64646464), "n"(0x5351));
  asm("sub.f16x2 %0, %1, %2;" : "=r"(low) : "r"(low), "r"(0x64806480));
  asm("sub.f16x2 %0, %1, %2;" : "=r"(high) : "r"(high), "r"(0x64806480));
  OUT = make_uint2(low, high);
}
