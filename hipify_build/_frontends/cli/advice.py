"""What `--init` says to do next, for each build system that the project has."""

import os
import re
from collections.abc import Iterator

from hipify_build._base.paths import absolute
from hipify_build._base.text import read_text

_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")


def advice(root: str, files: list[str], source_set: str) -> Iterator[str]:
    def text_of(*names: str) -> str:
        return "\n".join(read_text(absolute(root, file), file) for file in files if os.path.basename(file) in names)

    cmake = text_of("CMakeLists.txt")
    is_extension = "cpp_extension" in text_of("setup.py")
    has_setup = "setup.py" in files and not cmake
    # Beside another build, a Makefile is often just for the docs.
    has_make = any(os.path.basename(file) in _MAKEFILES for file in files) and (
        not (cmake or is_extension or has_setup) or re.search("(?i)nvcc", text_of(*_MAKEFILES))
    )
    if is_extension:
        yield "\nIn setup.py, import from hipify_build.torch in place of torch.utils.cpp_extension:\n"
        yield "    from hipify_build.torch import BuildExtension, CUDAExtension"
        yield "\nThen, with a ROCm build of PyTorch installed:\n"
        yield "    PYTORCH_ROCM_ARCH=gfx90a pip install --no-build-isolation ."
    if is_extension or has_setup:
        yield "\nsetup.py builds for ROCm with no edit, with:\n"
        yield "    hipify-env --gpu-targets gfx90a pip install ."
    if has_make:
        yield "\nThe Makefile builds for ROCm with no edit, with:\n"
        yield "    hipify-env --gpu-targets gfx90a make"
        yield '\nIf it names the toolkit\'s folder itself, set its variable, as in CUDA_PATH="$(hipify-env --prefix)".'
    if cmake or not (is_extension or has_setup or has_make):
        yield from _for_cmake(cmake, source_set)


def _for_cmake(text: str, source_set: str) -> Iterator[str]:
    if re.search(r"(?i)\b((cuda_)?add_(library|executable)|\w+_add_module)\s*\(", text):
        yield "\nRun hipify-build --vendor-cmake cmake, and commit the file that it writes."
        yield "In the top CMakeLists.txt, take CUDA out of project(), and after it add:\n"
        yield "    include(cmake/HipifyBuild.cmake)\n    hipify_target(ALL)"
        yield "\nThen configure with:\n"
        yield "    cmake -B build -DHIPIFY_BACKEND=rocm -DHIPIFY_GPU_TARGETS=gfx90a"
    else:
        yield "\nIn CMakeLists.txt, after project(NAME LANGUAGES CXX), add:\n"
        yield f"    include(HipifyBuild)\n    hipify_add_library({source_set} STATIC)"
        yield "\nThen configure with:\n"
        yield '    cmake -B build -DCMAKE_MODULE_PATH="$(hipify-build --cmake-dir)" \\'
        yield "          -DHIPIFY_BACKEND=rocm -DHIPIFY_GPU_TARGETS=gfx90a"
