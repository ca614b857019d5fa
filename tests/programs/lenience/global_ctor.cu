// A global object's constructor fills a __constant__ table and runs a kernel.
// NVIDIA's guide calls runtime use before main undefined; it is common, and nvcc registers a unit ahead of its constructors.
#include "check.h"
__constant__ int table[2];
__global__ void add(int* out) { *out = table[0] + table[1]; }
struct Engine {
  int* result;
  Engine() : result(zeros<int>(1)) {
    int values[2] = {40, 2};
    CHECK_OK(cudaMemcpyToSymbol(table, values, sizeof values));
    add<<<1, 1>>>(result);
  }
} engine;
int main() {
  CHECK_THAT("result", *download(engine.result, 1), 42);
  return finish();
}
