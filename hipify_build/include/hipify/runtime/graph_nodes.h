// The parameters of graph nodes, with their members in CUDA's order. HIP's are in the alphabet's.
#ifndef HIPIFY_GRAPH_NODES_H
#define HIPIFY_GRAPH_NODES_H

#include <string.h>

#include <hipify/runtime/api.h>

typedef struct cudaKernelNodeParams {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} cudaMemsetParams;

// Each pair of members that hold one thing.
#define HIPIFY_KERNEL_MEMBERS(X) \
  X(func, func) X(sharedMemBytes, sharedMemBytes) X(kernelParams, kernelParams) X(extra, extra)
#define HIPIFY_RUNTIME_KERNEL_MEMBERS(X) HIPIFY_KERNEL_MEMBERS(X) X(gridDim, gridDim) X(blockDim, blockDim)
#define HIPIFY_MEMSET_MEMBERS(X) \
  X(dst, dst) X(pitch, pitch) X(value, value) X(elementSize, elementSize) X(width, width) X(height, height)
#define HIPIFY_TO_HIP(mine, other) hips.other = (__typeof__(hips.other))cudas->mine;
#define HIPIFY_FROM_HIP(mine, other) cudas->mine = (__typeof__(cudas->mine))hips.other;

// `api` is cuda or cu.
#define HIPIFY_NODE_PARAMETERS(Status, api, Kind, Cudas, Hips, MEMBERS)                           \
  static inline Hips hipifyFrom##Cudas(const Cudas* cudas) {                                      \
    Hips hips;                                                                                    \
    MEMBERS(HIPIFY_TO_HIP)                                                                        \
    return hips;                                                                                  \
  }                                                                                               \
  static inline Status api##Graph##Kind##NodeSetParams(hipGraphNode_t node, const Cudas* cudas) { \
    const Hips hips = hipifyFrom##Cudas(cudas);                                                   \
    return (Status)hipGraph##Kind##NodeSetParams(node, &hips);                                    \
  }                                                                                               \
  static inline Status api##Graph##Kind##NodeGetParams(hipGraphNode_t node, Cudas* cudas) {       \
    Hips hips;                                                                                    \
    const hipError_t status = hipGraph##Kind##NodeGetParams(node, &hips);                         \
    if (status != hipSuccess) return (Status)status;                                              \
    memset((void*)cudas, 0, sizeof *cudas);                                                       \
    MEMBERS(HIPIFY_FROM_HIP)                                                                      \
    return (Status)status;                                                                        \
  }

#define HIPIFY_NODE(Status, api, Kind, Cudas, Hips, MEMBERS)                                                          \
  HIPIFY_NODE_PARAMETERS(Status, api, Kind, Cudas, Hips, MEMBERS)                                                     \
  static inline Status api##GraphAdd##Kind##Node(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, \
                                                 size_t count, const Cudas* cudas) {                                  \
    const Hips hips = hipifyFrom##Cudas(cudas);                                                                       \
    return (Status)hipGraphAdd##Kind##Node(node, graph, after, count, &hips);                                         \
  }                                                                                                                   \
  static inline Status api##GraphExec##Kind##NodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,            \
                                                           const Cudas* cudas) {                                      \
    const Hips hips = hipifyFrom##Cudas(cudas);                                                                       \
    return (Status)hipGraphExec##Kind##NodeSetParams(executable, node, &hips);                                        \
  }

HIPIFY_NODE(hipError_t, cuda, Kernel, cudaKernelNodeParams, hipKernelNodeParams, HIPIFY_RUNTIME_KERNEL_MEMBERS)
HIPIFY_NODE(hipError_t, cuda, Memset, cudaMemsetParams, hipMemsetParams, HIPIFY_MEMSET_MEMBERS)

#endif
