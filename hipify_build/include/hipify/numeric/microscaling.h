// The formats that CUDA 12.8 added, converted in software: cuda_fp4.h, cuda_fp6.h, and cuda_fp8.h's powers of two.
#ifndef HIPIFY_MICROSCALING_H
#define HIPIFY_MICROSCALING_H

#include <hipify/numeric/fp8.h>

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
typedef __nv_fp8_storage_t __nv_fp4_storage_t, __nv_fp4x2_storage_t, __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t, __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
extern "C++" {
namespace hipify {
namespace microscaling {

using namespace fp8;

HIPIFY_INLINE float widen(float x) { return x; }
HIPIFY_INLINE double widen(double x) { return x; }
HIPIFY_INLINE float2 widen(float2 x) { return x; }
HIPIFY_INLINE double2 widen(double2 x) { return x; }
HIPIFY_INLINE float widen(__half_raw x) { return fp8::widen(bit_cast<__half>(x)); }
HIPIFY_INLINE float widen(__hip_bfloat16_raw x) { return fp8::widen(bit_cast<__hip_bfloat16>(x)); }
HIPIFY_INLINE float2 widen(__half2_raw x) { return fp8::widen(bit_cast<__half2>(x)); }
HIPIFY_INLINE float2 widen(__hip_bfloat162_raw x) { return fp8::widen(bit_cast<__hip_bfloat162>(x)); }

// A format with a sign, and with neither infinities nor NaN. Packed values lie `stride` bits apart.
template <int exponent_bits, int digits>
struct Small {
  enum { least = 2 - (1 << (exponent_bits - 1)), sign = 1 << (exponent_bits + digits), stride = sign == 8 ? 4 : 8 };

  template <class Real>
  static HIPIFY_INLINE unsigned encode(Real x, cudaRoundMode rounding = cudaRoundNearest) {
    if (x != x) return sign - 1;
    const Real size = detail::lesser<Real>(x < 0 ? -x : x + 0, 64);
    const int exponent = detail::greater<int>(exponent_of(size), least);
    const Real steps = size * power_of_two(digits - exponent);
    const unsigned code =
        (unsigned(exponent - least) << digits) + (rounding == cudaRoundZero ? unsigned(steps) : nearest(steps));
    return (__builtin_signbit(x) ? unsigned(sign) : 0) | detail::lesser<unsigned>(code, sign - 1);
  }
  static HIPIFY_INLINE float decode(unsigned bits) {
    const int size = bits & (sign - 1), above_least = detail::greater(size >> digits, 1) - 1;
    const float value = float(size - (above_least << digits)) * power_of_two(least + above_least - digits);
    return bits & sign ? -value : value;
  }
};

// An exponent alone. It has no sign and no zero, and its last code is NaN.
struct Scale {
  enum { stride = 8 };

  template <class Real>
  static HIPIFY_INLINE unsigned encode(Real x, cudaRoundMode rounding = cudaRoundPosInf,
                                       __nv_saturation_t saturation = __NV_SATFINITE) {
    if (x != x) return 255;
    const double size = __builtin_fabs(double(x));
    const bool rounds_up = rounding == cudaRoundPosInf && bit_cast<unsigned long long>(size) << 12 != 0;
    const bool may_overflow = saturation == __NV_NOSAT && (rounding == cudaRoundPosInf || __builtin_isinf(size));
    return detail::lesser(detail::greater(exponent_of(size) + 127 + rounds_up, 0), 254 + may_overflow);
  }
  static HIPIFY_INLINE unsigned short as_bfloat16(unsigned bits) {
    return static_cast<unsigned short>((bits &= 255) == 255 ? 0x7fff : bits ? bits << 7 : 0x40);
  }
  static HIPIFY_INLINE float decode(unsigned bits) { return bit_cast<float>(unsigned(as_bfloat16(bits)) << 16); }
};

typedef Small<2, 1> E2M1;
typedef Small<2, 3> E2M3;
typedef Small<3, 2> E3M2;

template <class Format, class Pair, class... Modes>
HIPIFY_INLINE unsigned encode_pair(Pair pair, Modes... modes) {
  return Format::encode(+pair.x, modes...) | Format::encode(+pair.y, modes...) << Format::stride;
}

template <class Format>
HIPIFY_INLINE float2 decode_pair(unsigned bits) {
  return make_float2(Format::decode(bits), Format::decode(bits >> Format::stride));
}

// A number that rounds up to the same power of two as `x`, and is `x` wherever a double holds that.
template <class Integer>
HIPIFY_INLINE double as_double(Integer x) {
  const unsigned long long size = x > 0 ? static_cast<unsigned long long>(x) : 0 - static_cast<unsigned long long>(x);
  const double kept = double(size >> 53 ? (size | (size & 2047 ? 2048 : 0)) & ~2047ull : size);
  return x > 0 || x == 0 ? kept : -kept;
}

template <class Format>
struct One {
  __nv_fp8_storage_t __x;
  One() = default;
  HIPIFY_INLINE explicit One(float x) : __x(Format::encode(x)) {}
  HIPIFY_INLINE explicit One(double x) : __x(Format::encode(x)) {}
  HIPIFY_INLINE explicit One(__half x) : One(fp8::widen(x)) {}
  HIPIFY_INLINE explicit One(__hip_bfloat16 x) : One(fp8::widen(x)) {}
  template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type>
  HIPIFY_INLINE explicit One(T x) : One(as_double(x)) {}
  HIPIFY_INLINE explicit operator float() const { return Format::decode(__x); }
  HIPIFY_INLINE explicit operator double() const { return Format::decode(__x); }
  HIPIFY_INLINE explicit operator __half() const { return __float2half(Format::decode(__x)); }
  HIPIFY_INLINE explicit operator __hip_bfloat16() const { return __float2bfloat16(Format::decode(__x)); }
  HIPIFY_INLINE explicit operator bool() const {
    return std::is_same<Format, Scale>::value || Format::decode(__x) != 0;
  }
  template <class T, class = if_integer<T>>
  HIPIFY_INLINE explicit operator T() const {
    return truncate<T>(Format::decode(__x));
  }
};

template <class Format, class Storage>
struct Two {
  Storage __x;
  Two() = default;
  HIPIFY_INLINE explicit Two(float2 x) : __x(encode_pair<Format>(x)) {}
  HIPIFY_INLINE explicit Two(double2 x) : __x(encode_pair<Format>(x)) {}
  HIPIFY_INLINE explicit Two(__half2 x) : Two(fp8::widen(x)) {}
  HIPIFY_INLINE explicit Two(__hip_bfloat162 x) : Two(fp8::widen(x)) {}
  HIPIFY_INLINE explicit operator float2() const { return decode_pair<Format>(__x); }
  HIPIFY_INLINE explicit operator __half2() const { return __float22half2_rn(decode_pair<Format>(__x)); }
  HIPIFY_INLINE explicit operator __hip_bfloat162() const { return __float22bfloat162_rn(decode_pair<Format>(__x)); }
};

template <class Format, class Storage>
struct Four {
  Storage __x;
  Four() = default;
  HIPIFY_INLINE explicit Four(float4 x) : __x(joined(make_float2(x.x, x.y), make_float2(x.z, x.w))) {}
  HIPIFY_INLINE explicit Four(double4 x) : __x(joined(make_double2(x.x, x.y), make_double2(x.z, x.w))) {}
  HIPIFY_INLINE explicit Four(__half2 low, __half2 high) : __x(joined(fp8::widen(low), fp8::widen(high))) {}
  HIPIFY_INLINE explicit Four(__hip_bfloat162 low, __hip_bfloat162 high)
      : __x(joined(fp8::widen(low), fp8::widen(high))) {}
  HIPIFY_INLINE explicit operator float4() const {
    const float2 low = decode_pair<Format>(__x), high = decode_pair<Format>(__x >> 2 * Format::stride);
    return make_float4(low.x, low.y, high.x, high.y);
  }

 private:
  template <class Pair>
  static HIPIFY_INLINE Storage joined(Pair low, Pair high) {
    return Storage(encode_pair<Format>(low) | encode_pair<Format>(high) << 2 * Format::stride);
  }
};

}  // namespace microscaling
}  // namespace hipify

#define HIPIFY_MX ::hipify::microscaling
#define HIPIFY_TYPES(bits, name, Format)                                                              \
  struct __nv_fp##bits##_##name : HIPIFY_MX::One<HIPIFY_MX::Format> {                                 \
    using One::One;                                                                                   \
  };                                                                                                  \
  struct __nv_fp##bits##x2_##name : HIPIFY_MX::Two<HIPIFY_MX::Format, __nv_fp##bits##x2_storage_t> {  \
    using Two::Two;                                                                                   \
  };                                                                                                  \
  struct __nv_fp##bits##x4_##name : HIPIFY_MX::Four<HIPIFY_MX::Format, __nv_fp##bits##x4_storage_t> { \
    using Four::Four;                                                                                 \
  };
