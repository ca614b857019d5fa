// CUDA's functions for one 16-bit type and its pair. Included once for half and once for bfloat16, with:
//
//   HIPIFY_ONE, HIPIFY_TWO        the types
//   HIPIFY_FOR_TYPE(half, bfloat16)    picks the type's own of two names
//   HIPIFY_OPERATORS, HIPIFY_PAIR_OPERATORS    defined if those are wanted
//
// All of them are supplied, since each ROCm version lacks some and gets others wrong. HIP's for half are also in an
// unnamed namespace, where `::hexp` no longer looks once bfloat16 has a function of that name.

#define HIPIFY_D ::hipify::detail
#define HIPIFY_OPEN(x) HIPIFY_D::open(x)
#define HIPIFY_CLOSE(T, x) HIPIFY_D::small_float<T>::close(x)
#define HIPIFY_FLOAT(x) HIPIFY_D::to_float(x)
#define HIPIFY_ROUND(x) HIPIFY_D::small_float<HIPIFY_ONE>::from_float(x)
#define HIPIFY_BITS(x) HIPIFY_D::bit_cast<unsigned short>(x)
#define HIPIFY_FROM_BITS(x) HIPIFY_D::bit_cast<HIPIFY_ONE>(static_cast<unsigned short>(x))

// Bits, conversions and lanes

HIPIFY_FN short HIPIFY_FOR_TYPE(__half_as_short, __bfloat16_as_short)(HIPIFY_ONE a) {
  return HIPIFY_D::bit_cast<short>(a);
}
HIPIFY_FN unsigned short HIPIFY_FOR_TYPE(__half_as_ushort, __bfloat16_as_ushort)(HIPIFY_ONE a) {
  return HIPIFY_BITS(a);
}
HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__short_as_half, __short_as_bfloat16)(short a) { return HIPIFY_FROM_BITS(a); }
HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__ushort_as_half, __ushort_as_bfloat16)(unsigned short a) {
  return HIPIFY_FROM_BITS(a);
}

HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__double2half, __double2bfloat16)(double a) {
  return HIPIFY_D::convert<HIPIFY_ONE>(a, HIPIFY_D::rn);
}
#define HIPIFY_TO_INTEGER(T, mode, ...)                              \
  HIPIFY_FN T HIPIFY_FOR_TYPE(__VA_ARGS__)(HIPIFY_ONE a) {           \
    return HIPIFY_D::to_integer<T>(HIPIFY_FLOAT(a), HIPIFY_D::mode); \
  }
#define HIPIFY_FROM_INTEGER(T, mode, ...)                         \
  HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__VA_ARGS__)(T a) {        \
    return HIPIFY_D::from_integer<HIPIFY_ONE>(a, HIPIFY_D::mode); \
  }
#define HIPIFY_FROM_SINGLE(mode, ...)                          \
  HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__VA_ARGS__)(float a) { \
    return HIPIFY_D::convert<HIPIFY_ONE>(a, HIPIFY_D::mode);   \
  }
