// Has hipify-nvcc compile source at run time, where it can be found. _frontends/nvcc/run_time.py is the other end.
#ifndef HIPIFY_RTC_TOOL_H
#define HIPIFY_RTC_TOOL_H

#include <hip/hip_runtime_api.h>
#include <hipify/rtc/texts.h>
#if __has_include(<hipify/toolkit/nvcc.h>)
#include <hipify/toolkit/nvcc.h>
#endif

#define HIPIFY_SPELT(name) #name
#define HIPIFY_LINKED_IF_THERE(name) __attribute__((weakref(HIPIFY_SPELT(name))))

#ifdef __cplusplus
extern "C" {
#endif
char* hipifyMakeUniqueFolder(char* pattern) __asm__("mkdtemp");  // strict C's headers hide it
// A program may link NVRTC without the runtime.
static hipError_t hipifyCurrentGpu(int*) HIPIFY_LINKED_IF_THERE(hipGetDevice);
static hipError_t hipifyDescribeGpu(hipDeviceProp_t*, int) HIPIFY_LINKED_IF_THERE(hipGetDeviceProperties);
#ifdef __cplusplus
}
#endif

typedef struct hipifyBytes {
  char* at;  // a zero follows the last
  size_t size;
} hipifyBytes;

// The code, and ahead of it a lowered name for each expression, each with a zero after it.
typedef hipifyBytes hipifyReply;

static inline void hipifyAddField(hipifyTexts* request, const char* key, const char* value) {
  hipifyAppend(hipifyNewText(request), "%s=%s", key, value ? value : "");
}

static inline void hipifyAddFields(hipifyTexts* request, const char* key, const hipifyTexts* values) {
  for (int each = 0; each < values->count; ++each) hipifyAddField(request, key, values->at[each]);
}

static inline void hipifyAddCurrentGpu(hipifyTexts* request) {
  hipDeviceProp_t gpu;
  int index;
  if (hipifyCurrentGpu && hipifyDescribeGpu && !hipifyCurrentGpu(&index) && !hipifyDescribeGpu(&gpu, index))
    hipifyAddField(request, "gpu", gpu.gcnArchName);
}

static inline void hipifyAppendForShell(char** command, const char* before, const char* word, const char* after) {
  hipifyAppend(command, "%s'", before);
  for (; *word; ++word) hipifyAppend(command, *word == '\'' ? "'\\'%c" : "%c", *word);
  hipifyAppend(command, "'%s", after);
}

// The toolkit that built the program is run only if it is this user's, since on another machine anyone may own its path.
static inline void hipifyRunTool(const char* folder) {
  const char* chosen = getenv("HIPIFY_NVCC");
  char* command = NULL;
  hipifyAppendForShell(&command, "tool=", chosen ? chosen : "hipify-nvcc", "; ");
#ifdef HIPIFY_TOOLKIT_NVCC
  if (!chosen) hipifyAppendForShell(&command, "own=", HIPIFY_TOOLKIT_NVCC, "; [ -O \"$own\" ] && tool=$own; ");
#endif
  hipifyAppendForShell(&command, "folder=", folder, "; \"$tool\" --nvrtc \"$folder\" </dev/null >\"$folder/log\" 2>&1");
  const int status = system(command);  // the reply says more, and comes even where SIGCHLD is ignored
  (void)status;
  free(command);
}

static inline FILE* hipifyOpenIn(const char* folder, const char* name, const char* mode) {
  char* path = NULL;
  hipifyAppend(&path, "%s/%s", folder, name);
  FILE* file = fopen(path, mode);
  if (*mode == 'r') remove(path);
  free(path);
  return file;
}

// Removes the file. The result is null if there was none.
static inline hipifyBytes hipifyTakeFile(const char* folder, const char* name) {
  hipifyBytes bytes = {NULL, 0};
  FILE* file = hipifyOpenIn(folder, name, "rb");
  if (!file) return bytes;
  const size_t size = fseek(file, 0, SEEK_END) ? 0 : (size_t)ftell(file);
  rewind(file);
  bytes.at = (char*)hipifyResized(NULL, size + 1);
  bytes.at[bytes.size = fread(bytes.at, 1, size, file)] = 0;
  fclose(file);
  return bytes;
}

// The reply is null if the tool did not run, and empty if the source did not compile.
static inline hipifyReply hipifyAskTool(const hipifyTexts* request, char** log) {
  hipifyReply reply = {NULL, 0};
  const char* temporary = getenv("TMPDIR");
  char* folder = NULL;
  hipifyAppend(&folder, "%s/hipify-nvrtc-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  FILE* file = hipifyMakeUniqueFolder(folder) ? hipifyOpenIn(folder, "request", "wb") : NULL;
  if (file) {
    for (int each = 0; each < request->count; ++each) fwrite(request->at[each], 1, strlen(request->at[each]) + 1, file);
    const int is_written = !ferror(file);
    if (!fclose(file) && is_written) hipifyRunTool(folder);
    reply = hipifyTakeFile(folder, "reply"), *log = hipifyTakeFile(folder, "log").at;
    free(hipifyTakeFile(folder, "request").at), remove(folder);
  } else {
    hipifyAppend(log, "cannot write in %s; set TMPDIR to a folder that can be written\n", folder);
  }
  free(folder);
  return reply;
}

#endif
