"""A project with no settings gets the build that nvcc would give it."""

import pytest

from support.toolchains import run

VIEW = """
    BEGIN
    #if defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__) || USE_ROCM || HIP_VERSION_MAJOR || defined(__gfx90a__)
    hip
    #elif defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 12
    nvcc __CUDA_ARCH_LIST__
    #endif
    #ifdef __CUDACC__
    cuda __CUDA_ARCH__
    #endif
    END
"""
EITHER_WIDTH = """
    #if defined(MY_USE_HIP) && __CUDACC__
    #define WARP_SIZE 64
    #endif
    constexpr int warp_size() {
    #if defined(MY_OTHER_HIP) && defined(__GFX9__)
      return 64;
    #endif
      return 32;
    }
"""


@pytest.mark.parametrize("unit", ["a.cu", "a.cpp"])
def test_its_files_see_what_nvcc_shows(driver, nvcc, unit):
    driver.write({"view.h": VIEW, unit: '#include <cuda_runtime.h>\n#include "view.h"'})
    theirs = run(nvcc, "-E", "-arch=sm_80", "-Xcompiler=-P", driver.project.root / unit).stdout.split()
    assert driver.tokens(unit).split() == theirs[theirs.index("BEGIN") + 1 : -1]


def test_a_host_compiler_sees_neither(driver):
    driver.write({"a.cpp": f"#include <cuda_runtime.h>\n#include <cuda_fp16.h>\n{VIEW}"})
    assert driver.env("g++", "-E", "-P", "a.cpp").stdout.split()[-2:] == ["BEGIN", "END"]


@pytest.mark.parametrize(("flags", "files"), [(["-DUSE_ROCM"], {}), ([], {"hipify-build.toml": ""})])
def test_a_project_that_knows_of_rocm_sees_it(driver, flags, files):
    assert driver.write({"a.cpp": VIEW, **files}).tokens("a.cpp", *flags) == "hip"


@pytest.mark.parametrize("files", [{}, {"hipify-build.toml": ""}])
def test_only_a_compiled_branch_mixes_widths(driver, files):
    kernel = "__global__ void k(int* x) { *x = __shfl_sync(~0u, *x, 1); }\nBEGIN __LINE__ END"
    driver.write({"width.h": EITHER_WIDTH, "a.cu": f'#include "width.h"\n{kernel}', **files})
    assert driver.tokens("a.cu") == "3"
    assert "mixes 32-lane warps" in driver.nvcc("-E", "a.cu", "-DMY_USE_HIP", check=False).stderr


def test_the_host_compiler_answers_through_nvcc(driver):
    asked = ("-dumpfullversion", "-dumpversion")
    assert driver.nvcc(".c", "-Xcompiler", " ".join(asked)).stdout == run("g++", *asked).stdout
