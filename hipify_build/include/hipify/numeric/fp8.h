// cuda_fp8.h on ROCm: NVIDIA's two 8-bit formats, whose bits mean the same on every GPU.
// HIP's types of these formats cannot be used in a kernel for gfx942, whose hardware has other ones.
#ifndef HIPIFY_FP8_H
#define HIPIFY_FP8_H

#include <hipify/numeric/bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

namespace hipify {
namespace fp8 {

using detail::bit_cast;
typedef __nv_fp8_interpretation_t format;

HIPIFY_INLINE float power_of_two(int exponent) { return bit_cast<float>(unsigned(exponent + 127) << 23); }
HIPIFY_INLINE int exponent_of(float x) { return int(bit_cast<unsigned>(x) >> 23 & 0xff) - 127; }
HIPIFY_INLINE int exponent_of(double x) { return int(bit_cast<unsigned long long>(x) >> 52 & 0x7ff) - 1023; }
HIPIFY_INLINE bool payload_bit(double x) { return bit_cast<unsigned long long>(x) >> 50 & 1; }
HIPIFY_INLINE unsigned nearest(float x) { return unsigned(__builtin_rintf(x)); }
HIPIFY_INLINE unsigned nearest(double x) { return unsigned(__builtin_rint(x)); }

template <class Real>
HIPIFY_INLINE __nv_fp8_storage_t encode(Real x, __nv_saturation_t saturation, format kind) {
  const int digits = kind == __NV_E4M3 ? 3 : 2, least = kind == __NV_E4M3 ? -6 : -14;
  const unsigned largest = kind == __NV_E4M3 ? 0x7e : 0x7b;
  const unsigned sign = __builtin_signbit(x) ? 0x80 : 0;
  // Only a double's NaN keeps its sign, and in E5M2 the second bit of its payload.
  if (x != x) return __nv_fp8_storage_t(sizeof x == 4 ? 0x7f : sign | 0x7e | (kind == __NV_E4M3 || payload_bit(x)));
  const Real size = detail::lesser<Real>(sign ? -x : x, 131072);
  const int exponent = detail::greater(exponent_of(size), least);
  // A fraction that rounds up carries into the exponent by itself.
  const unsigned code = (unsigned(exponent - least) << digits) + nearest(size * power_of_two(digits - exponent));
  return __nv_fp8_storage_t(sign | detail::lesser(code, largest + (saturation == __NV_NOSAT)));
}

template <class Real>
HIPIFY_INLINE __nv_fp8x2_storage_t encode(Real low, Real high, __nv_saturation_t saturation, format kind) {
  return __nv_fp8x2_storage_t(encode(low, saturation, kind) | encode(high, saturation, kind) << 8);
}

#ifdef HIPIFY_GPU_PASS
#if defined(__gfx950__) || defined(__GFX12__)
#define HIPIFY_HAS_NVIDIAS_FP8
#endif

// Two finite codes, or NaN, in one half of `word`. Their signs are missing unless the GPU has NVIDIA's formats.
#if defined(HIPIFY_HAS_NVIDIAS_FP8) || defined(__gfx942__)
// gfx942's formats have the same codes for half the value, and their largest number where NVIDIA's have NaN.
HIPIFY_INLINE float in_range(float x, format kind) {
  const float most = kind == __NV_E4M3 ? 448 : 57344;
#ifdef __gfx942__
  return x == x ? __builtin_fminf(__builtin_fabsf(x) / 2, most / 2) : kind == __NV_E4M3 ? 240 : 57344;
#else
  return x == x ? __builtin_amdgcn_fmed3f(x, -most, most) : x;
#endif
}

template <bool High>
HIPIFY_INLINE unsigned with_codes(unsigned word, float x, float y, format kind) {
  x = in_range(x, kind), y = in_range(y, kind);
  return kind == __NV_E4M3 ? __builtin_amdgcn_cvt_pk_fp8_f32(x, y, word, High)
                           : __builtin_amdgcn_cvt_pk_bf8_f32(x, y, word, High);
}
#else
// In the low byte. Adding a power of two rounds the fraction, and leaves it at the end of the sum.
HIPIFY_INLINE unsigned code_of_size(float x, format kind) {
  const unsigned digits = kind == __NV_E4M3 ? 3 : 2, least = kind == __NV_E4M3 ? 127 - 6 : 127 - 14;
  const float size = __builtin_fminf(__builtin_fabsf(x), kind == __NV_E4M3 ? 448 : 57344);
  const unsigned exponent = detail::greater(bit_cast<unsigned>(size) & 0x7f800000, least << 23);
  const unsigned fraction = bit_cast<unsigned>(size + bit_cast<float>(exponent + ((23 - digits) << 23)));
  return x == x ? fraction + (exponent >> (23 - digits)) - (least << digits) : 0x7f;
}

template <bool High>
HIPIFY_INLINE unsigned with_codes(unsigned word, float x, float y, format kind) {
  const unsigned codes = __builtin_amdgcn_perm(code_of_size(y, kind), code_of_size(x, kind), 0x0c0c0400);
  return High ? codes << 16 | word : codes;
}
#endif

// The floats' top bytes, twice.
HIPIFY_INLINE unsigned tops(float x, float y) {
  return __builtin_amdgcn_perm(bit_cast<unsigned>(y), bit_cast<unsigned>(x), 0x07030703);
}

HIPIFY_INLINE unsigned with_signs(unsigned codes, unsigned tops) {
#ifdef HIPIFY_HAS_NVIDIAS_FP8
  return (void)tops, codes;
#else
  return codes | (tops & 0x80808080);
#endif
}

HIPIFY_INLINE __nv_fp8x2_storage_t encode(float x, float y, __nv_saturation_t saturation, format kind) {
  if (saturation == __NV_NOSAT)
    return __nv_fp8x2_storage_t(encode<float>(x, saturation, kind) | encode<float>(y, saturation, kind) << 8);
  return __nv_fp8x2_storage_t(with_signs(with_codes<false>(bit_cast<unsigned>(x), x, y, kind), tops(x, y)));
}

HIPIFY_INLINE __nv_fp8_storage_t encode(float x, __nv_saturation_t saturation, format kind) {
  return __nv_fp8_storage_t(encode(x, x, saturation, kind));
}

HIPIFY_INLINE unsigned encode_four(float4 x, format kind) {
  const unsigned codes = with_codes<true>(with_codes<false>(bit_cast<unsigned>(x.x), x.x, x.y, kind), x.z, x.w, kind);
  return with_signs(codes, __builtin_amdgcn_perm(tops(x.z, x.w), tops(x.x, x.y), 0x05040100));
}

// Each reads the low two bytes, or the high.
#ifdef HIPIFY_HAS_NVIDIAS_FP8
template <bool High>
HIPIFY_INLINE float2 decode_two(unsigned bits, format kind) {
  const auto two =
      kind == __NV_E4M3 ? __builtin_amdgcn_cvt_pk_f32_fp8(bits, High) : __builtin_amdgcn_cvt_pk_f32_bf8(bits, High);
  return make_float2(two[0], two[1]);
}
#endif

// E5M2 is the top byte of a half. E4M3 is that too, one bit further down and 256 times larger.
template <bool High>
HIPIFY_INLINE __half2 decode_to_halves(unsigned bits, format kind) {
  const unsigned spread = __builtin_amdgcn_perm(0, bits, High ? 0x030c020c : 0x010c000c);
  if (kind == __NV_E5M2) return bit_cast<__half2>(spread);
#ifdef HIPIFY_HAS_NVIDIAS_FP8
  const float2 two = decode_two<High>(bits, kind);
  return bit_cast<__half2>(__builtin_amdgcn_cvt_pkrtz(two.x, two.y));
#else
  const unsigned sizes = spread >> 1 & 0x3f803f80, nans = (sizes + 0x00800080) & 0x40004000;
  return bit_cast<__half2>(bit_cast<detail::native_half2>((spread & 0x80008000) | sizes | nans) * 256);
#endif
}

#ifndef HIPIFY_HAS_NVIDIAS_FP8
template <bool High>
HIPIFY_INLINE float2 decode_two(unsigned bits, format kind) {
  return __half22float2(decode_to_halves<High>(bits, kind));
}
#endif
#undef HIPIFY_HAS_NVIDIAS_FP8

HIPIFY_INLINE float decode(unsigned bits, format kind) { return decode_two<false>(bits, kind).x; }
#else
HIPIFY_INLINE unsigned encode_four(float4 x, format kind) {
  return encode(x.x, x.y, __NV_SATFINITE, kind) | unsigned(encode(x.z, x.w, __NV_SATFINITE, kind)) << 16;
}

HIPIFY_INLINE float decode(unsigned bits, format kind) {
  const unsigned size = bits & 0x7f, sign = (bits & 0x80) << 8;
  if (size > (kind == __NV_E4M3 ? 0x7eu : 0x7cu)) return bit_cast<float>(0x7fffffffu);
  // E5M2 is the top byte of a half. E4M3 is that too, one bit further down and 256 times larger.
  const unsigned short half = static_cast<unsigned short>(sign | size << (kind == __NV_E4M3 ? 7 : 8));
  return __half2float(bit_cast<__half>(half)) * (kind == __NV_E4M3 ? 256.0f : 1.0f);
}

template <bool High>
HIPIFY_INLINE float2 decode_two(unsigned bits, format kind) {
  return make_float2(decode(bits >> 16 * High, kind), decode(bits >> (16 * High + 8), kind));
}

template <bool High>
HIPIFY_INLINE __half2 decode_to_halves(unsigned bits, format kind) {
  return __float22half2_rn(decode_two<High>(bits, kind));
}
#endif

HIPIFY_INLINE float widen(__half x) { return __half2float(x); }
HIPIFY_INLINE float widen(__hip_bfloat16 x) { return __bfloat162float(x); }
HIPIFY_INLINE float2 widen(__half2 x) { return __half22float2(x); }
HIPIFY_INLINE float2 widen(__hip_bfloat162 x) { return __bfloat1622float2(x); }

template <class T>
using if_integer = typename std::enable_if<std::is_integral<T>::value && !std::is_same<T, bool>::value>::type;

// Towards zero and saturating. NaN gives 0, except that it gives the top bit of a 64-bit integer.
template <class T>
HIPIFY_INLINE T truncate(float x) {
  const T top = T(1ull << (8 * sizeof(T) - 1)), least = std::is_signed<T>::value ? top : T(0), most = T(~least);
  if (x != x) return sizeof(T) == 8 ? top : T(0);
  return x <= float(least) ? least : x >= float(most) ? most : T(x);
}

}  // namespace fp8
}  // namespace hipify