HIPIFY_TO_INTEGER(signed char, rz, __half2char_rz, __bfloat162char_rz)
HIPIFY_TO_INTEGER(unsigned char, rz, __half2uchar_rz, __bfloat162uchar_rz)
HIPIFY_TO_INTEGER(short, rn, __half2short_rn, __bfloat162short_rn)
HIPIFY_TO_INTEGER(short, rz, __half2short_rz, __bfloat162short_rz)
HIPIFY_TO_INTEGER(short, rd, __half2short_rd, __bfloat162short_rd)
HIPIFY_TO_INTEGER(short, ru, __half2short_ru, __bfloat162short_ru)
HIPIFY_TO_INTEGER(unsigned short, rn, __half2ushort_rn, __bfloat162ushort_rn)
HIPIFY_TO_INTEGER(unsigned short, rz, __half2ushort_rz, __bfloat162ushort_rz)
HIPIFY_TO_INTEGER(unsigned short, rd, __half2ushort_rd, __bfloat162ushort_rd)
HIPIFY_TO_INTEGER(unsigned short, ru, __half2ushort_ru, __bfloat162ushort_ru)
HIPIFY_TO_INTEGER(int, rn, __half2int_rn, __bfloat162int_rn)
HIPIFY_TO_INTEGER(int, rz, __half2int_rz, __bfloat162int_rz)
HIPIFY_TO_INTEGER(int, rd, __half2int_rd, __bfloat162int_rd)
HIPIFY_TO_INTEGER(int, ru, __half2int_ru, __bfloat162int_ru)
HIPIFY_TO_INTEGER(unsigned, rn, __half2uint_rn, __bfloat162uint_rn)
HIPIFY_TO_INTEGER(unsigned, rz, __half2uint_rz, __bfloat162uint_rz)
HIPIFY_TO_INTEGER(unsigned, rd, __half2uint_rd, __bfloat162uint_rd)
HIPIFY_TO_INTEGER(unsigned, ru, __half2uint_ru, __bfloat162uint_ru)
HIPIFY_TO_INTEGER(long long, rn, __half2ll_rn, __bfloat162ll_rn)
HIPIFY_TO_INTEGER(long long, rz, __half2ll_rz, __bfloat162ll_rz)
HIPIFY_TO_INTEGER(long long, rd, __half2ll_rd, __bfloat162ll_rd)
HIPIFY_TO_INTEGER(long long, ru, __half2ll_ru, __bfloat162ll_ru)
HIPIFY_TO_INTEGER(unsigned long long, rn, __half2ull_rn, __bfloat162ull_rn)
HIPIFY_TO_INTEGER(unsigned long long, rz, __half2ull_rz, __bfloat162ull_rz)
HIPIFY_TO_INTEGER(unsigned long long, rd, __half2ull_rd, __bfloat162ull_rd)
HIPIFY_TO_INTEGER(unsigned long long, ru, __half2ull_ru, __bfloat162ull_ru)
HIPIFY_FROM_INTEGER(short, rn, __short2half_rn, __short2bfloat16_rn)
HIPIFY_FROM_INTEGER(short, rz, __short2half_rz, __short2bfloat16_rz)
HIPIFY_FROM_INTEGER(short, rd, __short2half_rd, __short2bfloat16_rd)
HIPIFY_FROM_INTEGER(short, ru, __short2half_ru, __short2bfloat16_ru)
HIPIFY_FROM_INTEGER(unsigned short, rn, __ushort2half_rn, __ushort2bfloat16_rn)
HIPIFY_FROM_INTEGER(unsigned short, rz, __ushort2half_rz, __ushort2bfloat16_rz)
HIPIFY_FROM_INTEGER(unsigned short, rd, __ushort2half_rd, __ushort2bfloat16_rd)
HIPIFY_FROM_INTEGER(unsigned short, ru, __ushort2half_ru, __ushort2bfloat16_ru)
HIPIFY_FROM_INTEGER(int, rn, __int2half_rn, __int2bfloat16_rn)
HIPIFY_FROM_INTEGER(int, rz, __int2half_rz, __int2bfloat16_rz)
HIPIFY_FROM_INTEGER(int, rd, __int2half_rd, __int2bfloat16_rd)
HIPIFY_FROM_INTEGER(int, ru, __int2half_ru, __int2bfloat16_ru)
HIPIFY_FROM_INTEGER(unsigned, rn, __uint2half_rn, __uint2bfloat16_rn)
HIPIFY_FROM_INTEGER(unsigned, rz, __uint2half_rz, __uint2bfloat16_rz)
HIPIFY_FROM_INTEGER(unsigned, rd, __uint2half_rd, __uint2bfloat16_rd)
HIPIFY_FROM_INTEGER(unsigned, ru, __uint2half_ru, __uint2bfloat16_ru)
HIPIFY_FROM_INTEGER(long long, rn, __ll2half_rn, __ll2bfloat16_rn)
HIPIFY_FROM_INTEGER(long long, rz, __ll2half_rz, __ll2bfloat16_rz)
HIPIFY_FROM_INTEGER(long long, rd, __ll2half_rd, __ll2bfloat16_rd)
HIPIFY_FROM_INTEGER(long long, ru, __ll2half_ru, __ll2bfloat16_ru)
HIPIFY_FROM_INTEGER(unsigned long long, rn, __ull2half_rn, __ull2bfloat16_rn)
HIPIFY_FROM_INTEGER(unsigned long long, rz, __ull2half_rz, __ull2bfloat16_rz)
HIPIFY_FROM_INTEGER(unsigned long long, rd, __ull2half_rd, __ull2bfloat16_rd)
HIPIFY_FROM_INTEGER(unsigned long long, ru, __ull2half_ru, __ull2bfloat16_ru)
HIPIFY_FROM_SINGLE(rn, __float2half_rn, __float2bfloat16_rn)
HIPIFY_FROM_SINGLE(rz, __float2half_rz, __float2bfloat16_rz)
HIPIFY_FROM_SINGLE(rd, __float2half_rd, __float2bfloat16_rd)
HIPIFY_FROM_SINGLE(ru, __float2half_ru, __float2bfloat16_ru)

HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(make_half2, make_bfloat162)(HIPIFY_ONE x, HIPIFY_ONE y) {
  return HIPIFY_TWO(x, y);
}
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__halves2half2, __halves2bfloat162)(HIPIFY_ONE x, HIPIFY_ONE y) {
  return HIPIFY_TWO(x, y);
}
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__floats2half2_rn, __floats2bfloat162_rn)(float x, float y) {
  return HIPIFY_D::small_float<HIPIFY_TWO>::from_floats(x, y);
}
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__float2half2_rn, __float2bfloat162_rn)(float a) {
  return HIPIFY_FOR_TYPE(__floats2half2_rn, __floats2bfloat162_rn)(a, a);
}
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__float22half2_rn, __float22bfloat162_rn)(float2 a) {
  return HIPIFY_FOR_TYPE(__floats2half2_rn, __floats2bfloat162_rn)(a.x, a.y);
}
HIPIFY_FN float2 HIPIFY_FOR_TYPE(__half22float2, __bfloat1622float2)(HIPIFY_TWO a) {
  return float2{HIPIFY_FLOAT(a.x), HIPIFY_FLOAT(a.y)};
}
HIPIFY_FN float __low2float(HIPIFY_TWO a) { return HIPIFY_FLOAT(a.x); }
HIPIFY_FN float __high2float(HIPIFY_TWO a) { return HIPIFY_FLOAT(a.y); }
HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__low2half, __low2bfloat16)(HIPIFY_TWO a) { return a.x; }
HIPIFY_FN HIPIFY_ONE HIPIFY_FOR_TYPE(__high2half, __high2bfloat16)(HIPIFY_TWO a) { return a.y; }
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__low2half2, __low2bfloat162)(HIPIFY_TWO a) { return HIPIFY_TWO(a.x, a.x); }
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__high2half2, __high2bfloat162)(HIPIFY_TWO a) { return HIPIFY_TWO(a.y, a.y); }
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__lows2half2, __lows2bfloat162)(HIPIFY_TWO a, HIPIFY_TWO b) {
  return HIPIFY_TWO(a.x, b.x);
}
HIPIFY_FN HIPIFY_TWO HIPIFY_FOR_TYPE(__highs2half2, __highs2bfloat162)(HIPIFY_TWO a, HIPIFY_TWO b) {
  return HIPIFY_TWO(a.y, b.y);
}
HIPIFY_FN HIPIFY_TWO __lowhigh2highlow(HIPIFY_TWO a) { return HIPIFY_TWO(a.y, a.x); }

// Comparisons. A name that ends in u is also true if either side is NaN.

// Sets `low` and `high` to what the test says of each half of two pairs.
#define HIPIFY_TEST_EACH(test)                               \
  float a = HIPIFY_FLOAT(left.x), b = HIPIFY_FLOAT(right.x); \
  const bool low = test;                                     \
  a = HIPIFY_FLOAT(left.y), b = HIPIFY_FLOAT(right.y);       \
  const bool high = test
