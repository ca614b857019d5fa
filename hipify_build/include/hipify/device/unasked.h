// The device functions that nvcc declares unasked. A file reads this if it includes another inside a namespace, class
// or function, where that one's support headers could not be read for the first time.
#if defined(__HIP__) && !defined(HIPIFY_UNASKED_H)
#define HIPIFY_UNASKED_H

#include <hipify/runtime/compiler.h>

#include <hipify/detail/dependent.h>
#include <hipify/detail/pointee.h>
#include <hipify/detail/shared.h>
#include <hipify/device/control.h>
#include <hipify/device/memory.h>
#include <hipify/device/ptx_thread.h>
#include <hipify/device/simd.h>
#include <hipify/numeric/builtins.h>
#include <hipify/numeric/conversions.h>
#include <hipify/numeric/fast_math.h>
#include <hipify/numeric/rounding.h>
#include <hipify/warp/block_votes.h>

#endif
