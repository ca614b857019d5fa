// Launches and streams with attributes. A cooperative launch is honoured, and one of clusters is refused. The others tune
// NVIDIA's caches and scheduler, and change no result: a kernel that may start early starts when the one before has ended.
#ifndef HIPIFY_LAUNCH_CONFIG_H
#define HIPIFY_LAUNCH_CONFIG_H

#include <string.h>

#include <hipify/detail/version.h>
#include <hipify/runtime/driver_types.h>

typedef enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeAccessPolicyWindow = 1,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeSynchronizationPolicy = 3,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeClusterSchedulingPolicyPreference = 5,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributePreferredClusterDimension = 11,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14
} cudaLaunchAttributeID;

enum cudaSynchronizationPolicy {
  cudaSyncPolicyAuto = 1,
  cudaSyncPolicySpin,
  cudaSyncPolicyYield,
  cudaSyncPolicyBlockingSync
};

enum cudaClusterSchedulingPolicy {
  cudaClusterSchedulingPolicyDefault,
  cudaClusterSchedulingPolicySpread,
  cudaClusterSchedulingPolicyLoadBalancing
};

typedef union cudaLaunchAttributeValue {
  char pad[64];
  hipAccessPolicyWindow accessPolicyWindow;
  int cooperative;
  enum cudaSynchronizationPolicy syncPolicy;
  struct {
    unsigned x, y, z;
  } clusterDim, preferredClusterDim;
  enum cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
  int programmaticStreamSerializationAllowed;
  int priority;
  unsigned sharedMemCarveout;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
  cudaLaunchAttributeID id;
  char pad[4];
  cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
} cudaLaunchConfig_t;

// A cluster of one block is an ordinary launch.
static inline int hipifyAsksForCluster(cudaLaunchAttributeID id, const cudaLaunchAttributeValue* value) {
  return id == cudaLaunchAttributeClusterDimension &&
         (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1;
}

static inline hipError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  unsigned index;
  for (index = 0; index < config->numAttrs; ++index)
    if (hipifyAsksForCluster(config->attrs[index].id, &config->attrs[index].val))
      return hipifyRecordError(cudaErrorInvalidClusterSize);
  for (index = 0; index < config->numAttrs; ++index)
    if (config->attrs[index].id == cudaLaunchAttributeCooperative && config->attrs[index].val.cooperative)
      return hipifyRecordError(hipLaunchCooperativeKernel(kernel, config->gridDim, config->blockDim, arguments,
                                                          (unsigned)config->dynamicSmemBytes, config->stream));
  return hipifyRecordError(
      hipLaunchKernel(kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes, config->stream));
}

#ifdef __cplusplus
extern "C++" {
template <class... Parameters, class... Arguments>
hipError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                              Arguments&&... arguments) {
  return [&](Parameters... converted) {
    void* addresses[] = {(void*)&converted..., nullptr};
    return cudaLaunchKernelExC(config, reinterpret_cast<const void*>(kernel), addresses);
  }(static_cast<Arguments&&>(arguments)...);
}
}
#endif

#ifdef __HIP__
static inline __device__ void cudaGridDependencySynchronize() {}
static inline __device__ void cudaTriggerProgrammaticLaunchCompletion() {}
#endif

#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
#define cudaStreamAttributePriority cudaLaunchAttributePriority

static inline hipError_t cudaStreamSetAttribute(hipStream_t stream, cudaStreamAttrID id,
                                                const cudaStreamAttrValue* value) {
  unsigned flags;
  (void)id, (void)value;
  return stream ? hipStreamGetFlags(stream, &flags) : hipSuccess;
}

// What is in force, whatever was asked for.
static inline hipError_t cudaStreamGetAttribute(hipStream_t stream, cudaStreamAttrID id, cudaStreamAttrValue* value) {
  memset(value, 0, sizeof *value);
  if (id == cudaStreamAttributeSynchronizationPolicy) value->syncPolicy = cudaSyncPolicyAuto;
  return id == cudaStreamAttributePriority ? hipStreamGetPriority(stream, &value->priority) : hipSuccess;
}

static inline hipError_t cudaStreamCopyAttributes(hipStream_t to, hipStream_t from) {
  const hipError_t status = cudaStreamSetAttribute(from, cudaLaunchAttributeIgnore, 0);
  return status == hipSuccess ? cudaStreamSetAttribute(to, cudaLaunchAttributeIgnore, 0) : status;
}

