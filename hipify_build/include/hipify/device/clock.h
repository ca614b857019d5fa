// gfx11 counts cycles in 20 bits, which wrap in under a millisecond. Its steady counter has 64, and runs at 100 MHz.
#ifndef HIPIFY_CLOCK_H
#define HIPIFY_CLOCK_H

#include <hipify/detail/base.h>

#if defined(HIPIFY_GPU_PASS) && defined(__GFX11__)
#include <hip/hip_runtime.h>

extern "C++" {
HIPIFY_DEVICE_FN long long clock64() {
  const int cycles_per_tick = 25;  // these GPUs run at about 2.5 GHz
  return wall_clock64() * cycles_per_tick;
}
HIPIFY_DEVICE_FN long long clock() { return clock64(); }
}
#endif
#endif
