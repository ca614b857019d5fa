// Batches of waits and writes. The types are laid out as HIP's, but hold addresses as CUDA's do.
#ifndef HIPIFY_DRIVER_BATCHES_H
#define HIPIFY_DRIVER_BATCHES_H

#include <hipify/runtime/driver.h>

#if HIPIFY_HAS_BATCHED_MEMORY_OPERATIONS
typedef union CUstreamBatchMemOpParams_union {
  hipStreamBatchMemOpType operation;
  struct {
    hipStreamBatchMemOpType operation;
    CUdeviceptr address;
    __extension__ union {
      cuuint32_t value;
      cuuint64_t value64;
    };
    unsigned flags;
    CUdeviceptr alias;
  } waitValue, writeValue;
  cuuint64_t pad[6];
} CUstreamBatchMemOpParams;

typedef struct CUDA_BATCH_MEM_OP_NODE_PARAMS_st {
  hipCtx_t ctx;
  unsigned count;
  CUstreamBatchMemOpParams* paramArray;
  unsigned flags;
} CUDA_BATCH_MEM_OP_NODE_PARAMS;

// ROCm 7 refuses a null stream here, so the operations go one by one.
static inline CUresult cuStreamBatchMemOp(hipStream_t stream, unsigned count, CUstreamBatchMemOpParams* operations,
                                          unsigned flags) {
  if (stream || !operations || flags)
    return (CUresult)hipStreamBatchMemOp(stream, count, (hipStreamBatchMemOpParams*)(void*)operations, flags);
  hipError_t status = hipSuccess;
  for (const CUstreamBatchMemOpParams* each = operations; each < operations + count && !status; ++each) {
    void* address = (void*)each->waitValue.address;
    const cuuint32_t narrow = each->waitValue.value;
    const cuuint64_t wide = each->waitValue.value64;
    const unsigned how = each->waitValue.flags;
    status = each->operation == hipStreamMemOpWaitValue32    ? hipStreamWaitValue32(stream, address, narrow, how, ~0u)
             : each->operation == hipStreamMemOpWaitValue64  ? hipStreamWaitValue64(stream, address, wide, how, ~0ull)
             : each->operation == hipStreamMemOpWriteValue32 ? hipStreamWriteValue32(stream, address, narrow, how)
             : each->operation == hipStreamMemOpWriteValue64 ? hipStreamWriteValue64(stream, address, wide, how)
                                                             : hipErrorNotSupported;
  }
  return (CUresult)status;
}

HIPIFY_DRIVER(cuGraphAddBatchMemOpNode, hipGraphAddBatchMemOpNode,
              (hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const CUDA_BATCH_MEM_OP_NODE_PARAMS*))
HIPIFY_DRIVER(cuGraphBatchMemOpNodeGetParams, hipGraphBatchMemOpNodeGetParams,
              (hipGraphNode_t, CUDA_BATCH_MEM_OP_NODE_PARAMS*))
HIPIFY_DRIVER(cuGraphBatchMemOpNodeSetParams, hipGraphBatchMemOpNodeSetParams,
              (hipGraphNode_t, const CUDA_BATCH_MEM_OP_NODE_PARAMS*))
HIPIFY_DRIVER(cuGraphExecBatchMemOpNodeSetParams, hipGraphExecBatchMemOpNodeSetParams,
              (hipGraphExec_t, hipGraphNode_t, const CUDA_BATCH_MEM_OP_NODE_PARAMS*))
#endif

#endif
