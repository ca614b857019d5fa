// CUDA's version macros, under names that leave third-party headers sure that this is not NVIDIA's toolkit.
// A definition of the real name, as by -DCUDA_VERSION=11080, wins. The values are those of _base/presented.py.
#ifndef HIPIFY_VERSIONS_H
#define HIPIFY_VERSIONS_H

#ifdef CUDA_VERSION
#define HIPIFY_CUDA_VERSION CUDA_VERSION
#else
#define HIPIFY_CUDA_VERSION 12080
#endif
#ifdef CUDART_VERSION
#define HIPIFY_CUDART_VERSION CUDART_VERSION
#else
#define HIPIFY_CUDART_VERSION 12080
#endif

#ifdef __HIP__
#define HIPIFY_CUDACC_VER_MAJOR 12
#define HIPIFY_CUDACC_VER_MINOR 8
#define HIPIFY_CUDACC_VER_BUILD 93
#endif

#define HIPIFY_CUBLAS_VERSION 120804
#define HIPIFY_CUBLAS_VER_MAJOR 12
#define HIPIFY_CUBLAS_VER_MINOR 8
#define HIPIFY_CUBLAS_VER_PATCH 4
#define HIPIFY_CUFFT_VERSION 11303
#define HIPIFY_CURAND_VERSION 10309
#define HIPIFY_CUSOLVER_VERSION 11703
#define HIPIFY_CUSPARSE_VERSION 12508
#define HIPIFY_CUSPARSE_VER_MAJOR 12
#define HIPIFY_CUSPARSE_VER_MINOR 5

#endif
