// nvrtc.h on ROCm, for C and C++. hipify-nvcc compiles the source. Failing that hipRTC does, with the support headers
// that the program carries.
#ifndef HIPIFY_RTC_H
#define HIPIFY_RTC_H

#include <hip/hiprtc.h>
#include <hipify/rtc/options.h>
#include <hipify/rtc/sources.h>
#include <hipify/rtc/tool.h>
#include <hipify/runtime/versions.h>

typedef struct _nvrtcProgram {
  char *source, *name, *log;
  hipifyTexts headers, header_names, expressions;
  hipifyReply reply;
  hiprtcProgram compiled;  // where there is no reply; made at each compilation, since the options change its text
}* nvrtcProgram;

static inline hiprtcResult nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return HIPRTC_ERROR_INVALID_INPUT;
  *major = HIPIFY_CUDA_VERSION / 1000, *minor = HIPIFY_CUDA_VERSION % 1000 / 10;
  return HIPRTC_SUCCESS;
}

// Any capability can be presented. These are the ones that CUDA 12 lists.
static inline int hipifyListArchs(int* out) {
  const int archs[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};
  if (out) memcpy(out, archs, sizeof archs);
  return sizeof archs / sizeof *archs;
}

static inline hiprtcResult nvrtcGetNumSupportedArchs(int* count) {
  return count ? (*count = hipifyListArchs(NULL), HIPRTC_SUCCESS) : HIPRTC_ERROR_INVALID_INPUT;
}

static inline hiprtcResult nvrtcGetSupportedArchs(int* archs) {
  return archs ? (hipifyListArchs(archs), HIPRTC_SUCCESS) : HIPRTC_ERROR_INVALID_INPUT;
}

static inline hiprtcResult nvrtcCreateProgram(nvrtcProgram* made, const char* source, const char* name, int count,
                                              const char* const* headers, const char* const* header_names) {
  if (!made) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!source || count < 0 || (count && (!headers || !header_names))) return HIPRTC_ERROR_INVALID_INPUT;
  for (int each = 0; each < count; ++each)
    if (!headers[each] || !header_names[each]) return HIPRTC_ERROR_INVALID_INPUT;
  nvrtcProgram program = *made = (nvrtcProgram)calloc(1, sizeof *program);
  if (!program) return HIPRTC_ERROR_OUT_OF_MEMORY;
  hipifyAppend(&program->source, "%s", source);
  hipifyAppend(&program->name, "%s", name && *name ? name : "default_program");
  for (int each = 0; each < count; ++each) {
    hipifyAppend(hipifyNewText(&program->headers), "%s", headers[each]);
    hipifyAppend(hipifyNewText(&program->header_names), "%s", header_names[each]);
  }
  return HIPRTC_SUCCESS;
}

static inline void hipifyForgetCompilation(nvrtcProgram program) {
  if (program->compiled) (void)hiprtcDestroyProgram(&program->compiled);
  free(program->log), free(program->reply.at);
  program->compiled = NULL, program->log = program->reply.at = NULL, program->reply.size = 0;
}

static inline hiprtcResult nvrtcDestroyProgram(nvrtcProgram* handle) {
  if (!handle || !*handle) return HIPRTC_ERROR_INVALID_PROGRAM;
  nvrtcProgram program = *handle;
  hipifyForgetCompilation(program);
  hipifyFreeTexts(&program->headers), hipifyFreeTexts(&program->header_names), hipifyFreeTexts(&program->expressions);
  free(program->source), free(program->name), free(program);
  *handle = NULL;
  return HIPRTC_SUCCESS;
}

static inline hiprtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return HIPRTC_ERROR_INVALID_INPUT;
  if (program->compiled || program->reply.size) return HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  hipifyAppend(hipifyNewText(&program->expressions), "%s", expression);
  return HIPRTC_SUCCESS;
}

