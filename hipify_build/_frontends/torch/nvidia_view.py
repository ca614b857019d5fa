"""Show a project's Python the NVIDIA GPU that its C++ sees.

PyTorch itself, Triton and any package that was built for ROCm must still see the truth. So the answer depends on which
module asks.
"""

import os
import sys
from collections.abc import Callable
from functools import cache
from types import FrameType, ModuleType
from typing import Any

from hipify_build._base.presented import CUDA_RELEASE
from hipify_build._frontends.nvcc.project import Project, find_settings_file

_NEED_THE_TRUTH = ("torch", "triton", "hipify_build")
_INSTALLED = {"site-packages", "dist-packages"}
_WARP_SIZE = 32


class _Audience:
    def __init__(self) -> None:
        self.packages: set[str] = set()
        self.has_projects = False  # all code that is not installed

    def includes(self, caller: FrameType) -> bool:
        package = str(caller.f_globals.get("__name__")).partition(".")[0]
        if package in self.packages or not self.has_projects:
            return package in self.packages
        is_pythons = package in _NEED_THE_TRUTH or package in sys.stdlib_module_names
        return not is_pythons and _INSTALLED.isdisjoint(str(caller.f_globals.get("__file__")).split(os.sep))


AUDIENCE = _Audience()


class _Properties:
    """PyTorch's record of a device cannot be changed or made."""

    def __init__(self, real: Any) -> None:
        self._real = real
        self.major, self.minor = capability()
        self.warp_size = _WARP_SIZE

    def __getattr__(self, name: str) -> Any:
        if self._real is None:
            raise AttributeError(f"this machine has no GPU, so its {name} is unknown; build on one that has")
        return getattr(self._real, name)


def capability() -> tuple[int, int]:
    return _project().settings.options.capability


@cache
def show_in_torch(torch: Any) -> None:
    cuda = torch.cuda

    def device_capability(device: Any = None) -> tuple[int, int]:
        return capability()

    def device_name(device: Any = None) -> Any:
        return cuda.get_device_name(device) if cuda.is_available() else "AMD GPU"

    def properties(device: Any = None) -> _Properties:
        return _Properties(cuda.get_device_properties(device) if cuda.is_available() else None)

    _show(torch.version, {"cuda": "{}.{}".format(*CUDA_RELEASE), **_unless_known({"hip": None, "rocm": None})})
    answers = {
        "get_device_capability": device_capability,
        "get_device_properties": properties,
        "get_arch_list": lambda: ["sm_{}{}".format(*capability())],
    }
    _show(cuda, answers)
    # A setup.py that finds no GPU leaves its kernels out, and a build needs none.
    for_builds = {
        "is_available": lambda: True,
        "device_count": lambda: cuda.device_count() or 1,
        "current_device": lambda: cuda.current_device() if cuda.is_available() else 0,
        "get_device_name": device_name,
    }
    _show(cuda, for_builds, _is_setup_script)


@cache
def show_in_cpp_extension(cpp_extension: Any) -> None:
    flags = ["-gencode=arch=compute_{0}{1},code=sm_{0}{1}".format(*capability())]
    hidden = _unless_known({"ROCM_HOME": None, "HIP_HOME": None, "ROCM_VERSION": None, "IS_HIP_EXTENSION": False})
    _show(cpp_extension, {"_get_cuda_arch_flags": lambda cflags=None: [*flags], **hidden})


@cache
def _project() -> Project:
    return Project(find_settings_file("."))


def _unless_known(signs_of_rocm: dict[str, Any]) -> dict[str, Any]:
    """A project with a settings file knows of ROCm, and its C++ sees ROCm's macros too."""
    return {} if _project().has_settings else signs_of_rocm


def _is_setup_script(caller: FrameType) -> bool:
    return AUDIENCE.has_projects and os.path.basename(str(caller.f_globals.get("__file__"))) == "setup.py"


def _show(module: ModuleType, values: dict[str, Any], sees: Callable[[FrameType], bool] = AUDIENCE.includes) -> None:
    """The module's own code reads its globals directly, and is not affected."""

    def attribute(name: str) -> property:
        def get(module: ModuleType) -> Any:
            return values[name] if sees(sys._getframe(1)) else vars(module)[name]

        def put(module: ModuleType, value: Any) -> None:
            """A project that patches the name changes only what it sees itself."""
            (values if sees(sys._getframe(1)) else vars(module))[name] = value

        return property(get, put)

    attributes = {name: attribute(name) for name in values if name in vars(module)}
    module.__class__ = type(type(module).__name__, (type(module),), attributes)
