// What translated inline PTX is made of. A register is 64 bits, of which an instruction reads as many as its type has.
// Every name starts with ptx_, because the translation may land in a macro whose parameters could be called anything.
#ifndef HIPIFY_PTX_H
#define HIPIFY_PTX_H
#ifdef __cplusplus

#include <hipify/detail/small_float.h>
#include <hipify/device/integer.h>
#include <math.h>

#define HIPIFY_PTX_QUOTED(...) #__VA_ARGS__
#define HIPIFY_PTX_TEXT(...) HIPIFY_PTX_QUOTED(__VA_ARGS__)

// Only the assembler objects to this, and it sees only what a kernel reaches.
#define HIPIFY_PTX_REFUSED(why)                                                \
  __extension__({                                                              \
    __asm__(".error \"" __FILE__ ":" HIPIFY_PTX_TEXT(__LINE__) ": " why "\""); \
    __builtin_trap();                                                          \
  })
// The device stage makes this a return from the kernel.
#define HIPIFY_PTX_EXIT                                                                                      \
  __extension__({                                                                                            \
    __asm__(".error \"" __FILE__ ":" HIPIFY_PTX_TEXT(__LINE__) ": PTX's exit works only under hipify-cc, " \
            "and not behind recursion or a pointer\""); \
    __builtin_unreachable();                                                                                 \
  })

