// The names of CUB that depend on the warp size. hipCUB's follow the wavefront; these have 32 lanes.
// Files set to warp = "native" are sent to hipCUB's own instead.
#ifndef HIPIFY_CUB_WARPS_H
#define HIPIFY_CUB_WARPS_H

#include <hipcub/hipcub.hpp>
#include <hipify/libraries/cub_folds.h>
#include <hipify/warp/lanes.h>

#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_WARP_THREADS(unused) 32
#define CUB_LOG_WARP_THREADS(unused) 5

namespace cub {

// The unnamed `int` parameters take CUB's obsolete architecture argument.
template <class T, int Items, ::hipcub::WarpLoadAlgorithm Algorithm = ::hipcub::WARP_LOAD_DIRECT, int Lanes = 32,
          int = 0>
using WarpLoad = ::hipcub::WarpLoad<T, Items, Algorithm, Lanes>;
template <class T, int Items, ::hipcub::WarpStoreAlgorithm Algorithm = ::hipcub::WARP_STORE_DIRECT, int Lanes = 32,
          int = 0>
using WarpStore = ::hipcub::WarpStore<T, Items, Algorithm, Lanes>;
template <class Key, int Items, int Lanes = 32, class Value = ::hipcub::NullType, int = 0>
using WarpMergeSort = ::hipcub::WarpMergeSort<Key, Items, Lanes, Value>;
// The last two only choose how the exchange is done, and their order differs between CUB's releases.
template <class T, int Items, int Lanes = 32, int = 0, int = 0>
using WarpExchange = ::hipcub::WarpExchange<T, Items, Lanes>;

// rocPRIM transposes by wavefront only in blocks of whole wavefronts. A block-wide transpose gives the same result.
template <class T, int X, int Items, ::hipcub::BlockLoadAlgorithm Algorithm = ::hipcub::BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int = 0>
using BlockLoad = ::hipcub::BlockLoad<
    T, X, Items,
    Algorithm == ::hipcub::BLOCK_LOAD_WARP_TRANSPOSE && X * Y * Z % 64 ? ::hipcub::BLOCK_LOAD_TRANSPOSE : Algorithm, Y,
    Z>;
template <class T, int X, int Items, ::hipcub::BlockStoreAlgorithm Algorithm = ::hipcub::BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int = 0>
using BlockStore = ::hipcub::BlockStore<
    T, X, Items,
    Algorithm == ::hipcub::BLOCK_STORE_WARP_TRANSPOSE && X * Y * Z % 64 ? ::hipcub::BLOCK_STORE_TRANSPOSE : Algorithm,
    Y, Z>;

namespace hipify_detail {
using Warp = ::hipify::Warp32;

__device__ inline int thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

// Where a thread's item lies in a tile whose warps each take a run of it, lane by lane.
template <int Items, int Lanes = 32>
__device__ inline int warp_striped(int thread, int item) {
  return thread / Lanes * Lanes * Items + item * Lanes + thread % Lanes;
}
}  // namespace hipify_detail

template <class T, int X, int Items, bool TimeSlicing = false, int Y = 1, int Z = 1, int = 0>
class BlockExchange : public ::hipcub::BlockExchange<T, X, Items, TimeSlicing, Y, Z> {
  using Base = ::hipcub::BlockExchange<T, X, Items, TimeSlicing, Y, Z>;
  static constexpr int lanes = X * Y * Z < 32 ? X * Y * Z : 32;

 public:
  using Base::Base;

  template <class Output>
  __device__ void WarpStripedToBlocked(T (&input)[Items], Output (&output)[Items]) {
    int ranks[Items];
    for (int item = 0; item < Items; ++item)
      ranks[item] = hipify_detail::warp_striped<Items, lanes>(hipify_detail::thread_rank(), item);
    this->ScatterToBlocked(input, output, ranks);
  }

