"""Tell the project's headers from those of ROCm, the system and installed packages."""

import os
from collections.abc import Sequence

from hipify_build._base.paths import absolute, is_outside
from hipify_build._base.patterns import deferred
from hipify_build._base.text import read_bytes

_INSTALLED = deferred(r"/usr/(?:local/)?include\b|/usr/lib\w*/|.*/(?:site|dist)-packages/")
# These come in a ROCm build of their own. A copy of NVIDIA's CUB or Thrust gives way to ROCm's.
_NEVER_TRANSLATED = deferred(r"(?:hip\w*|roc\w*|rccl|miopen|hsa|thrust|cub|ATen|c10|torch|THC)/")
_WRITTEN_FOR_CUDA = deferred(rb"__global__|__shfl|warpSize|\.cuh[\">]|include *[<\"]cuda")


def is_projects_folder(root: str, folder: str) -> bool:
    """For the tree, which leaves installed packages and toolkits where they are."""
    full = absolute(root, folder)
    if "site-packages" in folder or "dist-packages" in folder:
        return False
    if is_outside(folder) and full.startswith(("/usr/include", "/usr/local/include", "/usr/lib/", "/opt/rocm")):
        return False
    marks = ("cuda_runtime_api.h", "hip/hip_version.h", "c10/macros/cmake_macros.h", "torch/all.h")
    return not any(os.path.exists(f"{full}/{mark}") for mark in marks)


class Ownership:
    """For the driver, which can translate a header wherever it lies."""

    def __init__(self, foreign_roots: Sequence[str]) -> None:
        """Nothing under `foreign_roots` is the project's."""
        self._foreign_roots = tuple(os.path.join(root, "") for root in foreign_roots)

    def is_projects(self, path: str, name: str, includer: str, is_toolkit_name: bool) -> bool:
        """Whether to translate `path`, which was found for `name`. An installed CUDA library counts."""
        full = os.path.abspath(path)
        if full.startswith(self._foreign_roots) or name.startswith(("cub/", "thrust/")):
            return False
        if not _INSTALLED.match(full):
            return not (is_toolkit_name and _lies_in_a_toolkit(full, name)) and not _is_torchs(full, name)
        if is_toolkit_name or _NEVER_TRANSLATED.match(name):
            return False
        library = full.removesuffix(name) + name.partition("/")[0]
        if os.path.abspath(includer).startswith(f"{library}/") or name.endswith(".cuh"):
            return True
        return bool(_WRITTEN_FOR_CUDA.search(read_bytes(path, path)))

    def is_installed(self, path: str) -> bool:
        full = os.path.abspath(path)
        return full.startswith(self._foreign_roots) or bool(_INSTALLED.match(full))


def _lies_in_a_toolkit(path: str, name: str) -> bool:
    return os.path.exists(path.removesuffix(name) + "crt/host_config.h")


def _is_torchs(path: str, name: str) -> bool:
    return bool(_NEVER_TRANSLATED.match(name)) and os.path.exists(path.removesuffix(name) + "c10/macros/cmake_macros.h")
