// What nvcc gives every .cu file without being asked.
#ifndef HIPIFY_RUNTIME_H
#define HIPIFY_RUNTIME_H

#include <hipify/runtime/api.h>

// It changes with the tool and the settings. CMake's own scanner, which Makefiles use for HIP, sees only #include lines.
#if __has_include(<hipify/options.h>)
#include <hipify/options.h>
#endif

// HIP's headers leave these macros behind, and projects use the same names.
#pragma push_macro("HW_ID")
#pragma push_macro("MASK1")
#pragma push_macro("MASK2")
#include <hipify/runtime/coordinates.h>
#pragma pop_macro("HW_ID")
#pragma pop_macro("MASK1")
#pragma pop_macro("MASK2")

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include <hipify/runtime/dialect.h>
#include <hipify/numeric/minmax.h>

// These are used so widely that a header which needs them may be included inside a namespace or a function.
#ifdef __HIP__
#include <hipify/device/atomics.h>
#include <hipify/device/clock.h>
#include <hipify/device/integer.h>
#include <hipify/numeric/fast_math.h>
#endif

#endif
