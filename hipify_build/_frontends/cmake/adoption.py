"""The CMake commands that make one target build from the generated tree, as HIP."""

import os
import re
import shlex
from collections.abc import Callable, Iterator

from hipify_build._base.cmake_syntax import can_carry, command, refusal, split_list
from hipify_build._base.errors import SettingsError
from hipify_build._base.paths import absolute
from hipify_build._base.suffixes import is_device_unit, unit_language
from hipify_build._frontends.cmake import graph, linked_libraries, sets
from hipify_build._frontends.cmake.flags import FlagMapper
from hipify_build._frontends.cmake.generator_expressions import for_hip, map_items, plain_items
from hipify_build._frontends.cmake.records import Record, Request
from hipify_build._frontends.cmake.sets import Build
from hipify_build._toolchain.toolkits import without_cuda_headers
from hipify_build._tree.plan.outline import Entry, Plan
from hipify_build._tree.plan.placing import Resolver
from hipify_build._vocabulary import cuda_names

_RENAMED_PROPERTIES = ("STANDARD", "STANDARD_REQUIRED", "EXTENSIONS", "VISIBILITY_PRESET", "COMPILER_LAUNCHER")
_MODULE_PROPERTIES = ("CUDA_PTX_COMPILATION", "CUDA_CUBIN_COMPILATION", "CUDA_FATBIN_COMPILATION")
_PLAIN_FILE_PROPERTIES = ("HEADER_FILE_ONLY", "OBJECT_DEPENDS", "SKIP_PRECOMPILE_HEADERS", "SKIP_UNITY_BUILD_INCLUSION")
_CUDA_ONLY = "$<COMPILE_LANGUAGE:CUDA>"


def checked(path: str) -> str:
    if not can_carry(path):
        raise SettingsError(refusal(path))
    return path


def added_units(target: str, paths: list[str], gpu_language: str) -> Iterator[str]:
    for language in ("HIP", "CXX", "C"):
        if units := [path for path in paths if unit_language(path) == language]:
            yield command("_hipify_add_units", target, language.replace("HIP", gpu_language), units)


