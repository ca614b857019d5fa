// __syncthreads_count and its kin. HIP's need every wavefront to be whole, and to call them at one place.
#ifndef HIPIFY_BLOCK_VOTES_H
#define HIPIFY_BLOCK_VOTES_H

#include <hipify/detail/base.h>

#ifdef HIPIFY_HIP
#include <hipify/warp/lanes.h>

extern "C++" {
HIPIFY_DEVICE_FN int __syncthreads_count(int predicate) {
  __shared__ int total;
  total = 0;
  __syncthreads();
  const hipify::wavefront::Lanes ayes = hipify::wavefront::ballot(predicate);
  if (predicate && !(ayes & hipify::wavefront::lanes_below()))
    __hip_atomic_fetch_add(&total, hipify::wavefront::count(ayes), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  const int result = total;
  __syncthreads();
  return result;
}
HIPIFY_DEVICE_FN int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
HIPIFY_DEVICE_FN int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
}
#endif
#endif
