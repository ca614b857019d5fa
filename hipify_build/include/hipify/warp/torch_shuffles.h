// PyTorch's DeviceUtils.cuh, read with 32-lane warps. WarpReduceSum, BlockReduceSum and the rest are built on it and
// on C10_WARP_SIZE, so they follow.
#ifndef HIPIFY_TORCH_SHUFFLES_H
#define HIPIFY_TORCH_SHUFFLES_H

#include <hipify/warp/warp_32.h>

#if defined(__HIPCC__) && defined(__cplusplus)
// What it includes must be read first, as it stands.
#include <c10/macros/Macros.h>
#include <c10/util/Half.h>
#include <c10/util/complex.h>

#undef C10_WARP_SIZE
#undef C10_WARP_SIZE_LOWER_BOUND
#undef C10_WARP_SIZE_UPPER_BOUND
#define C10_WARP_SIZE 32
#define C10_WARP_SIZE_LOWER_BOUND 32
#define C10_WARP_SIZE_UPPER_BOUND 32

#pragma push_macro("warpSize")
#undef warpSize
#define warpSize 32
#define __shfl hipify_shfl
#define __shfl_up hipify_shfl_up
#define __shfl_down hipify_shfl_down
#define __shfl_xor hipify_shfl_xor
// On ROCm these three ignore the mask, or do nothing.
#define ACTIVE_MASK hipify_include_torch_warp_helpers_from_a_translated_file_first
#define WARP_SYNC hipify_torch_warp_sync
#define WARP_BALLOT hipify_torch_warp_ballot
#include <ATen/hip/DeviceUtils.cuh>
#undef WARP_BALLOT
#undef WARP_SYNC
#undef ACTIVE_MASK
#undef __shfl_xor
#undef __shfl_down
#undef __shfl_up
#undef __shfl
#pragma pop_macro("warpSize")

// An error here means that untranslated code has already given this unit PyTorch's helpers at the hardware's width.
typedef decltype(&hipify_include_torch_warp_helpers_from_a_translated_file_first) hipify_torch_shuffles_have_32_lanes;

__device__ __forceinline__ unsigned ACTIVE_MASK() { return hipify::Warp32::active(); }
__device__ __forceinline__ void WARP_SYNC(unsigned mask = ~0u) { hipify_syncwarp(mask); }
__device__ __forceinline__ unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) {
  return hipify::Warp32::ballot(mask, predicate);
}
#endif
#endif
