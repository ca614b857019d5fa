// NVTX on ROCm. Like NVTX it needs no link flag: ranges and marks go to ROCTX if that library loads, else nowhere.
// ROCTX has no domains, colours or payloads, so only the messages arrive.
#ifndef HIPIFY_NVTX_H
#define HIPIFY_NVTX_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <dlfcn.h>
#endif

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;
typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

// Looks `name` up once. `slot` points to itself after a search that found nothing.
static inline void* hipifyRoctx(void** slot, const char* name) {
#if defined(_WIN32) || defined(NVTX_DISABLE)
  (void)slot, (void)name;
  return NULL;
#else
  static const char* const libraries[] = {NULL, "librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0",
                                          "libroctx64.so.4"};
  void* found = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
  if (!found) {
    for (size_t i = 0; !found && i < sizeof libraries / sizeof *libraries; ++i) {
      void* library = dlopen(libraries[i], RTLD_LAZY);
      if (library) found = dlsym(library, name);
    }
    __atomic_store_n(slot, found ? found : (void*)slot, __ATOMIC_RELEASE);
  }
  return found == (void*)slot ? NULL : found;
#endif
}

#define HIPIFY_ROCTX(Result, name, Parameter)      \
  static void* slot;                               \
  void* const address = hipifyRoctx(&slot, #name); \
  Result (*name)(Parameter);                       \
  memcpy(&name, &address, sizeof address)

static inline void nvtxMarkA(const char* message) {
  HIPIFY_ROCTX(void, roctxMarkA, const char*);
  if (roctxMarkA) roctxMarkA(message);
}
static inline int nvtxRangePushA(const char* message) {
  HIPIFY_ROCTX(int, roctxRangePushA, const char*);
  return roctxRangePushA ? roctxRangePushA(message) : NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxRangePop(void) {
  HIPIFY_ROCTX(int, roctxRangePop, void);
  return roctxRangePop ? roctxRangePop() : NVTX_NO_PUSH_POP_TRACKING;
}
static inline nvtxRangeId_t nvtxRangeStartA(const char* message) {
  HIPIFY_ROCTX(uint64_t, roctxRangeStartA, const char*);
  return roctxRangeStartA ? roctxRangeStartA(message) : 0;
}
static inline void nvtxRangeEnd(nvtxRangeId_t range) {
  HIPIFY_ROCTX(void, roctxRangeStop, uint64_t);
  if (roctxRangeStop) roctxRangeStop(range);
}
#undef HIPIFY_ROCTX

typedef struct {
  char text[256];
} hipifyNvtxBuffer;

static inline const char* hipifyNvtxNarrow(const wchar_t* message, hipifyNvtxBuffer* buffer) {
  return snprintf(buffer->text, sizeof buffer->text, "%.255ls", message) < 0 ? "" : buffer->text;
}

static inline const char* hipifyNvtxMessage(const nvtxEventAttributes_t* event, hipifyNvtxBuffer* buffer) {
  switch (event->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII: return event->message.ascii;
    case NVTX_MESSAGE_TYPE_UNICODE: return hipifyNvtxNarrow(event->message.unicode, buffer);
    case NVTX_MESSAGE_TYPE_REGISTERED: return event->message.registered ? (const char*)event->message.registered : "";
    default: return "";
  }
}

#define HIPIFY_NVTX_FORMS(Result, name, give)                                                                \
  static inline Result nvtx##name##W(const wchar_t* message) {                                               \
    hipifyNvtxBuffer buffer;                                                                                 \
    give nvtx##name##A(hipifyNvtxNarrow(message, &buffer));                                                  \
  }                                                                                                          \
  static inline Result nvtx##name##Ex(const nvtxEventAttributes_t* event) {                                  \
    hipifyNvtxBuffer buffer;                                                                                 \
    give nvtx##name##A(hipifyNvtxMessage(event, &buffer));                                                   \
  }                                                                                                          \
  static inline Result nvtxDomain##name##Ex(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { \
    (void)domain;                                                                                            \
    give nvtx##name##Ex(event);                                                                              \
  }
HIPIFY_NVTX_FORMS(void, Mark, )
HIPIFY_NVTX_FORMS(int, RangePush, return)
HIPIFY_NVTX_FORMS(nvtxRangeId_t, RangeStart, return)
#undef HIPIFY_NVTX_FORMS

static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return (void)domain, nvtxRangePop(); }
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {
  (void)domain, nvtxRangeEnd(range);
}
static inline nvtxDomainHandle_t nvtxDomainCreateA(const char* name) { return (void)name, (nvtxDomainHandle_t)NULL; }
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) { (void)domain; }
static inline void nvtxInitialize(const void* reserved) { (void)reserved; }

// A registered string lasts as long as the process.
static inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char* text) {
  void* copy = malloc(strlen(text) + 1);
  (void)domain;
  return (nvtxStringHandle_t)(copy ? memcpy(copy, text, strlen(text) + 1) : NULL);
}

#define HIPIFY_NVTX_NAME(object, name) ((void)(object), (void)(name))
#define nvtxNameCategoryA HIPIFY_NVTX_NAME
#define nvtxNameOsThreadA HIPIFY_NVTX_NAME
#define nvtxNameCudaDeviceA HIPIFY_NVTX_NAME
#define nvtxNameCudaEventA HIPIFY_NVTX_NAME
#define nvtxNameCudaStreamA HIPIFY_NVTX_NAME
#define nvtxNameCuContextA HIPIFY_NVTX_NAME
#define nvtxNameCuDeviceA HIPIFY_NVTX_NAME
#define nvtxNameCuEventA HIPIFY_NVTX_NAME
#define nvtxNameCuStreamA HIPIFY_NVTX_NAME
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainNameCategoryA(domain, category, name) ((void)(domain), HIPIFY_NVTX_NAME(category, name))
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#ifdef __cplusplus
extern "C++" {
namespace nvtx3 {

inline void mark(const char* message) { nvtxMarkA(message); }

class scoped_range {
 public:
  explicit scoped_range(const char* message = "") { nvtxRangePushA(message); }
  template <class String, class = decltype(String().c_str())>
  explicit scoped_range(const String& message) : scoped_range(message.c_str()) {}
  scoped_range(const scoped_range&) = delete;
  scoped_range& operator=(const scoped_range&) = delete;
  ~scoped_range() { nvtxRangePop(); }
};

}  // namespace nvtx3
}
#define NVTX3_FUNC_RANGE() const ::nvtx3::scoped_range hipify_function_range(__func__)
#endif
#endif
