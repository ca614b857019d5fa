// Copies to and from a device's variable. HIP refuses to infer their direction, and has no C++ forms of them where
// each thread has a default stream of its own.
#ifndef HIPIFY_SYMBOLS_H
#define HIPIFY_SYMBOLS_H

#include <hipify/runtime/staging.h>

static inline hipError_t hipifyFindInSymbol(void** address, const void* symbol, size_t bytes, size_t offset) {
  size_t size;
  hipError_t status = hipGetSymbolSize(&size, symbol);
  if (status != hipSuccess) return status;
  if (offset > size || bytes > size - offset) return hipifyRecordError(hipErrorInvalidValue);
  status = hipGetSymbolAddress(address, symbol);
  if (status == hipSuccess) *address = (char*)*address + offset;
  return status;
}

static inline hipError_t hipifyMemcpyToSymbol(const void* symbol, const void* from, size_t bytes,
                                              size_t offset HIPIFY_DEFAULT(0),
                                              hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyHostToDevice)) {
  void* to;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyToSymbol(symbol, from, bytes, offset, kind);
  status = hipifyFindInSymbol(&to, symbol, bytes, offset);
  return status == hipSuccess ? hipMemcpy(to, from, bytes, kind) : status;
}

static inline hipError_t hipifyMemcpyFromSymbol(void* to, const void* symbol, size_t bytes,
                                                size_t offset HIPIFY_DEFAULT(0),
                                                hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyDeviceToHost)) {
  void* from;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyFromSymbol(to, symbol, bytes, offset, kind);
  status = hipifyFindInSymbol(&from, symbol, bytes, offset);
  return status == hipSuccess ? hipMemcpy(to, from, bytes, kind) : status;
}

static inline hipError_t hipifyMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                                   size_t offset HIPIFY_DEFAULT(0),
                                                   hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyHostToDevice),
                                                   hipStream_t stream HIPIFY_DEFAULT(0)) {
  void* to;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream);
  status = hipifyFindInSymbol(&to, symbol, bytes, offset);
  return status == hipSuccess ? hipMemcpyAsync(to, from, bytes, kind, stream) : status;
}

static inline hipError_t hipifyMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes,
                                                     size_t offset HIPIFY_DEFAULT(0),
                                                     hipMemcpyKind kind HIPIFY_DEFAULT(hipMemcpyDeviceToHost),
                                                     hipStream_t stream HIPIFY_DEFAULT(0)) {
  void* from;
  hipError_t status;
  if (kind != hipMemcpyDefault) return hipMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, stream);
  status = hipifyFindInSymbol(&from, symbol, bytes, offset);
  return status == hipSuccess ? hipMemcpyAsync(to, from, bytes, kind, stream) : status;
}

// Without these, a symbol that is itself a pointer would be taken for the symbol's address.
#ifdef __cplusplus
extern "C++" {
template <class T>
hipError_t hipifyMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipifyMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}
template <class T>
hipError_t hipifyMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                  hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipifyMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}
template <class T>
hipError_t hipifyMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                     hipMemcpyKind kind = hipMemcpyHostToDevice, hipStream_t stream = 0) {
  return hipifyMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}
template <class T>
hipError_t hipifyMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                       hipMemcpyKind kind = hipMemcpyDeviceToHost, hipStream_t stream = 0) {
  return hipifyMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}
}
#endif

#undef hipMemcpyToSymbol
#undef hipMemcpyFromSymbol
#undef hipMemcpyToSymbolAsync
#undef hipMemcpyFromSymbolAsync
#define hipMemcpyToSymbol hipifyMemcpyToSymbol
#define hipMemcpyFromSymbol hipifyMemcpyFromSymbol
#define hipMemcpyToSymbolAsync hipifyMemcpyToSymbolAsync
#define hipMemcpyFromSymbolAsync hipifyMemcpyFromSymbolAsync

#endif
