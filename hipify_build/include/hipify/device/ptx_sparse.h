// What PTX's mma.sp needs besides the dense products.
#ifndef HIPIFY_PTX_SPARSE_H
#define HIPIFY_PTX_SPARSE_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipify/device/ptx.h>
#include <hipify/warp/warp_32.h>

extern "C++" {
namespace hipify {

// Four lanes share eight words of two rows, `row` 0 and 1. This is word 4 * `half` + t of one, for lane t of the four.
// Each lane holds two of every four units of two neighbouring words, and a nibble of metadata says which two.
// With units of 16 bits, lane `holder` has the nibbles of both rows. With bytes, a pair of lanes has a row each.
template <unsigned Unit>
HIPIFY_DEVICE_INLINE unsigned ptx_dense_word(unsigned packed, unsigned metadata, unsigned holder, unsigned row,
                                             unsigned half) {
  const unsigned word = 4 * half + Warp32::lane() % 4;
  packed = hipify_shfl_sync(~0u, packed, word / 2, 4);
  metadata = hipify_shfl_sync(~0u, metadata, Unit == 16 ? holder : 2 * holder + row, 4);
  const unsigned nibble = metadata >> 4 * (Unit == 16 ? 4 * row + word / 2 : word);
  const unsigned kept = Unit == 16 ? packed : packed >> word % 2 * 16;
  const ptx_word ones = ptx_low_ones(Unit);
  const ptx_word units = (kept & ones) << (nibble & 3) * Unit | (kept >> Unit & ones) << (nibble >> 2 & 3) * Unit;
  return static_cast<unsigned>(Unit == 16 ? units >> word % 2 * 32 : units);
}

}  // namespace hipify
}
#endif
#endif
