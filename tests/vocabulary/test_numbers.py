"""Every enumerator has in translated code the number that NVIDIA's header gives it, and reaches ROCm as ROCm's."""

import re

import pytest

from hipify_build._vocabulary import cuda_names
from support.toolchains import REPO, nvidia_folder, run
from tools.vocabulary.declarations import read_api
from tools.vocabulary.output import PACKAGE, read_table

RENAMES = dict(read_table(PACKAGE, "renames"))
GENERATED = REPO / "hipify_build/include/hipify/libraries/generated"
STRICT = ("-Wall", "-Wextra", "-Werror", "-D__HIP_PLATFORM_AMD__", "-fsyntax-only")
# What a program includes, the headers that hold its enumerations, and what ROCm needs for it.
LIBRARIES = {
    "runtime": ("cuda_runtime.h cuda.h", "cuda.h *_types.h", "hip/hip_deprecated.h"),
    "cuBLAS": ("cublas_v2.h", "cublas_api.h", "hipblas/hipblas.h"),
    "cuBLASLt": ("cublasLt.h", "cublasLt.h", "hipblaslt/hipblaslt.h"),
    "cuSOLVER": ("cusolverDn.h cusolverRf.h", "cusolver_common.h cusolverDn.h cusolverRf.h", "hipsolver/hipsolver.h"),
    "cuSPARSE": ("cusparse.h", "cusparse.h", "hipsparse/hipsparse.h"),
    "cuFFT": ("cufftXt.h", "cufft.h cufftXt.h", "hipfft/hipfft.h"),
}
# These keep HIP's numbers.
EXCEPTIONS = {
    "it ends its list, and so changes with each release": (
        r"cudaFuncAttributeMax|CU_FUNC_ATTRIBUTE_MAX|cudaGraphNodeTypeCount|CU_JIT_NUM_\w+|CUFFT_FORMAT_UNDEFINED"
    ),
    "it is a member of a structure that HIP reads or fills": (
        r"CU_MEMORYTYPE_(ARRAY|UNIFIED)|CU_GRAPH_NODE_TYPE_BATCH_MEM_OP"
    ),
    "the option is accepted and changes nothing": (
        r"cudaJit(PositionIndependentCode|MinCtaPerSm|MaxThreadsPerBlock|OverrideDirectiveValues)"
        r"|CU_JIT_(POSITION_INDEPENDENT_CODE|MIN_CTA_PER_SM|MAX_THREADS_PER_BLOCK|OVERRIDE_DIRECTIVE_VALUES)"
    ),
}


def is_served(name):
    return name.encode() in cuda_names.translated() and cuda_names.first_releases().get(name.encode(), b"") < b"7"


def skip_without(rocm, header):
    if not rocm.has_header(header):
        pytest.skip(f"this ROCm lacks {header}")


@pytest.mark.parametrize("library", LIBRARIES)
def test_each_enumerator_has_nvidias_number(project, reference_rocm, tmp_path, library):
    included, holders, needed = LIBRARIES[library]
    skip_without(reference_rocm, needed)
    toolkit = nvidia_folder("cccl") / "include"
    folder = toolkit if library == "runtime" else nvidia_folder(included.split()[0]) / "include"
    api = read_api(path for pattern in holders.split() for path in folder.glob(pattern))
    names = sorted({name for members in api.enums.values() for name in members if is_served(name)})
    assert len(names) > 25
    includes = "".join(f"#include <{header}>\n" for header in included.split())
    shown = "".join(f'  printf("%lld\\n", (long long){name});\n' for name in names)
    output = project.translate(f"#include <stdio.h>\n{includes}int main() {{\n{shown}}}\n", "k.cpp")

    run("g++", "-w", "-I", folder, "-I", toolkit, project.root / "src/k.cpp", "-o", tmp_path / "nvidia")
    reference_rocm.run(
        "g++", "-w", "-D__HIP_PLATFORM_AMD__", "-I", project.out, output, "-lamdhip64", "-o", tmp_path / "amd"
    )
    numbers = zip(
        run(tmp_path / "nvidia").stdout.split(), reference_rocm.run(tmp_path / "amd").stdout.split(), strict=True
    )
    excepted = re.compile("|".join(EXCEPTIONS.values()))
    rows = zip(names, numbers, strict=True)
    assert {name: pair for name, pair in rows if pair[0] != pair[1] and not excepted.fullmatch(name)} == {}


