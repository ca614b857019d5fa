// The host's questions about clusters. They fail, as on a GPU that is older than compute capability 9.0.
#ifndef HIPIFY_CLUSTERS_H
#define HIPIFY_CLUSTERS_H

#include <hipify/runtime/launch_config.h>

#define cudaFuncAttributeClusterDimMustBeSet ((hipFuncAttribute)10)
#define cudaFuncAttributeRequiredClusterWidth ((hipFuncAttribute)11)
#define cudaFuncAttributeRequiredClusterHeight ((hipFuncAttribute)12)
#define cudaFuncAttributeRequiredClusterDepth ((hipFuncAttribute)13)
#define cudaFuncAttributeNonPortableClusterSizeAllowed ((hipFuncAttribute)14)
#define cudaFuncAttributeClusterSchedulingPolicyPreference ((hipFuncAttribute)15)
#define CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET ((hipFunction_attribute)10)
#define CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH ((hipFunction_attribute)11)
#define CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT ((hipFunction_attribute)12)
#define CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH ((hipFunction_attribute)13)
#define CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED ((hipFunction_attribute)14)
#define CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE ((hipFunction_attribute)15)

static inline hipError_t cudaOccupancyMaxActiveClusters(int* count, const void* kernel,
                                                        const cudaLaunchConfig_t* config) {
  return (void)count, (void)kernel, (void)config, hipifyRecordError(hipErrorNotSupported);
}
static inline CUresult cuOccupancyMaxActiveClusters(int* count, hipFunction_t function, const CUlaunchConfig* config) {
  return (void)count, (void)function, (void)config, CUDA_ERROR_NOT_SUPPORTED;
}
#define cudaOccupancyMaxPotentialClusterSize cudaOccupancyMaxActiveClusters
#define cuOccupancyMaxPotentialClusterSize cuOccupancyMaxActiveClusters

#ifdef __cplusplus
extern "C++" template <class Kernel>
hipError_t cudaOccupancyMaxActiveClusters(int* count, Kernel* kernel, const cudaLaunchConfig_t* config) {
  return cudaOccupancyMaxActiveClusters(count, (const void*)kernel, config);
}
#endif

#endif
