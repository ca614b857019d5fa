// cuda_bf16.h on ROCm.
#pragma once
#include <hipify/fp16.h>
#if __has_include(<hip/hip_bf16.h>)
#include <hip/hip_bf16.h>
#endif
