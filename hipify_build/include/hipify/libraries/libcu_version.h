// <cuda/version>: the release of libcu++ whose interface these headers follow.
#if __has_include(<hip/std/type_traits>)
#include <hip/std/version>  // libhipcxx reads these macros too, so they must be its own
#elif __has_include(<cuda/std/__cccl/version.h>)
#include <cuda/std/__cccl/version.h>
#elif !defined(CCCL_VERSION)
#define CCCL_VERSION 2005000
#define CCCL_MAJOR_VERSION 2
#define CCCL_MINOR_VERSION 5
#define CCCL_PATCH_VERSION 0
#define _LIBCUDACXX_CUDA_API_VERSION CCCL_VERSION
#define _LIBCUDACXX_CUDA_API_VERSION_MAJOR CCCL_MAJOR_VERSION
#define _LIBCUDACXX_CUDA_API_VERSION_MINOR CCCL_MINOR_VERSION
#define _LIBCUDACXX_CUDA_API_VERSION_PATCH CCCL_PATCH_VERSION
#endif
