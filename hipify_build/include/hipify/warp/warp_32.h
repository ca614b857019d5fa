// For files with CUDA's meaning: a warp has 32 lanes, and a 64-lane wavefront is two of them.
#ifndef HIPIFY_USES_WARP_32
#define HIPIFY_USES_WARP_32

#define HIPIFY_WARP_LANES 32

#define HIPIFY_WARP hipify::Warp32
#define HIPIFY_FOR_WARP(of_32, native) of_32
#include <hipify/warp/intrinsics.h>

#if defined(__HIPCC__) && defined(__cplusplus)
extern "C++" {

// The forms without a mask: CUDA's before version 9, and HIP's in a project's own branches for ROCm.
#define HIPIFY_SHUFFLE(name, source)                                                                     \
  template <class T, class Operand>                                                                      \
  __device__ __forceinline__ hipify::Promoted<T> name(const T& value, Operand operand, int width = 32) { \
    const hipify::Promoted<T>& promoted = const_cast<const hipify::wavefront::Plain<T>&>(value);         \
    hipify::Warp32::group().gather();                                                                    \
    return hipify::wavefront::read(promoted, hipify::Warp32::source(static_cast<int>(operand), width));  \
  }
HIPIFY_SHUFFLE(hipify_shfl, source_at)
HIPIFY_SHUFFLE(hipify_shfl_up, source_up)
HIPIFY_SHUFFLE(hipify_shfl_down, source_down)
HIPIFY_SHUFFLE(hipify_shfl_xor, source_xor)
#undef HIPIFY_SHUFFLE

#define HIPIFY_FUNCTION(signature, call) \
  template <class = void>                \
  __device__ __forceinline__ signature { \
    return hipify::Warp32::call;         \
  }
HIPIFY_FUNCTION(unsigned hipify_ballot(int predicate), ballot_of_running(predicate))
HIPIFY_FUNCTION(int hipify_any(int predicate), ballot_of_running(predicate) != 0)
HIPIFY_FUNCTION(int hipify_all(int predicate), ballot_of_running(!predicate) == 0)
HIPIFY_FUNCTION(unsigned hipify_lane_id(), lane())
HIPIFY_FUNCTION(unsigned hipify_lanemask_eq(), lanemask_eq())
HIPIFY_FUNCTION(unsigned hipify_lanemask_lt(), lanemask_lt())
HIPIFY_FUNCTION(unsigned hipify_lanemask_gt(), lanemask_gt())
#undef HIPIFY_FUNCTION

namespace hipify {
#pragma push_macro("warpSize")
#undef warpSize
static constexpr const void* hips_warp_size = &::warpSize;
#pragma pop_macro("warpSize")

// A `warpSize` that another file declares may be the project's own. Its type tells it from HIP's, or its address.
template <class Declared>
struct WarpSize {
  template <class T>
  static constexpr T&& hipify_of(T&& own, const void*) {
    return static_cast<T&&>(own);
  }
};

template <>
struct WarpSize<wavefront::WidthType> {
  // Before ROCm 7, HIP's is a plain constant.
  template <class T>
  static constexpr typename std::enable_if<std::is_integral<T>::value, int>::type hipify_of(const T& value,
                                                                                            const void* hips) {
    return &value == hips ? 32 : value;
  }
  template <class T>
  static constexpr typename std::enable_if<std::is_class<T>::value, int>::type hipify_of(const T&, const void*) {
    return 32;
  }
};
}  // namespace hipify
}
#define HIPIFY_WARP_SIZE (::hipify::WarpSize<decltype(warpSize)>::hipify_of(warpSize, ::hipify::hips_warp_size))
#else
#define HIPIFY_WARP_SIZE warpSize
#endif

#endif
