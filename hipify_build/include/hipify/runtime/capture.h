// Ending a capture that has failed makes the stream usable again, so a program can go on without a graph.
// HIP leaves it refusing all work until another capture has been begun and ended.
#ifndef HIPIFY_CAPTURE_H
#define HIPIFY_CAPTURE_H

#include <hipify/runtime/last_error.h>

#if HIPIFY_HAS_INVALIDATED_CAPTURES
static inline hipError_t hipifyStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  hipGraph_t empty;
  const hipError_t status = hipStreamEndCapture(stream, graph);
  if (status != hipErrorStreamCaptureInvalidated) return status;
  if (hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed) == hipSuccess) {
    // The stream still points to nodes of the graph that was thrown away.
    (void)hipStreamUpdateCaptureDependencies(stream, 0, 0, hipStreamSetCaptureDependencies);
    if (hipStreamEndCapture(stream, &empty) == hipSuccess) (void)hipGraphDestroy(empty);
  }
  return hipifyRecordError(status);
}

#undef hipStreamEndCapture
#define hipStreamEndCapture hipifyStreamEndCapture
#endif

#endif
