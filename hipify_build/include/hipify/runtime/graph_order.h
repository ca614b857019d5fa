// CUDA runs one launch of an executable graph after another, whatever their streams. HIP lets them overlap.
#ifndef HIPIFY_GRAPH_ORDER_H
#define HIPIFY_GRAPH_ORDER_H

#include <stdlib.h>

#include <hipify/runtime/last_error.h>
#include <hipify/runtime/per_thread.h>

#define HIPIFY_GRAPH_BUCKETS 251

typedef struct hipifyLastLaunch {
  struct hipifyLastLaunch* next;
  hipGraphExec_t graph;
  hipEvent_t end;
  int device;  // the event's
} hipifyLastLaunch;

typedef struct {
  hipifyLastLaunch* first;
  char is_locked;
} hipifyGraphBucket;

#ifdef __cplusplus
extern "C" {
#endif
extern hipifyGraphBucket hipify_launched_graphs[HIPIFY_GRAPH_BUCKETS];
__attribute__((weak, visibility("default"))) hipifyGraphBucket hipify_launched_graphs[HIPIFY_GRAPH_BUCKETS];
#ifdef __cplusplus
}
#endif

// Finds or adds a graph's entry, or else takes it out. Only one thread at a time may use a graph, so it needs no lock.
static inline hipifyLastLaunch* hipifyLastLaunchOf(hipGraphExec_t graph, int take_out) {
  hipifyGraphBucket* bucket = hipify_launched_graphs + (size_t)graph % HIPIFY_GRAPH_BUCKETS;
  hipifyLastLaunch **link = &bucket->first, *last;
  while (__atomic_test_and_set(&bucket->is_locked, __ATOMIC_ACQUIRE)) continue;
  while (*link && (*link)->graph != graph) link = &(*link)->next;
  if (!*link && !take_out && (*link = (hipifyLastLaunch*)calloc(1, sizeof **link))) (*link)->graph = graph;
  last = *link;
  if (last && take_out) *link = last->next;
  __atomic_clear(&bucket->is_locked, __ATOMIC_RELEASE);
  return last;
}

// An event can be recorded only on the device that it was made for.
static inline hipError_t hipifyRenewEnd(hipifyLastLaunch* last, int device) {
  int current;
  hipError_t status = hipGetDevice(&current);
  if (status != hipSuccess) return status;
  if (last->end) (void)hipEventDestroy(last->end);
  last->end = 0;
  last->device = device;
  status = hipSetDevice(device);
  if (status == hipSuccess) status = hipEventCreateWithFlags(&last->end, hipEventDisableTiming);
  (void)hipSetDevice(current);
  return hipifyRecordError(status);
}

static inline hipError_t hipifyGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
  hipStreamCaptureStatus capture;
  hipifyLastLaunch* last;
  int device;
  hipError_t status = hipStreamIsCapturing(stream, &capture);
  if (status != hipSuccess) return status;
  if (!graph || capture != hipStreamCaptureStatusNone) return hipGraphLaunch(graph, stream);
  last = hipifyLastLaunchOf(graph, 0);
  if (!last) return hipifyRecordError(hipErrorOutOfMemory);
  // HIP's query and its events take the numbers that name a default stream for pointers.
#ifndef HIP_API_PER_THREAD_DEFAULT_STREAM
  if (stream == (hipStream_t)1) stream = 0;
#endif
  device = hipGetStreamDeviceId((size_t)stream > (size_t)hipStreamPerThread ? stream : 0);
  if (last->end) status = hipStreamWaitEvent(stream, last->end, 0);
  if (status == hipSuccess) status = hipGraphLaunch(graph, stream);
  if (status == hipSuccess && (!last->end || last->device != device)) status = hipifyRenewEnd(last, device);
  return status == hipSuccess ? hipEventRecord(last->end, stream) : status;
}

static inline hipError_t hipifyGraphExecDestroy(hipGraphExec_t graph) {
  hipifyLastLaunch* last = hipifyLastLaunchOf(graph, 1);
  if (last && last->end) (void)hipEventDestroy(last->end);
  free(last);
  return hipGraphExecDestroy(graph);
}

#undef hipGraphLaunch
#define hipGraphLaunch hipifyGraphLaunch
#define hipGraphExecDestroy hipifyGraphExecDestroy

#endif
