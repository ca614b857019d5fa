// Built only with SAMPLE_PROFILING.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fused_kernels/device.h"

namespace fused_kernels {

struct Span {
  double start_us;
  double duration_us;
};

// Device times of the kernels that are run through it, counted from its construction.
// Timelines are independent of each other; threads that share one must take turns.
class Timeline {
 public:
  Timeline();
  ~Timeline();

  void run(const Launch& launch);

  // The kernels that have finished since the last call, in launch order. `wait` lets them all finish first.
  std::vector<Span> collect(bool wait);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A range for the vendor's profiler: NVTX or ROCTX. They do nothing where that library is missing.
void push_range(const std::string& label);
void pop_range();

}  // namespace fused_kernels