// The user's macros come after the prelude, as they come after NVRTC's own declarations.
static inline char* hipifyWholeSource(nvrtcProgram program, const hipifyRtcOptions* options) {
  char* text = NULL;
  hipifyAppend(&text, "#define __CUDA_ARCH__ %d\n#define CUDA_VERSION %d\n#include <%s>\n%s#line 1 \"", options->arch,
               HIPIFY_CUDA_VERSION, "hipify/rtc/prelude.h", options->directives);
  for (const char* letter = program->name; *letter; ++letter)
    hipifyAppend(&text, strchr("\"\\\n", *letter) ? "\\%03o" : "%c", *letter);
  hipifyAppend(&text, "\"\n%s\n%s", program->source, options->is_all_for_device ? HIPIFY_END_OF_DEVICE_CODE : "");
  return text;
}

// Our copy of a toolkit header wins over one that the program supplies, which would be NVIDIA's.
static inline hiprtcResult hipifyCreateCompilation(nvrtcProgram program, const hipifyRtcOptions* options) {
  hipifyTexts texts = {NULL, 0}, names = {NULL, 0};
  for (const char* const* own = hipifyRtcSources(); *own; own += 2)
    hipifyAppend(hipifyNewText(&names), "%s", own[0]), hipifyAppend(hipifyNewText(&texts), "%s", own[1]);
  for (int each = 0; each < program->headers.count; ++each) {
    if (hipifyHasText(&names, program->header_names.at[each])) continue;
    hipifyAppend(hipifyNewText(&names), "%s", program->header_names.at[each]);
    hipifyAppend(hipifyNewText(&texts), "%s\n", program->headers.at[each]);  // hipRTC refuses an empty one
  }
  char* source = hipifyWholeSource(program, options);
  hiprtcResult result = hiprtcCreateProgram(&program->compiled, source, "hipify_program", texts.count,
                                            (const char**)texts.at, (const char**)names.at);
  free(source), hipifyFreeTexts(&texts), hipifyFreeTexts(&names);
  for (int each = 0; result == HIPRTC_SUCCESS && each < program->expressions.count; ++each)
    result = hiprtcAddNameExpression(program->compiled, program->expressions.at[each]);
  return result;
}

static inline hipifyReply hipifyCompileByTool(nvrtcProgram program, const hipifyRtcOptions* options, char** log) {
  hipifyTexts request = {NULL, 0};
  hipifyAddField(&request, "version", "1");
  hipifyAppend(hipifyNewText(&request), "arch=%d", options->arch);
  hipifyAddCurrentGpu(&request);
  hipifyAddFields(&request, "flag", &options->flags);
  hipifyAddField(&request, "name", program->name);
  hipifyAddField(&request, "before", options->directives);
  hipifyAddField(&request, "source", program->source);
  hipifyAddField(&request, "after", options->is_all_for_device ? HIPIFY_END_OF_DEVICE_CODE : "");
  hipifyAddFields(&request, "header-name", &program->header_names);
  hipifyAddFields(&request, "header", &program->headers);
  hipifyAddFields(&request, "expression", &program->expressions);
  const hipifyReply reply = hipifyAskTool(&request, log);
  hipifyFreeTexts(&request);
  return reply;
}

static inline hiprtcResult hipifyCompileByHipRtc(nvrtcProgram program, const hipifyRtcOptions* options, char** log) {
  size_t size = 0;
  hiprtcResult result = hipifyCreateCompilation(program, options);
  if (result != HIPRTC_SUCCESS) return result;
  result = hiprtcCompileProgram(program->compiled, options->flags.count, (const char**)options->flags.at);
  if (!hiprtcGetProgramLogSize(program->compiled, &size) && size && (*log = (char*)calloc(size + 1, 1)))
    (void)hiprtcGetProgramLog(program->compiled, *log);
  return result;
}

