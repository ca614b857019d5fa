"""One source file, translated, and shown to a compiler under the original's name."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from hipify_build._base.cache import Cache, digest
from hipify_build._base.identity import located
from hipify_build._base.patterns import deferred
from hipify_build._compile import depfiles
from hipify_build._compile import unit as clang_unit
from hipify_build._compile.command import Input, grouped, values_of, with_response_files
from hipify_build._compile.command_macros import translate_macros
from hipify_build._compile.meaning import from_environment
from hipify_build._frontends.nvcc import cuda_build, nvidia
from hipify_build._frontends.nvcc.job import Job
from hipify_build._frontends.nvcc.project import Project, find_settings_file
from hipify_build._frontends.nvcc.search import Searches, without_ignored_folders
from hipify_build._frontends.nvcc.sources import Sources
from hipify_build._frontends.nvcc.stand_in_toolkit import COMMON_MACROS
from hipify_build._project.options_header import general_options
from hipify_build._project.third_party import Ownership
from hipify_build._project.translation import Translator
from hipify_build._toolchain.installed_torch import check_for_rocm

Language = Literal["cu", "c++", "c"]

_WARNINGS_AS_ERRORS = ("-Werror", "-pedantic-errors")
# CMake builds and runs these to learn what `native` means. Any answer will do, and the machine may have no GPU.
_GPU_PROBES = ("CMakeCUDACompilerABI.cu", "detect_cuda_compute_capabilities.cu")
_ONE_GPU = (
    "-DhipifyProbeCount(count)=(*(count) = 1, hipSuccess)",
    "-DhipifyProbeProperties(gpu,index)=((gpu)->major = {}, (gpu)->minor = {}, hipSuccess)",
)
_PROBE_RENAMES = (("cudaGetDeviceCount", "hipifyProbeCount"), ("cudaGetDeviceProperties", "hipifyProbeProperties"))
_ESCAPE = deferred(r'\\([\\"])')


class _UntranslatedError(Exception):
    """The compiler has read a header that needed translating, and that now is translated."""


class Unit:
    def __init__(self, job: Job, path: str, language: Language) -> None:
        self._job, self.path, self.language = job, path, language
        self.project = Project(find_settings_file(os.path.dirname(path), ".") or job.stand_in.settings_file)
        self.project.settings = cuda_build.settings_for(self.project, path, job.request.device_flags, job.stand_in)
        self.excluded_by = self.project.treatment(path).excluded_by
        self._is_probe = os.path.basename(path) in _GPU_PROBES
        if self._is_probe:
            settings = self.project.settings
            self.project.settings = settings._replace(options=settings.options._replace(rename=_PROBE_RENAMES))
        kept = self._kept = Cache(job.stand_in.cache_folder)
        translator = Translator(self.project.settings, kept)
        asked = job.request
        given = self._flags(asked.device_flags if language == "cu" else asked.translated_host_flags)
        given = without_ignored_folders(given)
        self._clang_flags = translate_macros(given, general_options(self.project.settings), translator)
        self._macros_changed = self._clang_flags != given
        # nvcc names its own headers with -I, and so ahead of any -isystem folder.
        searched = [*given, f"-I{job.stand_in.folder}/include"]
        searches = Searches("c" if language == "c" else "c++", searched, kept, job.workspace)
        self.ownership = self._ownership(searches)
        self.sources = Sources(self.project, translator, searches.path_of(job.stand_in.rocm.compiler), self.ownership)
        self._macro_files: list[str] = []
        if self.excluded_by:
            self.sources.replacements[path] = b""
        else:
            self._translate(given)

    def build(self, action: Sequence[str]) -> None:
        """`action` says what to make. The compiler starts again if it reads a file that should have been translated."""
        said, read = self._job.workspace.messages, [*self.sources.read]
        while True:
            with suppress(_UntranslatedError):
                return self._run_host_compiler(action) if self.suits_host_compiler() else self._run_clang(action)
            # The untranslated file may have included others than its translation does.
            self._job.workspace.messages, self.sources.read = said, dict.fromkeys(read)

    def fingerprint(self) -> str:
        """Changes with what the object depends on, other than the text that the preprocessor gives."""
        macros = [flag for flag in grouped(self._clang_flags) if flag[0].startswith(("-D", "-U"))]
        findings = [each[2:] for each in self.sources.findings()]
        with open(self._job.stand_in.stamp, "rb") as stamp:
            return digest(stamp.read(), findings, macros, self._target_flags(), from_environment())

    def lacks_openmp(self) -> bool:
        return self._uses_openmp() and not self._job.stand_in.openmp_library

    @property
    def passes(self) -> list[list[str]]:
        """The flags that choose each pass alone, the device's first."""
        if self.language != "cu":
            return [[]]
        others = [f"--no-offload-arch={target}" for target in self._job.targets[1:]]
        return [["--cuda-device-only", *others], ["--cuda-host-only", *others]]

    def _ownership(self, searches: Searches) -> Ownership:
        rocm = self._job.stand_in.rocm
        compilers = [rocm.compiler, *([] if self.language == "cu" else [self._job.host_compiler])]
        shared = [folder for compiler in compilers for folder in searches.own_folders_of(compiler)]
        clangs = (folder for folder in shared if os.path.exists(f"{folder}/__clang_hip_runtime_wrapper.h"))
        is_alone = rocm.root not in ("/usr", "/usr/local") and not os.path.isdir(f"{rocm.root}/conda-meta")
        foreign = [*clangs, *(f"{rocm.root}/{part}" for part in ("include", "lib/llvm", "llvm") if is_alone)]
        foreign.append(f"{self._job.stand_in.cache_folder}/toolkits")
        return Ownership(foreign, [*shared, "/usr/lib", "/usr/lib64"], for_device=self.language == "cu")

    def _translate(self, flags: list[str]) -> None:
        for name in values_of(flags, "-imacros"):
            if self.sources.add_forced(name, gives_only_macros=True):
                self._macro_files.append(name)
        for name in values_of(flags, "-include"):
            self.sources.add_forced(name, is_device_unit=self.language == "cu")
        self.sources.add_unit(self.path, is_device_unit=self.language == "cu")
        for library in sorted(self.sources.libraries) if self.language == "cu" else ():
            self.sources.add_headers(os.fsdecode(self._kept.find(_key_of(library)) or b"").split("\0"))
        self._job.will_read(self.sources.names)
        check_for_rocm(self.sources.foreign_headers, False)

    def _run_clang(self, action: Sequence[str]) -> None:
        """Each pass adds the headers that it opens to one list, even if it then fails."""
        workspace = self._job.workspace
        listing = workspace.written("headers", b"")
        listed = [word for flag in ("-header-include-file", listing, "-sys-header-deps") for word in ("-Xclang", flag)]
        colour = ["-fcolor-diagnostics"] * sys.stderr.isatty()
        with open(listing, "rb") as lines:
            workspace.after_command = lambda: self._check(
                _ESCAPE.sub(r"\1", os.fsdecode(lines.read())).split("\n")[:-1]
            )
            try:
                clang_unit.build(self.for_clang(), [*listed, *colour, *action], workspace)
            finally:
                workspace.after_command = lambda: None

    def _run_host_compiler(self, action: Sequence[str]) -> None:
        """gcc writes one dependency file, and none if a header is missing. It may so have to be asked apart."""
        workspace = self._job.workspace
        listing = workspace.path("headers.d")
        given = self._flags(self._job.request.host_flags)
        plain = depfiles.without_flags(given)
        try:
            workspace.run(self._host_command(given, [*["-MD", "-MT", "x", "-MF", listing] * (given == plain), *action]))
        finally:
            if not workspace.is_dry and not os.path.exists(listing):
                workspace.attempt(self._host_command(plain, ["-M", "-MG", "-MT", "x", "-MF", listing]))
            self._check(depfiles.read(listing))

    def _check(self, read: list[str]) -> None:
        is_untranslated = self.sources.add_read([self.path, *read])
        self._job.will_read(path for path in read if not self.ownership.is_installed(path))
        if is_untranslated:
            # A few headers deep in Boost test for CUDA. The next unit that uses it need not be started twice.
            for library in self.sources.libraries if self.language == "cu" else ():
                if found := [path for path in self.sources.replacements if path.startswith(f"{library}/")]:
                    self._kept.keep(_key_of(library), os.fsencode("\0".join(found)))
            raise _UntranslatedError

    def suits_host_compiler(self) -> bool:
        """nvcc hands it every host file. Only clang can be shown a translation, but it may have no OpenMP."""
        if self.language == "cu" or self.excluded_by:
            return False
        return self.lacks_openmp() or not (self.sources.replacements or self._macros_changed)

    def _uses_openmp(self) -> bool:
        return self.sources.uses_openmp and "-fopenmp" in self._clang_flags

    def _flags(self, flags: list[str]) -> list[str]:
        flags = [*with_response_files(flags)]
        flags = [flag for flag in flags if self.language != "c" or not flag.startswith(("-std=c++", "-std=gnu++"))]
        from_settings = [f"-I{folder}" for folder in self.project.include_folders(self.path)]
        return nvidia.redirected(flags, self._job.stand_in.folder) + from_settings

    def _host_command(self, flags: Sequence[str], action: Sequence[str]) -> list[str]:
        return [self._job.host_compiler, *flags, *self._toolkit_flags(), *action, "-x", self.language, self.path]

    def for_clang(self) -> clang_unit.Unit:
        flags = [*self._target_flags(), *self._given_flags(), *self._toolkit_flags()]
        source = Input(self.path, "hip" if self.language == "cu" else self.language)
        compiler = self._job.stand_in.rocm.compiler
        return clang_unit.Unit(compiler, flags, source, self.sources.has_seen, self.sources.replacements)

    def _target_flags(self) -> list[str]:
        if self.language != "cu":
            return ["-fPIC"]
        return ["-fPIC", *(f"--offload-arch={target}" for target in self._job.targets), *self._job.stand_in.rocm.flags]

    def _given_flags(self) -> list[str]:
        if self.excluded_by:
            return []
        has_threads = self._uses_openmp() and not self.lacks_openmp()
        dropped = (*_WARNINGS_AS_ERRORS, *(() if has_threads else ("-fopenmp",)))
        macros = [f"-D{name}={value}" for name, value in COMMON_MACROS.items()]
        if self._is_probe:
            capability = divmod(self.project.settings.options.cuda_arch // 10, 10)
            macros += [macro.format(*capability) for macro in _ONE_GPU]
        # -imacros would throw away the declarations of the support headers, so a translation holds only directives.
        dropped += tuple(f"-imacros{name}" for name in self._macro_files)
        first = (word for name in self._macro_files for word in ("-include", name))
        kept = (flag for flag in grouped(self._clang_flags) if "".join(flag) not in dropped)
        return [*macros, *first, *(word for flag in kept for word in flag)]

    def _toolkit_flags(self) -> list[str]:
        return ["-isystem", f"{self._job.stand_in.folder}/include"]


def _key_of(library: str) -> str:
    return digest("translated headers", library, located(library))