HIPIFY_TYPES(4, e2m1, E2M1)
HIPIFY_TYPES(6, e2m3, E2M3)
HIPIFY_TYPES(6, e3m2, E3M2)
HIPIFY_TYPES(8, e8m0, Scale)
#undef HIPIFY_TYPES

// The conversions from one type, and from a pair of them. CUDA spells the last pair's name in two ways.
#define HIPIFY_FROM(one, two, scales_two, One, Two)                                                                    \
  HIPIFY_INLINE __nv_fp4_storage_t __nv_cvt_##one##_to_fp4(One x, __nv_fp4_interpretation_t, cudaRoundMode mode) {     \
    return HIPIFY_MX::E2M1::encode(HIPIFY_MX::widen(x), mode);                                                         \
  }                                                                                                                    \
  HIPIFY_INLINE __nv_fp4x2_storage_t __nv_cvt_##two##_to_fp4x2(Two x, __nv_fp4_interpretation_t, cudaRoundMode mode) { \
    return HIPIFY_MX::encode_pair<HIPIFY_MX::E2M1>(HIPIFY_MX::widen(x), mode);                                         \
  }                                                                                                                    \
  HIPIFY_INLINE __nv_fp6_storage_t __nv_cvt_##one##_to_fp6(One x, __nv_fp6_interpretation_t kind,                      \
                                                           cudaRoundMode mode) {                                       \
    return kind == __NV_E2M3 ? HIPIFY_MX::E2M3::encode(HIPIFY_MX::widen(x), mode)                                      \
                             : HIPIFY_MX::E3M2::encode(HIPIFY_MX::widen(x), mode);                                     \
  }                                                                                                                    \
  HIPIFY_INLINE __nv_fp6x2_storage_t __nv_cvt_##two##_to_fp6x2(Two x, __nv_fp6_interpretation_t kind,                  \
                                                               cudaRoundMode mode) {                                   \
    return kind == __NV_E2M3 ? HIPIFY_MX::encode_pair<HIPIFY_MX::E2M3>(HIPIFY_MX::widen(x), mode)                      \
                             : HIPIFY_MX::encode_pair<HIPIFY_MX::E3M2>(HIPIFY_MX::widen(x), mode);                     \
  }                                                                                                                    \
  HIPIFY_INLINE __nv_fp8_storage_t __nv_cvt_##one##_to_e8m0(One x, __nv_saturation_t limit, cudaRoundMode mode) {      \
    return HIPIFY_MX::Scale::encode(HIPIFY_MX::widen(x), mode, limit);                                                 \
  }                                                                                                                    \
  HIPIFY_INLINE __nv_fp8x2_storage_t __nv_cvt_##scales_two##_to_e8m0x2(Two x, __nv_saturation_t limit,                 \
                                                                       cudaRoundMode mode) {                           \
    return HIPIFY_MX::encode_pair<HIPIFY_MX::Scale>(HIPIFY_MX::widen(x), mode, limit);                                 \
  }
