"""The programs in sources/ are valid CUDA. Each must compile for AMD untouched, and print what it prints on NVIDIA."""

from pathlib import Path

import numpy as np
import pytest

from support import toolchains
from support.projects import Project

SOURCES = Path(__file__).with_name("sources")
STRICT = ("-std=c++17", "-Wall", "-Wextra", "-Werror", "-Wno-unused-command-line-argument")
# HIP never returns the statuses that two of the sources test for, and clang says so.
NEVER_RETURNED = ("-Wno-switch", "-Wno-tautological-constant-out-of-range-compare")


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("compat"))
    project.write({f"src/{path.name}": path.read_bytes() for path in SOURCES.iterdir()}).cli("src")
    return project.out


def compile_for_device(rocm, tree, name, *flags):
    rocm.hipcc(*STRICT, *flags, "-I", tree, "-O1", "--cuda-device-only", "-c", tree / "src" / name, "-o", "/dev/null")


def output_on_rocm(rocm, tree, name):
    program = tree / f"{name}.{rocm.arch}"
    rocm.hipcc(*STRICT, "-I", tree, "-O1", tree / "src" / name, "-o", program)
    return rocm.run(program).stdout


def output_on_cuda(nvcc, tmp_path, name):
    toolchains.run(nvcc, "-arch=sm_80", SOURCES / name, "-o", tmp_path / "program")
    return toolchains.run(tmp_path / "program").stdout


@pytest.mark.parametrize("name", ["dialect.cu", "runtime_calls.cu"])
def test_nvcc_accepts_what_is_only_compiled(nvcc, name):
    assert toolchains.run(nvcc, "-arch=sm_80", "-ptx", SOURCES / name, "-o", "/dev/null").returncode == 0


@pytest.mark.parametrize("name", ["dialect.cu", "runtime_calls.cu"])
def test_compiles_without_a_warning(rocm, tree, name):
    compile_for_device(rocm, tree, name, *NEVER_RETURNED)


def test_a_kernel_node_takes_a_launchs_attributes(project, system_rocm):
    call = "cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeClusterDimension, value)"
    function = f"int f(cudaGraphNode_t node, cudaLaunchAttributeValue* value) {{ return {call}; }}"
    output = project.translate(f"#include <cuda_runtime.h>\n{function}", "a.cpp")
    assert system_rocm.run("g++", "-D__HIP_PLATFORM_AMD__", "-fsyntax-only", "-I", project.out, output).stderr == ""


def test_thrust_beside_a_namespace_called_cuda(reference_rocm, tree):
    reference_rocm.hipcc("-I", tree, "-fsyntax-only", "--cuda-device-only", tree / "src/thrust.cu")


def test_maths_libraries(reference_rocm, tree):
    for library in ("hipblas", "hipfft", "hiprand", "hipsolver", "hipsparse"):
        if not reference_rocm.has_header(f"{library}/{library}.h"):
            pytest.skip(f"{library} is not installed")
    compile_for_device(reference_rocm, tree, "libraries.cu", *NEVER_RETURNED)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("vectors.cu", "-1 0, 3 1, 1, 7 0, 2 0, 5e+30, 4 -3\n"), ("libcu.cu", "3 3 5 3\n")],
)
def test_host_results(rocm, tree, name, expected):
    assert output_on_rocm(rocm, tree, name) == expected


def test_vector_results_are_those_of_nvcc(nvcc, tmp_path):
    assert output_on_cuda(nvcc, tmp_path, "vectors.cu") == "-1 0, 3 1, 1, 7 0, 2 0, 5e+30, 4 -3\n"


@pytest.fixture(scope="module")
def fp8_on_cuda(nvcc, tmp_path_factory):
    return output_on_cuda(nvcc, tmp_path_factory.mktemp("fp8"), "fp8.cu").splitlines()


def test_fp8_conversions_give_nvidias_bits(rocm, tree, fp8_on_cuda):
    ours = output_on_rocm(rocm, tree, "fp8.cu").splitlines()
    assert len(ours) > 190_000
    assert [pair for pair in zip(ours, fp8_on_cuda, strict=True) if pair[0] != pair[1]][:10] == []


def test_host_maths_agrees_with_nvidias(system_rocm, nvcc, tree, tmp_path):
    ours = np.array(output_on_rocm(system_rocm, tree, "host_math.cu").split(), dtype=float).reshape(-1, 12)
    theirs = np.array(output_on_cuda(nvcc, tmp_path, "host_math.cu").split(), dtype=float).reshape(-1, 12)
    np.testing.assert_allclose(ours[:, :9], theirs[:, :9], rtol=1e-14)
    np.testing.assert_allclose(ours[:, 9:], theirs[:, 9:], rtol=3e-7)