#define HIPIFY_COMPARE_BY(name, both, pair, mask, test)               \
  HIPIFY_FN bool name(HIPIFY_ONE left, HIPIFY_ONE right) {            \
    const float a = HIPIFY_FLOAT(left), b = HIPIFY_FLOAT(right);      \
    return test;                                                      \
  }                                                                   \
  HIPIFY_FN bool both(HIPIFY_TWO left, HIPIFY_TWO right) {            \
    HIPIFY_TEST_EACH(test);                                           \
    return low && high;                                               \
  }                                                                   \
  HIPIFY_FN HIPIFY_TWO pair(HIPIFY_TWO left, HIPIFY_TWO right) {      \
    HIPIFY_TEST_EACH(test);                                           \
    return HIPIFY_D::small_float<HIPIFY_TWO>::from_floats(low, high); \
  }                                                                   \
  HIPIFY_FN unsigned mask(HIPIFY_TWO left, HIPIFY_TWO right) {        \
    HIPIFY_TEST_EACH(test);                                           \
    return (low ? 0xffffu : 0) | (high ? 0xffff0000u : 0);            \
  }
HIPIFY_COMPARE_BY(__heq, __hbeq2, __heq2, __heq2_mask, a == b)
HIPIFY_COMPARE_BY(__hne, __hbne2, __hne2, __hne2_mask, (a < b) || (a > b))
HIPIFY_COMPARE_BY(__hlt, __hblt2, __hlt2, __hlt2_mask, a < b)
HIPIFY_COMPARE_BY(__hle, __hble2, __hle2, __hle2_mask, a <= b)
HIPIFY_COMPARE_BY(__hgt, __hbgt2, __hgt2, __hgt2_mask, a > b)
HIPIFY_COMPARE_BY(__hge, __hbge2, __hge2, __hge2_mask, a >= b)
HIPIFY_COMPARE_BY(__hequ, __hbequ2, __hequ2, __hequ2_mask, !(a < b || a > b))
HIPIFY_COMPARE_BY(__hneu, __hbneu2, __hneu2, __hneu2_mask, a != b)
HIPIFY_COMPARE_BY(__hltu, __hbltu2, __hltu2, __hltu2_mask, !(a >= b))
HIPIFY_COMPARE_BY(__hleu, __hbleu2, __hleu2, __hleu2_mask, !(a > b))
HIPIFY_COMPARE_BY(__hgtu, __hbgtu2, __hgtu2, __hgtu2_mask, !(a <= b))
HIPIFY_COMPARE_BY(__hgeu, __hbgeu2, __hgeu2, __hgeu2_mask, !(a < b))

HIPIFY_FN bool __hisnan(HIPIFY_ONE a) { return __hneu(a, a); }
HIPIFY_FN HIPIFY_TWO __hisnan2(HIPIFY_TWO a) { return __hneu2(a, a); }
HIPIFY_FN int __hisinf(HIPIFY_ONE a) { return __builtin_isinf(HIPIFY_FLOAT(a)) ? (HIPIFY_FLOAT(a) < 0 ? -1 : 1) : 0; }

// Arithmetic

#define HIPIFY_UNARY_PAIR(pair, one) \
  HIPIFY_FN HIPIFY_TWO pair(HIPIFY_TWO a) { return HIPIFY_TWO(one(a.x), one(a.y)); }
#define HIPIFY_BINARY_PAIR(pair, one) \
  HIPIFY_FN HIPIFY_TWO pair(HIPIFY_TWO a, HIPIFY_TWO b) { return HIPIFY_TWO(one(a.x, b.x), one(a.y, b.y)); }
#define HIPIFY_TERNARY_PAIR(pair, one)                                  \
  HIPIFY_FN HIPIFY_TWO pair(HIPIFY_TWO a, HIPIFY_TWO b, HIPIFY_TWO c) { \
    return HIPIFY_TWO(one(a.x, b.x, c.x), one(a.y, b.y, c.y));          \
  }
#define HIPIFY_SATURATE(x) HIPIFY_ROUND(HIPIFY_D::saturate(HIPIFY_FLOAT(x)))
#define HIPIFY_BASIC(T, name, op) \
  HIPIFY_FN T name(T a, T b) { return HIPIFY_CLOSE(T, HIPIFY_OPEN(a) op HIPIFY_OPEN(b)); }
