// The copy behind every memcpy_async. It is finished when it returns, so there is never anything to wait for.
#ifndef HIPIFY_COPY_H
#define HIPIFY_COPY_H

#include <hip/hip_runtime.h>

extern "C++" {
namespace hipify {

template <size_t Unit>
__host__ __device__ __forceinline__ void copy_in_units(size_t rank, size_t threads, void* to, const void* from,
                                                       size_t bytes) {
  for (size_t at = rank * Unit; at < bytes; at += threads * Unit)
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, Unit),
                     __builtin_assume_aligned(static_cast<const char*>(from) + at, Unit), Unit);
}

// One thread's share. Both addresses and the size are known to be multiples of `Alignment`.
template <size_t Alignment>
__host__ __device__ __forceinline__ void copy_share(size_t rank, size_t threads, void* to, const void* from,
                                                    size_t bytes) {
  const size_t offsets = (reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes) & -Alignment;
  if (offsets % 4)
    copy_in_units<1>(rank, threads, to, from, bytes);
  else if (offsets % 16)
    copy_in_units<4>(rank, threads, to, from, bytes);
  else
    copy_in_units<16>(rank, threads, to, from, bytes);
}

}  // namespace hipify
}
#endif
