// Includes HIP's half header for a host compiler, where __half lacks CUDA's conversions from integers and __half2 is
// aligned to 2 bytes, not 4 as on the device.
#ifndef HIPIFY_DETAIL_HOST_HALF_H
#define HIPIFY_DETAIL_HOST_HALF_H
#pragma GCC system_header

#ifndef HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H
// The members go in at the one `protected` of HIP's header, once the headers that it includes have been read.
#include <assert.h>
#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#define HIPIFY_IF_INTEGER template <class T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>
#ifndef __HIP_NO_HALF_CONVERSIONS__
#define protected                                                        \
 public:                                                                 \
  HIPIFY_IF_INTEGER __half(T x) : __half(static_cast<float>(x)) {}       \
  HIPIFY_IF_INTEGER __half& operator=(T x) { return *this = __half(x); } \
 protected
#endif
#include <hipify/detail/half2_type.h>
#undef protected
#undef HIPIFY_IF_INTEGER
#endif
#endif
