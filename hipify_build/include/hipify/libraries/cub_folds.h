// CUB's WarpReduce and WarpScan, on shuffles that wait for their lanes. hipCUB's need all lanes to come to one call.
// Operands are combined in CUB's order, so sums round alike and an operator need not commute.
#ifndef HIPIFY_CUB_FOLDS_H
#define HIPIFY_CUB_FOLDS_H

#include <hipify/detail/base.h>
#include <hipify/warp/lanes.h>

namespace cub {
namespace hipify_detail {

struct Plus {
  template <class T>
  HIPIFY_DEVICE_INLINE T operator()(T& first, T& second) const {
    return first + second;
  }
};

// A warp holds several of these if `Lanes` is a power of two, and otherwise one.
template <int Lanes>
struct LogicalWarp {
  static_assert(Lanes >= 1 && Lanes <= 32, "a logical warp has from 1 to 32 threads");
  using Warp = ::hipify::Warp32;
  static constexpr unsigned stride = Lanes & (Lanes - 1) ? 32 : Lanes;

  static HIPIFY_DEVICE_INLINE unsigned lane() { return Warp::lane() % stride; }
  static HIPIFY_DEVICE_INLINE unsigned first() { return Warp::lane() & (32 - stride); }
  static HIPIFY_DEVICE_INLINE unsigned mask() { return ~0u >> (32 - Lanes) << first(); }
  static HIPIFY_DEVICE_INLINE unsigned ballot(bool vote) { return Warp::ballot(mask(), vote) >> first(); }

  template <class T>
  static HIPIFY_DEVICE_INLINE T read(const T& value, unsigned source) {
    return ::hipify::wavefront::read(value, source, Warp::group(mask()));
  }
  template <class T>
  static HIPIFY_DEVICE_INLINE T at(const T& value, unsigned index) {
    return read(value, Warp::source_at(index, stride));
  }
  template <class T>
  static HIPIFY_DEVICE_INLINE T up(const T& value, unsigned distance) {
    return read(value, Warp::source_up(distance, stride));
  }

  // Each lane gets its own value combined with those of the later lanes, up to `last`.
  template <class T, class Operator>
  static HIPIFY_DEVICE_INLINE T reduce_up_to(int last, T value, Operator combine) {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      T later = read(value, Warp::source_down(distance, stride));
      if (int(lane()) + distance <= last) value = combine(value, later);
    }
    return value;
  }

  // Only the first lane's result is promised, but sm_80 gives a sum of integers to them all.
  template <class T, class Operator>
  static HIPIFY_DEVICE_INLINE T reduce(T value, Operator combine) {
    if (Lanes != stride) return reduce_up_to(Lanes - 1, value, combine);
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      T other = read(value, ::hipify::wavefront::lane() ^ distance);
      value = combine(value, other);
    }
    return value;
  }

  // The bits of `ends` are the lanes that end segments.
  template <class T, class Operator>
  static HIPIFY_DEVICE_INLINE T reduce_segments(unsigned ends, T value, Operator combine) {
    return reduce_up_to(__builtin_ctz((ends | 1u << (Lanes - 1)) & ~0u << lane()), value, combine);
  }

  template <class T, class Operator>
  static HIPIFY_DEVICE_INLINE T scan(T value, Operator combine) {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      T earlier = up(value, distance);
      if (int(lane()) >= distance) value = combine(earlier, value);
    }
    return value;
  }
};

}  // namespace hipify_detail

// The unnamed `int` parameters take CUB's obsolete architecture argument.
template <class T, int Lanes = 32, int = 0>
class WarpReduce {
  using Group = hipify_detail::LogicalWarp<Lanes>;
  using Plus = hipify_detail::Plus;

 public:
  struct TempStorage {};
  HIPIFY_DEVICE_INLINE WarpReduce(TempStorage&) {}

