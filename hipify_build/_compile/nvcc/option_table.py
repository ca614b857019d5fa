"""Every option of nvcc 11 to 13: its two spellings, the value that it takes, and what clang is told instead."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from hipify_build._compile.command import RELOCATABLE

# nothing: a switch.   word, number: one value, and the last given wins.   The rest are lists, split at commas:
# list: a backslash escapes, and quotes stay.   paths: quotes go, and a backslash is ordinary.
# flags: a list whose items a shell then splits.
Takes = Literal["nothing", "word", "number", "list", "paths", "flags"]

_FLUSH = "-fgpu-flush-denormals-to-zero"
_PER_THREAD = (
    "-fgpu-default-stream=per-thread -DHIP_API_PER_THREAD_DEFAULT_STREAM -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"
)
_STANDARDS = {f"c++{year}": f"-std=c++{year}" for year in ("03", "11", "14", "17", "20", "23")}
_WARNINGS = {
    "reorder": "-Werror=reorder",
    "deprecated-declarations": "-Werror=deprecated-declarations",
    "all-warnings": "",  # code that is clean under nvcc need not be so under clang
    "cross-execution-space-call": "",
    "default-stream-launch": "",
    "ext-lambda-captures-this": "",
    "missing-launch-bounds": "",
}


class Option(NamedTuple):
    """`clang` holds the flags for each value, with {} for it; as a table, it also lists the values allowed."""

    name: str  # after two dashes
    short: str  # after one
    takes: Takes = "nothing"
    clang: str | Mapping[str, str] = ""
    yields_to: tuple[str, ...] = ()  # it has no effect beside these, whatever their order
    regardless: str = ""  # a flag that it keeps even then


# What to make. Of several, the earliest here wins.
PHASES = (
    Option("generate-dependencies", "M"),
    Option("generate-nonsystem-dependencies", "MM"),
    Option("preprocess", "E"),
    Option("ptx", "ptx"),
    Option("cubin", "cubin"),
    Option("fatbin", "fatbin"),
    Option("device-c", "dc", clang=RELOCATABLE),
    Option("device-w", "dw"),
    Option("compile", "c"),
    Option("device-link", "dlink"),
    Option("lib", "lib"),
    Option("run", "run"),
    Option("link", "link"),
)
# They steer the driver, and are no compiler's flags.
DRIVING = (
    Option("output-file", "o", "word"),
    Option("output-directory", "odir", "word"),
    Option("generate-dependencies-with-compile", "MD"),
    Option("generate-nonsystem-dependencies-with-compile", "MMD"),
    Option("dependency-output", "MF", "word"),
    Option("dependency-target-name", "MT", "word"),
    Option("generate-dependency-targets", "MP"),
    Option("x", "x", "word", {"c": "", "c++": "", "cu": ""}),
    Option("compiler-bindir", "ccbin", "word"),
    Option("archiver-binary", "arbin", "word"),
    Option("archive-options", "Xarchive", "flags"),
    Option("cudart", "cudart", "word", {"none": "", "shared": "", "static": "", "hybrid": ""}),
    Option("no-device-link", "nodlink"),
    Option("forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"),
    Option("forward-unknown-to-host-linker", "forward-unknown-to-host-linker"),
    Option("forward-unknown-opts", "forward-unknown-opts"),
    Option("options-file", "optf", "paths"),
    Option("run-args", "run-args", "flags"),
    Option("fdevice-syntax-only", "fdevice-syntax-only"),
    Option("keep", "keep"),
    Option("keep-dir", "keep-dir", "word"),
    Option("save-temps", "save-temps"),
    Option("dryrun", "dryrun"),
    Option("verbose", "v"),
    Option("list-gpu-arch", "arch-ls"),
    Option("list-gpu-code", "code-ls"),
    Option("version", "V"),
    Option("help", "h"),
)
# Any compiler takes the flags for these.
COMMON = (
    Option("define-macro", "D", "list", "-D{}"),
    Option("undefine-macro", "U", "list", "-U{}"),
    Option("include-path", "I", "paths", "-I{}"),
    Option("system-include", "isystem", "paths", "-isystem {}"),
    Option("pre-include", "include", "paths", "-include {}"),
    Option("std", "std", "word", _STANDARDS),
    Option("optimize", "O", "number", "-O{}"),
    Option("debug", "g", clang="-g"),
    Option("profile", "pg", clang="-pg"),
    Option("no-exceptions", "noeh", clang="-fno-exceptions"),
    Option("ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "number", "-ftemplate-backtrace-limit={}"),
    Option("ftemplate-depth", "ftemplate-depth", "number", "-ftemplate-depth={}"),
    Option("disable-warnings", "w", clang="-w"),
    Option("Wreorder", "Wreorder", clang="-Wreorder"),
    Option("Wno-deprecated-declarations", "Wno-deprecated-declarations", clang="-Wno-deprecated-declarations"),
    Option("compiler-options", "Xcompiler", "flags", "{}"),
)
DEVICE = (
    Option("relocatable-device-code", "rdc", "word", {"true": RELOCATABLE, "false": ""}),
    Option("device-debug", "G", clang="-g"),
    Option("generate-line-info", "lineinfo", clang="-gline-tables-only", yields_to=("debug", "device-debug")),
    Option("use_fast_math", "use_fast_math", clang=_FLUSH, yields_to=("ftz",), regardless="-DHIPIFY_FAST_MATH"),
    Option("use-fast-math", "use-fast-math", clang=_FLUSH, yields_to=("ftz",), regardless="-DHIPIFY_FAST_MATH"),
    Option("ftz", "ftz", "word", {"true": _FLUSH, "false": "-fno-gpu-flush-denormals-to-zero"}),
    Option("prec-div", "prec-div", "word", {"true": "-DHIPIFY_PRECISE_DIVISION", "false": ""}),
    Option("prec-sqrt", "prec-sqrt", "word", {"true": "-DHIPIFY_PRECISE_ROOTS", "false": ""}),
    Option("fmad", "fmad", "word", {"true": "", "false": "-ffp-contract=off"}),
    Option("default-stream", "default-stream", "word", {"legacy": "", "null": "", "per-thread": _PER_THREAD}),
    Option("Werror", "Werror", "list", _WARNINGS),
)
LINKING = (
    Option("library", "l", "paths", "-l{}"),
    Option("library-path", "L", "paths", "-L{}"),
    Option("linker-options", "Xlinker", "flags", "-Xlinker {}"),
    Option("shared", "shared", clang="-shared"),
    Option("relocatable-link", "r", clang="-r"),
)
# They tune or describe NVIDIA's code, or ask for what clang does anyway.
WITHOUT_EFFECT = (
    Option("gpu-architecture", "arch", "word"),
    Option("gpu-code", "code", "list"),
    Option("generate-code", "gencode", "list"),
    Option("ptxas-options", "Xptxas", "list"),
    Option("nvlink-options", "Xnvlink", "list"),
    Option("cudafe-options", "Xcudafe", "list"),
    Option("cicc-options", "Xcicc", "list"),
    Option("fatbin-options", "Xfatbin", "list"),
    Option("maxrregcount", "maxrregcount", "word"),
    Option("machine", "m", "word", {"64": ""}),
    Option("m64", "m64"),
    Option("expt-relaxed-constexpr", "expt-relaxed-constexpr"),
    Option("expt-extended-lambda", "expt-extended-lambda"),
    Option("extended-lambda", "extended-lambda"),
    Option("no-host-device-initializer-list", "nohdinitlist"),
    Option("no-host-device-move-forward", "nohdmoveforward"),
    Option("allow-unsupported-compiler", "allow-unsupported-compiler"),
    Option("cudadevrt", "cudadevrt", "word"),
    Option("libdevice-directory", "ldir", "word"),
    Option("target-directory", "target-dir", "word"),
    Option("dont-use-profile", "noprof"),
    Option("use-local-env", "use-local-env"),
    Option("force-cl-env-setup", "force-cl-env-setup"),
    Option("input-drive-prefix", "idp", "word"),
    Option("dependency-drive-prefix", "ddp", "word"),
    Option("drive-prefix", "dp", "word"),
    Option("objdir-as-tempdir", "objtemp"),
    Option("time", "time", "word"),
    Option("fdevice-time-trace", "fdevice-time-trace", "word"),
    Option("threads", "t", "number"),
    Option("jobserver", "jobserver"),
    Option("split-compile", "split-compile", "number"),
    Option("split-compile-extended", "split-compile-extended", "number"),
    Option("Ofast-compile", "Ofc", "word"),
    Option("dopt", "dopt", "word"),
    Option("dlink-time-opt", "dlto"),
    Option("lto", "lto"),
    Option("gen-opt-lto", "gen-opt-lto"),
    Option("optimization-info", "opt-info", "list"),
    Option("extra-device-vectorization", "extra-device-vectorization"),
    Option("jump-table-density", "jtd", "word"),
    Option("restrict", "restrict"),
    Option("entries", "e", "list"),
    Option("keep-device-functions", "keep-device-functions"),
    Option("extensible-whole-program", "ewp"),
    Option("relocatable-ptx", "reloc-ptx"),
    Option("source-in-ptx", "src-in-ptx"),
    Option("resource-usage", "res-usage"),
    Option("no-compress", "no-compress"),
    Option("compress-mode", "compress-mode", "word"),
    Option("frandom-seed", "frandom-seed", "word"),
    Option("static-global-template-stub", "static-global-template-stub", "word"),
    Option("device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", "word"),
    Option("device-stack-protector", "device-stack-protector", "word"),
    Option("display-error-number", "err-no"),
    Option("no-display-error-number", "no-err-no"),
    Option("brief-diagnostics", "brief-diag", "word"),
    Option("diag-error", "diag-error", "list"),
    Option("diag-suppress", "diag-suppress", "list"),
    Option("diag-warn", "diag-warn", "list"),
    Option("Wdefault-stream-launch", "Wdefault-stream-launch"),
    Option("Wext-lambda-captures-this", "Wext-lambda-captures-this"),
    Option("Wmissing-launch-bounds", "Wmissing-launch-bounds"),
    Option("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"),
)
# ROCm has nothing like them, and to drop one would give something other than what was asked for.
REFUSED = (
    Option("cuda", "cuda"),
    Option("optix-ir", "optix-ir"),
    Option("ltoir", "ltoir"),
    Option("clean-targets", "clean"),
    Option("no-align-double", "no-align-double"),
    Option("qpp-config", "qpp-config", "word"),
    Option("compile-as-tools-patch", "astoolspatch"),
    Option("host-linker-script", "hls", "word"),
    Option("augment-host-linker-script", "aug-hls"),
    Option("sanitize", "sanitize", "word"),
)

_ALL = (*PHASES, *DRIVING, *COMMON, *DEVICE, *LINKING, *WITHOUT_EFFECT, *REFUSED)
BY_SPELLING = {spelling: option for option in _ALL for spelling in (f"--{option.name}", f"-{option.short}")}
JOINABLE = ("-D", "-U", "-I", "-L", "-l", "-O", "-m", "-t")  # the value may follow with nothing between
