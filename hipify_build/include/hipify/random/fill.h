// Filling an array for cuRAND's host API, in cuRAND's order: by a kernel where the compiler can make one, else on the
// CPU.
#ifndef HIPIFY_RANDOM_FILL_H
#define HIPIFY_RANDOM_FILL_H

#include <hipify/random/bits.h>
#include <hipify/random/shapes.h>
#include <hipify/runtime/api.h>
#include <stdlib.h>

// cuRAND deals its numbers out from so many subsequences in turn.
enum { hipifyXorwowStreams = 4096, hipifyPhiloxStreams = 65536 };

enum hipifyShape { hipifyWords, hipifyLongWords, hipifyUniforms, hipifyNormals, hipifyLogNormals, hipifyPoissons };

typedef struct hipifyRandomOrder {
  void* out;
  size_t count;
  enum hipifyShape shape;
  int is_double;
  double mean, deviation;
  unsigned long long seed, position;
} hipifyRandomOrder;

struct curandGenerator_st {
  curandRngType_t type;
  int is_on_host, is_started;  // a new seed or offset makes the states again, at `offset`
  unsigned long long seed, offset, position;
  unsigned dimensions;
  hipStream_t stream;
  // Chosen by the unit that made the generator, with what they keep: the states, or a generator of hipRAND's.
  curandStatus_t (*fill)(curandGenerator_t, hipifyRandomOrder);
  void (*release)(void*);
  void* kept;
};

// A draw turns some words into one or two values.
HIPIFY_RANDOM_FN unsigned hipifyValuesInDraw(hipifyRandomOrder order) {
  return order.shape == hipifyNormals || order.shape == hipifyLogNormals ? 2 : 1;
}
HIPIFY_RANDOM_FN unsigned hipifyWordsInDraw(hipifyRandomOrder order) {
  return hipifyValuesInDraw(order) << order.is_double;
}
HIPIFY_RANDOM_FN size_t hipifyDraws(hipifyRandomOrder order) { return order.count / hipifyValuesInDraw(order); }

// One word each, as in cuRAND, so that the numbers which follow are cuRAND's.
HIPIFY_RANDOM_FN unsigned hipifyPoissonOf(unsigned word, double lambda) {
  const double uniform = (word + 0.5) * HIPIFY_PER_2_32;
  double pair[2];
  if (lambda < (int)hipifyMostInvertedLambda) return hipifyPoissonByInversion(uniform, lambda);
  hipifyNormalPairDouble(pair, uniform, hipifyPhilox(0, 0, word).at[0] * HIPIFY_PER_2_32);
  return hipifyPoissonFromNormal(pair[0], lambda);
}

// Stores a draw's values from `index` on, leaving out any that fall outside the array.
HIPIFY_RANDOM_FN void hipifyStoreDraw(hipifyRandomOrder order, size_t index, const unsigned* words) {
  const int is_pair = hipifyValuesInDraw(order) == 2, is_log = order.shape == hipifyLogNormals;
  if (order.shape == hipifyWords || order.shape == hipifyPoissons) {
    if (index < order.count)
      ((unsigned*)order.out)[index] = order.shape == hipifyWords ? words[0] : hipifyPoissonOf(words[0], order.mean);
  } else if (order.is_double) {
    double values[2] = {hipifyUniformDouble(words[0], words[1]), 0};
    if (is_pair) hipifyNormalPairDouble(values, values[0], hipifyUniformDouble(words[2], words[3]));
    for (int each = 0; each <= is_pair; ++each, ++index) {
      const double value = order.mean + order.deviation * values[each];
      if (index < order.count) ((double*)order.out)[index] = is_log ? exp(value) : value;
    }
  } else {
    float values[2] = {hipifyUniform(words[0]), 0};
    if (is_pair) hipifyNormalPair(values, values[0], hipifyAngle(words[1]));
    for (int each = 0; each <= is_pair; ++each, ++index) {
      const float value = (float)order.mean + (float)order.deviation * values[each];
      if (index < order.count) ((float*)order.out)[index] = is_log ? expf(value) : value;
    }
  }
}

// XORWOW's position counts draws.
HIPIFY_RANDOM_FN void hipifyXorwowDraw(hipifyRandomOrder order, size_t draw, curandState* state) {
  unsigned words[4];
  for (unsigned each = 0; each < 4; ++each) words[each] = each < hipifyWordsInDraw(order) ? hipifyXorwowNext(state) : 0;
  hipifyStoreDraw(order, draw * hipifyValuesInDraw(order), words);
}

// Philox's position counts values, and may lie inside one of the groups of four that a subsequence gives in its turn.
HIPIFY_RANDOM_FN size_t hipifyPhiloxGroups(hipifyRandomOrder order) {
  return (order.position % 4 + order.count + 3) / 4;
}

// Four doubles take two blocks of words, so each subsequence keeps a count of the `extra` blocks that it has given.
HIPIFY_RANDOM_FN void hipifyPhiloxGroup(hipifyRandomOrder order, size_t nth, unsigned* extra) {
  const unsigned long long group = order.position / 4 + nth;
  const unsigned long long block = group / hipifyPhiloxStreams + extra[group % hipifyPhiloxStreams];
  if (order.is_double && 4 * (group + 1) <= order.position + order.count) ++extra[group % hipifyPhiloxStreams];
  for (unsigned half = 0; half <= (unsigned)order.is_double; ++half) {
    const hipifyFourWords words = hipifyPhilox(order.seed, group % hipifyPhiloxStreams, block + half);
    for (unsigned word = 0; word < 4; word += hipifyWordsInDraw(order))
      hipifyStoreDraw(order, group * 4 + ((4 * half + word) >> order.is_double) - order.position, words.at + word);
  }
}