  template <class Operator>
  HIPIFY_DEVICE_INLINE T Reduce(T input, Operator combine) {
    return Group::reduce(input, combine);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE T Reduce(T input, Operator combine, int valid) {
    return Group::reduce_up_to((valid < Lanes ? valid : Lanes) - 1, input, combine);
  }
  template <class Operator, class Flag>
  HIPIFY_DEVICE_INLINE T HeadSegmentedReduce(T input, Flag is_head, Operator combine) {
    return Group::reduce_segments(Group::ballot(is_head) >> 1, input, combine);
  }
  template <class Operator, class Flag>
  HIPIFY_DEVICE_INLINE T TailSegmentedReduce(T input, Flag is_tail, Operator combine) {
    return Group::reduce_segments(Group::ballot(is_tail), input, combine);
  }

  HIPIFY_DEVICE_INLINE T Sum(T input) { return Reduce(input, Plus()); }
  HIPIFY_DEVICE_INLINE T Sum(T input, int valid) { return Reduce(input, Plus(), valid); }
  template <class Flag>
  HIPIFY_DEVICE_INLINE T HeadSegmentedSum(T input, Flag is_head) {
    return HeadSegmentedReduce(input, is_head, Plus());
  }
  template <class Flag>
  HIPIFY_DEVICE_INLINE T TailSegmentedSum(T input, Flag is_tail) {
    return TailSegmentedReduce(input, is_tail, Plus());
  }
};

// A `total` leaves out the `initial` value.
template <class T, int Lanes = 32, int = 0>
class WarpScan {
  using Group = hipify_detail::LogicalWarp<Lanes>;
  using Plus = hipify_detail::Plus;

  template <class Operator>
  static HIPIFY_DEVICE_INLINE T before(T inclusive, T initial, Operator combine) {
    const T earlier = Group::up(T(combine(initial, inclusive)), 1);
    return Group::lane() ? earlier : initial;
  }

 public:
  struct TempStorage {};
  HIPIFY_DEVICE_INLINE WarpScan(TempStorage&) {}

  HIPIFY_DEVICE_INLINE T Broadcast(T input, unsigned source) { return Group::at(input, source); }

  template <class Operator>
  HIPIFY_DEVICE_INLINE void InclusiveScan(T input, T& output, Operator combine) {
    output = Group::scan(input, combine);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void InclusiveScan(T input, T& output, Operator combine, T& total) {
    InclusiveScan(input, output, combine);
    total = Broadcast(output, Lanes - 1);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void InclusiveScan(T input, T& output, T initial, Operator combine) {
    InclusiveScan(input, output, combine);
    output = combine(initial, output);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void InclusiveScan(T input, T& output, T initial, Operator combine, T& total) {
    InclusiveScan(input, output, combine, total);
    output = combine(initial, output);
  }

  template <class Operator>
  HIPIFY_DEVICE_INLINE void ExclusiveScan(T input, T& output, Operator combine) {
    output = Group::up(Group::scan(input, combine), 1);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void ExclusiveScan(T input, T& output, Operator combine, T& total) {
    InclusiveScan(input, output, combine, total);
    output = Group::up(output, 1);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void ExclusiveScan(T input, T& output, T initial, Operator combine) {
    output = before(Group::scan(input, combine), initial, combine);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void ExclusiveScan(T input, T& output, T initial, Operator combine, T& total) {
    InclusiveScan(input, output, combine, total);
    output = before(output, initial, combine);
  }

  template <class Operator>
  HIPIFY_DEVICE_INLINE void Scan(T input, T& inclusive, T& exclusive, Operator combine) {
    InclusiveScan(input, inclusive, combine);
    exclusive = Group::up(inclusive, 1);
  }
  template <class Operator>
  HIPIFY_DEVICE_INLINE void Scan(T input, T& inclusive, T& exclusive, T initial, Operator combine) {
    InclusiveScan(input, inclusive, combine);
    exclusive = before(inclusive, initial, combine);
    inclusive = combine(initial, inclusive);
  }

  HIPIFY_DEVICE_INLINE void InclusiveSum(T input, T& output) { InclusiveScan(input, output, Plus()); }
  HIPIFY_DEVICE_INLINE void InclusiveSum(T input, T& output, T& total) { InclusiveScan(input, output, Plus(), total); }
  HIPIFY_DEVICE_INLINE void ExclusiveSum(T input, T& output) { ExclusiveScan(input, output, T{}, Plus()); }
  HIPIFY_DEVICE_INLINE void ExclusiveSum(T input, T& output, T& total) {
    ExclusiveScan(input, output, T{}, Plus(), total);
  }
};

}  // namespace cub

#endif
