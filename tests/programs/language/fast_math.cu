// Under --use_fast_math, functions keep within the errors that CUDA's guide states, and have nvcc's special cases.
// nvcc: --use_fast_math
// hipcc: -DHIPIFY_FAST_MATH -fgpu-flush-denormals-to-zero
#include <cmath>

#include "check.h"

enum { POINTS = 96, FUNCTIONS = 13, SPECIALS = 7 };

__host__ __device__ float angle(int point) { return (point - 47.5f) * 0.0625f; }
__host__ __device__ float size(int point) { return ldexpf(point + 77, point / 4 - 19); }

__global__ void evaluate(float (*out)[FUNCTIONS]) {
  const float x = angle(threadIdx.x), y = size(threadIdx.x);
  float sine, cosine;
  sincosf(x, &sine, &cosine);
  const float results[FUNCTIONS] = {std::sin(x), sine,     cosine,        expf(8 * x), exp10f(x), logf(y),     log10f(y),
                                    x / y,       sqrtf(y), tanhf(x * y), powf(y, x),  tanf(x / 4), __fdiv_rn(x, y)};
  for (int each = 0; each < FUNCTIONS; ++each) out[threadIdx.x][each] = results[each];
}

__global__ void special(float one, float* out) {
  const float results[SPECIALS] = {std::pow(-2 * one, 2 * one), 3e38f * one / (2e38f * one), powf(10, 2), 41.0f / 41,
                                   tanhf(100 * one),            expf(-INFINITY * one),       logf(one - 1)};
  for (int each = 0; each < SPECIALS; ++each) out[each] = results[each];
}

void check_ulps(float got, double wanted, double ulps, int line) {
  expect_near(got, wanted, ldexp(ulps + 0.5, ilogb(wanted) - 23), "a function", line);
}

int main() {
  auto values = shared_array<float[FUNCTIONS]>(POINTS);
  float* specials = shared_array<float>(SPECIALS);
  evaluate<<<1, POINTS>>>(values);
  special<<<1, 1>>>(1, specials);
  CHECK_OK(cudaDeviceSynchronize());
  for (int point = 0; point < POINTS; ++point) {
    const double x = angle(point), y = size(point);
    const float* got = values[point];
    CHECK_NEAR(got[0], sin(x), exp2(-21.41));
    CHECK_EQ(got[1], got[0]);
    CHECK_NEAR(got[2], cos(x), exp2(-21.19));
    check_ulps(got[3], exp(8 * x), 2 + floor(fabs(1.173 * 8 * x)), __LINE__);
    check_ulps(got[4], pow(10, x), 2 + floor(fabs(2.97 * x)), __LINE__);
    if (y < 0.5 || y > 2) check_ulps(got[5], log(y), 3, __LINE__), check_ulps(got[6], log10(y), 3, __LINE__);
    else CHECK_NEAR(got[5], log(y), exp2(-21.41));
    check_ulps(got[7], x / y, 2, __LINE__);
    check_ulps(got[8], sqrt(y), 1, __LINE__);
    CHECK_NEAR(got[9] / tanh(x * y), 1, exp2(-11));
    CHECK_NEAR(got[10] / pow(y, x), 1, 1e-5);
    CHECK_NEAR(got[11], tan(x / 4), 2e-6);
    CHECK_EQ(got[12], angle(point) / size(point));
  }
  const float wanted[SPECIALS] = {NAN, 0, 100, 1, 1, 0, -INFINITY};
  CHECK(specials[0] != specials[0]);
  for (int each = 1; each < SPECIALS; ++each) CHECK_EQ(specials[each], wanted[each]);
  return finish();
}
