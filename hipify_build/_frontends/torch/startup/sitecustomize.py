"""hipify-env puts this folder on PYTHONPATH, so that `torch.utils.cpp_extension` becomes `hipify_build.torch`,
and a ROCm build of PyTorch shows the project an NVIDIA GPU.

Every Python that the command starts reads this file, whatever its version, so it does nothing until those imports.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HERE = os.path.dirname(os.path.abspath(__file__))


def _run_from(name: str, folders: "list[str]") -> None:
    spec = PathFinder.find_spec(name, folders)
    if spec and spec.loader:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def _ours(name: str) -> "Any":
    if "hipify_build" not in sys.modules:  # hipify-env may be installed in another environment
        _run_from("hipify_build", [os.path.normpath(os.path.join(_HERE, "..", "..", "..", ".."))])
    return import_module("hipify_build._frontends.torch." + name)


def _show_in(torch: "Any") -> None:
    if getattr(getattr(torch, "version", None), "hip", None) and sys.version_info >= (3, 11):
        view = _ours("nvidia_view")
        view.AUDIENCE.has_projects = True
        view.show_in_torch(torch)


def _replace_in(cpp_extension: "Any") -> None:
    if not vars(cpp_extension.torch.version)["hip"]:
        return
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("hipify-env: error: building a PyTorch extension needs Python 3.11 or later")
    _ours("replacements").replace_in(cpp_extension)


_CHANGES = {"torch": _show_in, "torch.utils.cpp_extension": _replace_in}


class _Finder:
    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        spec: Any = PathFinder.find_spec(name, path) if name in _CHANGES else None
        if not (spec and spec.origin):  # a folder with that name is not the package
            return None
        execute = spec.loader.exec_module

        def execute_and_change(module: "Any") -> None:
            execute(module)
            _CHANGES[name](module)

        spec.loader.exec_module = execute_and_change
        return spec


sys.meta_path.insert(0, _Finder())
# This file hides the installation's own.
_run_from("sitecustomize", [folder for folder in sys.path if not folder.endswith(os.path.join("torch", "startup"))])
