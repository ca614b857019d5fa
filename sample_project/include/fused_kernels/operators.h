// Each operator is a struct of arguments and a list of variants that compute it.
// Arrays are dense, row-major, non-empty and on the device, with fewer than 2^31 elements.
#pragma once

#include <string>
#include <vector>

namespace fused_kernels {

enum class DType { float32, float16 };

template <class Operator>
struct Variant {
  std::string name;
  std::string requirement;  // `supports` in words
  bool (*supports)(const Operator&);
  void (*launch)(const Operator&);
};

// The first is the default, and supports every shape.
template <class Operator>
using Variants = std::vector<Variant<Operator>>;

// out = LayerNorm(input + skip + bias) * gamma + beta, along each row. out may be input or skip.
struct SkipLayerNorm {
  void* out;
  const void* input;
  const void* skip;
  const void* gamma;
  const void* beta;
  const void* bias;  // may be null
  int rows;
  int hidden;
  float epsilon;

  static const Variants<SkipLayerNorm>& variants(DType dtype);
};

// out = GELU(input + bias), by the tanh approximation. out may be input.
struct FastGelu {
  void* out;
  const void* input;
  const void* bias;  // may be null
  int rows;
  int hidden;

  static const Variants<FastGelu>& variants(DType dtype);
};

// Softmax along each row. out may be input.
struct Softmax {
  void* out;
  const void* input;
  int rows;
  int hidden;

  static const Variants<Softmax>& variants(DType dtype);
};

// out[m, n] = A[m, k] B[k, n], where `a` holds A or its transpose, and likewise `b`.
struct Gemm {
  void* out;
  const void* a;
  const void* b;
  int m;
  int n;
  int k;
  bool transa;
  bool transb;

  static const Variants<Gemm>& variants(DType dtype);
};

// out = softmax(q kᵀ / sqrt(head)) v, for each sequence of `length` rows. All four have `rows` rows in all.
struct Attention {
  void* out;
  const void* q;
  const void* k;
  const void* v;
  int rows;
  int length;
  int head;

  static const Variants<Attention>& variants(DType dtype);
};

}  // namespace fused_kernels
