"""The generator, on miniature headers."""

import pytest

from tools.vocabulary.declarations import Api, read_api
from tools.vocabulary.irregular import Irregular
from tools.vocabulary.libraries import Library
from tools.vocabulary.names import Matcher, pairs_of_nvidia_detail

CUDA = """
#define ACME_VERSION 12
typedef struct acmeContext* acmeHandle_t;
typedef enum { ACME_MODE_FAST = 1, ACME_MODE_EXACT = 2, ACME_MODE_SECRET = 3 } acmeMode_t;
#define acmeScale acmeScale_v2
extern "C" {
int acmeScale_v2(acmeHandle_t handle, const float* x, size_t n);  /* acmeInComment */
int acmeSolve(acmeHandle_t acmeParameter, void* workspace, size_t bytes);
int acmeCount(acmeHandle_t handle, int* count);
int acmeWait(acmeHandle_t handle);
int acmeOldName(acmeMode_t mode);
}
"""
ROCM = """
#define HIP_VERSION 6
typedef struct ihipContext* hipHandle_t;
typedef enum hipMode_t { hipSpeedFast, hipSpeedExact } hipMode_t;
int hipScale(hipHandle_t handle, const float x[], int n);
int hipSolve(hipHandle_t handle, size_t bytes, void* workspace);
int hipCount(hipHandle_t handle, size_t* count);
int hipWait(hipHandle_t handle, unsigned flags __dparm(0));
int hipNewName(hipMode_t mode);
"""


@pytest.fixture
def matched(tmp_path):
    (tmp_path / "cuda.h").write_text(CUDA)
    (tmp_path / "rocm.h").write_text(ROCM)
    library = Library("acme", "", "", {"acme": "hip", "ACME_": "HIP_"})
    apis = read_api([tmp_path / "cuda.h"]), read_api([tmp_path / "rocm.h"])
    matcher, renames = Matcher(library, *apis, Irregular(Api()), {"acmeOldName": ["hipNewName"]}), {}
    matcher.add_to(renames)
    return matcher, renames


def test_names_pair_up_by_rule_enum_alias_and_handle(matched):
    assert matched[1] == {
        "ACME_MODE_EXACT": "hipSpeedExact",
        "ACME_MODE_FAST": "hipSpeedFast",
        "acmeContext": "ihipContext",
        "acmeHandle_t": "hipHandle_t",
        "acmeMode_t": "hipMode_t",
        "acmeOldName": "hipNewName",
        "acmeScale": "hipScale",
        "acmeScale_v2": "hipScale",
        "acmeWait": "hipWait",
    }


def test_swapped_or_narrower_parameters_leave_a_function_unsupported(matched):
    matcher, renames = matched
    assert matcher.refused.keys() == {"acmeSolve", "acmeCount"}
    assert matcher.names - renames.keys() == {"acmeSolve", "acmeCount", "ACME_MODE_SECRET"}


def test_the_nvidia_back_end_gives_pairs():
    code = "#define hipA cudaA\ntypedef enum cudaB hipB_t;\ncase hipC: value = cudaC; break;\n#define hipD 4\n"
    assert pairs_of_nvidia_detail(code) == {"cudaA": ["hipA"], "cudaB": ["hipB_t"], "cudaC": ["hipC"]}
