"""A half GEMM from CUTLASS's own headers, on tensor cores. It runs if there is a runner."""

import os
import shutil

import pytest

from support import runners
from support.toolchains import missing

GEMM = """
#include <cutlass/gemm/device/gemm.h>

using namespace cutlass;
using gemm::GemmShape;
using Gemm = gemm::device::Gemm<half_t, layout::RowMajor, half_t, layout::ColumnMajor, float, layout::RowMajor, float,
                                arch::OpClassTensorOp, arch::Sm80, GemmShape<32, 32, 32>, GemmShape<32, 32, 32>>;
constexpr int m = 40, n = 24, k = 136;
struct Matrices { half_t a[m][k], b[n][k]; float c[m][n]; };

int main() {
  Matrices* x;
  cudaMallocManaged(&x, sizeof *x);
  for (int i = 0; i < m * k; ++i) x->a[i / k][i % k] = half_t(i % 7 - 3);
  for (int i = 0; i < n * k; ++i) x->b[i / k][i % k] = half_t(i % 5 - 2);
  int wrong = Gemm()({{m, n, k}, {*x->a, k}, {*x->b, k}, {*x->c, n}, {*x->c, n}, {1, 0}}) != Status::kSuccess;
  cudaDeviceSynchronize();
  for (int i = 0; i < m * n; ++i) {
    float sum = 0;
    for (int j = 0; j < k; ++j) sum += float(x->a[i / n][j]) * float(x->b[i % n][j]);
    wrong += x->c[i / n][i % n] != sum;
  }
  puts(wrong ? "FAILED" : "PASSED");
}
"""


@pytest.fixture
def cutlass():
    return os.environ.get("HIPIFY_TEST_CUTLASS") or missing("CUTLASS (HIPIFY_TEST_CUTLASS names its include folder)")


def _check(rocm, program):
    assert b"gfx942" in program.read_bytes()
    if runners.has_runner("gfx942"):
        assert "PASSED" in rocm.run(*runners.runner("gfx942"), program).stdout


def test_by_the_driver(project, reference_rocm, cutlass):
    project.write({"gemm.cu": GEMM})
    nvcc = ("env", "HIPIFY_GPU_TARGETS=gfx942", *reference_rocm.command("nvcc"))
    reference_rocm.run(*nvcc, f"-I{cutlass}", project.root / "gemm.cu", "-o", project.root / "gemm")
    _check(reference_rocm, project.root / "gemm")


def test_by_the_tree(project, reference_rocm, cutlass, pytestconfig):
    if not pytestconfig.getoption("full"):
        pytest.skip("it needs --full")
    shutil.copytree(cutlass, project.root / "third_party/cutlass")
    settings = '[sources.main]\ndirs = ["src"]\ninclude-dirs = ["third_party/cutlass"]\n'
    project.write({"src/gemm.cu": GEMM, "hipify-build.toml": settings}).cli()
    reference_rocm.hipcc(f"-I{project.out}", project.out / "src/gemm.cu", "-o", project.root / "gemm")
    _check(reference_rocm, project.root / "gemm")
