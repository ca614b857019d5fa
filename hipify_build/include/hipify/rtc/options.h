// NVRTC's options, as flags for hipRTC and lines to put before the source.
#ifndef HIPIFY_RTC_OPTIONS_H
#define HIPIFY_RTC_OPTIONS_H

#include <hipify/rtc/texts.h>

#define HIPIFY_END_OF_DEVICE_CODE "#pragma clang force_cuda_host_device end\n"

typedef struct hipifyRtcOptions {
  hipifyTexts flags, included;
  char* directives;
  int arch, is_all_for_device, is_fast, skips_source_folder;
  int flushes;  // negative if no option says
} hipifyRtcOptions;

enum hipifyRtcEffect {
  hipifyRtcArch,
  hipifyRtcDefine,
  hipifyRtcUndefine,
  hipifyRtcFolder,
  hipifyRtcInclude,
  hipifyRtcStandard,
  hipifyRtcFlush,
  hipifyRtcFuse,
  hipifyRtcPreciseDivision,
  hipifyRtcPreciseRoots,
  hipifyRtcIgnoredValue,
  // Those from here on take no value.
  hipifyRtcFast,
  hipifyRtcAllForDevice,
  hipifyRtcNoSourceFolder,
  hipifyRtcQuiet,
  hipifyRtcIgnored
};

typedef struct hipifyRtcOption {
  const char *name, *short_name;
  enum hipifyRtcEffect effect;
} hipifyRtcOption;

// What follows the name in `word`; null if the word is another option. One letter may run on into its value.
static inline const char* hipifyAfterName(const char* word, const char* name, int has_value) {
  const size_t length = strlen(name);
  if (strncmp(word, name, length)) return NULL;
  if (!word[length]) return word + length;
  const size_t gap = strspn(word + length, "= ");
  return has_value && (gap || length == 2) ? word + length + gap : NULL;
}

// The ignored ones only tune NVIDIA's code or its diagnostics, or permit what is done anyway.
static inline const hipifyRtcOption* hipifyFindRtcOption(const char* word, const char** value) {
  static const hipifyRtcOption known[] = {
      {"--gpu-architecture", "-arch", hipifyRtcArch},
      {"--define-macro", "-D", hipifyRtcDefine},
      {"--undefine-macro", "-U", hipifyRtcUndefine},
      {"--include-path", "-I", hipifyRtcFolder},
      {"--pre-include", "-include", hipifyRtcInclude},
      {"--std", "-std", hipifyRtcStandard},
      {"--ftz", "-ftz", hipifyRtcFlush},
      {"--fmad", "-fmad", hipifyRtcFuse},
      {"--use_fast_math", "-use_fast_math", hipifyRtcFast},
      {"--device-as-default-execution-space", "-default-device", hipifyRtcAllForDevice},
      {"--no-source-include", "-no-source-include", hipifyRtcNoSourceFolder},
      {"--disable-warnings", "-w", hipifyRtcQuiet},
      {"--builtin-initializer-list", "-builtin-initializer-list", hipifyRtcIgnoredValue},
      {"--builtin-move-forward", "-builtin-move-forward", hipifyRtcIgnoredValue},
      {"--diag-error", "-diag-error", hipifyRtcIgnoredValue},
      {"--diag-suppress", "-diag-suppress", hipifyRtcIgnoredValue},
      {"--diag-warn", "-diag-warn", hipifyRtcIgnoredValue},
      {"--dopt", "-dopt", hipifyRtcIgnoredValue},
      {"--maxrregcount", "-maxrregcount", hipifyRtcIgnoredValue},
      {"--modify-stack-limit", "-modify-stack-limit", hipifyRtcIgnoredValue},
      {"--Ofast-compile", "-Ofc", hipifyRtcIgnoredValue},
      {"--prec-div", "-prec-div", hipifyRtcPreciseDivision},
      {"--prec-sqrt", "-prec-sqrt", hipifyRtcPreciseRoots},
      {"--ptxas-options", "-Xptxas", hipifyRtcIgnoredValue},
      {"--relocatable-device-code", "-rdc", hipifyRtcIgnoredValue},
      {"--split-compile", "-split-compile", hipifyRtcIgnoredValue},
      {"--device-c", "-dc", hipifyRtcIgnored},
      {"--device-debug", "-G", hipifyRtcIgnored},
      {"--device-int128", "-device-int128", hipifyRtcIgnored},
      {"--device-w", "-dw", hipifyRtcIgnored},
      {"--display-error-number", "-err-no", hipifyRtcIgnored},
      {"--extensible-whole-program", "-ewp", hipifyRtcIgnored},
      {"--extra-device-vectorization", "-extra-device-vectorization", hipifyRtcIgnored},
      {"--generate-line-info", "-lineinfo", hipifyRtcIgnored},
      {"--minimal", "-minimal", hipifyRtcIgnored},
      {"--no-display-error-number", "-no-err-no", hipifyRtcIgnored},
      {"--pch", "-pch", hipifyRtcIgnored},
      {"--restrict", "-restrict", hipifyRtcIgnored},
  };
  for (const hipifyRtcOption* each = known; each < known + sizeof known / sizeof *known; ++each) {
    const int has_value = each->effect < hipifyRtcFast;
    if ((*value = hipifyAfterName(word, each->name, has_value))) return each;
    if ((*value = hipifyAfterName(word, each->short_name, has_value))) return each;
  }
  return NULL;
}

