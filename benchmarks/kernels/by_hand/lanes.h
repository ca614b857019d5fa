// What the hand-written reductions and scans share. A warp has 32 lanes here too, since the results must agree.
#pragma once

#include <hip/hip_runtime.h>

enum { swap_1 = 0xb1, swap_2 = 0x4e, row_shr = 0x110, mirror = 0x140, half_mirror = 0x141, bcast_15 = 0x142, bcast_31 };

template <class T, class Move>
__device__ T by_words(T x, Move move) {
  int words[sizeof(T) / 4];
  __builtin_memcpy(words, &x, sizeof x);
  for (int& word : words) word = move(word);
  __builtin_memcpy(&x, words, sizeof x);
  return x;
}

template <int Control, int Rows = 15, class T>
__device__ T dpp(T x) {
  return by_words(x, [](int word) {
    return Rows == 15 ? __builtin_amdgcn_mov_dpp(word, Control, 15, 15, true)
                      : __builtin_amdgcn_update_dpp(0, word, Control, Rows, 15, true);
  });
}

#ifdef __GFX9__
constexpr unsigned wavefront_lanes = 64;
template <class T>
__device__ T other_row(T x) {
  return by_words(x, [](int word) { return __builtin_amdgcn_ds_swizzle(word, 16 << 10 | 31); });
}
// Zero in the first row.
template <class T>
__device__ T end_of_first_row(T x) { return dpp<bcast_15, 0xa>(x); }
#else
constexpr unsigned wavefront_lanes = 32;
template <class T>
__device__ T other_row(T x) {
  return by_words(x, [](int word) { return __builtin_amdgcn_permlanex16(word, word, -1, -1, true, true); });
}
template <class T>
__device__ T end_of_first_row(T x) { return dpp<0xe4, 0xa>(other_row(x)); }
#endif

template <class T, class Operator>
__device__ T over_row(T x, Operator combine) {
  x = combine(x, dpp<swap_1>(x));
  x = combine(x, dpp<swap_2>(x));
  x = combine(x, dpp<half_mirror>(x));
  return combine(x, dpp<mirror>(x));
}

template <class T, class Operator>
__device__ T over_warp(T x, Operator combine) {
  x = over_row(x, combine);
  return combine(x, other_row(x));
}

template <class T>
__device__ T warp_sum(T x) { return over_warp(x, [](T a, T b) { return a + b; }); }

// Only the last lane has it.
__device__ inline float wavefront_sum(float x) {
#ifdef __GFX9__
  x = over_row(x, [](float a, float b) { return a + b; });
  x += dpp<bcast_15>(x);
  return x + dpp<bcast_31>(x);
#else
  return warp_sum(x);
#endif
}

__device__ inline int warp_scan(int x) {
  x += dpp<row_shr + 1>(x);
  x += dpp<row_shr + 2>(x);
  x += dpp<row_shr + 4>(x);
  x += dpp<row_shr + 8>(x);
  return x + end_of_first_row(x);
}

__device__ inline void store_warp_sum(float x, float* out) {
  x = warp_sum(x);
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = x;
}

__device__ inline void store_block_sum(float x, float* out) {
  __shared__ float sums[256 / wavefront_lanes];
  x = wavefront_sum(x);
  if (~threadIdx.x % wavefront_lanes == 0) sums[threadIdx.x / wavefront_lanes] = x;
  __syncthreads();
  if (threadIdx.x) return;
  x = sums[0];
  for (unsigned each = 1; each < 256 / wavefront_lanes; ++each) x += sums[each];
  *out = x;
}
