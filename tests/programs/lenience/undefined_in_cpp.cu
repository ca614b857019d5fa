// What C++ leaves undefined, nvcc keeps, and real code leans on. Every way of building must keep it too.
// nvcc: -w -DSTREAM=cudaStream_t -DLANES=warpSize
// hipcc: -w -DSTREAM=cudaStream_t -DLANES=warpSize
#include "check.h"

__device__ int put(int* out) { *out = 7; }

__global__ void ends_with_no_return(int* out) {
  put(out);
  out[1] = LANES;
}

__global__ void reads_another_type(int* out, float* same) {
  *out = 1;
  *same = 0.f;
  *out += 5;
}

template <class T>
__host__ __device__ T chosen(T) { return 1; }
template <>
__device__ int chosen<int>(int) { return 2; }

__global__ void specialised(int* out) { *out = chosen(0); }

int main() {
  int* out = shared_array<int>(4);
  STREAM stream = 0;
  ends_with_no_return<<<1, 1, 0, stream>>>(out);
  reads_another_type<<<1, 1>>>(out + 2, reinterpret_cast<float*>(out + 2));
  specialised<<<1, 1>>>(out + 3);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(out[0], 7);
  CHECK_EQ(out[1], 32);
  CHECK_EQ(out[2], 5);
  CHECK_EQ(out[3], 2);
  return finish();
}
