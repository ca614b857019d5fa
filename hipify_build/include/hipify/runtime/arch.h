// HIPIFY_CUDA_ARCH stands in for __CUDA_ARCH__, which would make third-party headers assume an NVIDIA GPU.
#if defined(__HIP_DEVICE_COMPILE__) && __HIP_DEVICE_COMPILE__ && !defined(HIPIFY_CUDA_ARCH)
#define HIPIFY_CUDA_ARCH HIPIFY_PRESENTED_ARCH
#endif

#if defined(__HIP__) || defined(HIPIFY_BY_NVCC)
#define HIPIFY_CUDA_ARCH_LIST HIPIFY_PRESENTED_ARCH
#endif

#ifdef __HIP__
#define HIPIFY_HOST_AND_DEVICE __attribute__((host, device))
#else
#define HIPIFY_HOST_AND_DEVICE
#endif