static inline hipError_t cudaCtxResetPersistingL2Cache(void) { return hipSuccess; }

// The driver's spelling of the same.
#define CUlaunchAttributeID cudaLaunchAttributeID
#define CUlaunchAttributeValue cudaLaunchAttributeValue
#define CU_LAUNCH_ATTRIBUTE_IGNORE cudaLaunchAttributeIgnore
#define CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW cudaLaunchAttributeAccessPolicyWindow
#define CU_LAUNCH_ATTRIBUTE_COOPERATIVE cudaLaunchAttributeCooperative
#define CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION cudaLaunchAttributeClusterDimension
#define CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE cudaLaunchAttributeClusterSchedulingPolicyPreference
#define CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION cudaLaunchAttributePreferredClusterDimension
#define CUclusterSchedulingPolicy enum cudaClusterSchedulingPolicy
#define CU_CLUSTER_SCHEDULING_POLICY_DEFAULT cudaClusterSchedulingPolicyDefault
#define CU_CLUSTER_SCHEDULING_POLICY_SPREAD cudaClusterSchedulingPolicySpread
#define CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING cudaClusterSchedulingPolicyLoadBalancing
#define CU_LAUNCH_ATTRIBUTE_PRIORITY cudaLaunchAttributePriority
#define CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION cudaLaunchAttributeProgrammaticStreamSerialization
#define CUstreamAttrID cudaLaunchAttributeID
#define CUstreamAttrValue cudaLaunchAttributeValue
#define CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW cudaLaunchAttributeAccessPolicyWindow
#define CU_STREAM_ATTRIBUTE_PRIORITY cudaLaunchAttributePriority
#define CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY cudaLaunchAttributeSynchronizationPolicy
#define CU_SYNC_POLICY_AUTO cudaSyncPolicyAuto
#define CU_SYNC_POLICY_SPIN cudaSyncPolicySpin
#define CU_SYNC_POLICY_YIELD cudaSyncPolicyYield
#define CU_SYNC_POLICY_BLOCKING_SYNC cudaSyncPolicyBlockingSync

static inline CUresult cuStreamSetAttribute(hipStream_t stream, CUstreamAttrID id, const CUstreamAttrValue* value) {
  return (CUresult)cudaStreamSetAttribute(stream, id, value);
}
static inline CUresult cuStreamGetAttribute(hipStream_t stream, CUstreamAttrID id, CUstreamAttrValue* value) {
  return (CUresult)cudaStreamGetAttribute(stream, id, value);
}
static inline CUresult cuStreamCopyAttributes(hipStream_t to, hipStream_t from) {
  return (CUresult)cudaStreamCopyAttributes(to, from);
}
static inline CUresult cuCtxResetPersistingL2Cache(void) { return CUDA_SUCCESS; }

typedef struct CUlaunchAttribute_st {
  CUlaunchAttributeID id;
  char pad[4];
  CUlaunchAttributeValue value;
} CUlaunchAttribute;

typedef struct CUlaunchConfig_st {
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  hipStream_t hStream;
  CUlaunchAttribute* attrs;
  unsigned numAttrs;
} CUlaunchConfig;

static inline CUresult cuLaunchKernelEx(const CUlaunchConfig* config, hipFunction_t function, void** arguments,
                                        void** extra) {
#define HIPIFY_LAUNCH                                                                                   \
  function, config->gridDimX, config->gridDimY, config->gridDimZ, config->blockDimX, config->blockDimY, \
      config->blockDimZ, config->sharedMemBytes, config->hStream, arguments
  unsigned index;
  for (index = 0; index < config->numAttrs; ++index)
    if (hipifyAsksForCluster(config->attrs[index].id, &config->attrs[index].value))
      return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  for (index = 0; index < config->numAttrs; ++index)
    if (config->attrs[index].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && config->attrs[index].value.cooperative)
#if HIPIFY_HAS_COOPERATIVE_MODULE_LAUNCH
      return (CUresult)hipModuleLaunchCooperativeKernel(HIPIFY_LAUNCH);
#else
      return CUDA_ERROR_NOT_SUPPORTED;
#endif
  return (CUresult)hipModuleLaunchKernel(HIPIFY_LAUNCH, extra);
#undef HIPIFY_LAUNCH
}

#endif
