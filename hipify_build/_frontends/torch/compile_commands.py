"""The commands that compile one extension."""

import inspect
import os
import re
import shlex
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from hipify_build._base import package
from hipify_build._compile.command import GPU_FLAGS, grouped, is_relocatable, values_of
from hipify_build._compile.nvcc import parser, request
from hipify_build._frontends.nvcc import cuda_build
from hipify_build._frontends.torch import nvidia_view
from hipify_build._frontends.torch.ninja import Step
from hipify_build._frontends.torch.tree import ExtensionTree, is_for_gpu_compiler
from hipify_build._toolchain import choice, toolkits
from hipify_build._toolchain.toolkits import Toolkit, without_cuda_headers

GPU_LIBRARIES = ["c10_hip", "torch_hip"]


class Recipe(NamedTuple):
    """An extension as the project describes it for CUDA."""

    root: str
    sources: list[str]
    preprocessor_flags: list[str]  # for both compilers
    host_flags: list[str]
    nvcc_flags: list[str]
    prebuilt: list[str]  # objects and archives, whose device code the sources' may call


def find_rocm() -> Toolkit:
    return choice.choose_backend(choice.Preference("rocm", "the installed PyTorch"), {})[2]


def host_compiler() -> list[str]:
    return shlex.split(os.environ.get("CXX") or "c++")


class Objects:
    """Making one translates the sources, into `folder`."""

    def __init__(self, cpp_extension: Any, recipe: Recipe, folder: str) -> None:
        self._torch, self._folder, self._rocm = cpp_extension, os.path.realpath(folder), find_rocm()
        asked = request.from_line(parser.CommandLine(parser.read(recipe.preprocessor_flags + recipe.nvcc_flags)))
        device = [re.sub(r"^(-[DU])__CUDA_NO_", r"\1__HIP_NO_", flag) for flag in asked.device_flags]
        host = recipe.preprocessor_flags + recipe.host_flags
        folders = without_cuda_headers(map(os.path.abspath, filter(os.path.isdir, _values(host + device, "-I"))))
        forced = [*filter(os.path.isfile, _values(host + device, "-include"))]
        own = [each for each in folders if not self._is_installed(each)]
        hides_hip = nvidia_view.AUDIENCE.has_projects and not cuda_build.asks_for_port(recipe.sources, host + device)
        self._tree = ExtensionTree(recipe.root, f"{self._folder}/amdgpu", recipe.sources + forced, own, hides_hip)
        self._installed = [each for each in (*folders, f"{self._rocm.root}/include") if each not in own]
        self._gpus = _gpus(device)
        self._host, self._device = [*self._in_tree(host)], [*self._in_tree(device)]
        self.steps = [*filter(None, map(self._step, dict.fromkeys(recipe.sources)))]
        self.outputs = [step.output for step in self.steps]
        if any(is_relocatable(step.command) for step in self.steps):
            inputs, linked = [*self.outputs, *recipe.prebuilt], f"{self._folder}/objects/device-code.o"
            command = [*package.python_command("_frontends.torch.link_step"), self._rocm.root, self._rocm.compiler]
            command += [",".join(self._gpus), linked, *inputs]
            self.steps.append(Step(command, linked, inputs))
            self.outputs.append(linked)

    def link_flags(self) -> list[str]:
        """For the end of the linker's command."""
        root = self._rocm.root
        folders = toolkits.library_folders(root)
        runtime = toolkits.find_library(root, "amdhip64") or "-lamdhip64"
        run_paths = (f"-Wl,-rpath,{folder}" for folder in toolkits.run_paths(root))
        return [*(f"-L{folder}" for folder in folders), runtime, *(f"-l{name}" for name in GPU_LIBRARIES), *run_paths]

    def _is_installed(self, folder: str) -> bool:
        """Python's, PyTorch's and ROCm's headers are used as they are."""
        tops = (os.path.dirname(self._torch.torch.__file__), sys.prefix, sys.base_prefix, self._rocm.root)
        return f"{folder}/".startswith(tuple(f"{top}/include/" for top in tops))

    def _in_tree(self, flags: list[str]) -> Iterator[str]:
        for flag in grouped(flags):
            if flag[0] == "-include" and os.path.isfile(flag[-1]) and (output := self._tree.output(flag[-1])):
                yield from ("-include", f"{self._folder}/amdgpu/{output}")
            elif not flag[0].startswith(("-I", *GPU_FLAGS)):
                yield from flag

    def _step(self, source: str) -> Step | None:
        output = self._tree.output(source)
        if output is None:
            print(f"hipify-build: the settings exclude {source}", file=sys.stderr)
            return None
        unit, target = f"{self._folder}/amdgpu/{output}", f"{self._folder}/objects/{output}.o"
        if is_for_gpu_compiler(source):
            compiler = [self._rocm.compiler, "-x", "hip", *self._rocm.flags, "-O3"]
            compiler += [f"--offload-arch={gpu}" for gpu in self._gpus]
            flags = [*self._torch.COMMON_HIPCC_FLAGS, *self._device]
        else:
            compiler, flags = host_compiler(), self._host
        files = ["-MD", "-MF", f"{target}.d", "-c", unit, "-o", target]
        launcher = package.python_command("_frontends.cc.main")
        return Step([*launcher, *compiler, *self._common_flags(), *flags, *files], target, [unit], f"{target}.d")

    def _common_flags(self) -> Iterator[str]:
        yield "-std=c++20" if "c++20" in inspect.getsource(self._torch) else "-std=c++17"  # it has no name there
        yield from self._torch.COMMON_HIP_FLAGS
        yield from (f"-I{folder}" for folder in self._tree.include_dirs())
        for folder in dict.fromkeys(self._installed):
            yield from ("-isystem", folder) if folder != "/usr/include" else ()


def _values(flags: list[str], name: str) -> list[str]:
    return [*dict.fromkeys(values_of(flags, name))]


def _gpus(flags: list[str]) -> list[str]:
    """A project that knows of ROCm may name them among its flags. `native` is the default, and yields to a choice."""
    named = [flag.partition("=")[2] for flag in flags if flag.startswith(GPU_FLAGS)]
    preferences = [choice.Preference(",".join(gpu for gpu in named if gpu != "native"), "--offload-arch")]
    preferences += map(choice.from_environment, ("HIPIFY_GPU_TARGETS", "PYTORCH_ROCM_ARCH"))
    preference = next((each for each in preferences if each.value), choice.Preference())
    return choice.choose_targets("rocm", preference, {})[0]
