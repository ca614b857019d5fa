"""One source file, translated, and the command that shows a compiler the translation under the original's name."""

import json
import os
from typing import Literal

from hipify_build._base.findings import Diagnostic
from hipify_build._base.text import encode
from hipify_build._compile import depfiles, repairs
from hipify_build._compile.nvcc import clang
from hipify_build._frontends.nvcc import nvidia
from hipify_build._frontends.nvcc.cache import Cache, digest
from hipify_build._frontends.nvcc.job import Job
from hipify_build._frontends.nvcc.project import Project, find_settings_file
from hipify_build._frontends.nvcc.sources import Sources
from hipify_build._frontends.nvcc.translation import Translator
from hipify_build._frontends.nvcc.unit_macros import COMMON_MACROS, translate_macros
from hipify_build._project.includes import SearchPath
from hipify_build._project.third_party import Ownership
from hipify_build._toolchain.installed_torch import check_for_rocm

Language = Literal["cu", "c++", "c"]

# The project chose its warnings for other compilers.
_LENIENT = (
    "-Wno-unknown-warning-option",
    "-Wno-unused-command-line-argument",
    "-Wno-ignored-optimization-argument",
    "-DROCPRIM_NO_DEPRECATION_WARNINGS",  # hipCUB's own TempStorage sets them off
)
_OLD_STANDARDS = {"-std=c++03", "-std=c++11", "-std=c++14"}
_WARNINGS_AS_ERRORS = ("-Werror", "-pedantic-errors")
# CMake builds and runs these to learn what `native` means. Any answer will do, and the machine may have no GPU.
_GPU_PROBES = ("CMakeCUDACompilerABI.cu", "detect_cuda_compute_capabilities.cu")
_ONE_GPU = """
#define hipifyProbeCount(count) (*(count) = 1, hipSuccess)
#define hipifyProbeProperties(gpu, index) ((gpu)->major = {}, (gpu)->minor = {}, hipSuccess)
"""
_PROBE_RENAMES = (("cudaGetDeviceCount", "hipifyProbeCount"), ("cudaGetDeviceProperties", "hipifyProbeProperties"))