extern "C++" {
namespace hipify {

typedef unsigned long long ptx_word;
typedef ptx_word ptx_register __attribute__((unused));

// Signed integers are extended, as a narrow load into a wider register extends them.
template <class T>
HIPIFY_INLINE ptx_word ptx_put(T value) {
  return static_cast<ptx_word>(value);
}
template <class T>
HIPIFY_INLINE ptx_word ptx_put(T* value) {
  return reinterpret_cast<ptx_word>(value);
}
HIPIFY_INLINE ptx_word ptx_put(decltype(nullptr)) { return 0; }
HIPIFY_INLINE ptx_word ptx_put(float value) { return detail::bit_cast<unsigned>(value); }
HIPIFY_INLINE ptx_word ptx_put(double value) { return detail::bit_cast<ptx_word>(value); }

template <class T>
HIPIFY_INLINE T ptx_get(ptx_word bits) {
  return detail::bit_cast<T>(static_cast<typename detail::word<sizeof(T)>::type>(bits));
}
template <class T>
HIPIFY_INLINE ptx_word ptx_bits(T value) {
  return detail::bit_cast<typename detail::word<sizeof(T)>::type>(value);
}

template <class T>
HIPIFY_INLINE void ptx_set(T& variable, ptx_word bits) {
  variable = ptx_get<T>(bits);
}
template <class T>
HIPIFY_INLINE void ptx_set(volatile T& variable, ptx_word bits) {
  variable = ptx_get<T>(bits);
}

// For a constraint that macros make. `text` spells it, quotes and all; anything but a constraint has the letter 0.
constexpr bool ptx_holds(const char* text, char c) { return *text && (*text == c || ptx_holds(text + 1, c)); }
constexpr bool ptx_is_read(const char* text) { return ptx_holds(text, '+'); }
constexpr char ptx_letter(const char* text) {
  return ptx_holds("\" =+&", *text) ? ptx_letter(text + 1) : ptx_holds("hrlfdn", *text) && text[1] == '"' ? *text : 0;
}

// Whether `text` is keywords and then ("":), with any spaces.
constexpr bool ptx_matches(const char* text, const char* rest) {
  return *text == ' ' ? ptx_matches(text + 1, rest) : *text == *rest && (!*text || ptx_matches(text + 1, rest + 1));
}
constexpr bool ptx_is_bare_statement(const char* text) {
  return ptx_holds("_ asmvolatile", *text) ? ptx_is_bare_statement(text + 1) : ptx_matches(text, "(\"\":)");
}

template <char Letter>
struct ptx_constraint {
  template <class T>
  static HIPIFY_INLINE ptx_word ptx_bind(T value) {
    return ptx_put(value);
  }
};
template <>
struct ptx_constraint<'f'> {
  static HIPIFY_INLINE ptx_word ptx_bind(float value) { return ptx_put(value); }
};
template <>
struct ptx_constraint<'d'> {
  static HIPIFY_INLINE ptx_word ptx_bind(double value) { return ptx_put(value); }
};

// The value of an integer that a macro has made a string of. Any other text stops the compiler at this function:
HIPIFY_INLINE ptx_word ptx_text_from_a_macro_is_no_integer() { return 0; }

constexpr ptx_word ptx_digit(char c) {
  return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' ? (c | 32) - 'a' + 10 : 16;
}
constexpr ptx_word ptx_digits(const char* text, unsigned base, ptx_word value) {
  return ptx_digit(*text) < base ? ptx_digits(text + 1, base, value * base + ptx_digit(*text))
         : text[*text == 'U']    ? ptx_text_from_a_macro_is_no_integer()
                                 : value;
}
constexpr ptx_word ptx_number(const char* text) {
  return *text == '-'            ? 0 - ptx_number(text + 1)
         : *text != '0'          ? ptx_digits(text, 10, 0)
         : (text[1] | 32) == 'x' ? ptx_digits(text + 2, 16, 0)
                                 : ptx_digits(text, 8, 0);
}

// Integers. Each takes and gives values of the instruction's type.

template <class T>
HIPIFY_INLINE T ptx_min(T a, T b) {
  return detail::lesser(a, b);
}
template <class T>
HIPIFY_INLINE T ptx_max(T a, T b) {
  return detail::greater(a, b);
}

HIPIFY_INLINE ptx_word ptx_low_ones(unsigned count) { return count < 64 ? (1ull << count) - 1 : ~0ull; }

template <class T>
HIPIFY_INLINE ptx_word ptx_mul_hi(T a, T b) {
  __extension__ typedef unsigned __int128 wide;
  return static_cast<ptx_word>(static_cast<wide>(a) * static_cast<wide>(b) >> 8 * sizeof(T));
}

template <class T>
HIPIFY_INLINE T ptx_clamp(long long value) {
  const bool is_signed = static_cast<T>(-1) < 1;
  const long long most = ptx_low_ones(ptx_min<unsigned>(8 * sizeof(T) - is_signed, 63));
  return static_cast<T>(ptx_max(ptx_min(value, most), is_signed ? -most - 1 : 0));
}

// Parts of words, for the video instructions. Each is widened so far that no operation on two overflows.

HIPIFY_INLINE long long ptx_part(ptx_word word, unsigned width, unsigned index, bool is_signed) {
  const ptx_word top = word << (64 - width - index * width);
  return is_signed ? static_cast<long long>(top) >> (64 - width) : static_cast<long long>(top >> (64 - width));
}
HIPIFY_INLINE unsigned ptx_with_part(unsigned word, unsigned width, unsigned index, long long part) {
  const ptx_word ones = ptx_low_ones(width) << index * width;
  return static_cast<unsigned>((word & ~ones) | (ptx_put(part) << index * width & ones));
}
template <class T>
HIPIFY_INLINE long long ptx_clamp_to(T value, unsigned width, bool is_signed) {
  const T most = static_cast<T>(ptx_low_ones(width - is_signed));
  return static_cast<long long>(ptx_max<T>(ptx_min(value, most), is_signed ? -most - 1 : 0));
}
HIPIFY_INLINE long long ptx_shl34(long long a, long long by) { return ptx_part(ptx_put(a) << by, 34, 0, true); }

__extension__ typedef __int128 ptx_wide;
HIPIFY_INLINE ptx_wide ptx_scaled_sum(long long a, long long b, long long c, unsigned shift) {
  return (static_cast<ptx_wide>(a) * b + c) >> shift;
}

HIPIFY_INLINE unsigned ptx_pack(unsigned width, bool is_signed, unsigned high, unsigned low, unsigned rest) {
  const unsigned shifted = static_cast<unsigned>(ptx_put(rest) << 2 * width);
  const unsigned upper = ptx_with_part(shifted, width, 1, ptx_clamp_to(static_cast<int>(high), width, is_signed));
  return ptx_with_part(upper, width, 0, ptx_clamp_to(static_cast<int>(low), width, is_signed));
}

template <class T>
HIPIFY_INLINE bool ptx_is_negative(T a) {
  return static_cast<T>(-1) < 1 && ptx_put(a) >> 63;
}

// A shift by the width or more is defined in PTX.
template <class T>
HIPIFY_INLINE ptx_word ptx_shl(T a, unsigned by) {
  return by < 8 * sizeof a ? static_cast<T>(ptx_put(a) << by) : 0;
}
template <class T>
HIPIFY_INLINE T ptx_shr(T a, unsigned by) {
  return static_cast<T>(by < 8 * sizeof a ? a >> by : ptx_is_negative(a) ? -1 : 0);
}

HIPIFY_INLINE ptx_word ptx_join(unsigned low, unsigned high) { return static_cast<ptx_word>(high) << 32 | low; }

template <class T>
HIPIFY_INLINE unsigned ptx_clz(T a) {
  return a ? __builtin_clzll(a) - (64 - 8 * sizeof a) : 8 * sizeof a;
}

template <class T>
HIPIFY_INLINE T ptx_brev(T a) {
#ifdef __clang__
  return static_cast<T>(__builtin_bitreverse64(a) >> (64 - 8 * sizeof a));
#else
  T reversed = 0;
  for (unsigned bit = 0; bit < 8 * sizeof a; ++bit) reversed = reversed << 1 | (a >> bit & 1);
  return reversed;
#endif
}

template <class T>
HIPIFY_INLINE unsigned ptx_bfind(T a, bool as_shift) {
  const ptx_word bits = ptx_put(ptx_is_negative(a) ? static_cast<T>(~a) : a);
  const unsigned position = 63 - ptx_clz(bits);
  return bits && as_shift ? 8 * sizeof a - 1 - position : position;
}

template <class T>
HIPIFY_INLINE T ptx_bfe(T a, unsigned position, unsigned length) {
  position &= 0xff, length &= 0xff;
  const ptx_word ones = ptx_low_ones(length), field = ptx_put(ptx_shr(a, position)) & ones;
  const bool negative = static_cast<T>(-1) < 1 && field > ones >> 1;
  return static_cast<T>(negative ? field | ~ones : field);
}

template <class T>
HIPIFY_INLINE T ptx_bfi(T field, T into, unsigned position, unsigned length) {
  const ptx_word mask = ptx_shl(ptx_low_ones(length & 0xff), position & 0xff);
  return static_cast<T>((into & ~mask) | (ptx_shl(field, position & 0xff) & mask));
}

// Bit 4a + 2b + c of `table` is the result for those three bits.
HIPIFY_INLINE unsigned ptx_choose(unsigned by, unsigned yes, unsigned no) { return (by & yes) | (~by & no); }
HIPIFY_INLINE unsigned ptx_lop1(unsigned c, unsigned table) {
  return ptx_choose(c, 0 - (table >> 1 & 1), 0 - (table & 1));
}
HIPIFY_INLINE unsigned ptx_lop2(unsigned b, unsigned c, unsigned table) {
  return ptx_choose(b, ptx_lop1(c, table >> 2), ptx_lop1(c, table));
}
HIPIFY_INLINE unsigned ptx_lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
  return ptx_choose(a, ptx_lop2(b, c, table >> 4), ptx_lop2(b, c, table));
}

// Each nibble of `selector` picks a byte of b:a, or with its top bit set that byte's sign.
HIPIFY_INLINE unsigned ptx_prmt(unsigned a, unsigned b, unsigned selector) {
  const unsigned picked = detail::permuted_bytes(a, b, selector);
  const unsigned by_sign =
      (selector & 8) << 4 | (selector & 0x80) << 8 | (selector & 0x800) << 12 | (selector & 0x8000) << 16;
  return (picked & ~((by_sign >> 7) * 0xff)) | ((picked & by_sign) >> 7) * 0xff;
}

// Floating point

HIPIFY_INLINE float ptx_ftz(float x) { return __builtin_fabsf(x) < 1.17549435e-38f ? __builtin_copysignf(0, x) : x; }

HIPIFY_INLINE double ptx_ftz(double x) { return __builtin_fabs(x) < __DBL_MIN__ ? __builtin_copysign(0, x) : x; }
// Of one or two 16-bit numbers, whose exponents have those bits.
template <unsigned Exponent, class T>
HIPIFY_INLINE T ptx_ftz16(T x) {
  const ptx_word bits = ptx_bits(x);
  return ptx_get<T>(bits & ((bits & Exponent ? 0xffff : 0x8000) | (bits >> 16 & Exponent ? 0xffff0000 : 0x80000000)));
}
template <class T>
HIPIFY_INLINE T ptx_with_signs(T sizes, ptx_word signs) {
  return ptx_get<T>(ptx_bits(sizes) | (signs & 0x80008000));
}

HIPIFY_INLINE double ptx_upper_word(double x) { return x == x ? ptx_get<double>(ptx_put(x) >> 32 << 32) : x; }

template <class T>
HIPIFY_INLINE T ptx_saturate(T x) {
  return x > 0 ? ptx_min<T>(x, 1) : 0;
}
// These two let a NaN through.
HIPIFY_INLINE float ptx_relu(float x) { return x <= 0 ? 0 : x; }
HIPIFY_INLINE float ptx_within(float x, float limit) { return x > limit ? limit : x < -limit ? -limit : x; }

HIPIFY_INLINE float ptx_minimum(float a, float b) { return detail::minimum(a, b); }
HIPIFY_INLINE float ptx_maximum(float a, float b) { return detail::maximum(a, b); }
HIPIFY_INLINE float ptx_minimum_nan(float a, float b) { return a != a || b != b ? a + b : ptx_minimum(a, b); }
HIPIFY_INLINE float ptx_maximum_nan(float a, float b) { return a != a || b != b ? a + b : ptx_maximum(a, b); }

// To the nearest, with ties away from zero.
HIPIFY_INLINE float ptx_round_to_tf32(float x) {
  return x == x ? ptx_get<float>((ptx_put(x) + 0x1000) >> 13 << 13) : x;
}

// The GPU's own approximations flush subnormals, as the .ftz forms do.
#ifdef HIPIFY_GPU_PASS
HIPIFY_INLINE float ptx_rcp_ftz(float x) { return __builtin_amdgcn_rcpf(x); }
HIPIFY_INLINE float ptx_rsqrt_ftz(float x) { return __builtin_amdgcn_rsqf(x); }
#else
HIPIFY_INLINE float ptx_rcp_ftz(float x) { return ptx_ftz(1 / ptx_ftz(x)); }
HIPIFY_INLINE float ptx_rsqrt_ftz(float x) { return 1 / ::sqrtf(ptx_ftz(x)); }
#endif
#if defined(HIPIFY_GPU_PASS) && HIPIFY_HAS_RAW_EXP2
HIPIFY_INLINE float ptx_ex2_ftz(float x) { return __builtin_amdgcn_exp2f(x); }
#else
HIPIFY_INLINE float ptx_ex2_ftz(float x) { return ptx_ftz(::exp2f(x)); }
#endif

// Warps

// Whether shfl reads another lane than its own, and which. `mode` is the first letter of up, down, bfly or idx.
HIPIFY_INLINE bool ptx_shfl_source(char mode, int& lane, int b, int c) {
  b &= 31;
  const int segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
  const int source = mode == 'u' ? lane - b : mode == 'd' ? lane + b : mode == 'b' ? lane ^ b : first | (b & ~segment);
  const bool in_range = mode == 'u' ? source >= bound : source <= bound;
  lane = in_range ? source : lane;
  return in_range;
}

// With warp = "native" a mask has a bit for each lane of the wavefront.
template <class T>
HIPIFY_INLINE void ptx_check_mask(const volatile T&) {
#if defined(__GFX8__) || defined(__GFX9__)
  static_assert(sizeof(T) == 8, "with warp = \"native\", a mask of this GPU's 64 lanes needs a 64-bit variable");
#endif
}

// Memory. Scope 0 is a plain access; the others are those of detail/coherent.h.

// Adding to the pointer, not to its bits, lets the compiler see which address space it is in.
HIPIFY_INLINE void* ptx_address(ptx_word base, ptx_word offset) {
  return reinterpret_cast<char*>(base) + static_cast<long long>(offset);
}

// An address in shared memory has 32 bits. Only the GPU has such addresses.
HIPIFY_INLINE void* ptx_shared_address(ptx_word base, ptx_word offset) {
#ifdef HIPIFY_GPU_PASS
  typedef __attribute__((address_space(3))) char* shared_pointer;
  return (char*)((shared_pointer)(base & 0xffffffff) + static_cast<int>(offset));
#else
  return ptx_address(base, offset);
#endif
}

HIPIFY_INLINE void* ptx_local_address(ptx_word base, ptx_word offset) {
#ifdef HIPIFY_GPU_PASS
  typedef __attribute__((address_space(5))) char* local_pointer;
  return (char*)((local_pointer)(base & 0xffffffff) + static_cast<int>(offset));
#else
  return ptx_address(base, offset);
#endif
}

template <class T, int Count>
struct __attribute__((aligned(sizeof(T) * Count), may_alias)) ptx_vector {
  T ptx_at[Count];
};

template <class T, int Count, int Scope>
HIPIFY_INLINE ptx_vector<T, Count> ptx_load(const void* address) {
  const ptx_vector<T, Count>* const place = static_cast<const ptx_vector<T, Count>*>(address);
  if (Scope) return detail::load<Scope ? Scope : detail::system_scope>(place);
  return detail::bit_cast<ptx_vector<T, Count>>(*place);
}

template <class T, int Scope, class... Words>
HIPIFY_INLINE void ptx_store(void* address, Words... words) {
  typedef ptx_vector<T, sizeof...(Words)> vector;
  const vector value = {{static_cast<T>(words)...}};
  vector* const place = static_cast<vector*>(address);
  if (Scope) return detail::store<Scope ? Scope : detail::system_scope>(place, value);
  __builtin_memcpy(place, &value, sizeof value);
}

template <int Words>
HIPIFY_INLINE void ptx_copy_words(void* to, const void* from, unsigned present) {
  ptx_vector<unsigned, Words> value = {};
  if (present >= sizeof value) {
    value = ptx_load<unsigned, Words, 0>(from);
  } else if (present) {
    // The rest of the source may not exist. A fixed count of steps keeps the value in registers.
    for (unsigned byte = 0; byte < sizeof value - 1; ++byte) {
      const unsigned bits = static_cast<const unsigned char*>(from)[ptx_min(byte, present - 1)];
      value.ptx_at[byte / 4] |= (byte < present ? bits : 0) << byte % 4 * 8;
    }
  }
  __builtin_memcpy(static_cast<ptx_vector<unsigned, Words>*>(to), &value, sizeof value);
}

}  // namespace hipify
}
#endif
#endif
