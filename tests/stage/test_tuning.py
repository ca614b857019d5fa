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
WIDE_PIPELINE = """#include <cuda_pipeline.h>
__global__ void %s %s(float4* data, int rounds) {
  extern __shared__ float4 rows[][2][32];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 32; ++i)
      __pipeline_memcpy_async(&rows[threadIdx.x][round & 1][i], data + 4096 * round + 32 * threadIdx.x + i, 16);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    data[threadIdx.x].x += rows[0][~round & 1][threadIdx.x & 31].y;
    __syncthreads();
  }
}
"""


@pytest.fixture
def built(project, reference_rocm):
    return lambda text, *flags: Staged(project, reference_rocm, text, f"-I{REPO}/tests/programs", *flags)


def _spills(staged):
    """Whether each kernel has scratch memory."""
    kernel = rb"(?s)\.private_segment_fixed_size(.).*?_Z\d+([a-z_]+)\w+((?:\.hipify\.\d)?)\.kd"
    found = re.findall(kernel, staged.output.read_bytes())
    return {(name + copy).decode(): size != b"\0" for size, name, copy in found}


def _barriers_before_the_store(body):
    return re.findall(r"store <4 x i32>|s\.barrier", body).index("store <4 x i32>")


def test_a_copy_is_stored_after_the_work_unless_it_is_waited_for_and_blocks_become_wavefronts(built):
    staged = built(PIPELINE % (12, 1) + (PIPELINE % (1, 0)).replace(" k(", " waited("), "-cubin")
    assert [_barriers_before_the_store(staged.bodies()[name]) for name in ("k", "waited")] == [2, 0]
    assert any(each.startswith('"amdgpu-waves-per-eu"="3') for each in staged.attributes("k"))


def test_copies_are_not_put_off_at_the_price_of_spills(built):
    staged = built(WIDE_PIPELINE % ("__launch_bounds__(256, 4)", "bound") + WIDE_PIPELINE % ("", "loose"), "-c")
    assert _spills(staged) == {"bound": False, "loose": True, "loose.hipify.2": False}
    assert [*map(_barriers_before_the_store, staged.bodies().values())] == [0, 2, 2]


def test_only_kernels_that_need_copies_get_them_and_narrow_ones_do_not_spill(built):
    text = (REPO / "tests/programs/runtime/large_kernels.cu").read_text()
    staged = built(text + "__global__ void small(int* p) { *p = 1; }", "-c", "-std=c++17")
    spills = _spills(staged)
    both = {name.removeprefix("far_and_hungry"): spills.pop(name) for name in [*spills] if "_and_" in name}
    assert both == {"": True, **{f".hipify.{kind}": not kind & 1 for kind in (1, 2, 4, 5, 6)}}
    assert spills.pop("hungry") and not spills.pop("hungry.hipify.2") and not spills.pop("hungry.hipify.1", False)
    assert sorted(spills) == ["far_end", "far_end.hipify.4", "small"]
