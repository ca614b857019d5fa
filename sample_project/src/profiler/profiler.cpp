#include "fused_kernels/profiler.h"

#include <deque>

#include "cuda/runtime.h"

#ifdef SAMPLE_HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace fused_kernels {

struct Timeline::State {
  struct Bracket {
    Event start, stop;
  };

  // Elapsed times come as floats, which lose microseconds within a minute. So each is taken from the event
  // before it, and they are added up as doubles.
  std::unique_ptr<Bracket> last = std::make_unique<Bracket>();
  double last_stop_us = 0;
  std::deque<std::unique_ptr<Bracket>> pending;
};

Timeline::Timeline() {
  device();
  state_ = std::make_unique<State>();
  {
    const auto lock = lock_stream();
    state_->last->stop.record();
  }
  state_->last->stop.wait();
}

Timeline::~Timeline() = default;

void Timeline::run(const Launch& launch) {
  auto bracket = std::make_unique<State::Bracket>();
  const auto lock = lock_stream();
  bracket->start.record();
  enqueue(launch);
  bracket->stop.record();
  state_->pending.push_back(std::move(bracket));
}

std::vector<Span> Timeline::collect(bool wait) {
  auto& [last, last_stop_us, pending] = *state_;
  if (wait && !pending.empty()) pending.back()->stop.wait();
  std::vector<Span> spans;
  while (!pending.empty() && pending.front()->stop.reached()) {
    const auto& [start, stop] = *pending.front();
    spans.push_back({last_stop_us + start.us_since(last->stop), stop.us_since(start)});
    last_stop_us = spans.back().start_us + spans.back().duration_us;
    last = std::move(pending.front());
    pending.pop_front();
  }
  return spans;
}

#ifdef SAMPLE_HAVE_NVTX
void push_range(const std::string& label) { nvtxRangePushA(label.c_str()); }
void pop_range() { nvtxRangePop(); }
#else
void push_range(const std::string&) {}
void pop_range() {}
#endif

}  // namespace fused_kernels