#define HIPIFY_TO_FP8(Result, name, Argument, ...)                                                      \
  HIPIFY_INLINE Result name(Argument x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind) { \
    using namespace ::hipify::fp8;                                                                      \
    return encode(__VA_ARGS__, saturation, kind);                                                       \
  }
HIPIFY_TO_FP8(__nv_fp8_storage_t, __nv_cvt_float_to_fp8, float, x)
HIPIFY_TO_FP8(__nv_fp8_storage_t, __nv_cvt_double_to_fp8, double, x)
HIPIFY_TO_FP8(__nv_fp8_storage_t, __nv_cvt_halfraw_to_fp8, __half_raw, widen(bit_cast<__half>(x)))
HIPIFY_TO_FP8(__nv_fp8_storage_t, __nv_cvt_bfloat16raw_to_fp8, __hip_bfloat16_raw, widen(bit_cast<__hip_bfloat16>(x)))
HIPIFY_TO_FP8(__nv_fp8x2_storage_t, __nv_cvt_float2_to_fp8x2, float2, float(x.x), float(x.y))
HIPIFY_TO_FP8(__nv_fp8x2_storage_t, __nv_cvt_double2_to_fp8x2, double2, double(x.x), double(x.y))
#undef HIPIFY_TO_FP8

HIPIFY_INLINE __nv_fp8x2_storage_t __nv_cvt_halfraw2_to_fp8x2(__half2_raw x, __nv_saturation_t saturation,
                                                              __nv_fp8_interpretation_t kind) {
  return __nv_cvt_float2_to_fp8x2(hipify::fp8::widen(hipify::fp8::bit_cast<__half2>(x)), saturation, kind);
}
HIPIFY_INLINE __nv_fp8x2_storage_t __nv_cvt_bfloat16raw2_to_fp8x2(__hip_bfloat162_raw x, __nv_saturation_t saturation,
                                                                  __nv_fp8_interpretation_t kind) {
  return __nv_cvt_float2_to_fp8x2(hipify::fp8::widen(hipify::fp8::bit_cast<__hip_bfloat162>(x)), saturation, kind);
}
HIPIFY_INLINE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t kind) {
  return hipify::fp8::bit_cast<__half_raw>(__float2half(hipify::fp8::decode(x, kind)));
}
HIPIFY_INLINE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t kind) {
  return hipify::fp8::bit_cast<__half2_raw>(hipify::fp8::decode_to_halves<false>(x, kind));
}

