// What holds between two devices, asked by NVIDIA's numbers.
#ifndef HIPIFY_PEERS_H
#define HIPIFY_PEERS_H

#include <hipify/runtime/driver_types.h>
#include <hipify/runtime/generated/peers.h>

static inline hipError_t cudaDeviceGetP2PAttribute(int* value, enum cudaDeviceP2PAttr attribute, int from, int to) {
  const int renamed = hipifyRenamedPeerAttribute(attribute);
  if (renamed < 0) return hipifyRecordError(hipErrorInvalidValue);
  return hipDeviceGetP2PAttribute(value, (hipDeviceP2PAttr)renamed, from, to);
}

static inline CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, int from, int to) {
  return (CUresult)cudaDeviceGetP2PAttribute(value, (enum cudaDeviceP2PAttr)attribute, from, to);
}

#endif
