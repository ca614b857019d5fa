// The model finishes a kernel before its launch returns. While a test sets `gpu_is_busy`, events say otherwise.
#pragma once

#include <hip/hip_runtime_api.h>

extern "C" {
__attribute__((used)) inline bool gpu_is_busy = false;
}

#define hipEventQuery(event) (gpu_is_busy ? cpu_model::fail(hipErrorNotReady) : hipEventQuery(event))
#define hipEventSynchronize(event) (gpu_is_busy = false, hipEventSynchronize(event))
