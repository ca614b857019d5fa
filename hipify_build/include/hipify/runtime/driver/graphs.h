// The driver's graph nodes, whose parameters have other members than the runtime's, and its changed signatures.
#ifndef HIPIFY_DRIVER_GRAPHS_H
#define HIPIFY_DRIVER_GRAPHS_H

#include <string.h>

#include <hipify/runtime/driver.h>
#include <hipify/runtime/graph_nodes.h>
#include <hipify/runtime/overloads.h>

typedef struct CUDA_KERNEL_NODE_PARAMS_st {
  hipFunction_t func;
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  void **kernelParams, **extra;
  void* kern;
  hipCtx_t ctx;
} CUDA_KERNEL_NODE_PARAMS;

typedef struct CUDA_MEMSET_NODE_PARAMS_st {
  CUdeviceptr dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} CUDA_MEMSET_NODE_PARAMS;

#define HIPIFY_DRIVER_KERNEL_MEMBERS(X) \
  HIPIFY_KERNEL_MEMBERS(X)              \
  X(gridDimX, gridDim.x)                \
  X(gridDimY, gridDim.y)                \
  X(gridDimZ, gridDim.z) X(blockDimX, blockDim.x) X(blockDimY, blockDim.y) X(blockDimZ, blockDim.z)
HIPIFY_NODE(CUresult, cu, Kernel, CUDA_KERNEL_NODE_PARAMS, hipKernelNodeParams, HIPIFY_DRIVER_KERNEL_MEMBERS)
HIPIFY_NODE_PARAMETERS(CUresult, cu, Memset, CUDA_MEMSET_NODE_PARAMS, hipMemsetParams, HIPIFY_MEMSET_MEMBERS)

static inline CUresult cuGraphAddMemsetNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                            size_t count, const CUDA_MEMSET_NODE_PARAMS* parameters, hipCtx_t context) {
  const hipMemsetParams hips = hipifyFromCUDA_MEMSET_NODE_PARAMS(parameters);
  (void)context;
  return (CUresult)hipGraphAddMemsetNode(node, graph, after, count, &hips);
}

static inline CUresult cuGraphExecMemsetNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                                      const CUDA_MEMSET_NODE_PARAMS* parameters, hipCtx_t context) {
  const hipMemsetParams hips = hipifyFromCUDA_MEMSET_NODE_PARAMS(parameters);
  (void)context;
  return (CUresult)hipGraphExecMemsetNodeSetParams(executable, node, &hips);
}

#if HIPIFY_HAS_ALLOCATION_NODES
typedef struct CUDA_MEM_ALLOC_NODE_PARAMS_st {  // laid out as HIP's
  hipMemPoolProps poolProps;
  const hipMemAccessDesc* accessDescs;
  size_t accessDescCount, bytesize;
  CUdeviceptr dptr;
} CUDA_MEM_ALLOC_NODE_PARAMS;
HIPIFY_DRIVER(cuGraphAddMemAllocNode, hipGraphAddMemAllocNode,
              (hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, CUDA_MEM_ALLOC_NODE_PARAMS*))
HIPIFY_DRIVER(cuGraphMemAllocNodeGetParams, hipGraphMemAllocNodeGetParams,
              (hipGraphNode_t, CUDA_MEM_ALLOC_NODE_PARAMS*))
#endif

typedef cudaGraphExecUpdateResultInfo CUgraphExecUpdateResultInfo;

// CUDA 12's forms, which C gets too.
HIPIFY_DRIVER(cuGraphInstantiate, hipGraphInstantiateWithFlags, (hipGraphExec_t*, hipGraph_t, unsigned long long))

static inline CUresult cuGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                         CUgraphExecUpdateResultInfo* info) {
  memset(info, 0, sizeof *info);
  return (CUresult)hipGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
}

// Those of CUDA 11 and 13. HIP's edges carry no data, so that argument must be null.
#ifdef __cplusplus
extern "C++" {
HIPIFY_DRIVER(cuGraphInstantiate, hipGraphInstantiate, (hipGraphExec_t*, hipGraph_t, hipGraphNode_t*, char*, size_t))
HIPIFY_DRIVER(cuGraphExecUpdate, hipGraphExecUpdate,
              (hipGraphExec_t, hipGraph_t, hipGraphNode_t*, hipGraphExecUpdateResult*))
HIPIFY_DRIVER(cuStreamGetCaptureInfo, hipStreamGetCaptureInfo_v2,
              (hipStream_t, hipStreamCaptureStatus*, cuuint64_t*, hipGraph_t*, const hipGraphNode_t**, size_t*))

inline CUresult cuStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, cuuint64_t* id,
                                       hipGraph_t* graph, const hipGraphNode_t** nodes, decltype(nullptr),
                                       size_t* count) {
  return cuStreamGetCaptureInfo(stream, status, id, graph, nodes, count);
}
inline CUresult cuStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t* nodes, decltype(nullptr),
                                                  size_t count, unsigned flags) {
  return cuStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}
#if HIPIFY_HAS_GENERAL_NODES
inline CUresult cuGraphAddNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, decltype(nullptr),
                               size_t count, hipGraphNodeParams* parameters) {
  return (CUresult)hipGraphAddNode(node, graph, after, count, parameters);
}
#endif
inline CUresult cuGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                       decltype(nullptr), size_t count) {
  return cuGraphAddDependencies(graph, from, to, count);
}
inline CUresult cuGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                          decltype(nullptr), size_t count) {
  return cuGraphRemoveDependencies(graph, from, to, count);
}
inline CUresult cuGraphGetEdges(hipGraph_t graph, hipGraphNode_t* from, hipGraphNode_t* to, decltype(nullptr),
                                size_t* count) {
  return cuGraphGetEdges(graph, from, to, count);
}
inline CUresult cuGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t* nodes, decltype(nullptr),
                                           size_t* count) {
  return cuGraphNodeGetDependencies(node, nodes, count);
}
inline CUresult cuGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t* nodes, decltype(nullptr),
                                             size_t* count) {
  return cuGraphNodeGetDependentNodes(node, nodes, count);
}
}
#endif

#endif
