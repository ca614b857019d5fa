// Each thread has a default stream of its own, which waits for no other stream.
// nvcc: --default-stream per-thread
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#include "sections.h"

__device__ int* target;

__global__ void wait_for(volatile int* flag) {
  while (!*flag) __threadfence_system();
}

__global__ void store() { *target = 3; }

// The legacy stream would wait for the other one, for ever.
void default_stream() {
  int *flag = shared_array<int>(1), *out = shared_array<int>(1);
  cudaStream_t other;
  CHECK_OK(cudaMemcpyToSymbol(target, &out, sizeof out));
  store<<<1, 1>>>();
  CHECK_OK(cudaStreamSynchronize(cudaStreamPerThread));
  CHECK_EQ(*out, 3);
  CHECK_OK(cudaStreamCreate(&other));
  wait_for<<<1, 1, 0, other>>>(flag);
  *out = 0;
  store<<<1, 1>>>();
  CHECK_OK(cudaMemsetAsync(flag, 1, 1));
  CHECK_OK(cudaStreamSynchronize(0));
  CHECK_EQ(*out, 3);
  CHECK_OK(cudaDeviceSynchronize());
}

void graph_on_both_defaults() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int* out = shared_array<int>(1);
  CHECK_OK(cudaMemcpyToSymbol(target, &out, sizeof out, 0, cudaMemcpyDefault));
  CHECK_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  store<<<1, 1>>>();
  CHECK_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CHECK_OK(cudaGraphInstantiate(&executable, graph, 0));
  for (cudaStream_t stream : {cudaStreamLegacy, cudaStream_t{}}) CHECK_OK(cudaGraphLaunch(executable, stream));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(*out, 3);
  CHECK_OK(cudaGraphExecDestroy(executable));
}

int main(int argc, char** argv) {
  return run_sections(argc, argv, {SECTION(default_stream), SECTION(graph_on_both_defaults)});
}
