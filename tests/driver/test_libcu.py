"""Which libcu++ the driver uses. Most tests have a miniature in place of NVIDIA's wheel."""

import os
from pathlib import Path

import pytest

from support import runners
from support.toolchains import REPO, rocm_named

WHEEL = "site-packages/cuda/cccl/headers/include/cuda"
MINIATURE = {
    f"{WHEEL}/std/version": "",
    f"{WHEEL}/std/detail/__config": "",
    f"{WHEEL}/std/__cccl/version.h": "",
    f"{WHEEL}/std/tuple": "#include <cuda/__tuple/parts.h>\n#include <cuda/__device/device.h>",
    f"{WHEEL}/__tuple/parts.h": "BEGIN real cudaSuccess END\n#ifdef __CUDA_ARCH__\nBEGIN __CUDA_ARCH__ END\n#endif",
    f"{WHEEL}/__device/device.h": "#include <cuda/__driver/api.h>\n#error it needs the driver",
    f"{WHEEL}/__driver/api.h": "#error it loads the driver",
}
TARGETS = """
    #include <nv/target>
    BEGIN
    NV_IF_TARGET(NV_IS_DEVICE, device;)
    NV_IF_ELSE_TARGET(NV_PROVIDES_SM_90, (hopper;), (f(1, 2);))
    NV_DISPATCH_TARGET(NV_IS_HOST, (host;), NV_IS_EXACTLY_SM_75, (turing;), NV_IS_EXACTLY_SM_80, (ampere;))
    END
"""
LENIENT = """
    #include <cuda/stream_ref>
    #define OPEN_NAMESPACE namespace library {
    OPEN_NAMESPACE
    #include "enclosed.h"
    }
    struct Same { template <int n> __device__ int operator()() const { return n; } };
    template <class T> struct Set {
      static constexpr bool has_payload = sizeof(T) > 4;
      static_assert(!__nv_is_extended_device_lambda_closure_type(T), "");
      T same;
      __device__ float key(float x) const {
        if constexpr (this->has_payload) return same.first;
        else return __builtin_hypotf(x, this->same.operator()<3>());
      }
    };
    __global__ void k(float* x) { *x = Set<Same>().key(*x) + library::sm(); }
    void launch(cuda::stream_ref stream) { k<<<1, 1, 0, stream.get()>>>(nullptr), stream.wait(); }
"""
ENCLOSED = '__device__ inline unsigned sm() { unsigned n; asm("mov.u32 %0, %%smid;" : "=r"(n)); return n; }'


def test_the_extra_serves_nvcc_and_host_compilers_without_its_driver(driver):
    driver.write({**MINIATURE, "a.cu": "#include <cuda/std/tuple>"})
    path = f"{REPO}:site-packages"
    assert driver.tokens("a.cu", PYTHONPATH=path) == "real hipSuccess 800"
    assert "real hipSuccess" in driver.env("g++", "-E", "-xc++", "a.cu", PYTHONPATH=path).stdout


def test_a_projects_own_copy_is_used_without_its_driver_too(driver):
    copy = {name.replace(WHEEL, "cccl/cuda"): text for name, text in MINIATURE.items()}
    driver.write({**copy, "a.cu": "#define STD(name) <cuda/std/name>\n#include STD(tuple)"})
    assert driver.tokens("a.cu", "-Icccl") == "real hipSuccess 800"


def test_what_ours_lacks_names_the_extra(driver):
    driver.write({"a.cpp": "#include <cuda/cmath>\nint x = 9 / cuda::fast_mod_div<int>(3);"})
    assert 'pip install "hipify-build[libcu]"' in driver.nvcc("-c", "a.cpp", check=False).stderr


def test_our_target_macros_take_the_devices_branches(driver):
    assert driver.write({"a.cu": TARGETS}).tokens("a.cu").replace(" ", "") == "{device;}{f(1,2);}{ampere;}"


def test_what_libraries_on_libcu_count_on(driver):
    driver.write({"a.cu": LENIENT, "enclosed.h": ENCLOSED}).nvcc("-std=c++17", "-cubin", "a.cu")
    assert b"hypotf" not in driver.read("a.cubin")


@pytest.mark.skipif("HIPIFY_TEST_LIBCU" not in os.environ, reason="HIPIFY_TEST_LIBCU names no folder with cuda-cccl")
def test_nvidias_own(tmp_path):
    rocm, program = rocm_named("6.4"), tmp_path / "app"
    variables = [f"PYTHONPATH={REPO}:{os.environ['HIPIFY_TEST_LIBCU']}", f"HIPIFY_CACHE_DIR={tmp_path}"]
    nvcc = ("env", *variables, f"HIPIFY_GPU_TARGETS={rocm.arch}", "python3", "-m", "hipify_build._frontends.nvcc.main")
    rocm.run(
        *nvcc, "-std=c++17", "-I", REPO / "tests/programs", Path(__file__).with_name("real_libcu.cu"), "-o", program
    )
    assert rocm.run(*runners.runner(rocm.arch), program).stdout.split()[-1] == "PASSED"
