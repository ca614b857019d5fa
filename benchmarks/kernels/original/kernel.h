// Every kernel takes the same arguments, and those that it leaves alone cost nothing.
#pragma once

// What a port with no textures passes instead.
struct Image {
  const char* data;
  unsigned row_bytes, slice_bytes;
  int width, height, depth;
};

template <class T, int Count>
struct alignas(sizeof(T) * Count) Several {
  T at[Count];
};

#define KERNEL(name, In, Out)                                                      \
  extern "C" __global__ void name(const In* __restrict__ in, Out* __restrict__ out, \
                                  unsigned long long texture, Image image)
#define IN in[threadIdx.x]
#define OUT out[threadIdx.x]
