#include <hip/hip_runtime.h>

#include "../original/kernel.h"

typedef short shorts __attribute__((ext_vector_type(2)));
typedef unsigned short ushorts __attribute__((ext_vector_type(2)));
typedef _Float16 pair __attribute__((ext_vector_type(2)));
#define AS __builtin_bit_cast
#define PERM __builtin_amdgcn_perm
constexpr unsigned signs = 0x80808080, odd_bytes = 0xff00ff00;

KERNEL(byte_perm_fixed, uint2, uint2) { OUT = make_uint2(PERM(IN.y, IN.x, 0x05010400), PERM(IN.y, IN.x, 0x07030602)); }

KERNEL(byte_perm_table, uint4, unsigned) {
  const unsigned pairs = PERM(0, IN.z, 0x0c010c00);
  OUT = PERM(IN.y, IN.x, (pairs << 4 | pairs) & 0x07070707);
}

KERNEL(vadd4, uint2, unsigned) { OUT = ((IN.x & ~signs) + (IN.y & ~signs)) ^ ((IN.x ^ IN.y) & signs); }

KERNEL(vsubss4, uint2, unsigned) {
  const auto odd = [](unsigned a, unsigned b) {
    return AS(unsigned, __builtin_elementwise_sub_sat(AS(shorts, a), AS(shorts, b)));
  };
  OUT = PERM(odd(IN.x & odd_bytes, IN.y & odd_bytes), odd(AS(unsigned, AS(shorts, IN.x + 0) << 8), AS(unsigned, AS(shorts, IN.y + 0) << 8)), 0x07030501);
}

// The selectors that spread a sign would save one more instruction, but AMD's emulator lacks them.
KERNEL(vcmpne4, uint2, unsigned) {
  const unsigned differences = (IN.x ^ IN.y) & 0x83838383, any = ((differences & ~signs) + ~signs) | differences;
  OUT = PERM(0, 0, (any >> 7 & 0x01010101) | 0x0c0c0c0c);
}

KERNEL(vsadu4, uint2, unsigned) { OUT = __builtin_amdgcn_sad_u8(IN.x, IN.y, 0); }

KERNEL(vmaxu4, uint2, unsigned) {
  const ushorts a = AS(ushorts, IN.x + 0), b = AS(ushorts, IN.y + 0);
  OUT = PERM(AS(unsigned, __builtin_elementwise_max(a, b)), AS(unsigned, __builtin_elementwise_max(a << 8, b << 8)), 0x07030501);
}

KERNEL(vmaxs2_vaddss2, uint4, unsigned) {
  const shorts sum = __builtin_elementwise_add_sat(AS(shorts, IN.x + 0), AS(shorts, IN.y + 0));
  OUT = AS(unsigned, __builtin_elementwise_max(sum, AS(shorts, IN.z + 0)));
}

KERNEL(dp4a, int4, int2) {
#ifdef __GFX9__
  const int with_signs = __builtin_amdgcn_sdot4(IN.x, IN.y, IN.z, false);
#else
  const int with_signs = __builtin_amdgcn_sudot4(true, IN.x, true, IN.y, IN.z, false);
#endif
  OUT = make_int2(with_signs, __builtin_amdgcn_udot4(IN.x, IN.w, 0, false));
}

KERNEL(int4_to_half_by_lop3, unsigned, uint2) {
  const pair low = AS(pair, (IN & 0x000f000f) | 0x64006400), high = AS(pair, (IN & 0x00f000f0) | 0x64006400);
  OUT = make_uint2(AS(unsigned, low - 1032), AS(unsigned, high * _Float16(0.0625) - 72));
}

KERNEL(int8_to_half_by_prmt, unsigned, uint2) {
  const pair low = AS(pair, PERM(0x64646464, IN, 0x05020500)), high = AS(pair, PERM(0x64646464, IN, 0x05030501));
  OUT = make_uint2(AS(unsigned, low - 1152), AS(unsigned, high - 1152));
}
