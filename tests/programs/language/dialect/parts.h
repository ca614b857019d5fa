#pragma once

#define STANDARD_HEADER(name) <cuda/std/name>
#define HALF_HEADER <cuda_fp16.h>
#define UNROLL_TWICE #pragma unroll 2  // no directive to the preprocessor

struct Adder {
  int* to;
  __device__ Adder(int* place) : to(place) {}
  __device__ void add(int amount) { *to += amount; }
};
struct HasType { using Tool = Adder; };
struct HasFunction { static __device__ Adder Tool(int* place) { return Adder(place + 1); } };

struct Point {
  float x, y;
  __host__ __device__ Point() : x(-1), y(-1) {}
};
