// The CPU model of an AMD GPU: what the stand-in HIP headers need from scheduler.cpp. Test equipment only.
#pragma once

#include <cstddef>
#include <cstdint>

struct dim3 {
  uint32_t x, y, z;
  constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

#pragma GCC visibility push(default)
extern "C" {
// 32 or 64. It starts as $CPU_MODEL_WAVEFRONT, else 64.
int cpu_model_wavefront();
void cpu_model_set_wavefront(int lanes);
// A block that takes more scheduling steps than this ends the launch with hipErrorLaunchTimeOut.
void cpu_model_set_step_limit(long long steps);
// hipGetLastError(), for callers that have no HIP header.
int cpu_model_take_error();
}
#pragma GCC visibility pop

namespace cpu_model {

constexpr size_t shared_bytes = 64 * 1024;
constexpr unsigned max_block_threads = 1024;

// These describe the running thread. Launches take turns, so one copy serves all host threads.
extern dim3 thread_index, block_index, block_size, grid_size;
extern unsigned lane;
extern unsigned char dynamic_shared[shared_bytes];

// What the lanes that executed one instruction together brought to it.
struct Meeting {
  uint64_t active;
  uint32_t values[64];
};

// Waits for the lanes that the hardware would run this call with. Valid until the caller's next wait.
const Meeting& meet(uint32_t value);
uint64_t ballot(bool vote);
// Like s_barrier, it counts wavefronts. Returns how many threads passed a true `vote`.
int barrier(bool vote);
[[noreturn]] void trap();

void run_grid(dim3 grid, dim3 block, size_t shared, void (*thread)(void*), void* context);
int& last_error();

// `kernel<<<...>>>(arguments)` becomes `Launch(...).run(a lambda that calls kernel, arguments)`.
class Launch {
 public:
  Launch(dim3 grid, dim3 block, size_t shared = 0, const void* /*stream*/ = nullptr)
      : grid_(grid), block_(block), shared_(shared) {}

  template <class Kernel, class... Arguments>
  void run(Kernel kernel, Arguments... arguments) const {
    auto thread = [&] { kernel(arguments...); };
    run_grid(grid_, block_, shared_, [](void* call) { (*static_cast<decltype(thread)*>(call))(); }, &thread);
  }

 private:
  dim3 grid_, block_;
  size_t shared_;
};

}  // namespace cpu_model
