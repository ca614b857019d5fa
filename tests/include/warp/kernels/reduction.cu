// The usual sums by shuffles.

template <class T>
__device__ T warp_sum(T value) {
  for (int delta = warpSize / 2; delta > 0; delta /= 2) value += __shfl_down_sync(0xffffffffu, value, delta);
  return value;
}

extern "C" __global__ void float_sums(const float* in, float* out) {
  const float sum = warp_sum(in[threadIdx.x]);
  if (threadIdx.x % warpSize == 0) out[threadIdx.x / warpSize] = sum;
}

extern "C" __global__ void double_sums(const double* in, double* out) {
  const double sum = warp_sum(in[threadIdx.x]);
  if (threadIdx.x % warpSize == 0) out[threadIdx.x / warpSize] = sum;
}

extern "C" __global__ void block_sum(const int* in, int* out) {
  __shared__ int partial[32];
  const int sum = warp_sum(in[threadIdx.x]);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  const int total = warp_sum(threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) *out = total;
}
