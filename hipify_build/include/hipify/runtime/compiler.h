// It stands in for __NVCC__. hipify-nvcc defines it for host files.
#if defined(__HIP__) && !defined(HIPIFY_BY_NVCC)
#define HIPIFY_BY_NVCC 1
#endif

// Code behind a test of __CUDACC__ counts on what nvcc includes implicitly, whatever its file's suffix.
#if defined(__HIP__) && !defined(HIPIFY_RUNTIME_H)  // a file that needs it may be included inside a class
extern "C++" {
#include <hipify/runtime/prelude.h>
}
#endif
