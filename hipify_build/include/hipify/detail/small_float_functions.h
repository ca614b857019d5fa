// CUDA's functions for one 16-bit type and its pair. Included once for half and once for bfloat16, with:
//
//   HIPIFY_ONE, HIPIFY_TWO        the types
//   HIPIFY_NAME(before, after)    a name with the type's word in the middle
//   HIPIFY_OPERATORS, HIPIFY_PAIR_OPERATORS, HIPIFY_SCALAR_MATH    defined if those are wanted
//
// All of them are supplied, since each ROCm version lacks some and gets others wrong.

#define HIPIFY_D ::hipify::detail
#define HIPIFY_OPEN(x) HIPIFY_D::open(x)
#define HIPIFY_CLOSE(T, x) HIPIFY_D::small_float<T>::close(x)
#define HIPIFY_FLOAT(x) HIPIFY_D::to_float(x)
#define HIPIFY_ROUND(x) HIPIFY_D::small_float<HIPIFY_ONE>::from_float(x)
#define HIPIFY_BITS(x) HIPIFY_D::bit_cast<unsigned short>(x)
#define HIPIFY_FROM_BITS(x) HIPIFY_D::bit_cast<HIPIFY_ONE>(static_cast<unsigned short>(x))

// Bits, conversions and lanes

HIPIFY_FN short HIPIFY_NAME(__, _as_short)(HIPIFY_ONE a) { return HIPIFY_D::bit_cast<short>(a); }
HIPIFY_FN unsigned short HIPIFY_NAME(__, _as_ushort)(HIPIFY_ONE a) { return HIPIFY_BITS(a); }
HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__short_as_, )(short a) { return HIPIFY_FROM_BITS(a); }
HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__ushort_as_, )(unsigned short a) { return HIPIFY_FROM_BITS(a); }

HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__double2, )(double a) { return HIPIFY_D::convert<HIPIFY_ONE>(a, HIPIFY_D::rn); }
#define HIPIFY_TO_INTEGER(word, T, mode)                             \
  HIPIFY_FN T HIPIFY_NAME(__, 2##word##_##mode)(HIPIFY_ONE a) {      \
    return HIPIFY_D::to_integer<T>(HIPIFY_FLOAT(a), HIPIFY_D::mode); \
  }
#define HIPIFY_INTEGER(word, T, mode)                             \
  HIPIFY_TO_INTEGER(word, T, mode)                                \
  HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__##word##2, _##mode)(T a) {   \
    return HIPIFY_D::from_integer<HIPIFY_ONE>(a, HIPIFY_D::mode); \
  }
#define HIPIFY_CONVERSIONS(mode)                                 \
  HIPIFY_INTEGER(short, short, mode)                             \
  HIPIFY_INTEGER(ushort, unsigned short, mode)                   \
  HIPIFY_INTEGER(int, int, mode)                                 \
  HIPIFY_INTEGER(uint, unsigned, mode)                           \
  HIPIFY_INTEGER(ll, long long, mode)                            \
  HIPIFY_INTEGER(ull, unsigned long long, mode)                  \
  HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__float2, _##mode)(float a) { \
    return HIPIFY_D::convert<HIPIFY_ONE>(a, HIPIFY_D::mode);     \
  }
HIPIFY_CONVERSIONS(rn)
HIPIFY_CONVERSIONS(rz)
HIPIFY_CONVERSIONS(rd)
HIPIFY_CONVERSIONS(ru)
HIPIFY_TO_INTEGER(char, signed char, rz)
HIPIFY_TO_INTEGER(uchar, unsigned char, rz)

HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(make_, 2)(HIPIFY_ONE x, HIPIFY_ONE y) { return HIPIFY_TWO(x, y); }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__halves2, 2)(HIPIFY_ONE x, HIPIFY_ONE y) { return HIPIFY_TWO(x, y); }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__floats2, 2_rn)(float x, float y) {
  return HIPIFY_TWO(HIPIFY_ROUND(x), HIPIFY_ROUND(y));
}
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__float2, 2_rn)(float a) { return HIPIFY_NAME(__floats2, 2_rn)(a, a); }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__float22, 2_rn)(float2 a) { return HIPIFY_NAME(__floats2, 2_rn)(a.x, a.y); }
HIPIFY_FN float2 HIPIFY_NAME(__, 22float2)(HIPIFY_TWO a) { return float2{HIPIFY_FLOAT(a.x), HIPIFY_FLOAT(a.y)}; }
HIPIFY_FN float __low2float(HIPIFY_TWO a) { return HIPIFY_FLOAT(a.x); }
HIPIFY_FN float __high2float(HIPIFY_TWO a) { return HIPIFY_FLOAT(a.y); }
HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__low2, )(HIPIFY_TWO a) { return a.x; }
HIPIFY_FN HIPIFY_ONE HIPIFY_NAME(__high2, )(HIPIFY_TWO a) { return a.y; }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__low2, 2)(HIPIFY_TWO a) { return HIPIFY_TWO(a.x, a.x); }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__high2, 2)(HIPIFY_TWO a) { return HIPIFY_TWO(a.y, a.y); }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__lows2, 2)(HIPIFY_TWO a, HIPIFY_TWO b) { return HIPIFY_TWO(a.x, b.x); }
HIPIFY_FN HIPIFY_TWO HIPIFY_NAME(__highs2, 2)(HIPIFY_TWO a, HIPIFY_TWO b) { return HIPIFY_TWO(a.y, b.y); }
HIPIFY_FN HIPIFY_TWO __lowhigh2highlow(HIPIFY_TWO a) { return HIPIFY_TWO(a.y, a.x); }

