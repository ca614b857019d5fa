// thread_block_tile: consecutive threads of a block, in a number fixed at compile time.
#ifndef HIPIFY_GROUPS_TILES_H
#define HIPIFY_GROUPS_TILES_H

#include <hipify/warp/groups/coalesced.h>

namespace cooperative_groups {
inline namespace hipify_groups {

namespace detail {
// Only our own operators on integers may be applied in another order than CUDA's.
template <class Operator, class = std::true_type>
struct takes_any_order : std::false_type {};
template <class Operator>
struct takes_any_order<Operator, typename Operator::hipify_takes_any_order::type> : std::true_type {};

// What a tile can do within one wavefront. CUDA offers these up to 32 threads; code with native warps uses 64.
template <unsigned Size>
class LaneTile {
 protected:
  typedef typename std::conditional<(Size > 32), ::hipify::NativeWarp, ::hipify::Warp32>::type Warp;
  typedef typename Warp::Mask Mask;

  static HIPIFY_GROUP_FN unsigned start() {
    static_assert(Size <= 64, "a tile of more than 64 threads has only sync, shfl, any, all, reduce and the scans");
    if (Size > wavefront::width()) __builtin_trap();
    return wavefront::lane() & ~(Size - 1);
  }
  static HIPIFY_GROUP_FN Lanes ranks() { return ~Lanes(0) >> (64 - Size % 128); }
  static HIPIFY_GROUP_FN Mask by_rank(Lanes lanes) { return static_cast<Mask>(lanes >> start() & ranks()); }

  static HIPIFY_GROUP_FN wavefront::Group members() { return {ranks(), start()}; }

  template <class T>
  static HIPIFY_GROUP_FN Plain<T> read(const T& value, unsigned source) {
    return wavefront::read(const_cast<const Plain<T>&>(value), source, members());
  }

 public:
  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl_up(const T& value, unsigned delta) const {
    return read(value, Warp::source_up(delta, Size));
  }
  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl_down(const T& value, unsigned delta) const {
    return read(value, Warp::source_down(delta, Size));
  }
  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl_xor(const T& value, unsigned bits) const {
    return read(value, Warp::source_xor(bits, Size));
  }

  HIPIFY_GROUP_FN Mask ballot(int predicate) const { return by_rank(members().ballot(predicate)); }
  template <class T>
  HIPIFY_GROUP_FN Mask match_any(T value) const {
    return by_rank(wavefront::matching(value, members()));
  }
  template <class T>
  HIPIFY_GROUP_FN Mask match_all(T value, int& agreed) const {
    return by_rank(Warp::to_lanes(Warp::match_all(Warp::to_mask(ranks() << start()), value, &agreed)));
  }
  template <class Label>
  HIPIFY_GROUP_FN Coalesced<Warp> hipify_split(Label label) const {
    return split_by_label<Warp>(members().lanes() & members().ballot(true), label);
  }
};

template <unsigned Size, bool wide = (Size > 32)>
class Tile : public thread_group, public LaneTile<Size> {
  typedef LaneTile<Size> Base;

 public:
  static HIPIFY_GROUP_FN void sync() { wavefront::sync(Base::members()); }
  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl(const T& value, unsigned rank) const {
    return Base::read(value, Base::Warp::source_at(rank, Size));
  }
  HIPIFY_GROUP_FN int any(int predicate) const { return this->ballot(predicate) != 0; }
  HIPIFY_GROUP_FN int all(int predicate) const { return !any(!predicate); }

  template <class T, class Operator>
  static HIPIFY_GROUP_FN T hipify_reduce(T value, Operator&& combine) {
    if (takes_any_order<Plain<Operator>>::value)
      return wavefront::butterfly_in_any_order(Base::members(), Size, value, combine);
    return wavefront::butterfly(Base::members(), Size, value, combine);
  }
  template <class T, class Operator>
  static HIPIFY_GROUP_FN T hipify_scan(T value, Operator&& combine) {
    // DPP works within rows of 16 lanes.
    const unsigned row = Size > 16 && takes_any_order<Plain<Operator>>::value ? 16 : Size;
    for (unsigned distance = 1; distance < row; distance *= 2) {
      const T prefix = Base::read(value, Base::Warp::source_up(distance, row));
      if (wavefront::lane() % row >= distance) value = combine(value, prefix);
    }
    if (row < Size) {
      const T first_row = Base::read(value, Base::Warp::source_at(row - 1, Size));
      if (wavefront::lane() & row) value = combine(value, first_row);
    }
    return value;
  }
  template <class T>
  HIPIFY_GROUP_FN T hipify_previous(const T& value) const {
    return this->shfl_up(value, 1);
  }
  template <class Parent>
  static HIPIFY_GROUP_FN void hipify_prepare(const Parent&) {}

 protected:
  HIPIFY_GROUP_FN Tile() : thread_group(Kind::lanes, Size, wavefront::lane() % Size, Base::ranks() << Base::start()) {}
};

// A tile of several warps. AMD has no barrier for part of a block, so its wavefronts count their arrivals in
// shared memory, and its warps pass values through a slot each.
template <unsigned Size>
class Tile<Size, true> : public LaneTile<Size> {
  typedef Tile<32> Warp;
  static constexpr unsigned warps = Size / 32;

 public:
  static HIPIFY_GROUP_FN void sync() {
    const unsigned wavefronts = Size / wavefront::width();
    wavefront::sync(wavefront::everyone());
    if (wavefronts == 1) return;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    unsigned ticket = 0;
    if (wavefront::lane() == 0) ticket = atomicAdd(arrivals(), 1u);
    const unsigned round = wavefront::read(ticket, 0, wavefront::everyone()) / wavefronts;
    while (__atomic_load_n(arrivals(), __ATOMIC_RELAXED) / wavefronts == round) __builtin_amdgcn_s_sleep(1);
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }

  template <class T>
  HIPIFY_GROUP_FN Plain<T> shfl(const T& value, unsigned rank) const {
    Plain<T> result = const_cast<const Plain<T>&>(value);
    publish(result, rank % 32);
    collect(result, rank % Size / 32);
    sync();
    return result;
  }
  HIPIFY_GROUP_FN int any(int predicate) const {
    return hipify_reduce(predicate != 0, [](bool a, bool b) { return a || b; });
  }
  HIPIFY_GROUP_FN int all(int predicate) const { return !any(!predicate); }

  template <class T, class Operator>
  static HIPIFY_GROUP_FN T hipify_reduce(T value, Operator&& combine) {
    publish(Warp::hipify_reduce(value, combine), 0);
    collect(value, wavefront::lane() % warps);
    sync();
    return wavefront::butterfly(::hipify::Warp32::group(), warps, value, combine);
  }

  template <class T, class Operator>
  static HIPIFY_GROUP_FN T hipify_scan(T value, Operator&& combine) {
    T total = value = Warp::hipify_scan(value, combine);
    publish(value, 31);
    collect(total, wavefront::lane() % warps);
    sync();
    total = Tile<warps>::hipify_scan(total, combine);
    total = wavefront::read(total, ::hipify::Warp32::source_at(own_warp() - 1, 32), ::hipify::Warp32::group());
    return own_warp() ? combine(value, total) : value;
  }

  template <class T>
  static HIPIFY_GROUP_FN T hipify_previous(const T& value) {
    T previous = wavefront::read(value, ::hipify::Warp32::source_up(1, 32), ::hipify::Warp32::group());
    publish(value, 31);
    if (own_warp() && ::hipify::Warp32::lane() == 0) collect(previous, own_warp() - 1);
    sync();
    return previous;
  }

  // The first barrier lets an earlier partition finish with the counter.
  template <class Parent>
  static HIPIFY_GROUP_FN void hipify_prepare(const Parent& parent) {
    if (Size == wavefront::width()) return;
    parent.sync();
    if (block_rank() % Size == 0) *arrivals() = 0;
    parent.sync();
  }

 private:
  static HIPIFY_GROUP_FN unsigned own_warp() { return block_rank() % Size / 32; }

  static HIPIFY_GROUP_FN unsigned* arrivals() {
    __shared__ unsigned counters[1024 / Size];
    return &counters[block_rank() / Size];
  }

  template <class T>
  static HIPIFY_GROUP_FN void* slot(unsigned warp) {
    __shared__ unsigned slots[1024 / 32][(sizeof(T) + 3) / 4];
    return slots[block_rank() / Size * warps + warp];
  }

  template <class T>
  static HIPIFY_GROUP_FN void publish(const T& value, unsigned lane) {
    if (::hipify::Warp32::lane() == lane)
      __builtin_memcpy(slot<T>(own_warp()), static_cast<const void*>(&value), sizeof(T));
    sync();
  }

  template <class T>
  static HIPIFY_GROUP_FN void collect(T& value, unsigned warp) {
    __builtin_memcpy(static_cast<void*>(&value), slot<T>(warp), sizeof(T));
  }
};
}  // namespace detail

template <unsigned Size, class Parent = void>
class thread_block_tile : public detail::Tile<Size> {
  static_assert(Size && Size <= 1024 && !(Size & (Size - 1)), "a tile's size is a power of two, at most 1024");

 public:
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }
  static HIPIFY_GROUP_FN unsigned thread_rank() {
    return (Size > 32 ? detail::block_rank() : detail::wavefront::lane()) % Size;
  }
  static HIPIFY_GROUP_FN unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
  static HIPIFY_GROUP_FN unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
  HIPIFY_GROUP_FN thread_block_tile() {}
};

// Without its parent's type, a tile has to remember its place in the parent.
template <unsigned Size>
class thread_block_tile<Size, void> : public thread_block_tile<Size, thread_block> {
 public:
  template <class Parent>
  HIPIFY_GROUP_FN thread_block_tile(const thread_block_tile<Size, Parent>& tile)
      : meta_rank_(tile.meta_group_rank()), meta_size_(tile.meta_group_size()) {}

  HIPIFY_GROUP_FN unsigned meta_group_rank() const { return meta_rank_; }
  HIPIFY_GROUP_FN unsigned meta_group_size() const { return meta_size_; }

 private:
  unsigned meta_rank_, meta_size_;
};

template <unsigned Size, class Parent>
HIPIFY_GROUP_FN thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(std::is_pointer<decltype(&Parent::thread_rank)>::value, "tiles divide a block or a larger tile");
  detail::Tile<Size>::hipify_prepare(parent);
  return {};
}

HIPIFY_GROUP_FN thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

template <unsigned Size, class Parent, class Label>
HIPIFY_GROUP_FN auto labeled_partition(const thread_block_tile<Size, Parent>& tile, Label label)
    -> decltype(tile.hipify_split(label)) {
  return tile.hipify_split(label);
}

}  // namespace hipify_groups
}  // namespace cooperative_groups

#endif
