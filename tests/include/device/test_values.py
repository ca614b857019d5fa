"""Each supplied function and PTX instruction gives CUDA's result."""

import re
import subprocess

import numpy
import pytest
from include.device import cases, harness
from include.device.ptx_cases import ptx_cases

from support import cpu_model, gpu_kernels
from support.toolchains import run

DOCUMENTED = [
    *cases.integer_cases(),
    *cases.simd_cases(),
    *cases.rounding_cases(),
    *cases.small_float_cases(),
    *ptx_cases(),
]
HOST_COUNT = 512
# The emulator gets some single instructions wrong: 24-bit and clamped integer arithmetic, rounding and fused
# multiply-add and constants in half, the order of zeros and NaNs, and division, roots and scaling of subnormal numbers.
EMULATOR_GAPS = re.compile(r"_sat|vsub2|umul24|ss[24]|half2\w+_rn\(a\)|__hfma\(|__hm(ax|in)|div|rcp|sqrt|__dmul|__fma_")


def test_on_the_cpu_model(project):
    # The model has HIP's bit counts, and only clang can be told to prefer ours.
    chosen = [case for case in DOCUMENTED if not case.code.startswith(("__popc", "__ffs"))]
    kernels = cpu_model.Kernels(project.translate(harness.kernel_source(chosen)), project.out)
    assert project.findings() == []
    assert harness.mismatches(kernels, chosen, 256) == []


def test_as_gfx942_code_on_the_emulator(project, reference_rocm):
    """Here HIP's own functions compete with ours, and the GPU's instructions are used."""
    possible = [case for case in DOCUMENTED if not EMULATOR_GAPS.search(case.code)]
    chosen = [*possible[:16], *possible[16::5]]  # it takes about a tenth of a second over each
    kernels = gpu_kernels.Kernels(reference_rocm, project.translate(harness.kernel_source(chosen)), project.out)
    assert harness.mismatches(kernels, chosen, 64) == []


def _program_outputs(command, inputs, **options):
    result = subprocess.run(command, input=inputs.tobytes(), capture_output=True, check=True, **options)
    return numpy.frombuffer(result.stdout, numpy.uint64).reshape(-1, HOST_COUNT)


@pytest.fixture(scope="session")
def nvidias_results(nvcc, tmp_path_factory):
    chosen, folder = list(cases.host_cases()), tmp_path_factory.mktemp("nvcc")
    (folder / "host.cu").write_text(harness.host_source(chosen, HOST_COUNT))
    run(nvcc, "-w", folder / "host.cu", "-o", folder / "host")
    inputs = numpy.array([harness.inputs_for(case, HOST_COUNT) for case in chosen])
    return chosen, inputs, _program_outputs([folder / "host"], inputs)


def test_host_results_equal_those_of_nvidias_headers(project, rocm, nvidias_results):
    chosen, inputs, expected = nvidias_results
    source, program = project.translate(harness.host_source(chosen, HOST_COUNT)), project.root / "host"
    rocm.hipcc("-O0", "-w", f"-I{project.out}", source, "-o", program)
    outputs = _program_outputs([*rocm.wrapper, program], inputs, cwd=project.root)
    assert [message for message in map(harness.first_mismatch, chosen, inputs, outputs, expected) if message] == []
