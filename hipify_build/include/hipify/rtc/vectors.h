// CUDA's vector types at run time. hipRTC declares HIP's before any source, so macros give their names to these.
#if !defined(HIPIFY_RTC_VECTORS_H) && defined(__HIPCC_RTC__)
#define HIPIFY_RTC_VECTORS_H

template <class T, unsigned Width>
struct hipify_vector;

#define HIPIFY_VECTOR(width, ...)                                         \
  template <class T>                                                      \
  struct alignas(width == 3               ? sizeof(T)                     \
                 : width * sizeof(T) < 16 ? width * sizeof(T)             \
                                          : 16) hipify_vector<T, width> { \
    T __VA_ARGS__;                                                        \
  };
HIPIFY_VECTOR(1, x)
HIPIFY_VECTOR(2, x, y)
HIPIFY_VECTOR(3, x, y, z)
HIPIFY_VECTOR(4, x, y, z, w)
#undef HIPIFY_VECTOR

// It is the type of threadIdx in CUDA, and converts to and from dim3.
template <>
struct hipify_vector<unsigned, 3> {
  unsigned x, y, z;

  hipify_vector() = default;
  constexpr hipify_vector(unsigned a, unsigned b = 0, unsigned c = 0) : x(a), y(b), z(c) {}
  template <class From,
            class = typename std::enable_if<std::is_empty<From>::value || std::is_same<From, dim3>::value>::type>
  __device__ hipify_vector(const From& from) : x(from.x), y(from.y), z(from.z) {}
  __device__ operator dim3() const { return dim3(x, y, z); }
};

#define HIPIFY_VECTOR(name, T, width, parameters, ...) \
  typedef hipify_vector<T, width> hipify_##name;       \
  __device__ constexpr hipify_##name hipify_make_##name parameters { return {__VA_ARGS__}; }
#define HIPIFY_VECTORS(stem, T)                          \
  HIPIFY_VECTOR(stem##1, T, 1, (T x), x)                 \
  HIPIFY_VECTOR(stem##2, T, 2, (T x, T y), x, y)         \
  HIPIFY_VECTOR(stem##3, T, 3, (T x, T y, T z), x, y, z) \
  HIPIFY_VECTOR(stem##4, T, 4, (T x, T y, T z, T w), x, y, z, w)
HIPIFY_VECTORS(char, signed char)
HIPIFY_VECTORS(uchar, unsigned char)
HIPIFY_VECTORS(short, short)
HIPIFY_VECTORS(ushort, unsigned short)
HIPIFY_VECTORS(int, int)
HIPIFY_VECTORS(uint, unsigned)
HIPIFY_VECTORS(long, long)
HIPIFY_VECTORS(ulong, unsigned long)
HIPIFY_VECTORS(longlong, long long)
HIPIFY_VECTORS(ulonglong, unsigned long long)
HIPIFY_VECTORS(float, float)
HIPIFY_VECTORS(double, double)
#undef HIPIFY_VECTORS
#undef HIPIFY_VECTOR

#endif
