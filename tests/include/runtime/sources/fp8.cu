#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <stdio.h>
#include <string.h>

__global__ void pack(const __nv_bfloat162* in, __nv_fp8x4_e4m3* out, float4* back) {
  out[threadIdx.x] = __nv_fp8x4_e4m3(in[0], in[1]);
  back[threadIdx.x] = float4(out[0]);
}

__global__ void scale(float2* x, __nv_fp4x2_e2m1* packed, __nv_fp8_e8m0* by) {
  *by = __nv_fp8_e8m0(x->x);
  *packed = __nv_fp4x2_e2m1(*x);
  *x = float2(packed[1]);
}

template <class Real>
static void encode_narrower(Real x, unsigned (*bits)(Real, cudaRoundMode, cudaRoundMode, __nv_saturation_t)) {
  printf(" %08x %08x", bits(x, cudaRoundNearest, cudaRoundPosInf, __NV_NOSAT), bits(x, cudaRoundZero, cudaRoundZero, __NV_NOSAT));
  printf(" %08x", bits(x, cudaRoundNearest, cudaRoundPosInf, __NV_SATFINITE) ^ bits(x, cudaRoundZero, cudaRoundZero, __NV_SATFINITE) >> 8);
}

#define NARROWER(type)                                                                                  \
  [](type x, cudaRoundMode mode, cudaRoundMode scales, __nv_saturation_t limit) -> unsigned {           \
    return __nv_cvt_##type##_to_fp4(x, __NV_E2M1, mode) << 24 | __nv_cvt_##type##_to_fp6(x, __NV_E2M3, mode) << 16 | \
           __nv_cvt_##type##_to_e8m0(x, limit, scales) << 8 | __nv_cvt_##type##_to_fp6(x, __NV_E3M2, mode); \
  }

static void encode_narrower() {
  for (unsigned top = 0; top < 0x10000; top += 8) {
    for (int step = -1; step <= 1; ++step) {
      const unsigned bits = (top << 16) + step;
      float x;
      memcpy(&x, &bits, sizeof x);
      printf("%08x", bits);
      encode_narrower<float>(x, NARROWER(float));
      encode_narrower<double>(x * (2 + 1e-12), NARROWER(double));
      printf("\n");
    }
  }
}

static void encode(__nv_fp8_interpretation_t kind, __nv_saturation_t saturation) {
  for (unsigned top = 0; top < 0x10000; top += 4) {
    for (int step = -1; step <= 1; ++step) {
      const unsigned bits = (top << 16) + step;
      float x;
      memcpy(&x, &bits, sizeof x);
      const double above = x * (1 + 1e-12);
      printf("%08x %02x %02x\n", bits, __nv_cvt_float_to_fp8(x, saturation, kind),
             __nv_cvt_double_to_fp8(above, saturation, kind));
    }
  }
}

template <class One, class Two, class Four>
static void check(unsigned codes) {
  printf("%zu %zu %zu %02x\n", sizeof(One), sizeof(Two), alignof(Four), One((1ll << 60) + 1).__x);
  for (unsigned bits = 0; bits < codes; ++bits) {
    One x;
    x.__x = bits;
    const float value = float(x);
    printf("%02x %g %d %u %lld %llu %d %d %d %02x\n", bits, value == value ? value : 1e9, int(x), unsigned(x),
           static_cast<long long>(x), static_cast<unsigned long long>(x), static_cast<signed char>(x),
           static_cast<unsigned char>(x), bool(x), One(int(bits) * 3).__x);
  }
  const Four four(__floats2half2_rn(1, 2), __floats2half2_rn(3, -4));
  const float4 back = float4(four);
  printf("%08x %g %g %04x\n", four.__x, back.x, back.w, Two(__floats2bfloat162_rn(0.5f, 6)).__x);
}

int main() {
  for (int kind = __NV_E4M3; kind <= __NV_E5M2; ++kind) {
    encode(__nv_fp8_interpretation_t(kind), __NV_NOSAT);
    encode(__nv_fp8_interpretation_t(kind), __NV_SATFINITE);
  }
  encode_narrower();
  check<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(256);
  check<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(256);
  check<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>(256);
  check<__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3>(64);
  check<__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2>(64);
  check<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1>(16);
}
