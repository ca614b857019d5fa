// What nvcc includes ahead of every .cu file, and <cuda_runtime.h> gives a host file.
#ifndef HIPIFY_RUNTIME_H
#define HIPIFY_RUNTIME_H

#include <hip/hip_runtime.h>

#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>

#endif