class Adoption:
    def __init__(self, request: Request, build: Build, plan: Plan, resolver: Resolver, name: str) -> None:
        self._request, self._build, self._plan, self._resolver, self._name = request, build, plan, resolver, name
        self._target = request.targets[name]
        self._set = next(each for each in build.settings.sets if each.name == sets.listed_set(name))
        self._flags = FlagMapper()
        self._links_device_code = graph.links_device_code(request, self._target)
        self._resolves = self._links_device_code and graph.asks_to_resolve(self._target)
        self._inherits_lto = any(
            "lto" in each["INTERFACE_COMPILE_OPTIONS"] for each in graph.used_by(request, self._target)
        )

    def commands(self) -> Iterator[str]:
        if self._target.is_on("CUDA_OPTIX_COMPILATION"):
            raise SettingsError("ROCm cannot make OptiX files; define this target only for the cuda backend")
        yield from self._rewritten(self._target, ("", "INTERFACE_"))
        for library in graph.used_by(self._request, self._target):
            if library["NAME"] not in self._build.calls and not library["NAME"].startswith(("CUDA::", "hipify::")):
                yield from self._linked(library)
        yield from self._sources()
        yield from self._include_folders()
        yield from self._language_settings()
        for flag, mapped in self._flags.changes.items():
            result = f"becomes {mapped}" if mapped else "is dropped"
            yield command("message", "STATUS", f"hipify-build: {self._name}: {flag} {result}")

    def _linked(self, library: Record) -> Iterator[str]:
        if not library.is_on("IMPORTED") and graph.has_cuda_sources(self._request, library):
            raise SettingsError(
                f"it links {library['NAME']}, which is still CUDA; add hipify_target({library['NAME']})"
            )
        return self._rewritten(library, ("INTERFACE_",))

    def _rewritten(self, target: Record, prefixes: tuple[str, ...]) -> Iterator[str]:
        rewriters: dict[str, Callable[[str], str]] = {
            "SOURCES": lambda value: map_items(value, lambda items, _: self._source_items(target, items)),
            "COMPILE_OPTIONS": self._options,
            "COMPILE_DEFINITIONS": for_hip,
            "COMPILE_FEATURES": lambda value: value.replace("cuda_std_", "hip_std_"),
            "INCLUDE_DIRECTORIES": lambda value: for_hip(map_items(value, _without_toolkit)),
            "PRECOMPILE_HEADERS": lambda value: for_hip(map_items(value, self._precompiled)),
            "LINK_OPTIONS": lambda value: for_hip(map_items(value, self._flags)),
            "LINK_LIBRARIES": lambda value: for_hip(map_items(value, self._libraries)),
        }
        for key, rewrite in ((prefix + key, rewrite) for prefix in prefixes for key, rewrite in rewriters.items()):
            value = rewrite(target[key])
            if "$<CUDA_COMPILER_" in value:
                raise SettingsError(
                    f'{key} asks about nvcc ({value}); add that only if(HIPIFY_BACKEND STREQUAL "cuda")'
                )
            if value != map_items(target[key], lambda items, _: items):
                yield command("set_property", "TARGET", target["NAME"], "PROPERTY", key, value)

    def _options(self, value: str) -> str:
        mapped = for_hip(map_items(value, self._flags))
        for path in sets.forced_includes(self._target):
            mapped = mapped.replace(path, self._output(self._entry(path)) or path)
        return mapped

    def _libraries(self, items: list[str], _: str) -> list[str]:
        return [linked_libraries.on_rocm(self._request, item) for item in items]

    def _precompiled(self, items: list[str], _: str) -> list[str]:
        headers = (cuda_names.toolkit_header(item.replace("$<ANGLE-R>", "").strip('<>"')) for item in items)
        return [
            f"<{header}$<ANGLE-R>" if header else self._output(self._entry(item)) or item
            for item, header in zip(items, headers, strict=True)
        ]

    def _source_items(self, target: Record, items: list[str]) -> list[str]:
        entries = (self._entry(sets.source_path(target, item)) for item in items)
        moved = (self._output(entry) if entry else item for item, entry in zip(items, entries, strict=True))
        return [*filter(None, moved)]

    def _entry(self, path: str | None) -> Entry | None:
        return self._resolver.planned(self._build.path("", path)) if path and os.path.isabs(path) else None

    def _output(self, entry: Entry | None) -> str | None:
        return checked(f"{self._build.settings.out}/{entry.output}") if entry and entry.output else None

    def _members(self, name: str) -> list[Entry]:
        entries = (self._plan.entries[source] for source in self._plan.members.get(name, ()))
        return [entry for entry in entries if entry.output]

    def _sources(self) -> Iterator[str]:
        is_added = self._build.calls[self._name]["command"] == "add"
        globbed = [each for each in self._members(self._name) if is_added and unit_language(each.input)]
        yield from added_units(self._name, [self._output(entry) or "" for entry in globbed], "HIP")
        for entry in dict.fromkeys(globbed + self._members(self._set.name)):
            original = absolute(self._build.settings.root, entry.source)
            file = self._request.files[self._name].get(original, Record())
            properties = [item for pair in self._file_properties(entry, file) if pair[1] for item in pair]
            if properties:
                place = ("TARGET_DIRECTORY", self._name, "PROPERTIES")
                yield command("set_source_files_properties", self._output(entry) or "", place, properties)

    def _file_properties(self, entry: Entry, file: Record) -> Iterator[tuple[str, str]]:
        language = file["LANGUAGE"].replace("CUDA", "HIP") or unit_language(entry.input) or ""
        yield "LANGUAGE", language if language == "HIP" or file["LANGUAGE"] else ""
        options = ";".join(filter(None, (_as_list(file["COMPILE_FLAGS"]), file["COMPILE_OPTIONS"])))
        if language == "HIP" and options:
            # A file's options know no SHELL:, and are not de-duplicated either.
            options = map_items(self._options(f"$<{_CUDA_ONLY}:{options}>"), _without_shell)
        if language in self._without_lto() and (self._inherits_lto or "lto" in options):
            options = f"{options};-fno-lto".lstrip(";")  # a file's options come last
        yield "COMPILE_OPTIONS", options
        yield "COMPILE_DEFINITIONS", for_hip(file["COMPILE_DEFINITIONS"])
        yield "INCLUDE_DIRECTORIES", for_hip(map_items(file["INCLUDE_DIRECTORIES"], self._with_mirrors))
        yield from ((key, file[key]) for key in _PLAIN_FILE_PROPERTIES)

    def _without_lto(self) -> tuple[str, ...]:
        """The languages whose objects the other compiler links."""
        if self._resolves:
            return ("C", "CXX", "HIP")  # objcopy rewrites them all
        return ("C", "CXX") if self._links_device_code else ("HIP",)

    def _with_mirrors(self, folders: list[str], _: str) -> list[str]:
        return [each for folder in folders for each in (*self._mirrors(self._build.path("", folder)), folder)]

    def _mirrors(self, folder: str) -> list[str]:
        if folder not in self._resolver.search_paths(self._set):
            return []
        return [checked(absolute(self._build.settings.out, mirror)) for mirror in self._resolver.mirrors(folder)]

    def _include_folders(self) -> Iterator[str]:
        """The originals stay, last, for what no include names plainly and for headers that the build makes."""
        if self._target["TYPE"] == "INTERFACE_LIBRARY":
            return
        per_file = {
            self._build.path("", each)
            for file in self._request.files[self._name].values()
            for each in plain_items(file["INCLUDE_DIRECTORIES"])
        }
        shared = {self._build.path("", each) for each in sets.include_folders(self._request, self._target)}
        folders = [folder for folder in self._set.include_dirs if folder in shared or folder not in per_file]
        mirrors = [mirror for folder in folders for mirror in self._mirrors(folder)]
        yield command("target_include_directories", self._name, "BEFORE", "PRIVATE", mirrors, self._build.settings.out)
        originals = [checked(absolute(self._build.settings.root, each)) for each in folders if each not in shared]
        yield self._appended("INCLUDE_DIRECTORIES", [*_without_toolkit(originals, "")])

    def _language_settings(self) -> Iterator[str]:
        target = self._target
        yield self._appended("INTERFACE_LINK_LIBRARIES", ["hipify::runtime"])
        if target["TYPE"] == "INTERFACE_LIBRARY":
            return
        yield command("_hipify_use_tree", self._name, self._build.settings.root)
        values = {key: target[f"CUDA_{key}"] or target[f"HIP_{key}"] for key in _RENAMED_PROPERTIES}
        values["STANDARD"] = values["STANDARD"] or "17"  # nvcc's default
        values["COMPILER_LAUNCHER"] = target["HIP_COMPILER_LAUNCHER"] or values["COMPILER_LAUNCHER"]
        properties = [item for key, value in values.items() if value for item in (f"HIP_{key}", value)]
        properties += ["LINKER_LANGUAGE", self._linker_language()]
        properties += [
            "HIP_ARCHITECTURES",
            target["HIP_ARCHITECTURES"] or self._request.run["targets"],
            "COMPILE_FLAGS",
            "",
        ]
        yield command("set_target_properties", self._name, "PROPERTIES", properties)
        yield command("_hipify_compile_through_us", self._name)
        yield self._appended("COMPILE_OPTIONS", split_list(self._options(self._variable_flags())))
        yield from self._link_settings()

    def _linker_language(self) -> str:
        """As on CUDA, the host compiler links where it can: clang cannot read what GCC's -flto makes."""
        if self._resolves:
            return "HIP"  # whose rule for archives has the step
        if self._target["LINKER_LANGUAGE"] not in ("", "CUDA"):
            return self._target["LINKER_LANGUAGE"]
        return "HIP" if self._links_device_code and self._target["TYPE"] != "STATIC_LIBRARY" else "CXX"

    def _link_settings(self) -> Iterator[str]:
        target = self._target
        # For the target, since under Make a new file with options of its own has every other compiled again.
        yield self._appended("COMPILE_OPTIONS", [f"$<$<COMPILE_LANGUAGE:{','.join(self._without_lto())}>:-fno-lto>"])
        if any(map(target.is_on, _MODULE_PROPERTIES)):
            yield self._appended("COMPILE_OPTIONS", ["$<$<COMPILE_LANGUAGE:HIP>:--cuda-device-only>"])
            yield from (command("set_property", "TARGET", self._name, "PROPERTY", key) for key in _MODULE_PROPERTIES)
        elif target.is_on("CUDA_SEPARABLE_COMPILATION") or self._flags.relocatable:
            yield command("_hipify_link_device_code", self._name, str(self._resolves))
        is_linked = target["TYPE"] in ("EXECUTABLE", "SHARED_LIBRARY", "MODULE_LIBRARY")
        if is_linked and (self._links_device_code or self._flags.relocatable):
            yield command("_hipify_link_through_us", self._name)
        if target["TYPE"] == "STATIC_LIBRARY" and self._links_device_code:
            used = graph.separable_libraries(self._request, target)
            names = [each["NAME"] for each in used if each["TYPE"] == "STATIC_LIBRARY" and each is not target]
            yield command("_hipify_describe_archive", self._name, str(self._resolves), names)
        members = self._members(self._name) + self._members(self._set.name)
        has_gpu_units = self._set.device_files or any(is_device_unit(entry.input) for entry in members)
        if has_gpu_units and re.search(r"-fopenmp(?!-)", graph.gpu_options(self._request, target)):
            yield command("_hipify_link_openmp", self._name)

    def _variable_flags(self) -> str:
        """CMAKE_CUDA_FLAGS and its kin, and the old COMPILE_FLAGS property, as a list of options."""
        lists = [_as_list(self._target["COMPILE_FLAGS"])]
        for key, flags in self._target.items():
            if found := re.fullmatch(r"CMAKE_CUDA_FLAGS(?:_(\w+))?", key):
                options = f"$<{_CUDA_ONLY}:{_as_list(flags)}>"
                lists.append(f"$<$<CONFIG:{found[1]}>:{options}>" if found[1] else options)
        return ";".join(lists)

    def _appended(self, key: str, items: list[str]) -> str:
        return command("set_property", "TARGET", self._name, "APPEND", "PROPERTY", key, items) if items else ""


def _words(flags: str) -> list[str]:
    try:
        return shlex.split(flags)
    except ValueError as error:
        raise SettingsError(f"the quotes in the flags {flags} do not pair up") from error


def _as_list(flags: str) -> str:
    return ";".join(_words(flags))


def _without_shell(items: list[str], _: str) -> list[str]:
    return [word for item in items for word in (_words(item[6:]) if item.startswith("SHELL:") else [item])]


def _without_toolkit(folders: list[str], _: str) -> list[str]:
    return without_cuda_headers(folders)
