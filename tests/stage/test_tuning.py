"""What the stage does for speed. tests/programs checks that the results are right."""

import re

import pytest

from support.staged import Staged
from support.toolchains import REPO

PIPELINE = """#include <cuda_pipeline.h>
extern "C" __global__ void __launch_bounds__(64, %s) k(float4* out, const float4* in, int rounds) {
  __shared__ float4 tiles[2][64];
  for (int round = 0; round < rounds; ++round) {
    __pipeline_memcpy_async(&tiles[round %% 2][threadIdx.x], in + 64 * round + threadIdx.x, 16);
    __pipeline_commit();
    __pipeline_wait_prior(%s);
    __syncthreads();
    out[threadIdx.x].x += tiles[1 - round %% 2][63 - threadIdx.x].y;
    __syncthreads();
  }
}
"""


@pytest.fixture
def built(project, reference_rocm):
    return lambda text, *flags: Staged(project, reference_rocm, text, f"-I{REPO}/tests/programs", *flags)


def test_a_copy_is_stored_after_the_work_unless_it_is_waited_for_and_blocks_become_wavefronts(built):
    staged = built(PIPELINE % (12, 1) + (PIPELINE % (1, 0)).replace(" k(", " waited("), "-cubin")
    orders = {name: re.findall(r"store <4 x i32>|s\.barrier", text)[:3] for name, text in staged.bodies().items()}
    assert (orders["k"].index("store <4 x i32>"), orders["waited"].index("store <4 x i32>")) == (2, 0)
    assert any(each.startswith('"amdgpu-waves-per-eu"="3') for each in staged.attributes("k"))


def test_only_kernels_that_need_copies_get_them_and_narrow_ones_do_not_spill(built):
    text = (REPO / "tests/programs/runtime/large_kernels.cu").read_text()
    staged = built(text + "__global__ void small(int* p) { *p = 1; }", "-c", "-std=c++17")
    found = re.findall(
        rb"(?s)_Z\d+([a-z_]+)\w+((?:\.hipify\.\d)?)\.kd\W.{,200}?\.vgpr_spill_count(.)", staged.output.read_bytes()
    )
    spills = {(name + copy).decode(): count != b"\0" for name, copy, count in found}
    assert spills.pop("hungry") and not spills.pop("hungry.hipify.2") and not spills.pop("hungry.hipify.1", False)
    assert sorted(spills) == ["far_end", "far_end.hipify.4", "small"]
