// The attributes of a graph's kernel node. CUDA names them as a launch's, and HIP has types of its own for the few that
// it keeps. Those have the same numbers and the same layout, so either spelling may come here.
#ifndef HIPIFY_NODE_ATTRIBUTES_H
#define HIPIFY_NODE_ATTRIBUTES_H

#include <hipify/runtime/launch_config.h>

static inline int hipifyIsKeptByNodes(int id) {
  return id == cudaLaunchAttributeAccessPolicyWindow || id == cudaLaunchAttributeCooperative ||
         (HIPIFY_HAS_NODE_PRIORITIES && id == cudaLaunchAttributePriority);
}

static inline hipError_t hipifyCheckKernelNode(hipGraphNode_t node, const void* value) {
  hipGraphNodeType kind;
  const hipError_t status = hipGraphNodeGetType(node, &kind);
  return status != hipSuccess || (value && kind == hipGraphNodeTypeKernel) ? status
                                                                           : hipifyRecordError(hipErrorInvalidValue);
}

static inline hipError_t cudaGraphKernelNodeGetAttribute(hipGraphNode_t node, int id, void* value) {
  if (hipifyIsKeptByNodes(id))
    return hipGraphKernelNodeGetAttribute(node, (hipKernelNodeAttrID)id, (hipKernelNodeAttrValue*)value);
  const hipError_t status = hipifyCheckKernelNode(node, value);
  if (status == hipSuccess) memset(value, 0, 3 * sizeof(unsigned));  // the largest of the others
  return status;
}

static inline hipError_t cudaGraphKernelNodeSetAttribute(hipGraphNode_t node, int id, const void* value) {
  if (hipifyIsKeptByNodes(id))
    return hipGraphKernelNodeSetAttribute(node, (hipKernelNodeAttrID)id, (const hipKernelNodeAttrValue*)value);
  const hipError_t status = hipifyCheckKernelNode(node, value);
  if (status == hipSuccess && hipifyAsksForCluster((cudaLaunchAttributeID)id, (const cudaLaunchAttributeValue*)value))
    return hipifyRecordError(cudaErrorInvalidClusterSize);
  return status;
}

#endif