#define HIPIFY_UNFUSED(T, name, op) \
  HIPIFY_FN T name(T a, T b) { HIPIFY_NO_FMA return HIPIFY_CLOSE(T, HIPIFY_OPEN(a) op HIPIFY_OPEN(b)); }
#define HIPIFY_VARIANTS(op, name, pair, unfused, unfused_pair, saturated, saturated_pair)            \
  HIPIFY_BASIC(HIPIFY_ONE, name, op)                                                                 \
  HIPIFY_BASIC(HIPIFY_TWO, pair, op)                                                                 \
  HIPIFY_UNFUSED(HIPIFY_ONE, unfused, op)                                                            \
  HIPIFY_UNFUSED(HIPIFY_TWO, unfused_pair, op)                                                       \
  HIPIFY_FN HIPIFY_ONE saturated(HIPIFY_ONE a, HIPIFY_ONE b) { return HIPIFY_SATURATE(name(a, b)); } \
  HIPIFY_BINARY_PAIR(saturated_pair, saturated)
HIPIFY_VARIANTS(+, __hadd, __hadd2, __hadd_rn, __hadd2_rn, __hadd_sat, __hadd2_sat)
HIPIFY_VARIANTS(-, __hsub, __hsub2, __hsub_rn, __hsub2_rn, __hsub_sat, __hsub2_sat)
HIPIFY_VARIANTS(*, __hmul, __hmul2, __hmul_rn, __hmul2_rn, __hmul_sat, __hmul2_sat)
HIPIFY_BASIC(HIPIFY_ONE, __hdiv, /)
HIPIFY_BASIC(HIPIFY_TWO, __h2div, /)

HIPIFY_FN HIPIFY_ONE __hneg(HIPIFY_ONE a) { return HIPIFY_FROM_BITS(HIPIFY_BITS(a) ^ 0x8000); }
HIPIFY_FN HIPIFY_ONE __habs(HIPIFY_ONE a) { return HIPIFY_FROM_BITS(HIPIFY_BITS(a) & 0x7fff); }
HIPIFY_UNARY_PAIR(__hneg2, __hneg)
HIPIFY_UNARY_PAIR(__habs2, __habs)

#define HIPIFY_EXTREME(pick, name, pair, nan_one, nan_pair)                              \
  HIPIFY_FN HIPIFY_ONE name(HIPIFY_ONE a, HIPIFY_ONE b) { return HIPIFY_D::pick(a, b); } \
  HIPIFY_FN HIPIFY_ONE nan_one(HIPIFY_ONE a, HIPIFY_ONE b) {                             \
    return __hisnan(a) || __hisnan(b) ? HIPIFY_FROM_BITS(0x7fff) : name(a, b);           \
  }                                                                                      \
  HIPIFY_FN HIPIFY_TWO pair(HIPIFY_TWO a, HIPIFY_TWO b) { return HIPIFY_D::pick(a, b); } \
  HIPIFY_BINARY_PAIR(nan_pair, nan_one)
HIPIFY_EXTREME(maximum, __hmax, __hmax2, __hmax_nan, __hmax2_nan)
HIPIFY_EXTREME(minimum, __hmin, __hmin2, __hmin_nan, __hmin2_nan)

HIPIFY_FN HIPIFY_ONE __hfma(HIPIFY_ONE a, HIPIFY_ONE b, HIPIFY_ONE c) { return HIPIFY_D::fused(a, b, c); }
HIPIFY_FN HIPIFY_TWO __hfma2(HIPIFY_TWO a, HIPIFY_TWO b, HIPIFY_TWO c) { return HIPIFY_D::fused(a, b, c); }
HIPIFY_FN HIPIFY_ONE __hfma_sat(HIPIFY_ONE a, HIPIFY_ONE b, HIPIFY_ONE c) { return HIPIFY_SATURATE(__hfma(a, b, c)); }
HIPIFY_FN HIPIFY_ONE __hfma_relu(HIPIFY_ONE a, HIPIFY_ONE b, HIPIFY_ONE c) {
  return __hmax_nan(__hfma(a, b, c), HIPIFY_FROM_BITS(0));
}
HIPIFY_TERNARY_PAIR(__hfma2_sat, __hfma_sat)
HIPIFY_TERNARY_PAIR(__hfma2_relu, __hfma_relu)
HIPIFY_FN HIPIFY_TWO __hcmadd(HIPIFY_TWO a, HIPIFY_TWO b, HIPIFY_TWO c) {
  return __hfma2(HIPIFY_TWO(__hneg(a.y), a.y), __lowhigh2highlow(b), __hfma2(HIPIFY_TWO(a.x, a.x), b, c));
}

