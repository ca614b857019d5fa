// cusparse.h on ROCm. Like NVIDIA's, it brings in the half type.
#ifndef HIPIFY_SPARSE_H
#define HIPIFY_SPARSE_H

#include <hipify/fp16.h>

#include <hipsparse/hipsparse.h>

#endif