HIPIFY_FROM(float, float2, float2, float, float2)
HIPIFY_FROM(double, double2, double2, double, double2)
HIPIFY_FROM(halfraw, halfraw2, halfraw2, __half_raw, __half2_raw)
HIPIFY_FROM(bfloat16raw, bfloat16raw2, bfloat162raw, __hip_bfloat16_raw, __hip_bfloat162_raw)
#undef HIPIFY_FROM

HIPIFY_INLINE __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t x, __nv_fp4_interpretation_t) {
  return HIPIFY_MX::bit_cast<__half2_raw>(__float22half2_rn(HIPIFY_MX::decode_pair<HIPIFY_MX::E2M1>(x)));
}
HIPIFY_INLINE __half2_raw __nv_cvt_fp6x2_to_halfraw2(__nv_fp6x2_storage_t x, __nv_fp6_interpretation_t kind) {
  using namespace HIPIFY_MX;
  return bit_cast<__half2_raw>(__float22half2_rn(kind == __NV_E2M3 ? decode_pair<E2M3>(x) : decode_pair<E3M2>(x)));
}
HIPIFY_INLINE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x, __nv_fp4_interpretation_t) {
  return HIPIFY_MX::bit_cast<__half_raw>(__float2half(HIPIFY_MX::E2M1::decode(x)));
}
HIPIFY_INLINE __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t x, __nv_fp6_interpretation_t kind) {
  using namespace HIPIFY_MX;
  return bit_cast<__half_raw>(__float2half(kind == __NV_E2M3 ? E2M3::decode(x) : E3M2::decode(x)));
}
HIPIFY_INLINE __hip_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return HIPIFY_MX::bit_cast<__hip_bfloat16_raw>(HIPIFY_MX::Scale::as_bfloat16(x));
}
HIPIFY_INLINE __hip_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  using namespace HIPIFY_MX;
  return bit_cast<__hip_bfloat162_raw>(Scale::as_bfloat16(x) | unsigned(Scale::as_bfloat16(x >> 8)) << 16);
}
#undef HIPIFY_MX
}
#endif
#endif
