"""In place of `torch.utils.cpp_extension`, with all of its names.

On a ROCm build of PyTorch, extensions are translated by hipify-build. On any other, every name is PyTorch's own.
"""

from importlib import import_module as _import_module
from typing import Any as _Any

from hipify_build._frontends.torch import nvidia_view as _nvidia_view
from hipify_build._frontends.torch.cuda_home import cuda_home as _cuda_home
from hipify_build._frontends.torch.replacements import for_installed_torch as _for_installed_torch

try:
    _cpp_extension = _import_module("torch.utils.cpp_extension")
except ModuleNotFoundError as error:
    if error.name != "torch":
        raise
    raise ModuleNotFoundError(
        "hipify_build.torch needs PyTorch. Install it, and give pip --no-build-isolation so that the build sees it.",
        name="torch",
    ) from None

_replaced = _for_installed_torch(_cpp_extension)
__all__ = [*getattr(_cpp_extension, "__all__", ())]


def show_nvidia_gpu(*packages: str) -> None:
    """From now on a ROCm build of PyTorch tells these top-level packages what it tells a build under hipify-env."""
    if _replaced:
        _nvidia_view.AUDIENCE.packages.update(packages)
        _nvidia_view.show_in_torch(_cpp_extension.torch)
        _nvidia_view.show_in_cpp_extension(_cpp_extension)


def __getattr__(name: str) -> _Any:
    if name == "CUDA_HOME" and _replaced:
        return _cuda_home()
    return _replaced[name] if name in _replaced else getattr(_cpp_extension, name)
