// The driver's linker, for its commonest use: making one input loadable. Here that input is a code object already.
#ifndef HIPIFY_DRIVER_LINKER_H
#define HIPIFY_DRIVER_LINKER_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <hipify/runtime/driver_types.h>

typedef struct CUlinkState_st {
  void* image;
  size_t bytes;
}* CUlinkState;

typedef enum CUjitInputType_enum {
  CU_JIT_INPUT_CUBIN,
  CU_JIT_INPUT_PTX,
  CU_JIT_INPUT_FATBINARY,
  CU_JIT_INPUT_OBJECT,
  CU_JIT_INPUT_LIBRARY,
  CU_JIT_INPUT_NVVM
} CUjitInputType;

// Nothing is compiled, so the logs are empty and the time is zero.
static inline CUresult hipifyAnswerJitOptions(unsigned count, const hipJitOption* options, void** values) {
  enum { wall_time = 2, info_log = 3, error_log = 5 };
  while (count--) {
    const int option = options[count];
    if ((option == info_log || option == error_log) && values[count]) *(char*)values[count] = 0;
    if (option == wall_time) values[count] = 0;
  }
  return CUDA_SUCCESS;
}

static inline CUresult cuModuleLoadDataEx(hipModule_t* module, const void* image, unsigned count, hipJitOption* options,
                                          void** values) {
  (void)hipifyAnswerJitOptions(count, options, values);
  return (CUresult)hipModuleLoadData(module, image);
}

static inline CUresult cuLinkCreate(unsigned count, hipJitOption* options, void** values, CUlinkState* state) {
  *state = (CUlinkState)calloc(1, sizeof **state);
  return *state ? hipifyAnswerJitOptions(count, options, values) : CUDA_ERROR_OUT_OF_MEMORY;
}

static inline CUresult hipifyReserveLinkInput(CUlinkState state, CUjitInputType type, size_t bytes) {
  if (state->image || type > CU_JIT_INPUT_FATBINARY) {
    fputs("hipify: on ROCm the driver's linker takes one code object; link the others ahead of time\n", stderr);
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  state->image = malloc(state->bytes = bytes);
  return state->image ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

// Text is measured with strlen, which stops early in a code object. An ELF file ends with its section table.
static inline size_t hipifyImageBytes(const void* image, size_t claimed) {
  uint64_t table;
  uint16_t entry[2];  // the size of one, and their count
  if (claimed < 4 || memcmp(image, "\177ELF", 4)) return claimed;
  memcpy(&table, (const char*)image + 40, sizeof table);
  memcpy(entry, (const char*)image + 58, sizeof entry);
  table += (size_t)entry[0] * entry[1];
  return table > claimed ? table : claimed;
}

static inline CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* image, size_t bytes,
                                     const char* name, unsigned count, hipJitOption* options, void** values) {
  const CUresult status = hipifyReserveLinkInput(state, type, hipifyImageBytes(image, bytes));
  (void)name;
  if (status) return status;
  memcpy(state->image, image, state->bytes);
  return hipifyAnswerJitOptions(count, options, values);
}

static inline CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned count,
                                     hipJitOption* options, void** values) {
  FILE* file = fopen(path, "rb");
  CUresult status;
  if (!file) return CUDA_ERROR_FILE_NOT_FOUND;
  fseek(file, 0, SEEK_END);
  status = hipifyReserveLinkInput(state, type, (size_t)ftell(file));
  rewind(file);
  if (!status && fread(state->image, 1, state->bytes, file) != state->bytes) status = CUDA_ERROR_INVALID_IMAGE;
  fclose(file);
  return status ? status : hipifyAnswerJitOptions(count, options, values);
}

static inline CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
  *image = state->image;
  if (bytes) *bytes = state->bytes;
  return state->image ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static inline CUresult cuLinkDestroy(CUlinkState state) {
  free(state->image);
  free(state);
  return CUDA_SUCCESS;
}

#endif
