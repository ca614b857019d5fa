import json
import shlex
import sys

import pytest

from benchmarks.kernels.__main__ import GPUS, RECORD, TOPICS, Builds, translate
from benchmarks.kernels.counting import way_through
from support import runners
from support.toolchains import REPO, run

ASSEMBLY = """k:
\ts_mov_b64 s[0:1], -1
\ts_cbranch_scc1 .Lrare
.Lelse:
\ts_andn2_b64 vcc, exec, s[0:1]
\ts_cbranch_vccnz .Lend
\ts_cbranch_execz .Lend
\tv_add_f32 v0, v0, v0
.Lend:
\ts_endpgm
.Lrare:
\tglobal_load_dword v0, v0, off
\ts_mov_b64 s[0:1], 0
\ts_branch .Lelse
"""


def test_a_way_skips_neither_both_arms_nor_what_some_lanes_run():
    assert way_through(ASSEMBLY)[-3:] == ("s_cbranch_execz", "v_add_f32", "s_endpgm")
    assert way_through(ASSEMBLY, loads=1)[-3:] == ("s_andn2_b64", "s_cbranch_vccnz", "s_endpgm")


@pytest.mark.parametrize("gpu", GPUS)
def test_no_count_grows_by_a_tenth(reference_rocm, tmp_path, pytestconfig, gpu):
    if gpu != "gfx942" and not pytestconfig.getoption("full"):
        pytest.skip("only with --full")
    translate(tmp_path)
    builds = (Builds([*reference_rocm.wrapper], gpu, topic, tmp_path) for topic in TOPICS)
    counts = {name: len(way) for each in builds for name, way in each.translated().items()}
    recorded = {name: row[gpu] for name, row in json.loads(RECORD.read_text()).items()}
    assert counts.keys() == recorded.keys()
    assert {name: (recorded[name], count) for name, count in counts.items() if count >= 1.1 * recorded[name]} == {}


@pytest.mark.parametrize("gpu", runners.GPUS)
def test_results_agree_with_those_by_hand(reference_rocm, gpu):
    options = ("--wrapper", shlex.join(reference_rocm.wrapper), "--runner", shlex.join(runners.runner(gpu)))
    result = run(sys.executable, "-m", "benchmarks.kernels", "--arch", gpu, *options, cwd=REPO)
    assert result.stdout.endswith("Every result agrees.\n")
