"""The stand-in CUDA toolkit, for extensions that look for NVIDIA's or link its libraries."""

import os
from collections.abc import Iterable

from hipify_build._frontends.nvcc import stand_in_toolkit
from hipify_build._toolchain.toolkits import STAND_IN_MARK, find_rocm


def cuda_home() -> str | None:
    """A ROCm PyTorch has None, at which a setup.py often leaves its GPU code out without a word."""
    named = os.environ.get("CUDA_HOME", "")
    if named and os.path.exists(os.path.join(named, STAND_IN_MARK)):  # by hipify-env
        return named
    return stand_in_toolkit.default_folder() if find_rocm() else None


def library_dirs(link_flags: Iterable[str]) -> list[str]:
    """Where -lcublas and the like lead to ROCm's libraries. Most extensions name none, and need no toolkit made."""
    return [f"{cuda_home()}/lib64"] if any(flag.startswith(("-lcu", "-lnv", "-lnccl")) for flag in link_flags) else []