// Comparisons. A name that ends in u is also true if either side is NaN.

#define HIPIFY_COMPARISON(name, test)                                                                             \
  HIPIFY_FN bool __h##name(HIPIFY_ONE left, HIPIFY_ONE right) {                                                   \
    const float a = HIPIFY_FLOAT(left), b = HIPIFY_FLOAT(right);                                                  \
    return test;                                                                                                  \
  }                                                                                                               \
  HIPIFY_FN bool __hb##name##2(HIPIFY_TWO a, HIPIFY_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  HIPIFY_FN HIPIFY_TWO __h##name##2(HIPIFY_TWO a, HIPIFY_TWO b) {                                                 \
    return HIPIFY_NAME(__floats2, 2_rn)(__h##name(a.x, b.x), __h##name(a.y, b.y));                                \
  }                                                                                                               \
  HIPIFY_FN unsigned __h##name##2_mask(HIPIFY_TWO a, HIPIFY_TWO b) {                                              \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0);                         \
  }
HIPIFY_COMPARISON(eq, a == b)
HIPIFY_COMPARISON(ne, a < b || a > b)
HIPIFY_COMPARISON(lt, a < b)
HIPIFY_COMPARISON(le, a <= b)
HIPIFY_COMPARISON(gt, a > b)
HIPIFY_COMPARISON(ge, a >= b)
HIPIFY_COMPARISON(equ, !(a < b || a > b))
HIPIFY_COMPARISON(neu, a != b)
HIPIFY_COMPARISON(ltu, !(a >= b))
HIPIFY_COMPARISON(leu, !(a > b))
HIPIFY_COMPARISON(gtu, !(a <= b))
HIPIFY_COMPARISON(geu, !(a < b))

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
#define HIPIFY_VARIANTS(name, op)                                                                     \
  HIPIFY_BASIC(HIPIFY_ONE, name, op)                                                                  \
  HIPIFY_BASIC(HIPIFY_TWO, name##2, op)                                                               \
  HIPIFY_UNFUSED(HIPIFY_ONE, name##_rn, op)                                                           \
  HIPIFY_UNFUSED(HIPIFY_TWO, name##2_rn, op)                                                          \
  HIPIFY_FN HIPIFY_ONE name##_sat(HIPIFY_ONE a, HIPIFY_ONE b) { return HIPIFY_SATURATE(name(a, b)); } \
  HIPIFY_BINARY_PAIR(name##2_sat, name##_sat)
HIPIFY_VARIANTS(__hadd, +)
HIPIFY_VARIANTS(__hsub, -)
HIPIFY_VARIANTS(__hmul, *)
HIPIFY_BASIC(HIPIFY_ONE, __hdiv, /)
HIPIFY_BASIC(HIPIFY_TWO, __h2div, /)

HIPIFY_FN HIPIFY_ONE __hneg(HIPIFY_ONE a) { return HIPIFY_FROM_BITS(HIPIFY_BITS(a) ^ 0x8000); }
HIPIFY_FN HIPIFY_ONE __habs(HIPIFY_ONE a) { return HIPIFY_FROM_BITS(HIPIFY_BITS(a) & 0x7fff); }
HIPIFY_UNARY_PAIR(__hneg2, __hneg)
HIPIFY_UNARY_PAIR(__habs2, __habs)

#define HIPIFY_EXTREME(name, pick)                                             \
  HIPIFY_FN HIPIFY_ONE name(HIPIFY_ONE a, HIPIFY_ONE b) {                      \
    return HIPIFY_ROUND(HIPIFY_D::pick(HIPIFY_FLOAT(a), HIPIFY_FLOAT(b)));     \
  }                                                                            \
  HIPIFY_FN HIPIFY_ONE name##_nan(HIPIFY_ONE a, HIPIFY_ONE b) {                \
    return __hisnan(a) || __hisnan(b) ? HIPIFY_FROM_BITS(0x7fff) : name(a, b); \
  }                                                                            \
  HIPIFY_BINARY_PAIR(name##2, name)                                            \
  HIPIFY_BINARY_PAIR(name##2_nan, name##_nan)
HIPIFY_EXTREME(__hmax, maximum)
HIPIFY_EXTREME(__hmin, minimum)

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

#define HIPIFY_ARITHMETIC_OPERATOR(T, op, name)                          \
  HIPIFY_FN T operator op(const T& a, const T& b) { return name(a, b); } \
  HIPIFY_FN T& operator op##=(T& a, const T& b) { return a = name(a, b); }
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
  HIPIFY_ARITHMETIC_OPERATOR(T, +, __hadd##two)                \
  HIPIFY_ARITHMETIC_OPERATOR(T, -, __hsub##two)                \
  HIPIFY_ARITHMETIC_OPERATOR(T, *, __hmul##two)                \
  HIPIFY_ARITHMETIC_OPERATOR(T, /, divide)                     \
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
HIPIFY_ALL_OPERATORS(HIPIFY_TWO, 2, b, __h2div, HIPIFY_NAME(__float2, 2_rn)(1.0f))
#endif

// Device-only: memory and maths

#define HIPIFY_MEMORY(T, add)                                                                             \
  HIPIFY_DEVICE_FN T __ldg(const T* address) { return *address; }                                         \
  HIPIFY_DEVICE_FN T __ldcg(const T* address) { return HIPIFY_D::load<HIPIFY_D::device_scope>(address); } \
  HIPIFY_DEVICE_FN T atomicAdd(T* address, T value) {                                                     \
    return HIPIFY_D::update<HIPIFY_D::device_scope>(address, [=](T old) { return add(old, value); });     \
  }
HIPIFY_MEMORY(HIPIFY_ONE, __hadd_rn)
HIPIFY_MEMORY(HIPIFY_TWO, __hadd2_rn)

#ifdef HIPIFY_HIP
#define HIPIFY_THROUGH_FLOAT(name, value)             \
  HIPIFY_DEVICE_FN HIPIFY_ONE h##name(HIPIFY_ONE a) { \
    const float x = HIPIFY_FLOAT(a);                  \
    return HIPIFY_ROUND(value);                       \
  }
#define HIPIFY_MATH_PAIR(name) \
  HIPIFY_DEVICE_FN HIPIFY_TWO h2##name(HIPIFY_TWO a) { return HIPIFY_TWO(h##name(a.x), h##name(a.y)); }
#define HIPIFY_NEW_MATH(name, value) HIPIFY_THROUGH_FLOAT(name, value) HIPIFY_MATH_PAIR(name)
#ifdef HIPIFY_SCALAR_MATH
#define HIPIFY_MATH(name, value) HIPIFY_NEW_MATH(name, value)
#else
#define HIPIFY_MATH(name, value) HIPIFY_MATH_PAIR(name)
#endif
HIPIFY_NEW_MATH(tanh, ::tanhf(x))
HIPIFY_NEW_MATH(tanh_approx, ::tanhf(x))
HIPIFY_MATH(ceil, ::ceilf(x))
HIPIFY_MATH(floor, ::floorf(x))
HIPIFY_MATH(rint, ::rintf(x))
HIPIFY_MATH(trunc, ::truncf(x))
HIPIFY_MATH(sqrt, ::sqrtf(x))
HIPIFY_MATH(rsqrt, ::rsqrtf(x))
HIPIFY_MATH(rcp, 1 / x)
HIPIFY_MATH(exp, ::expf(x))
HIPIFY_MATH(exp2, ::exp2f(x))
HIPIFY_MATH(exp10, ::exp10f(x))
HIPIFY_MATH(log, ::logf(x))
HIPIFY_MATH(log2, ::log2f(x))
HIPIFY_MATH(log10, ::log10f(x))
HIPIFY_MATH(sin, ::sinf(x))
HIPIFY_MATH(cos, ::cosf(x))
#endif

#undef HIPIFY_D
#undef HIPIFY_OPEN
#undef HIPIFY_CLOSE
#undef HIPIFY_FLOAT
#undef HIPIFY_ROUND
#undef HIPIFY_BITS
#undef HIPIFY_FROM_BITS
#undef HIPIFY_TO_INTEGER
#undef HIPIFY_INTEGER
#undef HIPIFY_CONVERSIONS
#undef HIPIFY_COMPARISON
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
#undef HIPIFY_THROUGH_FLOAT
#undef HIPIFY_MATH_PAIR
#undef HIPIFY_NEW_MATH
#undef HIPIFY_MATH
#undef HIPIFY_ONE
#undef HIPIFY_TWO
#undef HIPIFY_NAME
#undef HIPIFY_OPERATORS
#undef HIPIFY_PAIR_OPERATORS
#undef HIPIFY_SCALAR_MATH
