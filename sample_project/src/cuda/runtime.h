// Host-side helpers over the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <mutex>
#include <string>

#include "fused_kernels/device.h"

namespace fused_kernels {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would be blamed for it
  throw DeviceError(std::string(doing) + " failed: " + cudaGetErrorString(status));
}

// All work goes to the default stream under this lock, so that no other thread's work falls between two events.
std::unique_lock<std::mutex> lock_stream();

// The caller holds the stream's lock.
inline void enqueue(const Launch& launch) {
  launch();
  check(cudaGetLastError(), "launching a kernel");
}

class Event {
 public:
  Event() { check(cudaEventCreate(&event_), "creating an event"); }
  ~Event() { static_cast<void>(cudaEventDestroy(event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void record() { check(cudaEventRecord(event_, nullptr), "recording an event"); }
  void wait() const { check(cudaEventSynchronize(event_), "waiting for the GPU"); }

  bool reached() const {
    const cudaError_t status = cudaEventQuery(event_);
    if (status == cudaErrorNotReady) {
      static_cast<void>(cudaGetLastError());  // some runtimes keep even this status as the last error
      return false;
    }
    check(status, "querying an event");
    return true;
  }

  double us_since(const Event& earlier) const {
    float ms = 0;
    check(cudaEventElapsedTime(&ms, earlier.event_, event_), "reading an event");
    return 1000.0 * ms;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

}  // namespace fused_kernels
