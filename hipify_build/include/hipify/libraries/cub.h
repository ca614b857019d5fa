// CUB, on hipCUB. Namespace `cub` offers all of hipCUB's names, with CUB's meaning where the two differ.
#ifndef HIPIFY_CUB_H
#define HIPIFY_CUB_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hipcub/hipcub.hpp>
#if __has_include(<hipcub/device/device_for.hpp>)
#include <hipcub/device/device_for.hpp>
#endif
#include <hipify/libraries/cub_removed.h>
#include <hipify/libraries/cub_warps.h>
#include <stdlib.h>

namespace cub {
using namespace ::hipcub;

#if HIPCUB_VERSION < 400200 && __has_include(<hipcub/device/device_for.hpp>)
// These releases have the functions, but not in their class.
struct DeviceFor {
#define HIPIFY_FORWARD(name)                                       \
  template <class... Arguments>                                    \
  static hipError_t name(Arguments&&... arguments) {               \
    return ::hipcub::name(static_cast<Arguments&&>(arguments)...); \
  }
  HIPIFY_FORWARD(Bulk)
  HIPIFY_FORWARD(ForEach)
  HIPIFY_FORWARD(ForEachCopy)
  HIPIFY_FORWARD(ForEachCopyN)
  HIPIFY_FORWARD(ForEachN)
#undef HIPIFY_FORWARD
};
#endif

inline int CurrentDevice() {
  int device = -1;
  return hipGetDevice(&device) == hipSuccess ? device : -1;
}

inline int DeviceCount() {
  int count = -1;
  return hipGetDeviceCount(&count) == hipSuccess ? count : -1;
}

inline hipError_t SyncStream(hipStream_t stream) { return hipStreamSynchronize(stream); }

template <class T, int Items, class Operator, class Prefix>
__device__ inline auto ThreadReduce(const T (&items)[Items], Operator combine, Prefix prefix) {
  auto result = combine(prefix, items[0]);
  for (int item = 1; item < Items; ++item) result = combine(result, items[item]);
  return result;
}

template <class T, int Items, class Operator>
__device__ inline auto ThreadReduce(const T (&items)[Items], Operator combine) {
  std::decay_t<decltype(combine(items[0], items[0]))> result = items[0];
  for (int item = 1; item < Items; ++item) result = combine(result, items[item]);
  return result;
}
}  // namespace cub

// The release of CUB whose interface this hipCUB follows, so that version tests pick calls that it has.
#ifndef CUB_VERSION
#define CUB_VERSION (HIPCUB_VERSION >= 300400 ? 200500 : 200001)
#define CUB_MAJOR_VERSION (CUB_VERSION / 100000)
#define CUB_MINOR_VERSION (CUB_VERSION / 100 % 1000)
#define CUB_SUBMINOR_VERSION (CUB_VERSION % 100)
#endif

#define CUB_NS_QUALIFIER ::cub
#define CUB_RUNTIME_FUNCTION __host__

#ifndef CUB_MAX
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#endif
#ifndef CUB_MIN
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#endif
#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define CUB_ROUND_DOWN_NEAREST(x, y) (CUB_QUOTIENT_FLOOR(x, y) * (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))

#ifndef CubDebug
#define CubDebug(status) ::hipcub::Debug(static_cast<hipError_t>(status), __FILE__, __LINE__)
#endif
#ifndef CubDebugExit
#define CubDebugExit(status) \
  if (CubDebug(status)) {    \
    exit(1);                 \
  }
#endif
#endif

#endif
