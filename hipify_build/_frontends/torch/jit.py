"""Extensions that `load` and `load_inline` build while the program runs."""

import fcntl
import inspect
import os
import shlex
import sysconfig
from collections.abc import Callable
from functools import update_wrapper
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

from hipify_build._base.errors import HipifyError
from hipify_build._frontends.torch import cuda_home
from hipify_build._frontends.torch.compile_commands import Objects, Recipe, host_compiler
from hipify_build._frontends.torch.ninja import Build, Step
from hipify_build._frontends.torch.tree import is_for_gpu_compiler
from hipify_build._settings.config import find_config

_versions: dict[str, int] = {}  # of each extension that this process has loaded


class BuildError(HipifyError, RuntimeError):
    """Callers of PyTorch's functions expect a RuntimeError."""


def loader(cpp_extension: Any, original: Any) -> Callable[..., Any]:
    """A copy of PyTorch's function, and so with its version's parameters, that builds by ours."""
    jit_compile = cpp_extension._jit_compile

    def build_and_load(*arguments: Any, **options: Any) -> Any:
        call = SimpleNamespace(**inspect.signature(jit_compile).bind(*arguments, **options).arguments)
        call.sources = [os.path.abspath(source) for source in call.sources]
        if not call.with_cuda and not any(map(is_for_gpu_compiler, call.sources)):
            return jit_compile(*arguments, **options)
        try:
            return _build_and_load(cpp_extension, call)
        except HipifyError as error:
            raise BuildError(f"Error building extension {call.name!r}: {error}") from None

    names = vars(cpp_extension) | {"_jit_compile": build_and_load}
    return update_wrapper(FunctionType(original.__code__, names, argdefs=original.__defaults__), original)


def _build_and_load(cpp_extension: Any, call: SimpleNamespace) -> Any:
    os.makedirs(call.build_directory, exist_ok=True)
    with open(os.path.join(call.build_directory, "hipify.lock"), "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the processes of a distributed job all come here at once
        build = _Build(cpp_extension, call, _versions.get(call.name, 0))
        if call.name in _versions and not call.is_standalone and not build.steps.is_current():
            # A process cannot load a second library of one name.
            build = _Build(cpp_extension, call, build.version + 1)
        build.steps.run(call.verbose)
        _versions[call.name] = build.version
        if call.is_standalone:
            return build.output
        return cpp_extension._import_module_from_library(build.name, call.build_directory, call.is_python_module)


class _Build:
    def __init__(self, cpp_extension: Any, call: SimpleNamespace, version: int) -> None:
        self._torch, self._call, self.version = cpp_extension, call, version
        self.name = f"{call.name}_v{version}" if version else call.name
        self.output = os.path.abspath(os.path.join(call.build_directory, self.name + ".so" * (not call.is_standalone)))
        recipe = Recipe(
            root=_root(call.sources[0]),
            sources=call.sources,
            preprocessor_flags=self._preprocessor_flags(),
            host_flags=_words(call.extra_cflags),
            nvcc_flags=_words(call.extra_cuda_cflags),
            prebuilt=[*filter(os.path.isfile, _words(call.extra_ldflags))],
        )
        folder = os.path.join(call.build_directory, "hipify", self.name)
        self._objects = Objects(cpp_extension, recipe, folder)
        self.steps = Build([*self._objects.steps, self._link()], folder)

    def _preprocessor_flags(self) -> list[str]:
        folders = [*(self._call.extra_include_paths or ()), *self._torch.include_paths()]
        folders.append(sysconfig.get_path("include", scheme="posix_prefix"))
        flags = [f"-I{folder}" for folder in folders]
        flags.append(f"-D_GLIBCXX_USE_CXX11_ABI={int(self._torch.torch.compiled_with_cxx11_abi())}")
        if not self._call.is_standalone:
            flags += [f"-DTORCH_EXTENSION_NAME={self.name}", "-DTORCH_API_INCLUDE_EXTENSION_H"]
            flags += _words(getattr(self._torch, "_get_pybind11_abi_build_flags", list)())
        return flags

    def _link(self) -> Step:
        torchs = self._torch.library_paths()[0]
        kind = [f"-Wl,-rpath,{torchs}"] if self._call.is_standalone else ["-shared", "-ltorch_python"]
        objects, given = self._objects.outputs, _words(self._call.extra_ldflags)
        command = [*host_compiler(), *objects, *(f"-L{each}" for each in (*cuda_home.library_dirs(given), torchs))]
        command += [
            *given,
            *kind,
            *(f"-l{name}" for name in ("c10", "torch", "torch_cpu")),
            *self._objects.link_flags(),
        ]
        return Step([*command, "-o", self.output], self.output, [*objects, *filter(os.path.isfile, given)])


def _root(source: str) -> str:
    """The nearest folder with settings, since a program may run from anywhere."""
    return next((str(folder) for folder in Path(source).parents if find_config(str(folder))), os.path.dirname(source))


def _words(flags: list[str] | None) -> list[str]:
    """PyTorch leaves these to a shell."""
    try:
        return shlex.split(" ".join(flags or ()))
    except ValueError as error:
        raise HipifyError(f"the quotes in the flags {flags} do not pair up; correct them") from error