  template <class Output>
  __device__ void BlockedToWarpStriped(T (&input)[Items], Output (&output)[Items]) {
    const int thread = hipify_detail::thread_rank();
    int ranks[Items];
    for (int item = 0; item < Items; ++item) {
      const int place = thread % lanes * Items + item;
      ranks[item] = (thread / lanes * lanes + place % lanes) * Items + place / lanes;
    }
    this->ScatterToBlocked(input, output, ranks);
  }

  __device__ void WarpStripedToBlocked(T (&items)[Items]) { WarpStripedToBlocked(items, items); }
  __device__ void BlockedToWarpStriped(T (&items)[Items]) { BlockedToWarpStriped(items, items); }
};

template <class T, int Items, class Iterator>
__device__ inline void LoadDirectWarpStriped(int thread, Iterator tile, T (&items)[Items], int valid = 0x7fffffff) {
  for (int item = 0; item < Items; ++item) {
    const int place = hipify_detail::warp_striped<Items>(thread, item);
    if (place < valid) items[item] = tile[place];
  }
}

template <class T, class Default, int Items, class Iterator>
__device__ inline void LoadDirectWarpStriped(int thread, Iterator tile, T (&items)[Items], int valid, Default beyond) {
  for (T& item : items) item = beyond;
  ::cub::LoadDirectWarpStriped(thread, tile, items, valid);
}

template <class T, int Items, class Iterator>
__device__ inline void StoreDirectWarpStriped(int thread, Iterator tile, T (&items)[Items], int valid = 0x7fffffff) {
  for (int item = 0; item < Items; ++item) {
    const int place = hipify_detail::warp_striped<Items>(thread, item);
    if (place < valid) tile[place] = items[item];
  }
}

__device__ inline unsigned LaneId() { return hipify_detail::Warp::lane(); }
__device__ inline unsigned WarpId() { return hipify_detail::thread_rank() / 32; }
__device__ inline unsigned LaneMaskLt() { return hipify_detail::Warp::lanemask_lt(); }
__device__ inline unsigned LaneMaskLe() { return hipify_detail::Warp::lanemask_le(); }
__device__ inline unsigned LaneMaskGt() { return hipify_detail::Warp::lanemask_gt(); }
__device__ inline unsigned LaneMaskGe() { return hipify_detail::Warp::lanemask_ge(); }
__device__ inline int WARP_ANY(int predicate, unsigned mask) { return hipify_detail::Warp::any(mask, predicate); }
__device__ inline int WARP_ALL(int predicate, unsigned mask) { return hipify_detail::Warp::all(mask, predicate); }
__device__ inline int WARP_BALLOT(int predicate, unsigned mask) { return hipify_detail::Warp::ballot(mask, predicate); }

template <int Bits, int = 32>
__device__ inline unsigned MatchAny(unsigned label) {
  return hipify_detail::Warp::match_any(~0u, label & ~0u >> (32 - Bits));
}

template <int Lanes, int = 0>
__host__ __device__ inline unsigned WarpMask(unsigned warp) {
  return ~0u >> (32 - Lanes) << (Lanes < 32 && !(Lanes & (Lanes - 1)) ? warp * Lanes : 0);
}

// hipCUB's ignore the bounds.
template <int Lanes, class T>
__device__ inline T ShuffleUp(T value, int offset, int first_lane, unsigned mask) {
  const int self = ::hipify::wavefront::lane();
  const int source = self % Lanes - offset >= first_lane % Lanes ? self - offset : self;
  return ::hipify::wavefront::read(value, source, hipify_detail::Warp::group(mask));
}

template <int Lanes, class T>
__device__ inline T ShuffleDown(T value, int offset, int last_lane, unsigned mask) {
  const int self = ::hipify::wavefront::lane();
  const int source = self % Lanes + offset <= last_lane % Lanes ? self + offset : self;
  return ::hipify::wavefront::read(value, source, hipify_detail::Warp::group(mask));
}

}  // namespace cub

#endif
