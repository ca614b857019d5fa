// Groups of any lanes of one warp, and the partitions that make them.
#ifndef HIPIFY_GROUPS_COALESCED_H
#define HIPIFY_GROUPS_COALESCED_H

#include <hipify/warp/groups/launch.h>

namespace cooperative_groups {
inline namespace hipify_groups {

namespace detail {
// The lane of the member with this rank, by binary search.
HIPIFY_GROUP_FN unsigned lane_of_rank(Lanes members, unsigned rank) {
  unsigned lane = 0;
  for (unsigned span = 32; span; span /= 2) {
    const unsigned skipped = wavefront::count(members >> lane & ((Lanes(1) << span) - 1));
    if (rank >= skipped) rank -= skipped, lane += span;
  }
  return lane;
}

HIPIFY_GROUP_FN Lanes members_from_rank(Lanes members, unsigned rank) {
  return rank < wavefront::count(members) ? members & ~Lanes(0) << lane_of_rank(members, rank) : 0;
}

template <class Warp>
class Coalesced : public thread_group {
  typedef typename Warp::Mask Mask;

 public:
  HIPIFY_GROUP_FN explicit Coalesced(Lanes members, unsigned meta_rank = 0, unsigned meta_size = 1)
      : thread_group(members), meta_rank_(meta_rank), meta_size_(meta_size) {}

  // A part of a 32-lane tile also serves code with native warps.
  template <class Narrower, class = typename std::enable_if<(sizeof(typename Narrower::Mask) < sizeof(Mask))>::type>
  HIPIFY_GROUP_FN Coalesced(const Coalesced<Narrower>& group)
      : Coalesced(group.hipify_lanes(), group.meta_group_rank(), group.meta_group_size()) {}

  HIPIFY_GROUP_FN unsigned num_threads() const { return static_cast<unsigned>(thread_group::size()); }
  HIPIFY_GROUP_FN unsigned size() const { return num_threads(); }
  HIPIFY_GROUP_FN unsigned thread_rank() const { return static_cast<unsigned>(thread_group::thread_rank()); }
  HIPIFY_GROUP_FN unsigned meta_group_rank() const { return meta_rank_; }
  HIPIFY_GROUP_FN unsigned meta_group_size() const { return meta_size_; }
  HIPIFY_GROUP_FN void sync() const { wavefront::sync(members()); }

  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl(const T& value, unsigned rank) const {
    const unsigned source = rank ? lane_of_rank(hipify_lanes(), rank % size()) : wavefront::first(hipify_lanes());
    return wavefront::read(const_cast<const Plain<T>&>(value), source, members());
  }
  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl_up(const T& value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl_down(const T& value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  HIPIFY_GROUP_FN int any(int predicate) const { return (members().ballot(predicate) & hipify_lanes()) != 0; }
  HIPIFY_GROUP_FN int all(int predicate) const { return !any(!predicate); }
  HIPIFY_GROUP_FN Mask ballot(int predicate) const { return by_rank(members().ballot(predicate)); }

  template <class T>
  HIPIFY_GROUP_FN Mask match_any(T value) const {
    return by_rank(wavefront::matching(value, members()));
  }
  template <class T>
  HIPIFY_GROUP_FN Mask match_all(T value, int& agreed) const {
    return by_rank(Warp::to_lanes(Warp::match_all(Warp::to_mask(hipify_lanes()), value, &agreed)));
  }

  template <class T, class Operator>
  HIPIFY_GROUP_FN T hipify_scan(T value, Operator&& combine) const {
    return wavefront::scan(members(), hipify_lanes(), Warp::size(), value, combine);
  }
  template <class T, class Operator>
  HIPIFY_GROUP_FN T hipify_reduce(T value, Operator&& combine) const {
    return wavefront::reduce(members(), hipify_lanes(), Warp::size(), value, combine);
  }
  template <class T>
  HIPIFY_GROUP_FN T hipify_previous(const T& value) const {
    return shfl_up(value, 1);
  }

 private:
  HIPIFY_GROUP_FN wavefront::Group members() const { return {hipify_lanes(), 0}; }

  // The masks that a group returns have a bit for each rank, not for each lane.
  HIPIFY_GROUP_FN Mask by_rank(Lanes lanes) const {
    Mask ranks = 0;
    for (Lanes left = lanes & hipify_lanes(); left; left &= left - 1)
      ranks |= Mask(1) << wavefront::count(hipify_lanes() & (~left & (left - 1)));
    return ranks;
  }

  unsigned meta_rank_, meta_size_;
};

template <class Warp>
HIPIFY_GROUP_FN Coalesced<Warp> split_by_rank(Lanes members, unsigned size) {
  const unsigned index = wavefront::count(members & wavefront::lanes_below()) / size;
  const Lanes part = members_from_rank(members, index * size) ^ members_from_rank(members, (index + 1) * size);
  return Coalesced<Warp>(part, index, (wavefront::count(members) + size - 1) / size);
}

template <class Warp>
HIPIFY_GROUP_FN Coalesced<Warp> split_by_label(Lanes members, bool label) {
  const Lanes ayes = wavefront::Group{members, 0}.ballot(label) & members, part = label ? ayes : members & ~ayes;
  return part == members ? Coalesced<Warp>(part) : Coalesced<Warp>(part, label, 2);
}

// The parts are ranked by their first lanes.
template <class Warp, class Label>
HIPIFY_GROUP_FN Coalesced<Warp> split_by_label(Lanes members, Label label) {
  const wavefront::Group parent{members, 0};
  const Lanes part = wavefront::matching(label, parent) & members;
  const Lanes leaders = parent.ballot(wavefront::first(part) == wavefront::lane()) & members;
  return Coalesced<Warp>(part, wavefront::count(leaders & (~part & (part - 1))), wavefront::count(leaders));
}
}  // namespace detail

typedef detail::Coalesced<::hipify::Warp32> coalesced_group;
HIPIFY_GROUP_FN coalesced_group coalesced_threads() {
  return coalesced_group(::hipify::Warp32::to_lanes(::hipify::Warp32::active()));
}

// What those two become in files set to warp = "native".
typedef detail::Coalesced<::hipify::NativeWarp> hipify_native_coalesced_group;
HIPIFY_GROUP_FN hipify_native_coalesced_group hipify_native_coalesced_threads() {
  return hipify_native_coalesced_group(::hipify::NativeWarp::active());
}

template <class Warp>
HIPIFY_GROUP_FN detail::Coalesced<Warp> tiled_partition(const detail::Coalesced<Warp>& parent, unsigned size) {
  return size >= parent.size() ? parent : detail::split_by_rank<Warp>(parent.hipify_lanes(), size);
}

HIPIFY_GROUP_FN thread_group tiled_partition(const thread_group& parent, unsigned size) {
  namespace wavefront = detail::wavefront;
  if (!size || size & (size - 1) || size > wavefront::width()) __builtin_trap();
  if (parent.hipify_lanes()) return detail::split_by_rank<::hipify::NativeWarp>(parent.hipify_lanes(), size);
  const unsigned left = detail::block_size() - (detail::block_rank() & ~(size - 1));
  const detail::Lanes tile = ~detail::Lanes(0) >> (64 - (left < size ? left : size));
  return hipify_native_coalesced_group(tile << (wavefront::lane() & ~(size - 1)));
}

template <class Warp, class Label>
HIPIFY_GROUP_FN detail::Coalesced<Warp> labeled_partition(const detail::Coalesced<Warp>& parent, Label label) {
  return detail::split_by_label<Warp>(parent.hipify_lanes(), label);
}

template <class Group>
HIPIFY_GROUP_FN auto binary_partition(const Group& parent, bool side) -> decltype(labeled_partition(parent, side)) {
  return labeled_partition(parent, side);
}

// In CUDA the size of a tile is the first argument of the template, and code spells it out.
template <unsigned Size, class Group>
HIPIFY_GROUP_FN auto binary_partition(const Group& parent, bool side) -> decltype(labeled_partition(parent, side)) {
  return labeled_partition(parent, side);
}

}  // namespace hipify_groups
}  // namespace cooperative_groups

#endif
