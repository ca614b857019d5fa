// HIP's runtime API with CUDA's behaviour, for any compiler of C or C++. It comes before HIP's own header.
#ifndef HIPIFY_API_H
#define HIPIFY_API_H

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define HIP_API_PER_THREAD_DEFAULT_STREAM 1
#endif

#include <hipify/runtime/unchecked.h>
#include <hipify/runtime/versions.h>

// A host compiler has no such keyword under CUDA, and the standard library uses the name for an attribute.
#ifndef __HIP__
#undef __noinline__
#endif

// Only AMD's own runtime has the gaps that these close.
#ifdef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#include <hipify/runtime/capture.h>
#include <hipify/runtime/graph_order.h>
#include <hipify/runtime/last_error.h>
#include <hipify/runtime/launch.h>
#include <hipify/runtime/managed.h>
#include <hipify/runtime/per_thread.h>
#include <hipify/runtime/pinned.h>
#include <hipify/runtime/staging.h>
#include <hipify/runtime/symbols.h>
#include <hipify/runtime/zeroed.h>
#endif

#endif
