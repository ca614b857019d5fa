// A function returns a view of its own local. nvcc inlines it, and the local then lives on.
#include "check.h"

template <int Size>
struct Tile {
  int at[Size];
};

struct View {
  const int* at;
  __device__ explicit View(const int* first) : at(first) {}
};

template <int Size>
__device__ __forceinline__ View doubled(const int* in) {
  Tile<Size> tile;
  for (int each = 0; each < Size; ++each) tile.at[each] = 2 * in[each];
  return View(tile.at);
}

template <int Size>
__global__ void kernel(const int* in, int* out) {
  const View first = doubled<Size>(in), second = doubled<Size>(in + 1);
  for (int each = 0; each < Size; ++each) out[each] = first.at[each] + 1000 * second.at[in[each]];
}

int main() {
  int* in = shared_array<int>(257);
  for (int each = 0; each <= 256; ++each) in[each] = each;
  int *small = shared_array<int>(4), *large = shared_array<int>(256);
  kernel<4><<<1, 1>>>(in, small);
  kernel<256><<<1, 1>>>(in, large);
  CHECK_OK(cudaDeviceSynchronize());
  for (int each = 0; each < 256; ++each) {
    CHECK_EQ(large[each], 2 * each + 2000 * (each + 1));
    CHECK_EQ(small[each % 4], large[each % 4]);
  }
  return finish();
}
