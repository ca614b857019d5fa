import re
import shlex
import sys

import pytest

from benchmarks.matrix.main_loop import kernels
from support import runners
from support.toolchains import REPO, run

ASSEMBLY = """_Z4gemm:
\ts_load_dword s0
.LBB0_1:
\tds_read_b128 v[0:3], v4
\ts_cbranch_scc0 .Lskip
\tv_mfma_f32_16x16x16f16 v[0:3]
.Lskip:
\ts_cbranch_scc1 .LBB0_3
.LBB0_2:
\tv_mfma_f32_16x16x16f16 v[0:3]
\ts_cbranch_scc1 .LBB0_1
\ts_endpgm
.LBB0_3:
\tv_fma_f32 v0
\ts_branch .LBB0_2
.Lfunc_end0:
; NumVgprs: 5
; ScratchSize: 16
"""


def test_the_loop_takes_every_product_and_no_fallback():
    (kernel,) = kernels(ASSEMBLY)
    assert [opcode.split("_")[1] for opcode in kernel.loop] == ["mfma", "cbranch", "mfma", "cbranch", "read", "cbranch"]
    assert (kernel.registers, kernel.scratch_bytes) == (5, 16)


# Instructions in each main loop under ROCm 6.4: GEMM by wmma and mma.sync at 64 and at 128, and attention.
COUNTS = {"gfx942": [28, 28, 64, 70, 506], "gfx1100": [37, 37, 78, 77, 741], "gfx1201": [36, 36, 68, 68, 478]}


@pytest.mark.parametrize("gpu", COUNTS)
def test_no_form_spills_or_grows_by_a_tenth(reference_rocm, gpu):
    command = [
        sys.executable,
        "-m",
        "benchmarks.matrix",
        "--wrapper",
        shlex.join(reference_rocm.wrapper),
        "--arch",
        gpu,
    ]
    command += ["--runner", shlex.join(runners.runner(gpu))] if runners.has_runner(gpu) else []
    rows = re.findall(r" (?:wmma|mma.sync) +(\d+) .* (\d+)\n", run(*command, cwd=REPO).stdout)
    grown = [(row, count) for row, count in zip(rows, COUNTS[gpu], strict=True) if int(row[0]) >= 1.1 * count]
    assert (grown, {spilled for _, spilled in rows}) == ([], {"0"})
