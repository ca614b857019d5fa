// CUDA's `_sync` intrinsics under the names that translated code calls, for one kind of warp.
// warp_32.h and warp_native.h each include this with their own HIPIFY_WARP and HIPIFY_FOR_WARP, so it has no guard.
//
// Each is one identifier, and a template on its mask, so that a project's own macro or overload of that name
// takes precedence and is no redefinition.

#if defined(HIPIFY_USES_WARP_32) && defined(HIPIFY_USES_NATIVE_WARP) && !defined(HIPIFY_ALLOW_MIXED_WARPS)
#error \
    "This unit mixes 32-lane warps with code for the width of the hardware (see wave64-code). Set \
warp = native for its files; or, if no lane count, lane or mask passes between them, define HIPIFY_ALLOW_MIXED_WARPS."
#endif

#if defined(__HIPCC__) && defined(__cplusplus) && defined(HIPIFY_WARP)
#include <hipify/warp/lanes.h>

extern "C++" {

#define HIPIFY_SHUFFLE(name, source)                                                                \
  template <class Mask, class T, class Operand>                                                     \
  __device__ __forceinline__ hipify::Promoted<T> name(Mask mask, const T& value, Operand operand,   \
                                                      int width = HIPIFY_WARP::size()) {            \
    const hipify::Promoted<T>& promoted = const_cast<const hipify::wavefront::Plain<T>&>(value);    \
    return hipify::wavefront::read(promoted, HIPIFY_WARP::source(static_cast<int>(operand), width), \
                                   HIPIFY_WARP::group(HIPIFY_WARP::widen(mask)));                   \
  }
HIPIFY_SHUFFLE(HIPIFY_FOR_WARP(hipify_shfl_sync, hipify_native_shfl_sync), source_at)
HIPIFY_SHUFFLE(HIPIFY_FOR_WARP(hipify_shfl_up_sync, hipify_native_shfl_up_sync), source_up)
HIPIFY_SHUFFLE(HIPIFY_FOR_WARP(hipify_shfl_down_sync, hipify_native_shfl_down_sync), source_down)
HIPIFY_SHUFFLE(HIPIFY_FOR_WARP(hipify_shfl_xor_sync, hipify_native_shfl_xor_sync), source_xor)
#undef HIPIFY_SHUFFLE

#define HIPIFY_VOTE(Result, name, vote)                              \
  template <class Mask>                                              \
  __device__ __forceinline__ Result name(Mask mask, int predicate) { \
    return HIPIFY_WARP::vote(HIPIFY_WARP::widen(mask), predicate);   \
  }
HIPIFY_VOTE(HIPIFY_WARP::Mask, HIPIFY_FOR_WARP(hipify_ballot_sync, hipify_native_ballot_sync), ballot)
HIPIFY_VOTE(int, HIPIFY_FOR_WARP(hipify_any_sync, hipify_native_any_sync), any)
HIPIFY_VOTE(int, HIPIFY_FOR_WARP(hipify_all_sync, hipify_native_all_sync), all)
HIPIFY_VOTE(int, HIPIFY_FOR_WARP(hipify_uni_sync, hipify_native_uni_sync), uni)
#undef HIPIFY_VOTE

template <class = void>
__device__ __forceinline__ HIPIFY_WARP::Mask HIPIFY_FOR_WARP(hipify_activemask, hipify_native_activemask)() {
  return HIPIFY_WARP::active();
}

template <class Mask = unsigned>
__device__ __forceinline__ void HIPIFY_FOR_WARP(hipify_syncwarp,
                                                hipify_native_syncwarp)(Mask mask = static_cast<Mask>(~0u)) {
  hipify::wavefront::sync(HIPIFY_WARP::group(HIPIFY_WARP::widen(mask)));
}

template <class Mask, class T>
__device__ __forceinline__ HIPIFY_WARP::Mask HIPIFY_FOR_WARP(hipify_match_any_sync,
                                                             hipify_native_match_any_sync)(Mask mask, T value) {
  return HIPIFY_WARP::match_any(HIPIFY_WARP::widen(mask), value);
}

template <class Mask, class T>
__device__ __forceinline__ HIPIFY_WARP::Mask HIPIFY_FOR_WARP(hipify_match_all_sync,
                                                             hipify_native_match_all_sync)(Mask mask, T value,
                                                                                           int* agreed) {
  return HIPIFY_WARP::match_all(HIPIFY_WARP::widen(mask), value, agreed);
}

// Sums wrap round, as they do in CUDA. The bitwise reductions are unsigned whatever they are given.
#define HIPIFY_REDUCE(name, Result, Working, combined)                                                    \
  template <class Mask, class T>                                                                          \
  __device__ __forceinline__ Result name(Mask mask, T value) {                                            \
    static_assert(std::is_integral<hipify::Promoted<T>>::value && sizeof(T) <= 4,                         \
                  "warp reductions take int or unsigned");                                                \
    return static_cast<Result>(HIPIFY_WARP::reduce(HIPIFY_WARP::widen(mask), static_cast<Working>(value), \
                                                   [](Working a, Working b) { return combined; }));       \
  }
HIPIFY_REDUCE(HIPIFY_FOR_WARP(hipify_reduce_add_sync, hipify_native_reduce_add_sync), hipify::Promoted<T>, unsigned,
              a + b)
HIPIFY_REDUCE(HIPIFY_FOR_WARP(hipify_reduce_min_sync, hipify_native_reduce_min_sync), hipify::Promoted<T>,
              hipify::Promoted<T>, b < a ? b : a)
HIPIFY_REDUCE(HIPIFY_FOR_WARP(hipify_reduce_max_sync, hipify_native_reduce_max_sync), hipify::Promoted<T>,
              hipify::Promoted<T>, a < b ? b : a)
HIPIFY_REDUCE(HIPIFY_FOR_WARP(hipify_reduce_and_sync, hipify_native_reduce_and_sync), unsigned, unsigned, a& b)
HIPIFY_REDUCE(HIPIFY_FOR_WARP(hipify_reduce_or_sync, hipify_native_reduce_or_sync), unsigned, unsigned, a | b)
HIPIFY_REDUCE(HIPIFY_FOR_WARP(hipify_reduce_xor_sync, hipify_native_reduce_xor_sync), unsigned, unsigned, a ^ b)
#undef HIPIFY_REDUCE
}
#endif

#undef HIPIFY_WARP
#undef HIPIFY_FOR_WARP
