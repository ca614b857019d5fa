// What only real libcu++ has, and its own barriers, locks and pipelines.
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/mdspan>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/variant>
#include <cuda/stream_ref>
#include <nv/target>

#include "check.h"

__global__ void values(int* out, int seven) {
  cuda::std::pair<int, int> pair;
  cuda::std::tuple<int, float> tuple;
  cuda::std::array<int, 3> array;
  pair = cuda::std::make_pair(1, seven);
  tuple = cuda::std::make_tuple(seven, 2.f);
  array.fill(seven);
  cuda::std::optional<int> optional = seven;
  cuda::std::variant<int, float> variant = 1.5f * seven;
  out[0] = pair.second + cuda::std::get<0>(tuple) + array[2] + optional.value();
  out[1] = cuda::std::visit([](auto x) { return int(2 * x); }, variant);
  out[2] = cuda::std::abs(cuda::std::complex<float>(3, seven - 3));
  out[3] = cuda::std::popcount(unsigned(seven)) + cuda::std::countl_zero(unsigned(seven));
  NV_IF_ELSE_TARGET(NV_PROVIDES_SM_90, (out[4] = 90;), (NV_IF_TARGET(NV_PROVIDES_SM_80, (out[4] = 80;))))
  out[5] = 100 / cuda::fast_mod_div<int>(seven);
}

__global__ void together(int* out, const int* in) {
  using barrier_t = cuda::barrier<cuda::thread_scope_block>;
  __shared__ barrier_t barrier;
  __shared__ int copied[128];
  static __device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  block.sync();
  cuda::memcpy_async(block, copied, in, sizeof copied, barrier);
  barrier.arrive_and_wait();
  cuda::atomic_ref<int, cuda::thread_scope_device>(out[0]).fetch_add(copied[127 - threadIdx.x]);
  lock.acquire();
  out[1] = *(volatile int*)&out[1] + 1;
  lock.release();
  auto pipeline = cuda::make_pipeline();
  block.sync();
  pipeline.producer_acquire();
  cuda::memcpy_async(&copied[threadIdx.x], &in[127 - threadIdx.x], sizeof(int), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  cuda::atomic_ref<int, cuda::thread_scope_system>(out[2]).fetch_max(copied[threadIdx.x] - int(threadIdx.x));
  pipeline.consumer_release();
}

int main() {
  int in[128];
  for (int index = 0; index < 128; ++index) in[index] = index;
  int* out = zeros<int>(16);
  values<<<1, 1>>>(out, 7);
  together<<<1, 128>>>(out + 8, upload(in, 128));
  cuda::stream_ref(cudaStream_t()).sync();
  const int* got = download(out, 16);
  const int wanted[] = {28, 21, 5, 32, 80, 14, 0, 0, 8128, 128, 127};
  for (int index = 0; index < 11; ++index) CHECK_THAT("a result", got[index], wanted[index]);
  return finish();
}
