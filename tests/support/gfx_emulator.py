"""Run real gfx942 machine code on an instruction-set emulator that is no part of this project.

$HIPIFY_TEST_GFX_RUN names a Python script with `launch(code_object, kernel, grid, block, args, shared)`.
"""

import os
import runpy
import shutil
from functools import cache
from pathlib import Path
from unittest import mock

import pytest


@cache
def _launcher():
    script = os.environ.get("HIPIFY_TEST_GFX_RUN")
    if not script:
        pytest.skip("set HIPIFY_TEST_GFX_RUN to a script that emulates gfx942 kernels")
    return runpy.run_path(script)["launch"]


def launch(code_object, kernel, grid, block, args, shared=0):
    """Arrays are passed as pointers and written in place; NumPy scalars are passed by value."""
    # The emulator compiles each instruction for the host, with clang.
    clang = shutil.which("clang") or shutil.which("clang-15") or "clang"
    with mock.patch.dict(os.environ, CC=clang):
        _launcher()(str(code_object), kernel, grid, block, list(args), shared)


class Kernels:
    """The kernels of one translated file, compiled by `rocm` for its 64-lane architecture."""

    def __init__(self, rocm, source, include_dir, flags=()):
        _launcher()
        self.code_object = Path(source).with_suffix(f".{rocm.arch}.co")
        device_only = ("--cuda-device-only", "--no-gpu-bundle-output")
        rocm.hipcc("-O3", *device_only, f"-I{include_dir}", *flags, "-c", source, "-o", self.code_object)

    def launch(self, kernel, grid, block, args, shared=0):
        launch(self.code_object, kernel, grid, block, args, shared)