@pytest.mark.parametrize(("library", "stem"), [("cuBLAS", "blas"), ("cuBLASLt", "blaslt"), ("cuSOLVER", "solver")])
def test_each_becomes_the_number_of_rocms_namesake(project, recent_rocm, library, stem):
    included, _, needed = LIBRARIES[library]
    skip_without(recent_rocm, needed)
    text = (GENERATED / f"{stem}_types.h").read_text()
    converters = {enum: function for function, enum in re.findall(r"(hipify_to_(\w+))", text)}
    claims = [
        f"static_assert({converters.get(enum, 'int')}({name}) == int({RENAMES[name]}));"
        for enum, members in re.findall(r"#define HIPIFY_(\w+)\(X\)((?:.*\\\n)+.*)", text)
        for name in re.findall(r"X\((\w+),", members)
        if name in RENAMES
    ]
    assert len(claims) > 25
    output = project.translate("\n".join([f"#include <{included.split()[0]}>", *claims]), "k.cpp")
    assert recent_rocm.run("g++", "-std=c++17", *STRICT, "-I", project.out, output).stderr == ""


def test_every_symbol_that_is_called_exists_and_c_can_call_it(project, reference_rocm, tmp_path):
    for _, _, needed in LIBRARIES.values():
        skip_without(reference_rocm, needed)
    calls = "".join((GENERATED / f"{stem}_calls.h").read_text() for stem in ("blas", "solver", "fft"))
    names = [*re.findall(r"(?m)^HIPIFY_[A-Z]+\((\w+),(?!.*__half)", calls), "cusparseSpSV_solve", "cufftPlanMany"]
    includes = "#include <cusolverDn.h>\n#include <cufft.h>\n"
    output = project.translate(f"{includes}void* all[] = {{{', '.join(names)}}};\nint main(void) {{}}\n", "k.c")
    libraries = ("-lhipblas", "-lhipsolver", "-lhipsparse", "-lhipfft", "-lamdhip64")
    said = reference_rocm.run("gcc", *STRICT[:-1], "-I", project.out, output, *libraries, "-o", tmp_path / "app")
    assert said.stderr == ""


PLAIN_UNIT = """
#include <cublas_v2.h>
#include <type_traits>
static_assert(std::is_enum<cublasOperation_t>::value, "");
cublasStatus_t refuse(cublasHandle_t, cublasOperation_t op) {
  return op == 1 ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}
"""
MIXED_UNIT = """
#include <cublas_v2.h>
#include <stdio.h>
cublasStatus_t refuse(cublasHandle_t, cublasOperation_t);
namespace at { namespace gpu { hipblasHandle_t getCurrentCUDABlasHandle() { return nullptr; } } }
hipblasStatus_t by_hand(hipblasHandle_t, hipblasOperation_t op, hipblasFillMode_t fill) {
  printf("%d %d ", op, fill);
  return HIPBLAS_STATUS_INVALID_VALUE;
}
template <class T, cublasOperation_t Op> constexpr T number = Op;
static_assert(number<int, CUBLAS_OP_C> == 2, "");
int main(int count, char**) {
  cublasHandle_t handle = at::gpu::getCurrentCUDABlasHandle();
  const cublasOperation_t op = count ? CUBLAS_OP_T : CUBLAS_OP_N;
  const cublasStatus_t ours = by_hand(handle, op, (cublasFillMode_t)0);
  const hipblasStatus_t theirs = refuse(handle, HIPBLAS_OP_T);
  switch (ours) {
    case CUBLAS_STATUS_INVALID_VALUE: printf("%d %d %d ", int(ours), theirs, "NTC"[op] == 'T');
    default:;
  }
  printf("%d %d %d", ours == theirs, HIPBLAS_OP_N != op, op == CUBLAS_OP_T && op && ours != 0);
}
"""


def test_they_pass_to_hand_written_hip_and_back(project, tmp_path):
    plain, mixed = project.translate(PLAIN_UNIT, "plain.cpp"), project.translate(MIXED_UNIT, "mixed.cpp")
    folders = (project.out, REPO / "tests/cpu_model", REPO / "tests/sample/stand_ins")
    run("g++", "-std=c++17", *(f"-I{folder}" for folder in folders), plain, mixed, "-o", tmp_path / "app")
    assert run(tmp_path / "app").stdout == "112 122 7 3 1 1 1 1"
