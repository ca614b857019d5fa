// The ways to call CUDA's runtime that HIP's declarations do not cover.
#ifndef HIPIFY_OVERLOADS_H
#define HIPIFY_OVERLOADS_H

#include <hipify/detail/version.h>
#include <hipify/runtime/host.h>

#define cudaMemLocationTypeHost ((hipMemLocationType)2)
#define CU_MEM_LOCATION_TYPE_HOST cudaMemLocationTypeHost

// Percentages for cudaFuncAttributePreferredSharedMemoryCarveout.
enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};

typedef struct cudaGraphExecUpdateResultInfo_st {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode;
  hipGraphNode_t errorFromNode;
} cudaGraphExecUpdateResultInfo;

#ifdef __cplusplus
extern "C++" {

// Everything here is a template, so that it yields to a function that a later HIP declares itself.
#define HIPIFY_OVERLOAD   \
  template <class = void> \
  hipError_t

// Kernels by their name rather than by an untyped address.
template <class... Parameters>
hipError_t hipFuncSetCacheConfig(void (*kernel)(Parameters...), hipFuncCache_t config) {
  return hipFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), config);
}
template <class... Parameters>
hipError_t hipFuncSetSharedMemConfig(void (*kernel)(Parameters...), hipSharedMemConfig config) {
  return hipFuncSetSharedMemConfig(reinterpret_cast<const void*>(kernel), config);
}
template <class... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                           hipStream_t stream = nullptr) {
  return hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments, shared, stream);
}
template <class Kernel>
hipError_t hipLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0) {
  return hipLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                                    static_cast<unsigned>(shared), nullptr);
}

// Pointers to any type.
template <class T>
hipError_t hipHostGetDevicePointer(T** device, void* host, unsigned flags) {
  return hipHostGetDevicePointer((void**)device, host, flags);
}

// Arguments that CUDA lets a call leave out, or add.
HIPIFY_OVERLOAD hipEventCreate(hipEvent_t* event, unsigned flags) { return hipEventCreateWithFlags(event, flags); }
HIPIFY_OVERLOAD hipStreamWaitEvent(hipStream_t stream, hipEvent_t event) {
  return hipStreamWaitEvent(stream, event, 0);
}
HIPIFY_OVERLOAD hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph) {
  return hipGraphInstantiateWithFlags(executable, graph, 0);
}
HIPIFY_OVERLOAD hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status) {
  unsigned long long id;
  return hipStreamGetCaptureInfo(stream, status, &id);
}

// Signatures that changed in CUDA 12 and 13. HIP's graph edges carry no data, so that argument must be null.
HIPIFY_OVERLOAD hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph, unsigned long long flags = 0) {
  return hipGraphInstantiateWithFlags(executable, graph, flags);
}
HIPIFY_OVERLOAD hipGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  *info = cudaGraphExecUpdateResultInfo();
  return hipGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
}
HIPIFY_OVERLOAD hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                        decltype(nullptr), size_t count) {
  return hipGraphAddDependencies(graph, from, to, count);
}
HIPIFY_OVERLOAD hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t* from, const hipGraphNode_t* to,
                                           decltype(nullptr), size_t count) {
  return hipGraphRemoveDependencies(graph, from, to, count);
}
HIPIFY_OVERLOAD hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t* from, hipGraphNode_t* to, decltype(nullptr),
                                 size_t* count) {
  return hipGraphGetEdges(graph, from, to, count);
}
HIPIFY_OVERLOAD hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t* nodes, decltype(nullptr),
                                            size_t* count) {
  return hipGraphNodeGetDependencies(node, nodes, count);
}
HIPIFY_OVERLOAD hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t* nodes, decltype(nullptr),
                                              size_t* count) {
  return hipGraphNodeGetDependentNodes(node, nodes, count);
}
HIPIFY_OVERLOAD hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t* nodes, decltype(nullptr),
                                                   size_t count, unsigned flags) {
  return hipStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}
HIPIFY_OVERLOAD hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id,
                                        hipGraph_t* graph, const hipGraphNode_t** nodes = nullptr,
                                        size_t* count = nullptr) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
}
HIPIFY_OVERLOAD hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id,
                                        hipGraph_t* graph, const hipGraphNode_t** nodes, decltype(nullptr),
                                        size_t* count) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
}
#if HIPIFY_HAS_GENERAL_NODES
HIPIFY_OVERLOAD hipGraphAddNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, decltype(nullptr),
                                size_t count, hipGraphNodeParams* parameters) {
  return hipGraphAddNode(node, graph, after, count, parameters);
}
#endif
HIPIFY_OVERLOAD hipMemPrefetchAsync(const void* pointer, size_t bytes, hipMemLocation where, unsigned /* flags */,
                                    hipStream_t stream = nullptr) {
  return hipMemPrefetchAsync(pointer, bytes, where.type == hipMemLocationTypeDevice ? where.id : hipCpuDeviceId,
                             stream);
}
HIPIFY_OVERLOAD hipMemAdvise(const void* pointer, size_t bytes, hipMemoryAdvise advice, hipMemLocation where) {
  return hipMemAdvise(pointer, bytes, advice, where.type == hipMemLocationTypeDevice ? where.id : hipCpuDeviceId);
}

#undef HIPIFY_OVERLOAD
}
#endif
#endif
