// The groups that a launch makes, and thread_group, which can stand for any group.
#ifndef HIPIFY_GROUPS_LAUNCH_H
#define HIPIFY_GROUPS_LAUNCH_H

#include <hipify/warp/lanes.h>

#define HIPIFY_GROUP_FN __device__ __forceinline__

// The inline namespace keeps these types' symbols apart from HIP's, which a hand-written unit may link in.
namespace cooperative_groups {
inline namespace hipify_groups {

namespace detail {
namespace wavefront = ::hipify::wavefront;
using wavefront::Lanes;
using wavefront::Plain;

enum class Kind { lanes, block, grid };

HIPIFY_GROUP_FN unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
HIPIFY_GROUP_FN unsigned block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
}  // namespace detail

class thread_group {
 public:
  HIPIFY_GROUP_FN unsigned long long num_threads() const { return size_; }
  HIPIFY_GROUP_FN unsigned long long size() const { return size_; }
  HIPIFY_GROUP_FN unsigned long long thread_rank() const { return rank_; }

  HIPIFY_GROUP_FN void sync() const {
    if (kind_ == detail::Kind::lanes)
      detail::wavefront::sync(detail::wavefront::Group{lanes_, 0});
    else if (kind_ == detail::Kind::block)
      __syncthreads();
    else
      __ockl_grid_sync();
  }

  // The wavefront's lanes that belong to the group, if it lies within one.
  HIPIFY_GROUP_FN detail::Lanes hipify_lanes() const { return lanes_; }

 protected:
  HIPIFY_GROUP_FN thread_group(detail::Kind kind, unsigned long long size, unsigned long long rank,
                               detail::Lanes lanes = 0)
      : kind_(kind), size_(size), rank_(rank), lanes_(lanes) {}

  HIPIFY_GROUP_FN explicit thread_group(detail::Lanes lanes)
      : thread_group(detail::Kind::lanes, detail::wavefront::count(lanes),
                     detail::wavefront::count(lanes & detail::wavefront::lanes_below()), lanes) {}

 private:
  detail::Kind kind_;
  unsigned long long size_, rank_;
  detail::Lanes lanes_;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  HIPIFY_GROUP_FN thread_block() : thread_group(detail::Kind::block, size(), thread_rank()) {}

  static HIPIFY_GROUP_FN void sync() { __syncthreads(); }
  HIPIFY_GROUP_FN arrival_token barrier_arrive() const { return {}; }
  HIPIFY_GROUP_FN void barrier_wait(arrival_token&&) const { sync(); }

  static HIPIFY_GROUP_FN unsigned num_threads() { return detail::block_size(); }
  static HIPIFY_GROUP_FN unsigned size() { return num_threads(); }
  static HIPIFY_GROUP_FN unsigned thread_rank() { return detail::block_rank(); }
  static HIPIFY_GROUP_FN dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static HIPIFY_GROUP_FN dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static HIPIFY_GROUP_FN dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static HIPIFY_GROUP_FN dim3 group_dim() { return dim_threads(); }
};

class grid_group : public thread_group {
 public:
  struct arrival_token {};

  HIPIFY_GROUP_FN grid_group() : thread_group(detail::Kind::grid, size(), thread_rank()) {}

  HIPIFY_GROUP_FN bool is_valid() const { return __ockl_grid_is_valid() != 0; }
  HIPIFY_GROUP_FN void sync() const { __ockl_grid_sync(); }
  HIPIFY_GROUP_FN arrival_token barrier_arrive() const { return {}; }
  HIPIFY_GROUP_FN void barrier_wait(arrival_token&&) const { sync(); }

  static HIPIFY_GROUP_FN unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static HIPIFY_GROUP_FN unsigned long long num_threads() { return num_blocks() * detail::block_size(); }
  static HIPIFY_GROUP_FN unsigned long long size() { return num_threads(); }
  static HIPIFY_GROUP_FN unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static HIPIFY_GROUP_FN unsigned long long thread_rank() {
    return block_rank() * detail::block_size() + detail::block_rank();
  }

  static HIPIFY_GROUP_FN dim3 block_index() { return thread_block::group_index(); }
  static HIPIFY_GROUP_FN dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static HIPIFY_GROUP_FN dim3 group_dim() { return dim_blocks(); }
  static HIPIFY_GROUP_FN dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static HIPIFY_GROUP_FN dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

// Wide tiles bring their own shared memory, as they do on NVIDIA's recent GPUs.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

HIPIFY_GROUP_FN grid_group this_grid() { return {}; }
HIPIFY_GROUP_FN thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize>
HIPIFY_GROUP_FN thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

template <class Group>
HIPIFY_GROUP_FN void sync(const Group& group) {
  group.sync();
}
template <class Group>
HIPIFY_GROUP_FN auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
HIPIFY_GROUP_FN auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

}  // namespace hipify_groups
}  // namespace cooperative_groups

#endif
