// Warps on AMD's wavefronts: hipify::Warp32 is CUDA's 32 lanes, hipify::NativeWarp is the whole wavefront.
// Translated code reaches them through warp_32.h or warp_native.h.
#ifndef HIPIFY_WARP_H
#define HIPIFY_WARP_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hip/hip_runtime.h>

// The device stage learns from these calls which lanes an operation waits for, and then puts the operation in their place.
#if defined(HIPIFY_CC) && defined(__HIP_DEVICE_COMPILE__)
#define HIPIFY_IS_SCHEDULED
extern "C" {
__device__ int hipify_sync_read(unsigned long long mask, unsigned first, int address, int value);
__device__ unsigned long long hipify_sync_ballot(unsigned long long mask, unsigned first, bool vote);
__device__ void hipify_sync_meet(unsigned long long mask, unsigned first);
__device__ void hipify_sync_gather(unsigned long long mask, unsigned first);
}
#endif

extern "C++" {
#include <type_traits>

namespace hipify {

// Here lanes are numbered across the wavefront, and a set of them is a `Lanes`.
namespace wavefront {

typedef unsigned long long Lanes;

template <class T>
using Plain = typename std::remove_cv<typename std::remove_reference<T>::type>::type;

// A project may have a macro of that name.
#pragma push_macro("warpSize")
#undef warpSize
typedef decltype(::warpSize) WidthType;
__device__ __forceinline__ unsigned width() { return static_cast<int>(::warpSize); }
#pragma pop_macro("warpSize")

__device__ __forceinline__ unsigned lane() { return __lane_id(); }
__device__ __forceinline__ Lanes ballot(bool vote) { return __ballot(vote); }
__device__ __forceinline__ Lanes lanes_below() { return (Lanes(1) << lane()) - 1; }
__device__ __forceinline__ unsigned count(Lanes lanes) { return __builtin_popcountll(lanes); }
__device__ __forceinline__ unsigned first(Lanes lanes) { return __builtin_ctzll(lanes); }
__device__ __forceinline__ unsigned last(Lanes lanes) { return 63 - __builtin_clzll(lanes); }

// The lanes that an operation waits for. Each may come to it from a different place in the program.
struct Group {
  Lanes mask;
  unsigned start;  // the lane of the mask's lowest bit

  __device__ __forceinline__ Lanes lanes() const { return mask << start; }

#ifdef HIPIFY_IS_SCHEDULED
  __device__ __forceinline__ int read_word(int address, int word) const {
    return hipify_sync_read(mask, start, address, word);
  }
  // Every member gets the same answer, which may hold the votes of other lanes too.
  __device__ __forceinline__ Lanes ballot(bool vote) const { return hipify_sync_ballot(mask, start, vote); }
  __device__ __forceinline__ void meet() const { hipify_sync_meet(mask, start); }
  // Ahead of code that needs the members to run in step. They must all come to this same call.
  __device__ __forceinline__ void gather() const { hipify_sync_gather(mask, start); }
#else
  __device__ __forceinline__ int read_word(int address, int word) const {
    return __builtin_amdgcn_ds_bpermute(address, word);
  }
  __device__ __forceinline__ Lanes ballot(bool vote) const { return wavefront::ballot(vote); }
  __device__ __forceinline__ void meet() const {}
  __device__ __forceinline__ void gather() const {}
#endif
};

// Whichever lanes are running, with no wait.
struct Running {
  __device__ __forceinline__ int read_word(int address, int word) const {
    return __builtin_amdgcn_ds_bpermute(address, word);
  }
  __device__ __forceinline__ void meet() const {}
};

__device__ __forceinline__ Group everyone() { return {~Lanes(0), 0}; }

// Once they have met, lanes run in step, so only the compiler has to be kept from moving memory accesses across this.
template <class Members = Running>
__device__ __forceinline__ void sync(Members members = Members()) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  members.meet();
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Values travel by reference: a lane that only receives may leave its own uninitialised, and plain clang takes
// passing that by value as proof that the code is unreachable.
template <class T, class Members = Running>
__device__ __forceinline__ T read(const T& value, unsigned source, Members members = Members()) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
#pragma unroll
  for (int& word : words) word = members.read_word(static_cast<int>(source << 2), word);
  T result(value);
  __builtin_memcpy(static_cast<void*>(&result), words, sizeof(T));
  return result;
}

// CUDA matches bit patterns: 0.0 differs from -0.0, and a NaN equals itself.
template <class T>
__device__ __forceinline__ bool same_as_lane(const T& value, unsigned source, Group group) {
  static_assert(sizeof(T) <= 8, "lanes can be matched on values of at most 64 bits");
  typename std::conditional<sizeof(T) <= 4, unsigned, unsigned long long>::type bits = 0;
  __builtin_memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
  return read(bits, source, group) == bits;
}

// One round for each distinct value. The loop is uniform, so no lane reads from one that has left it. The result may
// hold lanes outside the group.
template <class T>
__device__ __forceinline__ Lanes matching(const T& value, Group group) {
  Lanes mine = 0;
  for (Lanes pending = group.ballot(true); pending;) {
    const bool same = same_as_lane(value, first(pending), group);
    const Lanes found = group.ballot(same);
    mine = same ? found : mine;
    pending &= (pending - 1) & ~found;
  }
  return mine;
}

// An inclusive scan over the `members` of a group, of which there are at most `limit`. Each lane follows a link to an
// earlier member, and the links double their reach each round. A lane with nothing more to add links to itself.
// As in CUDA, the operator's first operand is the later one.
template <class T, class Operator>
__device__ __forceinline__ T scan(Group group, Lanes members, unsigned limit, T value, Operator&& combine) {
  const Lanes earlier = members & lanes_below();
  unsigned link = earlier ? last(earlier) : lane();
  for (unsigned reach = 1; reach < limit; reach *= 2) {
    const T prefix = read(value, link, group);
    const unsigned next = read(link, link, group);
    if (link != lane()) value = combine(value, prefix);
    link = next == link ? lane() : next;
  }
  return value;
}

// Leaves the result in each of `size` aligned lanes. The order is CUDA's, so sums round alike.
template <class T, class Operator>
__device__ __forceinline__ T butterfly(Group group, unsigned size, T value, Operator&& combine) {
  for (unsigned distance = size / 2; distance; distance /= 2)
    value = combine(value, read(value, lane() ^ distance, group));
  return value;
}

// The same for an operator whose order does not matter. These partners need one DPP instruction each on every GPU.
template <class T, class Operator>
__device__ __forceinline__ T butterfly_in_any_order(Group group, unsigned size, T value, Operator&& combine) {
#pragma unroll
  for (unsigned distance = 1; distance < size; distance *= 2)
    value = combine(value, read(value, lane() ^ (distance < 16 ? 2 * distance - 1 : distance), group));
  return value;
}

// Whether each warp has all its lanes here, or none.
__device__ __forceinline__ bool are_whole(Lanes lanes, unsigned warp_size) {
  if (warp_size == width()) return lanes == ~Lanes(0) >> (64 - warp_size);
  return ((static_cast<unsigned>(lanes) + 1) | (static_cast<unsigned>(lanes >> 32) + 1)) < 2;
}

template <class T, class Operator>
__device__ __forceinline__ T reduce(Group group, Lanes members, unsigned limit, T value, Operator&& combine) {
  if (!group.ballot(count(members) != limit)) return butterfly(group, limit, value, combine);
  return read(scan(group, members, limit, value, combine), last(members), group);
}

}  // namespace wavefront

// CUDA's intrinsics have no overloads below `int`, so smaller integers and plain enums are promoted.
template <class T, bool = std::is_integral<T>::value || (std::is_enum<T>::value && std::is_convertible<T, int>::value)>
struct Promotion {
  typedef wavefront::Plain<T> type;
};
template <class T>
struct Promotion<T, true> {
  typedef decltype(+wavefront::Plain<T>()) type;
};
template <class T>
using Promoted = typename Promotion<T>::type;

// A warp with one lane for each bit of `MaskType`, or a wavefront where that is narrower. Lanes and masks count
// from the start of the caller's own warp.
template <class MaskType>
struct Warp {
  typedef MaskType Mask;
  typedef wavefront::Lanes Lanes;

  static __device__ __forceinline__ unsigned size() { return sizeof(Mask) == 4 ? 32 : wavefront::width(); }
  static __device__ __forceinline__ unsigned lane() { return wavefront::lane() & (size() - 1); }
  static __device__ __forceinline__ unsigned start() { return sizeof(Mask) == 4 ? wavefront::lane() & 32 : 0; }
  static __device__ __forceinline__ Mask to_mask(Lanes lanes) { return static_cast<Mask>(lanes >> start()); }
  static __device__ __forceinline__ Lanes to_lanes(Mask mask) { return Lanes(mask) << start(); }
  static __device__ __forceinline__ wavefront::Group group(Mask mask = ~Mask(0)) { return {mask, start()}; }

  // Code for either width still says 0xffffffff for "every lane", since CUDA takes no wider mask.
  template <class Given>
  static __device__ __forceinline__ Mask widen(Given mask) {
    return sizeof(Given) == 4 && static_cast<unsigned>(mask) == ~0u ? ~Mask(0)
           : sizeof(Given) == 4                                     ? static_cast<unsigned>(mask)
                                                                    : static_cast<Mask>(mask);
  }

  static __device__ __forceinline__ Mask lanemask_eq() { return Mask(1) << lane(); }
  static __device__ __forceinline__ Mask lanemask_lt() { return lanemask_eq() - 1; }
  static __device__ __forceinline__ Mask lanemask_le() { return lanemask_lt() | lanemask_eq(); }
  static __device__ __forceinline__ Mask lanemask_ge() {
    return ~lanemask_lt() & ~Mask(0) >> (8 * sizeof(Mask) - size());
  }
  static __device__ __forceinline__ Mask lanemask_gt() { return lanemask_ge() ^ lanemask_eq(); }

  static __device__ __forceinline__ Mask ballot(Mask mask, bool vote) {
    return to_mask(group(mask).ballot(vote)) & mask;
  }
  static __device__ __forceinline__ Mask ballot_of_running(bool vote) {
    group().gather();
    return to_mask(wavefront::ballot(vote));
  }
  static __device__ __forceinline__ Mask active() { return to_mask(wavefront::ballot(true)); }
  static __device__ __forceinline__ int any(Mask mask, bool vote) { return ballot(mask, vote) != 0; }
  static __device__ __forceinline__ int all(Mask mask, bool vote) { return ballot(mask, !vote) == 0; }
  static __device__ __forceinline__ int uni(Mask mask, bool vote) {
    const int is_yes = all(mask, vote);
    return is_yes | all(mask, !vote);
  }

  // The lane that each shuffle reads. Like PTX's shfl, these see only the low bits of their operand, and a lane
  // whose source lies outside its segment of `width` lanes reads itself.
  static __device__ __forceinline__ unsigned source_at(unsigned index, unsigned width) {
    return (wavefront::lane() & ~(width - 1)) | (index & (width - 1));
  }
  static __device__ __forceinline__ unsigned source_up(unsigned delta, unsigned width) {
    const unsigned self = wavefront::lane(), step = delta & (size() - 1);
    return self - ((self & (width - 1)) >= step ? step : 0);
  }
  static __device__ __forceinline__ unsigned source_down(unsigned delta, unsigned width) {
    const unsigned self = wavefront::lane(), step = delta & (size() - 1);
    return self + ((self & (width - 1)) + step < width ? step : 0);
  }
  // An earlier segment may be read, though a later one may not.
  static __device__ __forceinline__ unsigned source_xor(unsigned bits, unsigned width) {
    const unsigned self = wavefront::lane(), partner = self ^ (bits & (size() - 1));
    return width >= size() || partner <= (self | (width - 1)) ? partner : self;
  }

  template <class T>
  static __device__ __forceinline__ Mask match_any(Mask mask, const T& value) {
    return to_mask(wavefront::matching(value, group(mask))) & mask;
  }

  template <class T>
  static __device__ __forceinline__ Mask match_all(Mask mask, const T& value, int* agreed) {
    const Mask members = ballot(mask, true);
    *agreed = all(mask, wavefront::same_as_lane(value, wavefront::first(to_lanes(members)), group(mask)));
    return *agreed ? members : 0;
  }

  // The operator's order must not matter.
  template <class T, class Operator>
  static __device__ __forceinline__ T reduce(Mask mask, T value, Operator combine) {
    const wavefront::Group lanes = group(mask);
    const Lanes present = lanes.ballot(true), members = to_lanes(to_mask(present) & mask);
    const bool is_whole = __builtin_constant_p(mask) && mask == ~Mask(0)
                              ? wavefront::are_whole(present, size())
                              : !lanes.ballot(wavefront::count(members) != size());
    // Ahead of the test, this needs no `else`.
    const T if_whole = wavefront::butterfly_in_any_order(lanes, size(), value, combine);
    if (__builtin_expect(is_whole, true)) return if_whole;
    return wavefront::read(wavefront::scan(lanes, members, size(), value, combine), wavefront::last(members), lanes);
  }
};

typedef Warp<unsigned> Warp32;
typedef Warp<unsigned long long> NativeWarp;

constexpr int warp_size = 32;

}  // namespace hipify
}
#endif
#endif
