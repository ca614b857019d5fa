// The functions of cufftXt.h that take a plan.
#if __has_include(<hipfft/hipfftXt.h>)
#include <hipify/libraries/fft.h>

#include <hipfft/hipfftXt.h>

#include <hipify/libraries/generated/fft_xt_calls.h>
#endif
