"""Libraries that ask whether nvcc is compiling, both installed and copied into the project."""

import os
import shutil
from pathlib import Path

import pytest

INSTALLED = Path(os.environ.get("HIPIFY_TEST_INCLUDE", "/usr/include"))
GLM = """
#define GLM_FORCE_DEPTH_ZERO_TO_ONE
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
static_assert(GLM_CONFIG_CLIP_CONTROL & GLM_CLIP_CONTROL_ZO_BIT, "the setting must come first");
__global__ void k(glm::vec3* p) {
  __shared__ glm::vec3 tile[2];
  tile[0] = glm::normalize(glm::cross(p[0], p[1]));
  p[0] = glm::vec3(glm::translate(glm::mat4(1), tile[0])[3]);
}
"""
EIGEN = """
#include <Eigen/Core>
__global__ void k(Eigen::Vector3f* p, Eigen::Matrix3f m) { p[0] = m * p[1].normalized(); }
"""


@pytest.mark.parametrize("is_copied", [False, True])
@pytest.mark.parametrize(("folder", "text"), [("glm", GLM), ("eigen3/Eigen", EIGEN)], ids=["glm", "eigen"])
def test_it_works_in_a_kernel(project, system_rocm, folder, text, is_copied):
    library = INSTALLED / folder
    if not library.is_dir():
        pytest.skip(f"{library} is not installed")
    if is_copied:
        shutil.copytree(library, project.root / "third" / library.name)
    output = project.translate(text, settings='include-dirs = ["third"]' * is_copied)
    flags = ("-I", project.out / "third") if is_copied else ("-idirafter", library.parent)
    system_rocm.hipcc("-std=c++17", "-I", project.out, *flags, "-fsyntax-only", "--cuda-device-only", output)


def test_a_namespace_called_internal_may_be_in_view_ahead_of_cublaslt(project, reference_rocm):
    if not reference_rocm.has_header("hipblaslt/hipblaslt.h"):
        pytest.skip("hipBLASLt is not installed")
    project.write({"src/uses.h": "#include <cublasLt.h>\ncublasLtMatmulDesc_t product;\n"})
    output = project.translate('namespace cub { namespace internal {} }\nusing namespace cub;\n#include "uses.h"\n')
    reference_rocm.hipcc("-std=c++17", "-I", project.out, "-fsyntax-only", "--cuda-device-only", output)
