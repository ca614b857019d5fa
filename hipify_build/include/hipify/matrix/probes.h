// What wmma's functions do while the device stage finds out whether a unit depends on the layout of its fragments.
// Each returns false at any other time, and for fragments whose layout is always NVIDIA's.
#ifndef HIPIFY_MATRIX_PROBES_H
#define HIPIFY_MATRIX_PROBES_H

#include <hipify/matrix/fragment.h>

#ifdef HIPIFY_PROBE_FRAGMENTS
extern "C" {
__device__ int hipify_fragment_new();
__device__ unsigned hipify_fragment_make(int fragment, int kind, int index);
__device__ void hipify_fragment_take(int fragment, int kind, int index, unsigned bits);
}
#endif

extern "C++" {
namespace hipify {
namespace matrix {

template <class Fragment, class = std::true_type>
struct Probe {
  static HIPIFY_DEVICE_INLINE bool makes(Fragment&) { return false; }
  static HIPIFY_DEVICE_INLINE bool takes(const Fragment&) { return false; }
};

#ifdef HIPIFY_PROBE_FRAGMENTS
template <class Use, int M, int N, int K, class T, class Order>
struct Probe<nvcuda::wmma::fragment<Use, M, N, K, T, Order>, SuitsCores<M, N, K, T>> {
  typedef nvcuda::wmma::fragment<Use, M, N, K, T, Order> Fragment;
  // Fragments of one kind have their elements in the same places.
  static constexpr int kind = std::is_same<Use, nvcuda::wmma::accumulator>::value
                                  ? 0
                                  : Fragment::num_elements + std::is_same<Use, nvcuda::wmma::matrix_a>::value;

  static HIPIFY_DEVICE_INLINE bool makes(Fragment& to) {
    const int fragment = hipify_fragment_new();
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; ++i) {
      const unsigned bits = hipify_fragment_make(fragment, kind, i);
      __builtin_memcpy(static_cast<void*>(&to.x[i]), &bits, sizeof(T));
    }
    return true;
  }

  static HIPIFY_DEVICE_INLINE bool takes(const Fragment& from) {
    const int fragment = hipify_fragment_new();
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; ++i) {
      unsigned bits = 0;
      __builtin_memcpy(&bits, static_cast<const void*>(&from.x[i]), sizeof(T));
      hipify_fragment_take(fragment, kind, i, bits);
    }
    return true;
  }
};
#endif

template <class Fragment>
HIPIFY_DEVICE_INLINE bool probe_makes(Fragment& to) {
  return Probe<Fragment>::makes(to);
}
template <class Fragment>
HIPIFY_DEVICE_INLINE bool probe_takes(const Fragment& from) {
  return Probe<Fragment>::takes(from);
}

}  // namespace matrix
}  // namespace hipify
}
#endif
