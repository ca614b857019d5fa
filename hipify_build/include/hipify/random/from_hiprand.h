// The generators of cuRAND's host API that hipRAND supplies: all but XORWOW and Philox.
#ifndef HIPIFY_RANDOM_FROM_HIPRAND_H
#define HIPIFY_RANDOM_FROM_HIPRAND_H

#include <hipify/random/fill.h>
#include <stdio.h>

#if __has_include(<hiprand/hiprand.h>)
#ifndef __cplusplus
#define __half unsigned short  // hipRAND names this type, which HIP has only for C++
#endif
#include <hiprand/hiprand.h>
#ifndef __cplusplus
#undef __half
#endif

// The statuses have cuRAND's values, and one more.
static inline curandStatus_t hipifyRandomStatus(hiprandStatus_t status) {
  return status == HIPRAND_STATUS_NOT_IMPLEMENTED ? CURAND_STATUS_TYPE_ERROR : (curandStatus_t)status;
}

static inline hiprandStatus_t hipifyRestartHiprand(const struct curandGenerator_st* generator) {
  const hiprandGenerator_t theirs = (hiprandGenerator_t)generator->kept;
  const int can_skip = generator->type != CURAND_RNG_PSEUDO_MTGP32 && generator->type != CURAND_RNG_PSEUDO_MT19937;
  const hiprandStatus_t status = generator->type < CURAND_RNG_QUASI_DEFAULT
                                     ? hiprandSetPseudoRandomGeneratorSeed(theirs, generator->seed)
                                     : hiprandSetQuasiRandomGeneratorDimensions(theirs, generator->dimensions);
  return status || !can_skip ? status : hiprandSetGeneratorOffset(theirs, generator->offset);
}

static inline hiprandStatus_t hipifyOrderFromHiprand(hiprandGenerator_t theirs, hipifyRandomOrder order) {
  float* floats = (float*)order.out;
  double* doubles = (double*)order.out;
  const float mean = (float)order.mean, deviation = (float)order.deviation;
  switch (order.shape) {
    case hipifyWords: return hiprandGenerate(theirs, (unsigned*)order.out, order.count);
    case hipifyPoissons: return hiprandGeneratePoisson(theirs, (unsigned*)order.out, order.count, order.mean);
    case hipifyUniforms:
      return order.is_double ? hiprandGenerateUniformDouble(theirs, doubles, order.count)
                             : hiprandGenerateUniform(theirs, floats, order.count);
    case hipifyNormals:
      return order.is_double ? hiprandGenerateNormalDouble(theirs, doubles, order.count, order.mean, order.deviation)
                             : hiprandGenerateNormal(theirs, floats, order.count, mean, deviation);
    case hipifyLogNormals:
      return order.is_double ? hiprandGenerateLogNormalDouble(theirs, doubles, order.count, order.mean, order.deviation)
                             : hiprandGenerateLogNormal(theirs, floats, order.count, mean, deviation);
    case hipifyLongWords:
#if HIPIFY_HAS_LONG_WORDS_AND_DIRECTION_VECTORS
      return hiprandGenerateLongLong(theirs, (unsigned long long*)order.out, order.count);
#endif
      break;
  }
  return HIPRAND_STATUS_TYPE_ERROR;
}

static inline curandStatus_t hipifyFillByHiprand(curandGenerator_t generator, hipifyRandomOrder order) {
  const hiprandGenerator_t theirs = (hiprandGenerator_t)generator->kept;
  hiprandStatus_t status = generator->is_on_host ? HIPRAND_STATUS_SUCCESS : hiprandSetStream(theirs, generator->stream);
  if (!status && !generator->is_started) status = hipifyRestartHiprand(generator);
  if (!status) status = order.count ? hipifyOrderFromHiprand(theirs, order) : hiprandGenerateSeeds(theirs);
  // cuRAND's host generators are synchronous, and hipRAND's are not.
  if (!status && generator->is_on_host && hipStreamSynchronize(NULL)) return CURAND_STATUS_LAUNCH_FAILURE;
  return hipifyRandomStatus(status);
}

static inline void hipifyReleaseHiprand(void* theirs) { (void)hiprandDestroyGenerator((hiprandGenerator_t)theirs); }

// Both libraries number the quasi-random generators, and the two twisters, in one order.
static inline curandStatus_t hipifyUseHiprand(curandGenerator_t generator) {
  const int type = generator->type;
  const int named = type >= CURAND_RNG_QUASI_DEFAULT     ? type - CURAND_RNG_QUASI_DEFAULT + HIPRAND_RNG_QUASI_DEFAULT
                    : type >= CURAND_RNG_PSEUDO_MTGP32   ? type - CURAND_RNG_PSEUDO_MTGP32 + HIPRAND_RNG_PSEUDO_MTGP32
                    : type == CURAND_RNG_PSEUDO_MRG32K3A ? (int)HIPRAND_RNG_PSEUDO_MRG32K3A
                                                         : -1;
  hiprandGenerator_t theirs = NULL;
  const hiprandStatus_t status = named < 0
                                     ? HIPRAND_STATUS_TYPE_ERROR
                                     : (generator->is_on_host ? hiprandCreateGeneratorHost : hiprandCreateGenerator)(
                                           &theirs, (hiprandRngType_t)named);
  generator->fill = hipifyFillByHiprand;
  generator->release = hipifyReleaseHiprand;
  generator->kept = theirs;
  return hipifyRandomStatus(status);
}

#if HIPIFY_HAS_LONG_WORDS_AND_DIRECTION_VECTORS
static inline curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                                         curandDirectionVectorSet_t set) {
  return hipifyRandomStatus(hiprandGetDirectionVectors32(vectors, (hiprandDirectionVectorSet_t)set));
}

static inline curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                                         curandDirectionVectorSet_t set) {
  return hipifyRandomStatus(hiprandGetDirectionVectors64(vectors, (hiprandDirectionVectorSet_t)set));
}

static inline curandStatus_t curandGetScrambleConstants32(unsigned** constants) {
  return hipifyRandomStatus(hiprandGetScrambleConstants32((const unsigned**)constants));
}

static inline curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) {
  return hipifyRandomStatus(hiprandGetScrambleConstants64((const unsigned long long**)constants));
}
#define HIPIFY_HAS_SOBOL_TABLES
#endif

#else
static inline curandStatus_t hipifyUseHiprand(curandGenerator_t generator) {
  fprintf(stderr, "hipify-build: cuRAND's generator %d needs hipRAND; install it, and build again\n",
          (int)generator->type);
  return CURAND_STATUS_TYPE_ERROR;
}
#endif

#ifndef HIPIFY_HAS_SOBOL_TABLES
#define HIPIFY_NEEDS_HIPRAND __attribute__((error("Sobol's tables come from hipRAND; install that of ROCm 6 or later")))
HIPIFY_NEEDS_HIPRAND curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t**,
                                                                curandDirectionVectorSet_t);
HIPIFY_NEEDS_HIPRAND curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t**,
                                                                curandDirectionVectorSet_t);
HIPIFY_NEEDS_HIPRAND curandStatus_t curandGetScrambleConstants32(unsigned**);
HIPIFY_NEEDS_HIPRAND curandStatus_t curandGetScrambleConstants64(unsigned long long**);
#undef HIPIFY_NEEDS_HIPRAND
#endif
#endif
