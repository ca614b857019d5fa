// Plain casts of NaN and out-of-range floats. Undefined in C++; NVIDIA's guide and PTX's cvt clamp them to the range.
#include "check.h"
#include <limits.h>
__global__ void cast(const float* in, long long* out) {
  float x = in[threadIdx.x];
  long long* o = out + 4 * threadIdx.x;
  o[0] = (int)x; o[1] = (unsigned)x; o[2] = (long long)x; o[3] = (size_t)x;
}
__global__ void nearest(const float* in, int n, int* out) {
  int best = (int)INFINITY;
  for (int i = 0; i < n; ++i) best = min(best, (int)in[i]);
  *out = best;
}
int main() {
  float in[] = {NAN, -3.f, 1e30f}, distances[] = {9, 4, 6};
  long long* out = zeros<long long>(12); int* best = zeros<int>(1);
  cast<<<1, 3>>>(upload(in, 3), out);
  nearest<<<1, 1>>>(upload(distances, 3), 3, best);
  long long* h = download(out, 12);
  CHECK_THAT("int of NaN", h[0], 0); CHECK_THAT("unsigned of NaN", h[1], 0);
  CHECK_THAT("unsigned of -3", h[5], 0); CHECK_THAT("size_t of -3", h[7], 0);
  CHECK_THAT("int of 1e30", h[8], INT_MAX); CHECK_THAT("unsigned of 1e30", h[9], UINT_MAX); CHECK_THAT("long long of 1e30", h[10], LLONG_MAX);
  CHECK_THAT("minimum from (int)INFINITY", *download(best, 1), 4);
  return finish();
}
