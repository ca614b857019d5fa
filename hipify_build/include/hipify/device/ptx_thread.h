// What PTX knows of the running thread: its carry flag, and the special registers.
#ifndef HIPIFY_PTX_THREAD_H
#define HIPIFY_PTX_THREAD_H

#if defined(__HIPCC__) && defined(__cplusplus)
#include <hip/hip_runtime.h>
#include <hipify/detail/coherent.h>
#include <hipify/device/clock.h>
#include <hipify/device/ptx.h>

extern "C++" {
namespace hipify {

HIPIFY_DEVICE_INLINE unsigned ptx_thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// The flag outlives a statement, and even a function. Once the compiler has matched each read with its write, as it
// does in inlined code, it drops the array.
HIPIFY_DEVICE_INLINE bool& ptx_carry_flag() {
  __shared__ bool flags[1024];
  return flags[ptx_thread_rank()];
}

template <class T>
HIPIFY_DEVICE_INLINE T ptx_add_carrying(T a, T b, bool carry, bool sets_flag) {
  T partial, sum;
  const bool first = __builtin_add_overflow(a, b, &partial), second = __builtin_add_overflow(partial, T(carry), &sum);
  if (sets_flag) ptx_carry_flag() = first || second;
  return sum;
}

HIPIFY_DEVICE_INLINE unsigned ptx_warpid() { return ptx_thread_rank() / 32; }
HIPIFY_DEVICE_INLINE unsigned ptx_nwarpid() { return 64; }

#ifdef HIPIFY_HIP
template <class Record>
HIPIFY_DEVICE_INLINE unsigned ptx_word_at(Record* record, int offset) {
  return ((const unsigned*)record)[offset / 4];
}

// RDNA's compute units come in pairs, and HIP counts a pair as one multiprocessor.
HIPIFY_DEVICE_INLINE unsigned ptx_nsmid() {
  const int max_cu_id = 72;  // in amd_queue_t
  const unsigned units = ptx_word_at(__builtin_amdgcn_queue_ptr(), max_cu_id) + 1;
#if defined(__GFX8__) || defined(__GFX9__)
  return units;
#else
  return ptx_max(units / 2, 1u);
#endif
}

// Where the wavefront runs, below 4096: its die, shader engine, array, and compute unit or pair of them.
HIPIFY_DEVICE_INLINE unsigned ptx_place() {
#define HIPIFY_FIELD(id, first, bits) __builtin_amdgcn_s_getreg((bits - 1) << 11 | first << 6 | id)
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
  return HIPIFY_FIELD(20, 0, 4) << 8 | HIPIFY_FIELD(4, 8, 8);  // XCC_ID and HW_ID
#elif defined(__GFX8__) || defined(__GFX9__)
  return HIPIFY_FIELD(4, 8, 8);
#else
  return HIPIFY_FIELD(23, 18, 3) << 5 | HIPIFY_FIELD(23, 16, 1) << 4 | HIPIFY_FIELD(23, 10, 4);  // HW_ID1
#endif
#undef HIPIFY_FIELD
}

// A template, so that only a unit that asks holds the tables.
template <class = void>
struct ptx_places {
  static constexpr unsigned most = 4096;
  unsigned place_of[most], number_of[most];  // each is one more than the value, and 0 until it is known
};
template <class Unused>
HIPIFY_DEVICE_INLINE ptx_places<Unused>& ptx_known_places() {
  static __device__ ptx_places<Unused> places;
  return places;
}

// Places have gaps, and programs index arrays of multiProcessorCount elements with this. So each place takes the first
// free number when it first asks, and keeps it.
template <class Unused = void>
HIPIFY_DEVICE_INLINE unsigned ptx_smid() {
  namespace d = ::hipify::detail;
  ptx_places<Unused>& known = ptx_known_places<Unused>();
  const unsigned place = ptx_place(), count = ptx_nsmid();
  if (const unsigned found = d::load<d::device_scope>(known.number_of + place)) return found - 1;
  unsigned number = 0;
  for (; number + 1 < count; ++number) {
    const unsigned owner = d::compare_and_swap<d::device_scope>(known.place_of + number, 0u, place + 1);
    if (!owner || owner == place + 1) break;
  }
  d::store<d::device_scope>(known.number_of + place, number + 1);
  return number;
}

HIPIFY_DEVICE_INLINE unsigned ptx_total_smem_size() {
  const int group_segment_size = 28;  // in hsa_kernel_dispatch_packet_t
  return ptx_word_at(__builtin_amdgcn_dispatch_ptr(), group_segment_size);
}
HIPIFY_DEVICE_INLINE unsigned ptx_dynamic_smem_size() {
  return ptx_total_smem_size() - __builtin_amdgcn_groupstaticsize();
}

// In nanoseconds. The counter runs at 25 MHz up to MI200, and at 100 MHz since.
HIPIFY_DEVICE_INLINE ptx_word ptx_globaltimer() {
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__)
  return __builtin_amdgcn_s_memrealtime() * 40;
#elif HIPIFY_HAS_WALL_CLOCK
  return wall_clock64() * 10;
#elif defined(HIPIFY_GPU_PASS)
  return __builtin_amdgcn_s_memrealtime() * 10;
#else
  return 0;  // parsed, but never compiled
#endif
}
#endif

}  // namespace hipify
}
#endif
#endif
