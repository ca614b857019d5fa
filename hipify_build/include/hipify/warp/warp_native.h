// For files set to warp = "native": a warp is the whole wavefront, and masks have 64 bits.
#ifndef HIPIFY_USES_NATIVE_WARP
#define HIPIFY_USES_NATIVE_WARP

#define HIPIFY_WARP hipify::NativeWarp
#define HIPIFY_FOR_WARP(of_32, native) native
#include <hipify/warp/intrinsics.h>

#endif
