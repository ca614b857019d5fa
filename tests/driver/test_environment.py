"""hipify-env: its variables, and NVIDIA's toolkit kept out of the build."""

import os
import shlex
import shutil

import pytest

from hipify_build._base.presented import VERSION_MACROS
from hipify_build._frontends.env import hard_coded
from hipify_build._toolchain.toolkits import find_cuda

USES_THE_RUNTIME = """
    #include <cuda_runtime.h>
    #include <stdio.h>
    int main() { printf("%s %d", cudaGetErrorName(cudaSuccess), CUDART_VERSION); }
"""
# Whatever reads one of these files fails.
ANOTHER_TOOLKIT = {
    "other/include/crt/host_config.h": "",
    "other/include/cuda_runtime.h": "#error NVIDIA's header",
    "other/include/unrelated.h": "",
    "other/lib/libcudart.so": "NVIDIA's library",
}


def test_the_variables_lead_to_the_toolkit(driver):
    prefix = driver.env("--prefix").stdout.strip()
    show = 'command -v nvcc; echo "$CUDA_HOME" "$CUDA_PATH" "$CUDAToolkit_ROOT" "$CUDACXX"'
    expected = [f"{prefix}/bin/nvcc", prefix, prefix, prefix, f"{prefix}/bin/nvcc"]
    assert driver.env("sh", "-c", show).stdout.split() == expected
    twice = f'eval "$({shlex.join(driver.command("env"))} --shell)"; ' * 2
    assert driver.run("sh", "-c", f'{twice}{show}; echo "$PATH"').stdout.split() == [
        *expected,
        driver.env("sh", "-c", 'echo "$PATH"').stdout.strip(),
    ]


def test_the_commands_status_is_kept(driver):
    assert driver.env("sh", "-c", "exit 7", check=False).returncode == 7
    assert "the command no-such-tool was not found" in driver.env("no-such-tool", check=False).stderr


def test_a_toolkit_keeps_to_its_gpus(driver):
    nvcc = driver.write({"k.cu": ""}).env("--gpu-targets", "gfx1030", "--prefix").stdout.strip() + "/bin/nvcc"
    assert "--offload-arch=gfx1030" in driver.outside(nvcc, "--dryrun", "-c", "k.cu").stderr
    assert "this build was set up for gfx1030" in driver.run(nvcc, "-c", "k.cu", check=False).stderr


def test_our_own_search_does_not_take_it_for_cuda(driver, monkeypatch):
    prefix = driver.env("--prefix").stdout.strip()
    monkeypatch.setenv("CUDA_HOME", prefix)
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    assert not (found := find_cuda()) or not found.compiler.startswith(prefix)


@pytest.mark.parametrize("compiler", ["gcc", "g++", shutil.which("gcc"), "nvcc"])
@pytest.mark.parametrize("folders", ["", "-I/usr/local/cuda/include -L/usr/local/cuda/lib64", "-Iother/include"])
def test_nvidias_headers_and_libraries_stay_out(driver, compiler, folders):
    is_other = "other" in folders
    driver.write({**ANOTHER_TOOLKIT, "main.c": "#include <unrelated.h>" * is_other + USES_THE_RUNTIME})
    inherited = {"CPATH": "/usr/local/cuda/include", "LIBRARY_PATH": "/usr/local/cuda/lib64"}
    driver.env(compiler, "main.c", *folders.split(), *["-L", "other/lib"] * is_other, "-lcudart", **inherited)
    assert driver.outside("./a.out").stdout == f"cudaSuccess {VERSION_MACROS['CUDART_VERSION']}"


def test_nvidias_nvcc_stops_instead_of_building(driver, nvcc):
    driver.write({"k.cu": "", "build.sh": "/usr/local/cuda/bin/nvcc -c k.cu\n"})
    said = driver.env("sh", "-n", "build.sh").stderr
    assert "warning: build.sh:1 hard-codes /usr/local/cuda/bin/nvcc, which is NVIDIA's" in said
    assert "$(hipify-env --prefix)/bin/nvcc instead" in said
    result = driver.write({"build.sh": f"{nvcc} -c k.cu"}).env("sh", "build.sh", check=False)
    assert result.returncode and "this-is-NVIDIAs-nvcc" in result.stderr


def test_a_variable_that_the_user_passes_to_make_is_kept(driver):
    driver.project.write(
        {"Makefile": "CUDA_PATH ?= /usr/local/cuda\nTOP = /opt/cuda\nall:\n\t@echo $(CUDA_PATH) $(TOP)"}
    )
    result = driver.env("make", "TOP=mine")
    assert (result.stdout.split(), result.stderr) == ([driver.env("--prefix").stdout.strip(), "mine"], "")


def test_the_command_and_the_environment_get_the_stand_in(driver):
    prefix = driver.env("--prefix").stdout.strip()
    words = ("-DCMAKE_CUDA_COMPILER=/usr/local/cuda-13.1/bin/nvcc", "CC=/home/conda/bin/nvcc -O2", "/usr/local/cudann")
    result = driver.env("sh", "-c", 'echo "$TOOLKIT" "$@"', "sh", *words, TOOLKIT="/opt/cuda")
    assert result.stdout == f"{prefix} -DCMAKE_CUDA_COMPILER={prefix}/bin/nvcc CC={prefix}/bin/nvcc -O2 {words[2]}\n"
    assert "so it becomes -DCMAKE_CUDA_COMPILER=$(hipify-env --prefix)/bin/nvcc" in result.stderr


def test_paths_are_found_in_every_file_that_the_build_reads(project, monkeypatch):
    files = {
        "Makefile": "CC = gcc\nHERE = $(CURDIR)/conf\n-include $(HERE)/*.inc\nall:\n\t$(MAKE) -s -C gpu",
        "conf/paths.inc": "include conf/paths.inc\nCUDA_DIR = /usr/local/cuda",
        "gpu/Makefile": "CC = /opt/cuda/bin/nvcc",
        "CMakeLists.txt": "include(${CMAKE_SOURCE_DIR}/cmake/gpu.cmake)",
        "cmake/gpu.cmake": "set(CMAKE_CUDA_COMPILER /usr/local/cuda/bin/nvcc)",
        "unused/Makefile": "CUDA = /usr/local/cuda",
    }
    monkeypatch.chdir(project.write(files).root)
    assert {each.place: (each.variable, each.replacement) for each in hard_coded.find(["make"], "/ours")} == {
        "conf/paths.inc:2": ("CUDA_DIR", "/ours"),
        "gpu/Makefile:1": ("", "/ours/bin/nvcc"),  # to pass it would change the top's CC
        "cmake/gpu.cmake:1": ("", "/ours/bin/nvcc"),
    }


@pytest.mark.parametrize("compiler", ["g++", "nvcc"])
def test_a_missing_library_is_named_with_its_package(driver, system_rocm, compiler):
    if system_rocm.has_header("hipfft/hipfft.h"):
        pytest.skip("hipFFT is installed")
    result = driver.write({"a.cpp": "#include <cufft.h>"}).env(compiler, "-c", "a.cpp", check=False)
    assert result.returncode and "install hipfft-dev from AMD's repository" in result.stderr