// Operators

#define HIPIFY_ARITHMETIC_OPERATOR(T, op, assigning, name)               \
  HIPIFY_FN T operator op(const T& a, const T& b) { return name(a, b); } \
  HIPIFY_FN T& operator assigning(T& a, const T& b) { return a = name(a, b); }
#define HIPIFY_STEP_OPERATOR(T, op, name, one)                \
  HIPIFY_FN T& operator op(T& a) { return a = name(a, one); } \
  HIPIFY_FN T operator op(T& a, int) {                        \
    const T old = a;                                          \
    a = name(a, one);                                         \
    return old;                                               \
  }
#define HIPIFY_TEST_OPERATOR(T, op, name) \
  HIPIFY_FN bool operator op(const T& a, const T& b) { return name(a, b); }
#define HIPIFY_ALL_OPERATORS(T, two, both, divide, one)        \
  HIPIFY_ARITHMETIC_OPERATOR(T, +, +=, __hadd##two)            \
  HIPIFY_ARITHMETIC_OPERATOR(T, -, -=, __hsub##two)            \
  HIPIFY_ARITHMETIC_OPERATOR(T, *, *=, __hmul##two)            \
  HIPIFY_ARITHMETIC_OPERATOR(T, /, /=, divide)                 \
  HIPIFY_STEP_OPERATOR(T, ++, __hadd##two, one)                \
  HIPIFY_STEP_OPERATOR(T, --, __hsub##two, one)                \
  HIPIFY_FN T operator+(const T& a) { return a; }              \
  HIPIFY_FN T operator-(const T& a) { return __hneg##two(a); } \
  HIPIFY_TEST_OPERATOR(T, ==, __h##both##eq##two)              \
  HIPIFY_TEST_OPERATOR(T, !=, __h##both##neu##two)             \
  HIPIFY_TEST_OPERATOR(T, <, __h##both##lt##two)               \
  HIPIFY_TEST_OPERATOR(T, <=, __h##both##le##two)              \
  HIPIFY_TEST_OPERATOR(T, >, __h##both##gt##two)               \
  HIPIFY_TEST_OPERATOR(T, >=, __h##both##ge##two)
#ifdef HIPIFY_OPERATORS
HIPIFY_ALL_OPERATORS(HIPIFY_ONE, , , __hdiv, HIPIFY_ROUND(1.0f))
#endif
#ifdef HIPIFY_PAIR_OPERATORS
HIPIFY_ALL_OPERATORS(HIPIFY_TWO, 2, b, __h2div, HIPIFY_FOR_TYPE(__float2half2_rn, __float2bfloat162_rn)(1.0f))
#endif

// Device-only: memory and maths

#define HIPIFY_MEMORY(T)                                          \
  HIPIFY_DEVICE_FN T __ldg(const T* address) { return *address; } \
  HIPIFY_DEVICE_FN T __ldcg(const T* address) { return HIPIFY_D::load<HIPIFY_D::device_scope>(address); }
HIPIFY_MEMORY(HIPIFY_ONE)
HIPIFY_MEMORY(HIPIFY_TWO)

HIPIFY_DEVICE_FN HIPIFY_ONE atomicAdd(HIPIFY_ONE* address, HIPIFY_ONE value) {
  return HIPIFY_D::update<HIPIFY_D::device_scope>(address, [=](HIPIFY_ONE old) { return __hadd_rn(old, value); });
}
// The device stage knows this by name, and makes it one instruction.
extern "C" HIPIFY_DEVICE_INLINE unsigned HIPIFY_FOR_TYPE(hipify_add_half2, hipify_add_bfloat162)(unsigned* address,
                                                                                                 unsigned value) {
  return HIPIFY_D::update<HIPIFY_D::device_scope>(address, [=](unsigned old) {
    return HIPIFY_D::bit_cast<unsigned>(
        __hadd2_rn(HIPIFY_D::bit_cast<HIPIFY_TWO>(old), HIPIFY_D::bit_cast<HIPIFY_TWO>(value)));
  });
}
HIPIFY_DEVICE_FN HIPIFY_TWO atomicAdd(HIPIFY_TWO* address, HIPIFY_TWO value) {
  unsigned* const word = reinterpret_cast<unsigned*>(address);
  return HIPIFY_D::bit_cast<HIPIFY_TWO>(
      HIPIFY_FOR_TYPE(hipify_add_half2, hipify_add_bfloat162)(word, HIPIFY_D::bit_cast<unsigned>(value)));
}

#ifdef HIPIFY_HIP
#define HIPIFY_MATH(name, pair, value)             \
  HIPIFY_DEVICE_FN HIPIFY_ONE name(HIPIFY_ONE a) { \
    const float x = HIPIFY_FLOAT(a);               \
    return HIPIFY_ROUND(value);                    \
  }                                                \
  HIPIFY_DEVICE_FN HIPIFY_TWO pair(HIPIFY_TWO a) { return HIPIFY_TWO(name(a.x), name(a.y)); }
HIPIFY_MATH(htanh, h2tanh, ::tanhf(x))
HIPIFY_MATH(htanh_approx, h2tanh_approx, __tanhf(x))
HIPIFY_MATH(hceil, h2ceil, ::ceilf(x))
HIPIFY_MATH(hfloor, h2floor, ::floorf(x))
HIPIFY_MATH(hrint, h2rint, ::rintf(x))
HIPIFY_MATH(htrunc, h2trunc, ::truncf(x))
HIPIFY_MATH(hsqrt, h2sqrt, ::sqrtf(x))
HIPIFY_MATH(hrsqrt, h2rsqrt, ::rsqrtf(x))
HIPIFY_MATH(hrcp, h2rcp, 1 / x)
HIPIFY_MATH(hexp, h2exp, HIPIFY_D::exp2_for(a, x* HIPIFY_D::log2_of_e))
HIPIFY_MATH(hexp2, h2exp2, HIPIFY_D::exp2_for(a, x))
HIPIFY_MATH(hexp10, h2exp10, HIPIFY_D::exp2_for(a, x* HIPIFY_D::log2_of_10))
HIPIFY_MATH(hlog, h2log, __logf(x))
HIPIFY_MATH(hlog2, h2log2, ::log2f(x))
HIPIFY_MATH(hlog10, h2log10, __log10f(x))
HIPIFY_MATH(hsin, h2sin, HIPIFY_D::sin_for(a, x))
HIPIFY_MATH(hcos, h2cos, HIPIFY_D::cos_for(a, x))
#endif

#undef HIPIFY_D
#undef HIPIFY_OPEN
#undef HIPIFY_CLOSE
#undef HIPIFY_FLOAT
#undef HIPIFY_ROUND
#undef HIPIFY_BITS
#undef HIPIFY_FROM_BITS
#undef HIPIFY_TO_INTEGER
#undef HIPIFY_FROM_INTEGER
#undef HIPIFY_FROM_SINGLE
#undef HIPIFY_TEST_EACH
#undef HIPIFY_COMPARE_BY
#undef HIPIFY_UNARY_PAIR
#undef HIPIFY_BINARY_PAIR
#undef HIPIFY_TERNARY_PAIR
#undef HIPIFY_SATURATE
#undef HIPIFY_BASIC
#undef HIPIFY_UNFUSED
#undef HIPIFY_VARIANTS
#undef HIPIFY_EXTREME
#undef HIPIFY_ARITHMETIC_OPERATOR
#undef HIPIFY_STEP_OPERATOR
#undef HIPIFY_TEST_OPERATOR
#undef HIPIFY_ALL_OPERATORS
#undef HIPIFY_MEMORY
#undef HIPIFY_MATH
#undef HIPIFY_ONE
#undef HIPIFY_TWO
#undef HIPIFY_FOR_TYPE
#undef HIPIFY_OPERATORS
#undef HIPIFY_PAIR_OPERATORS