// The code is for the current GPU, whatever capability it presents. One of AMD's names chooses another GPU.
static inline int hipifySetRtcArch(hipifyRtcOptions* options, const char* value) {
  if (!strncmp(value, "gfx", 3)) return hipifyAppend(hipifyNewText(&options->flags), "--offload-arch=%s", value), 1;
  if (sscanf(value, "sm_%3d", &options->arch) != 1 && sscanf(value, "compute_%3d", &options->arch) != 1) return 0;
  return options->arch *= 10;
}

// False if the value is not one that the option takes.
static inline int hipifyApplyRtcOption(hipifyRtcOptions* options, enum hipifyRtcEffect effect, const char* value) {
  const int is_true = !strcmp(value, "true"), is_boolean = is_true || !strcmp(value, "false");
  const int name_length = (int)strcspn(value, "=");
  char** lines = &options->directives;
  switch (effect) {
    case hipifyRtcArch: return hipifySetRtcArch(options, value);
    case hipifyRtcDefine:
      hipifyAppend(lines, "#undef %.*s\n#define %.*s %s\n", (int)strcspn(value, "=("), value, name_length, value,
                   value[name_length] ? value + name_length + 1 : "1");
      return 1;
    case hipifyRtcUndefine: return hipifyAppend(lines, "#undef %s\n", value), 1;
    case hipifyRtcInclude: return hipifyAppend(hipifyNewText(&options->included), "#include \"%s\"\n", value), 1;
    case hipifyRtcFolder: return hipifyAppend(hipifyNewText(&options->flags), "-I%s", value), 1;
    case hipifyRtcStandard:  // the support headers need C++14
      if (!strcmp(value, "c++03") || !strcmp(value, "c++11")) value = "c++14";
      return hipifyAppend(hipifyNewText(&options->flags), "-std=%s", value), !strncmp(value, "c++", 3);
    case hipifyRtcFlush: return options->flushes = is_true, is_boolean;
    case hipifyRtcFuse:
      if (!is_true) hipifyAppend(hipifyNewText(&options->flags), "-ffp-contract=off");
      return is_boolean;
    case hipifyRtcPreciseDivision:
      if (is_true) hipifyAppend(hipifyNewText(&options->flags), "-DHIPIFY_PRECISE_DIVISION");
      return is_boolean;
    case hipifyRtcPreciseRoots:
      if (is_true) hipifyAppend(hipifyNewText(&options->flags), "-DHIPIFY_PRECISE_ROOTS");
      return is_boolean;
    case hipifyRtcFast: hipifyAppend(hipifyNewText(&options->flags), "-DHIPIFY_FAST_MATH"); return options->is_fast = 1;
    case hipifyRtcAllForDevice: return options->is_all_for_device = 1;
    case hipifyRtcNoSourceFolder: return options->skips_source_folder = 1;
    case hipifyRtcQuiet: return hipifyAppend(hipifyNewText(&options->flags), "-w"), 1;
    case hipifyRtcIgnoredValue:
    case hipifyRtcIgnored: break;
  }
  return 1;
}

// What depends on all of the options, whatever their order.
static inline void hipifyFinishRtcOptions(hipifyRtcOptions* options, const char* source_name) {
  const char* slash = strrchr(source_name, '/');
  if (!options->skips_source_folder)
    hipifyAppend(hipifyNewText(&options->flags), "-iquote%.*s.", slash ? (int)(slash + 1 - source_name) : 0,
                 source_name);
  if (options->flushes < 0 ? options->is_fast : options->flushes)
    hipifyAppend(hipifyNewText(&options->flags), "-fgpu-flush-denormals-to-zero");
  if (options->is_all_for_device) hipifyAppend(&options->directives, "#pragma clang force_cuda_host_device begin\n");
  for (int each = 0; each < options->included.count; ++each)
    hipifyAppend(&options->directives, "%s", options->included.at[each]);
  hipifyFreeTexts(&options->included);
}

// False, with the reason in the log, if an option cannot be kept.
static inline int hipifyReadRtcOptions(hipifyRtcOptions* options, const char* source_name, int count,
                                       const char* const* words, char** log) {
  const int default_arch = 800;
  int is_valid = 1;
  memset(options, 0, sizeof *options);
  options->arch = default_arch, options->flushes = -1;
  hipifyAppend(&options->directives, "#line 1 \"the options\"\n");
  hipifyAppend(hipifyNewText(&options->flags), "-std=c++17");
  hipifyAppend(hipifyNewText(&options->flags), "-fno-strict-aliasing");  // NVIDIA's compiler assumes none
  for (int each = 0; each < count; ++each) {
    const char *word = words[each] ? words[each] + strspn(words[each], " ") : "", *value;
    const hipifyRtcOption* option = hipifyFindRtcOption(word, &value);
    const int needs_value = option && option->effect < hipifyRtcFast;
    if (needs_value && !*value && each + 1 < count && words[each + 1]) value = words[++each];
    if (!strncmp(word, "--offload-arch=", strlen("--offload-arch="))) {
      hipifyAppend(hipifyNewText(&options->flags), "%s", word);
    } else if (option ? (needs_value && !*value) || !hipifyApplyRtcOption(options, option->effect, value) : *word) {
      hipifyAppend(log, "hipify-build: NVRTC's option %s %s; change it, or leave it out under USE_ROCM\n", word,
                   option ? "lacks a valid value" : "is unknown, or has no equivalent on ROCm");
      is_valid = 0;
    }
  }
  hipifyFinishRtcOptions(options, source_name);
  return is_valid;
}

#endif
