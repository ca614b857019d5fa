// What the lists of variants and their launchers share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "fused_kernels/operators.h"

namespace fused_kernels {

constexpr char kAnyShape[] = "any shape";

template <class Operator>
bool any_shape(const Operator&) {
  return true;
}

inline std::string whole_packs(int width) {
  return width == 1 ? kAnyShape : "hidden is a multiple of " + std::to_string(width);
}

// HIP allows a grid fewer than 2^32 threads, so the grid is capped and every kernel strides over its work.
inline unsigned grid_for(std::int64_t items, int per_block) {
  return static_cast<unsigned>(std::min<std::int64_t>((items + per_block - 1) / per_block, 1 << 20));
}

}  // namespace fused_kernels
