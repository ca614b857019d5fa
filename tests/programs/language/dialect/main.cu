// What nvcc accepts and clang alone would refuse.
// nvcc: -w
// hipcc: -w
#include "check.h"
#include "parts.h"
#include STANDARD_HEADER(type_traits)
#include HALF_HEADER

namespace inner {
#include "enclosed.h"
}

struct CUstream_st;
typedef struct CUstream_st* cudaStream_t;

struct Config {
  struct Setter {
    int* to;
    __device__ Setter(int* place) : to(place) {}
    __device__ void go() { *to = 1; }
  };
  typedef int Whole;
  template <int N> static __device__ int times(int x) { return N * x; }
  template <int N> __device__ int plus(int x) { return N + x; }
};

template <class C>
__device__ void dependent(int* out) {
  C::Setter(out).go();
  C config, *pointer = &config;
  out[1] = C::Whole(2.5f) + C::times<10>(2) + config.plus<100>(0) + pointer->plus<1000>(0);
}

template <class C>
__device__ void type_or_function(int* out) {
  C::Tool(out).add(5);
}

struct Twice {
  int operator() __device__ (int x) const { return 2 * x; }
  int operator[] __host__ __device__ (int x) const { return 3 * x; }
};

template <class T>
struct Box {
  T value;
  __device__ Box(T first);
  __device__ T scaled(T by) const;
  __host__ __device__ T get(const T* const fallback = nullptr);
  int scaled(const char* text) const;
};
template <class T> Box<T>::Box(T start) : value(start) {}
template <class T> T Box<T>::scaled(T factor) const { return value * factor; }
template <class T> T Box<T>::get(const T* const) { return value; }
template <class T> int Box<T>::scaled(const char* text) const { return printf("%s", text); }

__device__ int lane(int);
int lane(int offset) { return threadIdx.x + offset; }
namespace host { int lane(int offset) { return std::cout.good() + offset; } }

struct Counter { int count = 7; };

template <class T>
__device__ float mirrored() {
  __shared__ T cells[2][32], spare;
  auto store = [](int row) { cells[row][threadIdx.x].x = threadIdx.x + row; };
  store(0);
  store(1);
  __syncthreads();
  return cells[1][31 - threadIdx.x].x + sizeof cells + sizeof spare;
}

__device__ int early(int* out) {
  if (*out) return;
  return 0;
}

__device__ int width(float) { return 32; }
#if __CUDA_ARCH__ >= 600
__device__ int width(Point) { return 64; }
#endif
template <class T>
__device__ int width_of(T x) { return width(x); }

constexpr int step = 3;
__device__ int stepped(int x, int step = step) { return x + step; }

__global__ void kernel(int* out) {
  __shared__ Counter counter;
  __shared__ Point point;
  if (threadIdx.x == 0) counter.count = 0, point.y = 4;
  __syncthreads();
  atomicAdd(&counter.count, 1);
  const float seen = mirrored<Point>();
  if (threadIdx.x != 1) return;
  dependent<Config>(out);
  type_or_function<HasType>(out + 2);
  type_or_function<HasFunction>(out + 2);
  out[4] = Twice()(2) + Twice()[10];
  out[5] = Box<int>(3).scaled(4) + Box<int>(100).get() + lane(1000);
  out[6] = seen + point.y + counter.count;
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < 4; ++i) out[7] += i;
  UNROLL_TWICE
  for (int i = 0; i < 4; ++i) out[7] += i;
#pragma unroll 0
  for (int i = 0; i < 4; ++i) out[7] += i;
  out[8] = inner::enclosed(40) + inner::boxed(500) + width_of(point) + stepped(1000) + stepped(0, 10000);
  early(out);
}

int main() {
  const int wanted[] = {1, 1122, 5, 5, 34, 1113, 31 + 512 + 8 + 4 + 32, 18, 11608};
  int* out = shared_array<int>(9);
  cudaStream_t stream = nullptr;
  kernel<<<1, 32, 0, stream>>>(out);
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < 9; ++i) CHECK_EQ(out[i], wanted[i]);
  CHECK_EQ(host::lane(1), 2);
  return finish();
}