static inline hiprtcResult hipifyCompileSomehow(nvrtcProgram program, const hipifyRtcOptions* options) {
  char *from_tool = NULL, *from_hiprtc = NULL;
  program->reply = hipifyCompileByTool(program, options, &from_tool);
  const hiprtcResult result =
      program->reply.size ? HIPRTC_SUCCESS : hipifyCompileByHipRtc(program, options, &from_hiprtc);
  hipifyAppend(&program->log, "%s", from_tool ? from_tool : "");
  if (!program->reply.at || (!program->reply.size && result == HIPRTC_SUCCESS))
    hipifyAppend(
        &program->log,
        "hipify-build: hipify-nvcc %s, so hipRTC is used. It does not translate inline PTX, and of the "
        "toolkit's headers it has only " HIPIFY_RTC_HEADER_NAMES
        ". Threads of a wavefront that wait for "
        "one another may hang or go wrong, and shifts and casts that are out of range give other results.\n%s",
        program->reply.at ? "could not compile this" : "did not run (put it on PATH, or name it in HIPIFY_NVCC)",
        from_hiprtc ? from_hiprtc : "");
  free(from_tool), free(from_hiprtc);
  return result;
}

static inline hiprtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* given) {
  hipifyRtcOptions options;
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (count < 0 || (count && !given)) return HIPRTC_ERROR_INVALID_INPUT;
  hipifyForgetCompilation(program);
  const int is_valid = hipifyReadRtcOptions(&options, program->name, count, given, &program->log);
  const hiprtcResult result = is_valid ? hipifyCompileSomehow(program, &options) : HIPRTC_ERROR_INVALID_OPTION;
  free(options.directives), hipifyFreeTexts(&options.flags);
  return result;
}

static inline hiprtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  if (!program || !size) return program ? HIPRTC_ERROR_INVALID_INPUT : HIPRTC_ERROR_INVALID_PROGRAM;
  *size = (program->log ? strlen(program->log) : 0) + 1;
  return HIPRTC_SUCCESS;
}

static inline hiprtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  if (!program || !log) return program ? HIPRTC_ERROR_INVALID_INPUT : HIPRTC_ERROR_INVALID_PROGRAM;
  strcpy(log, program->log ? program->log : "");
  return HIPRTC_SUCCESS;
}

// The code follows the last name.
static inline const char* hipifyAfterNames(nvrtcProgram program, int count) {
  const char* at = program->reply.at;
  while (count--) at += strlen(at) + 1;
  return at;
}

static inline hiprtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !name) return HIPRTC_ERROR_INVALID_INPUT;
  if (program->compiled) return hiprtcGetLoweredName(program->compiled, expression, name);
  if (!program->reply.size) return HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  for (int each = 0; each < program->expressions.count; ++each)
    if (!strcmp(program->expressions.at[each], expression))
      return *name = hipifyAfterNames(program, each), HIPRTC_SUCCESS;
  return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

// Either output is what the driver loads, which on ROCm is a code object.
static inline hiprtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  if (!program || !(program->compiled || program->reply.size)) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!size) return HIPRTC_ERROR_INVALID_INPUT;
  if (program->compiled) return hiprtcGetCodeSize(program->compiled, size);
  *size = program->reply.size - (size_t)(hipifyAfterNames(program, program->expressions.count) - program->reply.at);
  return HIPRTC_SUCCESS;
}

static inline hiprtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) {
  size_t size = 0;
  const hiprtcResult result = nvrtcGetCUBINSize(program, code ? &size : NULL);
  if (result != HIPRTC_SUCCESS) return result;
  if (program->compiled) return hiprtcGetCode(program->compiled, code);
  memcpy(code, program->reply.at + program->reply.size - size, size);
  return HIPRTC_SUCCESS;
}

static inline hiprtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) {
  return nvrtcGetCUBINSize(program, size);
}
static inline hiprtcResult nvrtcGetPTX(nvrtcProgram program, char* code) { return nvrtcGetCUBIN(program, code); }

#endif
