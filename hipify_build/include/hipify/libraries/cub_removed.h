// The parts of CUB 2 that hipCUB 5 has dropped.
#ifndef HIPIFY_CUB_REMOVED_H
#define HIPIFY_CUB_REMOVED_H

#include <hipcub/hipcub.hpp>

#if HIPCUB_VERSION >= 500000
#include <rocprim/iterator/constant_iterator.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/discard_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

namespace cub {

template <class T, class Offset = ptrdiff_t>
using ConstantInputIterator = ::rocprim::constant_iterator<T, Offset>;
template <class T, class Offset = ptrdiff_t>
using CountingInputIterator = ::rocprim::counting_iterator<T, Offset>;
template <class T, class Function, class Iterator, class Offset = ptrdiff_t>
using TransformInputIterator = ::rocprim::transform_iterator<Iterator, Function, T>;
template <class Offset = ptrdiff_t>
using DiscardOutputIterator = ::rocprim::discard_iterator;

// For a grid whose blocks are all resident. The first counter holds the arrivals, and the second the round.
class GridBarrier {
 public:
  __device__ void Sync() const {
    __threadfence();
    __syncthreads();
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0) {
      volatile unsigned* const round = counters_ + 1;
      const unsigned mine = *round;
      __threadfence();
      if (atomicAdd(counters_, 1u) + 1 == gridDim.x * gridDim.y * gridDim.z) {
        atomicExch(counters_, 0u);
        __threadfence();
        atomicAdd(counters_ + 1, 1u);
      }
      while (*round == mine) __builtin_amdgcn_s_sleep(1);
    }
    __syncthreads();
    __threadfence();
  }

 protected:
  unsigned* counters_ = nullptr;
};

class GridBarrierLifetime : public GridBarrier {
 public:
  ~GridBarrierLifetime() { (void)HostReset(); }

  hipError_t Setup(int) {
    const hipError_t status = counters_ ? hipSuccess : hipMalloc(&counters_, 2 * sizeof *counters_);
    return status != hipSuccess ? status : hipMemset(counters_, 0, 2 * sizeof *counters_);
  }

  hipError_t HostReset() {
    unsigned* const counters = counters_;
    counters_ = nullptr;
    return counters ? hipFree(counters) : hipSuccess;
  }
};

}  // namespace cub
#endif

#endif