class Unit:
    def __init__(self, job: Job, path: str, language: Language) -> None:
        self._job, self.path, self.language = job, path, language
        self.project = Project(find_settings_file(os.path.dirname(path), ".") or job.stand_in.settings_file)
        self.excluded_by = self.project.treatment(path).excluded_by
        self._is_probe = os.path.basename(path) in _GPU_PROBES
        if self._is_probe:
            settings = self.project.settings
            self.project.settings = settings._replace(options=settings.options._replace(rename=_PROBE_RENAMES))
        translator = Translator(self.project.settings, Cache(job.stand_in.cache_folder))
        given = self._flags(
            (clang.device_unit_flags if language == "cu" else clang.translated_host_unit_flags)(job.line)
        )
        self._clang_flags, self._macro_preamble = translate_macros(given, self.project, translator)
        self._macros_changed = self._clang_flags != given or bool(self._macro_preamble)
        rocm = job.stand_in.rocm
        foreign = [job.stand_in.cache_folder + "/toolkits", *(f"{rocm.root}/{part}" for part in _rocm_parts(rocm.root))]
        self._ownership = Ownership(foreign)
        self.sources = Sources(self.project, translator, _search_path(given), self._ownership)
        if not self.excluded_by:
            self._translate()

    def command(self, *action: str) -> list[str]:
        """`action` says what to make."""
        if self.suits_host_compiler():
            return [self._job.host_compiler, *self._host_flags(), *action, "-x", self.language, self.path]
        flags = [*self._language_flags(), *self._overlay_flags(), *self._given_flags(), *self._toolkit_flags()]
        source = self._job.written("excluded", b"") if self.excluded_by else self.path
        language = "hip" if self.language == "cu" else self.language
        return [self._job.stand_in.rocm.compiler, *flags, *action, "-x", language, source]

    def fingerprint(self) -> str:
        """Changes with all of the project's that the object depends on, in the host's pass or the device's."""
        macros = [flag for flag in clang.grouped(self._clang_flags) if flag[0].startswith(("-D", "-U"))]
        with open(self._job.stand_in.stamp, "rb") as stamp:
            return digest(stamp.read(), [*self.sources.digests.values()], macros, self._language_flags())

    def repair(self, errors: bytes) -> bool:
        """False if none of clang's errors is for something that nvcc would have accepted."""
        texts = repairs.repaired(errors, self.sources.text_of) if self.language == "cu" else {}
        self.sources.replacements |= {os.path.abspath(path): text for path, text in texts.items()}
        return bool(texts)

    def raise_standard(self) -> bool:
        """Some of ROCm's libraries need C++17, where CUDA's did not; but a unit keeps its standard if it can."""
        if _OLD_STANDARDS.isdisjoint(self._clang_flags):
            return False
        flags = ("-std=c++17" if flag in _OLD_STANDARDS else flag for flag in self._clang_flags)
        self._clang_flags = [*flags, "-Wno-dynamic-exception-spec"]
        return True

    def findings(self) -> list[Diagnostic]:
        macros = {macro.partition("=")[0] for macro in clang.values_of(self._clang_flags, "-D")}
        return self.sources.findings(macros)

    def lacks_openmp(self) -> bool:
        return self._uses_openmp() and not self._job.stand_in.openmp_library

    def one_pass(self, side: Literal["host", "device"]) -> list[str]:
        if self.language != "cu":
            return []
        return [f"--cuda-{side}-only", *(f"--no-offload-arch={target}" for target in self._job.targets[1:])]

    def _translate(self) -> None:
        for name in clang.values_of(self._clang_flags, "-include"):
            self.sources.add_forced(name, is_device_unit=self.language == "cu")
        self.sources.add(self.path, "full", is_device_unit=self.language == "cu")
        while self.sources.hides_includes and (hidden := self._hidden_headers()):
            for path in hidden:
                self.sources.add(path, "reached", is_device_unit=False)
        check_for_rocm(self.sources.foreign_headers, False)

    def _hidden_headers(self) -> list[str]:
        """The project's headers that only macros name, as far as they have not been translated."""
        listed = []
        for side in ("host", "device") if self.language == "cu" else ("host",):
            rule = self._job.temporary("hidden.d")
            self._job.attempt(self.command(*self.one_pass(side), "-M", "-MG", "-MT", "x", "-MF", rule), capture=True)
            listed += depfiles.read(rule)
        unseen = (path for path in listed if not self.sources.has_seen(path) and not self._ownership.is_installed(path))
        return [path for path in unseen if os.path.isfile(path) and not path.startswith(self._job.scratch)]

    def suits_host_compiler(self) -> bool:
        """nvcc hands it every host file. Only clang can be shown a translation, but it may have no OpenMP."""
        if self.language == "cu" or self.excluded_by:
            return False
        return self.lacks_openmp() or not (self.sources.replacements or self._macros_changed)

    def _uses_openmp(self) -> bool:
        return self.sources.uses_openmp and "-fopenmp" in self._clang_flags

    def _flags(self, flags: list[str]) -> list[str]:
        flags = [flag for flag in flags if self.language != "c" or not flag.startswith(("-std=c++", "-std=gnu++"))]
        from_settings = [f"-I{folder}" for folder in self.project.include_folders(self.path)]
        return nvidia.redirected(flags, self._job.stand_in.folder) + from_settings

    def _host_flags(self) -> list[str]:
        return [*self._flags(clang.host_unit_flags(self._job.line)), "-isystem", f"{self._job.stand_in.folder}/include"]

    def _language_flags(self) -> list[str]:
        standard = [] if self.language == "c" else ["-std=gnu++17"]
        if self.language != "cu":
            return [*standard, "-fPIC", *_LENIENT]
        gpus = [f"--offload-arch={target}" for target in self._job.targets]
        return [*standard, "-fPIC", *clang.AS_LENIENT_AS_NVCC, *_LENIENT, *gpus, *self._job.stand_in.rocm.flags]

    def _given_flags(self) -> list[str]:
        if self.excluded_by:
            return []
        has_threads = self._uses_openmp() and not self.lacks_openmp()
        dropped = (*_WARNINGS_AS_ERRORS, *(() if has_threads else ("-fopenmp",)))
        macros = [f"-D{name}={value}" for name, value in COMMON_MACROS.items()]
        preamble = self._macro_preamble
        if self._is_probe:
            preamble += _ONE_GPU.format(*divmod(self.project.settings.options.cuda_arch // 10, 10)).encode()
        forced = ["-include", self._job.written("macros.h", preamble)] if preamble else []
        return [*macros, *forced, *(flag for flag in self._clang_flags if flag not in dropped)]

    def _toolkit_flags(self) -> list[str]:
        flags = ["-isystem", f"{self._job.stand_in.folder}/include"]
        if self.language == "cu":
            # nvcc's -O is for the host alone. The identifier would otherwise come from the scratch folder's name.
            identifier = digest(os.path.abspath(self.path), self._job.line.value("output-file"), self._clang_flags)
            flags += ["-Xarch_device", "-O3", f"-cuid={identifier}"]
        return flags

    def _overlay_flags(self) -> list[str]:
        """The compiler reads copies, so the cache may be trimmed while it runs."""
        if not self.sources.replacements:
            return []
        files = [
            {"type": "file", "name": path, "external-contents": self._job.written("source", text)}
            for path, text in self.sources.replacements.items()
        ]
        overlay = json.dumps({"version": 0, "use-external-names": False, "roots": files}, ensure_ascii=False)
        return ["-ivfsoverlay", self._job.written("overlay.yaml", encode(overlay))]


def _search_path(flags: list[str]) -> SearchPath:
    def listed_in(variable: str) -> list[str]:
        return [*filter(None, os.environ.get(variable, "").split(os.pathsep))]

    users = [*clang.values_of(flags, "-I"), *listed_in("CPATH")]
    system = [
        *clang.values_of(flags, "-isystem"),
        *listed_in("CPLUS_INCLUDE_PATH"),
        "/usr/local/include",
        "/usr/include",
    ]
    return SearchPath([*users, *system, *clang.values_of(flags, "-idirafter")], clang.values_of(flags, "-iquote"))


def _rocm_parts(root: str) -> tuple[str, ...]:
    """The folders that hold only ROCm's headers. A distribution's are known by their names instead."""
    return () if root == "/usr" else ("include", "lib/llvm", "llvm")
