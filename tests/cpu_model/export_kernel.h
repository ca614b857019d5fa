// Lets Python launch a kernel with arguments given as bytes.
#pragma once

#include <cpu_model.h>

#include <utility>

namespace cpu_model {
template <class... Parameters, size_t... index>
bool launch_from_bytes(void (*kernel)(Parameters...), const unsigned* shape, void** values, const size_t* sizes,
                       std::index_sequence<index...>) {
  if (!(... && (sizes[index] == sizeof(Parameters))) || sizes[sizeof...(index)]) return false;
  Launch(dim3(shape[0], shape[1], shape[2]), dim3(shape[3], shape[4], shape[5]), shape[6])
      .run(kernel, *static_cast<Parameters*>(values[index])...);
  return true;
}

template <class... Parameters>
std::index_sequence_for<Parameters...> parameter_indices(void (*)(Parameters...)) { return {}; }
}  // namespace cpu_model

// `shape` is the grid, the block and the bytes of dynamic shared memory. `sizes` ends in 0.
#define CPU_MODEL_EXPORT(kernel)                                                                             \
  extern "C" int launch_##kernel(const unsigned* shape, void** values, const size_t* sizes) {                \
    return cpu_model::launch_from_bytes(kernel, shape, values, sizes, cpu_model::parameter_indices(kernel)); \
  }
