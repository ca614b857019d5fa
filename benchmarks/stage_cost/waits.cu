// Common waits that plain HIP already gets right. The argument chooses one; with none, only the set-up runs.
#include <cstdio>
#include <cstring>

constexpr int blocks = 4, threads = 256, count = blocks * threads;

__global__ void lock(const int* in, volatile int* out, int* state) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[blockIdx.x * threads + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    while (atomicCAS(state, 0, 1));
    out[count - 1] += total;
    __threadfence();
    atomicExch(state, 0);
  }
}

// A state holds a sum, and in its low bits 1 for a block's own or 2 for a whole prefix.
__global__ void look_back(const int* in, volatile int* out, int* state) {
  __shared__ int sums[threads / 32], prefix;
  volatile int* states = state;
  const int at = blockIdx.x * threads + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int value = in[at];
  for (int step = 1; step < 32; step *= 2) {
    const int earlier = __shfl_up_sync(0xffffffff, value, step);
    if (lane >= step) value += earlier;
  }
  if (lane == 31) sums[warp] = value;
  __syncthreads();
  if (warp == 0) {
    int own = 0, before = 0;
    for (int each = 0; each < threads / 32; ++each) own += sums[each];
    if (lane == 0) states[blockIdx.x] = own << 2 | 1;
    for (int window = int(blockIdx.x) - 1;; window -= 32) {
      int seen = 2;
      if (window >= lane)
        while (!(seen = states[window - lane]));
      const unsigned whole = __ballot_sync(0xffffffff, seen & 2);
      int part = !whole || lane < __ffs(whole) ? seen >> 2 : 0;
      for (int step = 16; step; step /= 2) part += __shfl_xor_sync(0xffffffff, part, step);
      before += part;
      if (whole) break;
    }
    if (lane == 0) states[blockIdx.x] = (before + own) << 2 | 2, prefix = before;
  }
  __syncthreads();
  for (int each = 0; each < warp; ++each) value += sums[each];
  out[at] = prefix + value;
}

__global__ void swap_loop(const int* in, volatile int* out, int* state) {
  const int at = blockIdx.x * threads + threadIdx.x;
  int *sum = state + at / 4, old = *sum, expected;
  do {
    expected = old;
    old = atomicCAS(sum, expected, expected + in[at]);
  } while (old != expected);
  if (old == 3) atomicAdd(const_cast<int*>(out) + count - 1, 4);
}

__global__ void bounds_test(const int* in, volatile int* out, int*) {
  __shared__ int tile[threads];
  const int at = blockIdx.x * threads + threadIdx.x;
  if (at >= count * in[0]) return;
  tile[threadIdx.x] = in[at];
  __syncthreads();
  out[at] = at + tile[threads - 1 - threadIdx.x];
}

__global__ void nothing() {}

int main(int given, char** words) {
  const struct {
    const char* name;
    void (*kernel)(const int*, volatile int*, int*);
  } cases[] = {{"lock", lock}, {"look_back", look_back}, {"swap_loop", swap_loop}, {"bounds_test", bounds_test}};
  static int host[3 * count];
  for (int at = 0; at < count; ++at) host[at] = 1;
  int* memory;
  cudaMalloc(&memory, sizeof host);
  cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);
  nothing<<<1, 1>>>();  // the first launch copies the code to the GPU
  for (const auto& each : cases)
    if (given > 1 && !strcmp(words[1], each.name)) each.kernel<<<blocks, threads>>>(memory, memory + count, memory + 2 * count);
  cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost);
  return given > 1 && host[2 * count - 1] != count;
}
