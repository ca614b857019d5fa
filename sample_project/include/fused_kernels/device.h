// The GPU, its memory and its work queue, in terms that name no vendor.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

namespace fused_kernels {

struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct NoDeviceError : DeviceError {
  using DeviceError::DeviceError;
};

struct Device {
  std::string name;
  std::string architecture;
  int runtime_version;
};

// The first visible GPU, which does all the work. Throws NoDeviceError if there is none.
const Device& device();

class Buffer {
 public:
  explicit Buffer(std::size_t bytes);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

  // Both copy size() bytes, after the kernels that are already queued.
  void upload(const void* host);
  void download(void* host) const;

 private:
  void* data_ = nullptr;
  std::size_t size_;
};

// A kernel with its arguments bound. The memory that they point to must outlive it.
using Launch = std::function<void()>;

// A device-to-device copy, the yardstick for kernels that are limited by memory.
Launch copy(Buffer& to, const Buffer& from);

// Queues the kernel and returns without waiting.
void run(const Launch& launch);

// The mean device time of `repeats` launches that follow `warmup` untimed ones.
double time_us(const Launch& launch, int warmup, int repeats);

}  // namespace fused_kernels
