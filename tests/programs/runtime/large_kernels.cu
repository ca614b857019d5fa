// Launches that sm_80 takes, though they want more shared memory or registers than an AMD GPU gives a kernel.
#include "check.h"

template <int Rows, int Columns>
struct Tiles {
  static constexpr int count = Rows * Columns, bytes = count * sizeof(int), threads = 96;
};

struct Quad {
  int at[4];
};

__device__ __noinline__ void add_to(int* place, int value) { atomicAdd(place, value); }

// Static and dynamic memory, by every kind of access. Threads leave at different times.
__global__ void __launch_bounds__(Tiles<1, 1>::threads, 2) far_end(int* out, int count, Quad given) {
  extern __shared__ __align__(16) int tile[];
  __shared__ int near[2];
  const int t = threadIdx.x + 32 * threadIdx.y;
  tile[count - 1 - t] = t + blockIdx.x;
  if (t < 2) near[t] = tile[t] = 0;
  __syncthreads();
  add_to(t % 2 ? near : tile, 1);
  if (t >= 64) return;
  if (t == 5) *reinterpret_cast<Quad*>(tile + count / 2) = given;
  __syncthreads();
  int last;
  const unsigned address = __cvta_generic_to_shared(tile) + 4 * (count - 64 + t);
  asm volatile("ld.shared.s32 %0, [%1];" : "=r"(last) : "r"(address));
  out[64 * blockIdx.x + t] = last + 1000 * (tile[0] + near[0]) + 1000000 * tile[count / 2 + t % 4];
}

void check_shared(int bytes, int blocks, bool is_captured) {
  int* out = zeros<int>(64 * blocks);
  cudaStream_t stream;
  CHECK_OK(cudaStreamCreate(&stream));
  CHECK_OK(cudaFuncSetAttribute(far_end, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  if (is_captured) CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  far_end<<<blocks, dim3(32, 3), bytes, stream>>>(out, bytes / 4, Quad{{1, 2, 3, 4}});
  if (is_captured) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    CHECK_OK(cudaStreamEndCapture(stream, &graph));
    CHECK_OK(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    CHECK_OK(cudaGraphLaunch(ready, stream));
  }
  const int* got = download(out, 64 * blocks);
  for (int i = 0; i < 64 * blocks; ++i) CHECK_EQ(got[i], 63 - i % 64 + i / 64 + 96000 + 1000000 * (1 + i % 4));
}

constexpr int some = 200, many = 270, apart = 67;

template <int held>
__host__ __device__ __forceinline__ unsigned churn(const unsigned* in, int rounds, const unsigned* far = nullptr) {
  unsigned values[held], total = 0;
#pragma unroll
  for (int i = 0; i < held; ++i) values[i] = in[i];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < held; ++i) values[i] += values[(i + 7) % held] + (held == many ? far[apart * (i + 2)] : 0);
#ifdef __CUDA_ARCH__
    __syncthreads();  // so that each round reads again
#endif
  }
#pragma unroll
  for (int i = 0; i < held; ++i) total ^= values[i];
  return total;
}

// nvcc gives this too many registers for a block of 1,024, so that launch may fail there.
__global__ void hungry(unsigned* out, const unsigned* in, int rounds) {
  out[threadIdx.x] = churn<some>(in + threadIdx.x, rounds);
}

void check_registers(int threads) {
  unsigned *in = shared_array<unsigned>(some + threads), *out = shared_array<unsigned>(threads);
  for (int i = 0; i < some + threads; ++i) in[i] = i * 2654435761u;
  hungry<<<1, threads>>>(out, in, 2);
  if (cudaGetLastError() == cudaErrorLaunchOutOfResources && threads > 256) return;
  CHECK_OK(cudaDeviceSynchronize());
  for (int t = 0; t < threads; ++t) CHECK_EQ(out[t], churn<some>(in + t, 2));
}

// Both at once. Its loop reads at many constant distances from an address that lies below the start.
__global__ void far_and_hungry(unsigned* out, unsigned* in, int below, int rounds) {
  extern __shared__ unsigned words[];
  for (int i = threadIdx.x; i < apart * (many + 2); i += blockDim.x) words[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = churn<many>(in + threadIdx.x, rounds, words + (int(threadIdx.x) - below));
}

void check_both(int threads) {
  constexpr int count = apart * (many + 2), below = 2 * apart;
  unsigned *in = shared_array<unsigned>(below + count) + below, *out = shared_array<unsigned>(threads);
  for (int i = 0; i < count; ++i) in[i] = i * 2654435761u;
  CHECK_OK(cudaFuncSetAttribute(far_and_hungry, cudaFuncAttributeMaxDynamicSharedMemorySize, 4 * count));
  far_and_hungry<<<1, threads, 4 * count>>>(out, in, below, 2);
  CHECK_OK(cudaDeviceSynchronize());
  for (int t = 0; t < threads; ++t) CHECK_EQ(out[t], churn<many>(in + t, 2, in + t - below));
}

int main() {
  check_shared(Tiles<160, 128>::bytes, 2, true);
  check_shared(162 * 1024, 250, false);
  check_shared(20 * 1024, 2, false);
  CHECK_OK(cudaDeviceReset());
  check_shared(64 * 1024, 2, false);
  for (int threads : {64, 512, 544}) check_registers(threads);
  check_both(96);
  return finish();
}
