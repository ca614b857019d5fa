// AMD's cross-lane instructions, and the HIP functions that span a whole wavefront.
#pragma once

#include <cpu_model.h>

#include <cstring>

namespace cpu_model {
template <class To, class From>
To bits_as(From from) {
  To to{};
  std::memcpy(static_cast<void*>(&to), &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

// As in ROCm 7, the width is no constant expression.
struct WavefrontSize {
  operator int() const { return cpu_model_wavefront(); }
};
}  // namespace cpu_model

static constexpr cpu_model::WavefrontSize warpSize{};

inline unsigned __builtin_amdgcn_wavefrontsize() { return cpu_model_wavefront(); }
inline void __builtin_amdgcn_wave_barrier() { cpu_model::meet(0); }
inline void __builtin_amdgcn_s_barrier() { cpu_model::barrier(false); }
inline void __builtin_amdgcn_s_sleep(int) {}
inline void __builtin_amdgcn_fence(int, const char*) {}

inline unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned base) {
  return base + __builtin_popcountll(mask & ((1ull << cpu_model::lane) - 1));
}

inline unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned base) {
  return base + __builtin_popcountll(uint64_t{mask} << 32 & ((1ull << cpu_model::lane) - 1));
}

// A lane that is switched off reads as zero.
inline int __builtin_amdgcn_ds_bpermute(int byte_address, int value) {
  const cpu_model::Meeting& meeting = cpu_model::meet(value);
  const unsigned source = byte_address >> 2 & (cpu_model_wavefront() - 1);
  return meeting.active >> source & 1 ? meeting.values[source] : 0;
}

inline int __builtin_amdgcn_readfirstlane(int value) {
  const cpu_model::Meeting& meeting = cpu_model::meet(value);
  return meeting.values[__builtin_ctzll(meeting.active)];
}

inline unsigned long long __ballot(int predicate) { return cpu_model::ballot(predicate); }
inline int __any(int predicate) { return __ballot(predicate) != 0; }
inline int __all(int predicate) { return __ballot(!predicate) == 0; }
inline unsigned __lane_id() { return cpu_model::lane; }

namespace cpu_model {
template <class T>
T read_lane(T value, int source) {
  const uint64_t bits = bits_as<uint64_t>(value);
  const uint64_t low = uint32_t(__builtin_amdgcn_ds_bpermute(source * 4, bits));
  const uint64_t high = sizeof(T) > 4 ? __builtin_amdgcn_ds_bpermute(source * 4, bits >> 32) : 0;
  return bits_as<T>(high << 32 | low);
}
}  // namespace cpu_model

template <class T>
T __shfl(T value, int source, int width = warpSize) {
  return cpu_model::read_lane(value, __lane_id() / width * width + (source & (width - 1)));
}

template <class T>
T __shfl_up(T value, unsigned delta, int width = warpSize) {
  return cpu_model::read_lane(value, __lane_id() - (__lane_id() % width >= delta ? delta : 0));
}

template <class T>
T __shfl_down(T value, unsigned delta, int width = warpSize) {
  return cpu_model::read_lane(value, __lane_id() + (__lane_id() % width + delta < unsigned(width) ? delta : 0));
}

template <class T>
T __shfl_xor(T value, int mask, int width = warpSize) {
  const unsigned source = __lane_id() ^ mask;
  return cpu_model::read_lane(value, source / width > __lane_id() / width ? __lane_id() : source);
}

inline void __syncthreads() { cpu_model::barrier(false); }
inline int __syncthreads_count(int predicate) { return cpu_model::barrier(predicate); }
inline int __syncthreads_or(int predicate) { return cpu_model::barrier(predicate) != 0; }
inline int __syncthreads_and(int predicate) { return cpu_model::barrier(!predicate) == 0; }
inline void __threadfence_block() {}
inline void __threadfence() {}
inline void __threadfence_system() {}

// Blocks run one after another, so no launch is cooperative.
inline int __ockl_grid_is_valid() { return 0; }
inline void __ockl_grid_sync() { cpu_model::trap(); }
