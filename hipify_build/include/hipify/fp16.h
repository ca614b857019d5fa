// cuda_fp16.h on ROCm.
#pragma once
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