#define HIPIFY_FP8_TYPES(One, Two, Four, kind)                                                                    \
  struct One {                                                                                                    \
    __nv_fp8_storage_t __x;                                                                                       \
    One() = default;                                                                                              \
    HIPIFY_INLINE explicit One(float x) : __x(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, kind)) {}                  \
    HIPIFY_INLINE explicit One(double x) : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, kind)) {}                \
    HIPIFY_INLINE explicit One(__half x) : One(::hipify::fp8::widen(x)) {}                                        \
    HIPIFY_INLINE explicit One(__hip_bfloat16 x) : One(::hipify::fp8::widen(x)) {}                                \
    template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type>                         \
    HIPIFY_INLINE explicit One(T x) : One(float(x)) {}                                                            \
    HIPIFY_INLINE explicit operator float() const { return ::hipify::fp8::decode(__x, kind); }                    \
    HIPIFY_INLINE explicit operator double() const { return float(*this); }                                       \
    HIPIFY_INLINE explicit operator __half() const { return __float2half(float(*this)); }                         \
    HIPIFY_INLINE explicit operator __hip_bfloat16() const { return __float2bfloat16(float(*this)); }             \
    HIPIFY_INLINE explicit operator bool() const { return (__x & 0x7f) != 0; }                                    \
    template <class T, class = ::hipify::fp8::if_integer<T>>                                                      \
    HIPIFY_INLINE explicit operator T() const {                                                                   \
      return ::hipify::fp8::truncate<T>(float(*this));                                                            \
    }                                                                                                             \
  };                                                                                                              \
  struct Two {                                                                                                    \
    __nv_fp8x2_storage_t __x;                                                                                     \
    Two() = default;                                                                                              \
    HIPIFY_INLINE explicit Two(float2 x) : __x(__nv_cvt_float2_to_fp8x2(x, __NV_SATFINITE, kind)) {}              \
    HIPIFY_INLINE explicit Two(double2 x) : __x(__nv_cvt_double2_to_fp8x2(x, __NV_SATFINITE, kind)) {}            \
    HIPIFY_INLINE explicit Two(__half2 x) : Two(::hipify::fp8::widen(x)) {}                                       \
    HIPIFY_INLINE explicit Two(__hip_bfloat162 x) : Two(::hipify::fp8::widen(x)) {}                               \
    HIPIFY_INLINE explicit operator float2() const { return ::hipify::fp8::decode_two<false>(__x, kind); }        \
    HIPIFY_INLINE explicit operator __half2() const { return ::hipify::fp8::decode_to_halves<false>(__x, kind); } \
  };                                                                                                              \
  struct Four {                                                                                                   \
    __nv_fp8x4_storage_t __x;                                                                                     \
    Four() = default;                                                                                             \
    HIPIFY_INLINE explicit Four(__half2 low, __half2 high) : Four(Two(low), Two(high)) {}                         \
    HIPIFY_INLINE explicit Four(__hip_bfloat162 low, __hip_bfloat162 high) : Four(Two(low), Two(high)) {}         \
    HIPIFY_INLINE explicit Four(float4 x) : __x(::hipify::fp8::encode_four(x, kind)) {}                           \
    HIPIFY_INLINE explicit Four(double4 x) : Four(Two(make_double2(x.x, x.y)), Two(make_double2(x.z, x.w))) {}    \
    HIPIFY_INLINE explicit operator float4() const {                                                              \
      using ::hipify::fp8::decode_two;                                                                            \
      const float2 low = decode_two<false>(__x, kind), high = decode_two<true>(__x, kind);                        \
      return make_float4(low.x, low.y, high.x, high.y);                                                           \
    }                                                                                                             \
                                                                                                                  \
   private:                                                                                                       \
    HIPIFY_INLINE Four(Two low, Two high) : __x(low.__x | unsigned(high.__x) << 16) {}                            \
  };
HIPIFY_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
HIPIFY_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
#undef HIPIFY_FP8_TYPES
}
#endif
#endif
