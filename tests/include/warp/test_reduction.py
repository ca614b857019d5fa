"""The commonest use of warps is right as machine code."""

import numpy
import pytest

from support import gpu_kernels
from support.warp_kernels import translated


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return translated(tmp_path_factory, "reduction.cu")


def test_sums_are_right_as_machine_code(reference_rocm, source):
    kernels = gpu_kernels.Kernels(reference_rocm, *source)
    sums, total = numpy.zeros(4, numpy.float32), numpy.zeros(1, numpy.int32)
    kernels.launch("float_sums", 1, 128, [numpy.arange(128, dtype=numpy.float32), sums])
    kernels.launch("block_sum", 1, 128, [numpy.arange(128, dtype=numpy.int32), total])
    assert (*sums, *total) == (496, 1520, 2544, 3568, 8128)