static inline int hipifyIsXorwow(curandRngType_t type) {
  return type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW;
}

static inline curandState* hipifyNewXorwowStates(const struct curandGenerator_st* generator) {
  curandState* states = (curandState*)malloc(hipifyXorwowStreams * sizeof *states);
  curandState next = hipifyXorwowSeeded(generator->seed);
  hipifyXorwowSkip(&next, generator->offset / hipifyXorwowStreams, 0);
  for (unsigned each = 0; states && each < hipifyXorwowStreams; ++each, hipifyXorwowSkip(&next, 1, 1)) {
    states[each] = next;
    if (each < generator->offset % hipifyXorwowStreams) hipifyXorwowNext(&states[each]);
  }
  return states;
}

static inline size_t hipifyStateBytes(curandRngType_t type) {
  return hipifyIsXorwow(type) ? hipifyXorwowStreams * sizeof(curandState) : hipifyPhiloxStreams * sizeof(unsigned);
}

static inline void* hipifyNewStates(const struct curandGenerator_st* generator) {
  if (hipifyIsXorwow(generator->type)) return hipifyNewXorwowStates(generator);
  return calloc(1, hipifyStateBytes(generator->type));
}

static inline curandStatus_t hipifyFillHostMemory(curandGenerator_t generator, hipifyRandomOrder order) {
  if (!generator->is_started) {
    free(generator->kept);
    if (!(generator->kept = hipifyNewStates(generator))) return CURAND_STATUS_ALLOCATION_FAILED;
  }
  if (!hipifyIsXorwow(generator->type)) {
    for (size_t nth = 0; nth < hipifyPhiloxGroups(order); ++nth)
      hipifyPhiloxGroup(order, nth, (unsigned*)generator->kept);
    return CURAND_STATUS_SUCCESS;
  }
  for (size_t draw = 0; draw < hipifyDraws(order); ++draw)
    hipifyXorwowDraw(order, draw, (curandState*)generator->kept + (order.position + draw) % hipifyXorwowStreams);
  return CURAND_STATUS_SUCCESS;
}

// Takes the host's memory, and frees it.
static inline curandStatus_t hipifyHandToDevice(void* to, void* from, size_t bytes, hipStream_t stream) {
  const int failed = hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream) || hipStreamSynchronize(stream);
  free(from);
  return failed ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}

static inline curandStatus_t hipifyFillThroughHost(curandGenerator_t generator, hipifyRandomOrder order) {
  const size_t bytes = order.count * (4u << order.is_double);
  void* destination = order.out;
  if (!(order.out = malloc(bytes + 1))) return CURAND_STATUS_ALLOCATION_FAILED;
  const curandStatus_t status = hipifyFillHostMemory(generator, order);
  const curandStatus_t handed = hipifyHandToDevice(destination, order.out, status ? 0 : bytes, generator->stream);
  return status ? status : handed;
}

#ifdef __HIP__
#include <hip/hip_runtime.h>

// Templates, so that only a unit which makes a generator compiles the kernel.
extern "C++" {
template <int Threads>
__global__ __attribute__((amdgpu_flat_work_group_size(1, Threads))) void hipifyFillKernel(hipifyRandomOrder order,
                                                                                          void* states,
                                                                                          bool is_xorwow) {
  const size_t first = size_t(blockIdx.x) * Threads + threadIdx.x, stride = size_t(gridDim.x) * Threads;
  if (!is_xorwow) {
    for (size_t nth = first; nth < hipifyPhiloxGroups(order); nth += stride)
      hipifyPhiloxGroup(order, nth, static_cast<unsigned*>(states));
    return;
  }
  curandState* kept = static_cast<curandState*>(states) + (order.position + first) % hipifyXorwowStreams;
  curandState state = *kept;
  for (size_t draw = first; draw < hipifyDraws(order); draw += hipifyXorwowStreams)
    hipifyXorwowDraw(order, draw, &state);
  *kept = state;
}

template <int Threads>
curandStatus_t hipifyFillByKernel(curandGenerator_t generator, hipifyRandomOrder order) {
  bool is_xorwow = hipifyIsXorwow(generator->type);
  if (!generator->is_started) {
    const size_t bytes = hipifyStateBytes(generator->type);
    void* states = generator->kept || !hipMalloc(&generator->kept, bytes) ? hipifyNewStates(generator) : nullptr;
    if (!states) return CURAND_STATUS_ALLOCATION_FAILED;
    if (const curandStatus_t status = hipifyHandToDevice(generator->kept, states, bytes, generator->stream))
      return status;
  }
  if (!order.count) return CURAND_STATUS_SUCCESS;
  const size_t work = is_xorwow ? hipifyDraws(order) : hipifyPhiloxGroups(order);
  const size_t most = is_xorwow ? hipifyXorwowStreams : hipifyPhiloxStreams;
  void* arguments[] = {&order, &generator->kept, &is_xorwow};
  const hipError_t error = hipLaunchKernel(reinterpret_cast<const void*>(hipifyFillKernel<Threads>),
                                           dim3(((work < most ? work : most) + Threads - 1) / Threads), dim3(Threads),
                                           arguments, 0, generator->stream);
  return error ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}
}

static inline void hipifyFreeOnDevice(void* memory) { (void)hipFree(memory); }
#endif
#endif
