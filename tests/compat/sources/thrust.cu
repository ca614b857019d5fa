#include <thrust/fill.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

namespace project::cuda {

void clear(int* values, cudaStream_t stream) {
  thrust::fill(thrust::cuda::par.on(stream), values, values + 8, 0);
  if (cudaError_t status = cudaGetLastError()) throw thrust::system_error(status, thrust::cuda_category());
}

}  // namespace project::cuda
