"""Every matrix product equals NumPy's, however the warps fall into wavefronts."""

import re

import numpy
import pytest
from include.matrix.formats import BITS
from include.matrix.mma_cases import mma_cases
from include.matrix.wmma_cases import wmma_cases

from support import cpu_model, runners
from support.projects import Project
from support.toolchains import run

# With no branch, a product can go to CDNA's cores through the stage.
IN_BRANCH = [*mma_cases(), *wmma_cases()]
CASES = [*IN_BRANCH, *(each for each in IN_BRANCH if each.product.m > 8 and 8 <= BITS[each.product.a] <= 32)]
WARPS, SLOT = 3, 2048  # a warp has a slot of that many bytes for each of a, b, c and d
# Threads in the block, and a bit for each warp that takes the branch.
LAUNCHES = [(64, 0b11), (96, 0b111), (64, 0b01), (64, 0b10), (32, 0b1)]
POISONED = 0  # the launch in which the second warp has infinities

_KERNEL = """extern "C" __global__ void case{index}(char* slots, unsigned takers) {{
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  char *a = slots + warp * 4 * {slot}, *b = a + {slot}, *c = b + {slot}, *d = c + {slot};
  if ({taken}) {{ {code} }}
  (void)lane;
}}
"""
_MAIN = """int main(int, char** arguments) {{
  void (*kernels[])(char*, unsigned) = {{{kernels}}};
  const unsigned launches[][2] = {{{launches}}};
  char* slots;
  if (cudaMallocHost(&slots, {size}) != cudaSuccess) return 1;
  FILE *in = fopen(arguments[1], "rb"), *out = fopen(arguments[2], "wb");
  for (auto kernel : kernels) {{
    for (auto& launch : launches) {{
      if (fread(slots, {size}, 1, in) != 1) return 1;
      kernel<<<1, launch[0]>>>(slots, launch[1]);
      if (cudaDeviceSynchronize() != cudaSuccess || fwrite(slots, {size}, 1, out) != 1) return 1;
    }}
  }}
  return fclose(out);
}}
"""


def program_text(cases, step=1):
    tests = ["takers >> warp & 1"] * len(IN_BRANCH) + ["takers"] * len(cases)
    chosen = range(0, len(cases), step)
    kernels = (_KERNEL.format(index=at, slot=SLOT, code=cases[at].code(), taken=tests[at]) for at in chosen)
    main = _MAIN.format(
        kernels=", ".join(f"case{index}" for index in chosen),
        launches=", ".join(f"{{{threads}, {takers}}}" for threads, takers in LAUNCHES),
        size=WARPS * 4 * SLOT,
    )
    return "#include <mma.h>\n#include <stdio.h>\nusing namespace nvcuda::wmma;\n" + "".join(kernels) + main


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("products"))
    source = project.translate(program_text(CASES))
    assert project.findings() == []
    return project, source


@pytest.fixture(scope="module")
def only_compiled(tmp_path_factory, translated, pytestconfig):
    """Where no result can be checked, a third of the cases stand for all."""
    if pytestconfig.getoption("full"):
        return translated
    project = Project(tmp_path_factory.mktemp("fewer"))
    return project, project.translate(program_text(CASES, step=3))


@pytest.fixture(scope="module")
def problems():
    """The slots, and what d should be, by case, launch and warp."""
    generator = numpy.random.default_rng(13)
    slots, wanted = numpy.zeros((len(CASES), len(LAUNCHES), WARPS, 4, SLOT), numpy.uint8), {}
    for index, launch, warp in numpy.ndindex(slots.shape[:3]):
        *inputs, d = CASES[index].problem(generator, (launch, warp) == (POISONED, 1))
        threads, takers = LAUNCHES[launch]
        is_taken = takers >> warp & 1 if index < len(IN_BRANCH) else warp < threads // 32
        wanted[index, launch, warp] = d if is_taken else numpy.zeros_like(d)
        for slot, data in enumerate(inputs):
            slots[index, launch, warp, slot, : len(data)] = numpy.frombuffer(data, numpy.uint8)
    return slots, wanted


def wrong_results(slots, wanted):
    return [
        f"{CASES[index]}: warp {warp} of {LAUNCHES[launch]}"
        for (index, launch, warp), d in wanted.items()
        if not numpy.array_equal(CASES[index].result(slots[index, launch, warp, 3]), d, equal_nan=True)
    ]


def results_of(execute, program, slots):
    given, made = program.with_suffix(".in"), program.with_suffix(".out")
    slots.tofile(given)
    execute(program, given, made)
    return numpy.fromfile(made, numpy.uint8).reshape(slots.shape)


@pytest.mark.parametrize("gpu", runners.GPUS)
def test_on_amd(translated, only_compiled, problems, gpu, recent_rocm):
    if gpu != recent_rocm.arch:
        runners.runner(gpu)
    project, source = translated if runners.has_runner(gpu) else only_compiled
    (slots, wanted), rocm = problems, recent_rocm
    program = project.root / gpu
    rocm.hipcc("-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", f"-I{project.out}", source, "-o", program, arch=gpu)
    results = results_of(lambda *command: rocm.run(*runners.runner(gpu), *command), program, slots)
    assert wrong_results(results, wanted) == []


def test_the_plain_form_on_the_cpu_model(translated, problems):
    (project, source), (slots, wanted) = translated, problems
    kernels = cpu_model.Kernels(source, project.out)
    for width in cpu_model.WIDTHS:
        results = slots.copy()
        for index, launch in numpy.ndindex(slots.shape[:2]):
            threads, takers = LAUNCHES[launch]
            kernels.launch(f"case{index}", 1, threads, [results[index, launch], numpy.uint32(takers)], wavefront=width)
        assert wrong_results(results, wanted) == []


def test_untranslated_on_nvidia(translated, problems, nvcc):
    (project, _), (slots, wanted) = translated, problems
    run(nvcc, "-arch=sm_89", project.root / "src/k.cu", "-o", project.root / "nvidia")
    results = results_of(lambda *command: run(*runners.runner("cuda"), *command), project.root / "nvidia", slots)
    assert wrong_results(results, wanted) == []


def test_the_oldest_rocm_uses_the_matrix_cores_of_gfx90a(only_compiled, system_rocm):
    project, source = only_compiled
    assembly = system_rocm.hipcc("-std=c++11", "-O2", "-S", "--cuda-device-only", f"-I{project.out}", source, "-o", "-")
    shapes = {"16x16x16f16", "16x16x16bf16_1k", "16x16x4f32", "16x16x16i8"}
    assert set(re.findall(r"v_mfma_[fi]32_(\w+)", assembly.stdout)) == shapes
    assert set(re.findall(r"\.private_segment_fixed_size: (\d+)", assembly.stdout)) == {"0"}


def test_a_debug_build(project, problems, reference_rocm):
    """Without optimisation, the compiler treats the operands of the assembly for MFMA otherwise."""
    (slots, wanted), first = problems, CASES.index(next(wmma_cases()))
    source, program = project.translate(program_text([CASES[first]])), project.root / "app"
    reference_rocm.hipcc("-O0", f"-I{project.out}", source, "-o", program)
    results = slots.copy()
    runner = runners.runner(reference_rocm.arch)
    results[first] = results_of(lambda *command: reference_rocm.run(*runner, *command), program, slots[first])
    assert wrong_results(results, {key: d for key, d in wanted.items() if key[0] == first}) == []
