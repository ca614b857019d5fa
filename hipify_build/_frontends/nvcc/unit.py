"""One source file, translated, and shown to a compiler under the original's name."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from hipify_build._base.cache import Cache, digest
from hipify_build._base.findings import Diagnostic
from hipify_build._compile import depfiles
from hipify_build._compile import unit as clang_unit
from hipify_build._compile.command import Input, grouped, values_of
from hipify_build._compile.macros import translate_macros
from hipify_build._compile.meaning import users_flags
from hipify_build._compile.workspace import StepError
from hipify_build._frontends.nvcc import nvidia
from hipify_build._frontends.nvcc.job import Job
from hipify_build._frontends.nvcc.project import Project, find_settings_file
from hipify_build._frontends.nvcc.sources import Sources
from hipify_build._frontends.nvcc.toolkit import COMMON_MACROS
from hipify_build._project.includes import SearchPath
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
        asked = job.request
        given = self._flags(asked.device_flags if language == "cu" else asked.translated_host_flags)
        self._clang_flags = translate_macros(given, general_options(self.project.settings), translator)
        self._macros_changed = self._clang_flags != given
        rocm = job.stand_in.rocm
        foreign = [job.stand_in.cache_folder + "/toolkits", *(f"{rocm.root}/{part}" for part in _rocm_parts(rocm.root))]
        self._ownership = Ownership(foreign)
        self.sources = Sources(self.project, translator, _search_path(given), self._ownership)
        if not self.excluded_by:
            self._translate()

    def build(self, action: Sequence[str]) -> None:
        """`action` says what to make."""
        if self.suits_host_compiler():
            self._job.workspace.run(self._host_command(action))
        else:
            colour = ["-fcolor-diagnostics"] * sys.stderr.isatty()
            clang_unit.build(self._for_clang(), [*colour, *action], self._job.workspace)

    def fingerprint(self) -> str:
        """Changes with all of the project's that the object depends on, in the host's pass or the device's."""
        macros = [flag for flag in grouped(self._clang_flags) if flag[0].startswith(("-D", "-U"))]
        with open(self._job.stand_in.stamp, "rb") as stamp:
            return digest(stamp.read(), [*self.sources.digests.values()], macros, self._target_flags(), users_flags())

    def findings(self) -> list[Diagnostic]:
        macros = {macro.partition("=")[0] for macro in values_of(self._clang_flags, "-D")}
        return self.sources.findings(macros)

    def lacks_openmp(self) -> bool:
        return self._uses_openmp() and not self._job.stand_in.openmp_library

    def one_pass(self, side: Literal["host", "device"]) -> list[str]:
        if self.language != "cu":
            return []
        return [f"--cuda-{side}-only", *(f"--no-offload-arch={target}" for target in self._job.targets[1:])]

    def _translate(self) -> None:
        for name in values_of(self._clang_flags, "-include"):
            self.sources.add_forced(name, is_device_unit=self.language == "cu")
        self.sources.add(self.path, "full", is_device_unit=self.language == "cu")
        while self.sources.hides_includes and (hidden := self._hidden_headers()):
            for path in hidden:
                self.sources.add(path, "reached", is_device_unit=False)
        check_for_rocm(self.sources.foreign_headers, False)

    def _hidden_headers(self) -> list[str]:
        """The project's headers that only macros name, as far as they have not been translated."""
        listed, workspace = [], self._job.workspace
        for side in ("host", "device") if self.language == "cu" else ("host",):
            rule, earlier = workspace.path("hidden.d"), workspace.messages
            with suppress(StepError):  # the compile itself will say why
                self.build([*self.one_pass(side), "-M", "-MG", "-MT", "x", "-MF", rule])
            workspace.messages = earlier
            listed += depfiles.read(rule)
        unseen = (path for path in listed if not self.sources.has_seen(path) and not self._ownership.is_installed(path))
        return [path for path in unseen if os.path.isfile(path) and not path.startswith(workspace.folder)]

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

    def _host_command(self, action: Sequence[str]) -> list[str]:
        flags = [*self._flags(self._job.request.host_flags), *self._toolkit_flags()]
        return [self._job.host_compiler, *flags, *action, "-x", self.language, self.path]

    def _for_clang(self) -> clang_unit.Unit:
        job = self._job
        flags = [*self._target_flags(), *self._given_flags(), *self._toolkit_flags()]
        if self.language == "cu":  # or the identifier would come from the scratch folder's name
            flags.append(f"-cuid={digest(os.path.abspath(self.path), job.request.output, self._clang_flags)}")
        path = job.workspace.written("excluded", b"") if self.excluded_by else self.path
        source = Input(path, "hip" if self.language == "cu" else self.language)
        return clang_unit.Unit(
            job.stand_in.rocm.compiler, flags, source, self.sources.has_seen, self.sources.replacements
        )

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
        return [*macros, *(flag for flag in self._clang_flags if flag not in dropped)]

    def _toolkit_flags(self) -> list[str]:
        return ["-isystem", f"{self._job.stand_in.folder}/include"]


def _search_path(flags: list[str]) -> SearchPath:
    def listed_in(variable: str) -> list[str]:
        return [*filter(None, os.environ.get(variable, "").split(os.pathsep))]

    users = [*values_of(flags, "-I"), *listed_in("CPATH")]
    system = [
        *values_of(flags, "-isystem"),
        *listed_in("CPLUS_INCLUDE_PATH"),
        "/usr/local/include",
        "/usr/include",
    ]
    return SearchPath([*users, *system, *values_of(flags, "-idirafter")], values_of(flags, "-iquote"))


def _rocm_parts(root: str) -> tuple[str, ...]:
    """The folders that hold only ROCm's headers. A distribution's are known by their names instead."""
    return () if root == "/usr" else ("include", "lib/llvm", "llvm")
