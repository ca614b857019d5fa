"""The sample's kernel explorer, on the CPU model."""

import csv
import importlib
import os
import sys

import pytest

from support.toolchains import run

QUICK = ["--warmup", "1", "--repeats", "1"]


@pytest.fixture
def module(fk):
    return lambda name: importlib.import_module(f"fused_kernels.explore.{name}")


@pytest.fixture
def explore(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda command: module("cli").main(command.split() + ([] if command.startswith("plot") else QUICK))


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_a_sweep_from_the_command_line(fk, model_site, tmp_path):
    arguments = ["skip_layer_norm", "--sizes", "64-128:64,3", "--rows", "2", "--csv", "a.csv", "--plot", "a.png"]
    environment = {**os.environ, "PYTHONPATH": str(model_site), "CPU_MODEL_WAVEFRONT": "32"}
    output = run(
        sys.executable, "-m", "fused_kernels.explore", *arguments, *QUICK, cwd=tmp_path, env=environment
    ).stdout
    assert "timed on CPU model, 32 lanes (not a GPU)" in output
    assert "µs" in output and "GB/s" in output
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")

    found = rows(tmp_path / "a.csv")
    everything = [*fk.variants("skip_layer_norm", "float16"), "(copy)"]
    assert [(row["shape"], row["variant"]) for row in found] == [
        *((shape, variant) for shape in ("2x64", "2x128") for variant in everything),
        *(("2x3", variant) for variant in ("plain", "block64_vec1", "block256_vec1", "(copy)")),
    ]
    assert {(row["device"], row["correct"]) for row in found} == {("CPU model, 32 lanes (not a GPU)", "True")}
    bytes_moved = float(found[0]["rate"]) * float(found[0]["microseconds"]) * 1e3
    assert bytes_moved == pytest.approx((3 * 2 * 64 + 3 * 64) * 2, rel=1e-4)


def test_gemm_with_a_transpose(explore):
    assert explore("gemm --transa none --transb transpose --sizes 5 --dtype float32 --csv g.csv") == 0
    first = rows("g.csv")[0]
    assert (first["operator"], first["shape"], first["unit"]) == ("gemm NT", "5x5x5", "GFLOP/s")
    assert float(first["rate"]) * float(first["microseconds"]) * 1e3 == pytest.approx(2 * 5**3, rel=1e-4)


def test_the_bert_preset(module, explore, monkeypatch):
    cases = module("cases")
    assert (cases.bert_shapes()[0], cases.bert_shapes()[-1]) == ((1, 64, 768), (256, 384, 1024))
    monkeypatch.setattr(cases, "bert_shapes", lambda: [(2, 3, 8), (3, 2, 8)])
    assert explore("fast_gelu --preset bert --csv f.csv") == explore("gemm --preset bert --csv g.csv") == 0
    assert {row["shape"] for row in rows("f.csv")} == {"2x3x8", "3x2x8"}
    assert [row["shape"] for row in rows("g.csv") if row["variant"] == "tile64"] == ["6x8x8"]


def test_a_variant_that_writes_nothing_is_wrong(fk, explore, monkeypatch, capsys):
    launches = fk._problems.Operands.launches

    def with_a_stray_variant(operands):
        operands.elsewhere = fk.DeviceArray(operands.out.shape, operands.out.dtype)
        return launches(operands) | {"stray": operands.launch_of("wavefront_vec1", operands.elsewhere)}

    monkeypatch.setattr(fk._problems.Operands, "launches", with_a_stray_variant)
    assert explore("softmax --sizes 8 --rows 2") == 1
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines() if "WRONG" in line] == ["stray"]


def test_several_files_in_one_plot(module, explore, tmp_path):
    explore("softmax --sizes 8,16 --rows 1 --csv a.csv")
    explore("softmax --sizes 3,16 --rows 1 --csv b.csv")
    explore("gemm --sizes 2 --csv c.csv")
    assert explore("plot a.csv b.csv c.csv -o all.pdf") == 0
    assert (tmp_path / "all.pdf").read_bytes().startswith(b"%PDF")

    runs = {name: module("results").read(tmp_path / name) for name in ("a.csv", "b.csv", "c.csv")}
    softmax, gemm = module("plot").draw(runs, tmp_path / "all.pdf").axes
    assert (softmax.get_ylabel(), gemm.get_ylabel()) == ("GB/s", "GFLOP/s")
    assert [label.get_text() for label in softmax.get_xticklabels()] == ["1x3", "1x8", "1x16"]
    assert [list(line.get_xdata()) for line in softmax.lines] == [[1, 2]] * 3 + [[0, 2], [2], [0, 2]]
    assert sum("not a GPU" in text.get_text() for text in softmax.get_legend().get_texts()) == 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("softmax --sizes 0", "'0' is not a whole number"),
        ("softmax --sizes 64-:8", "'' is not a whole number"),
        ("softmax --sizes 9-1", "the smaller size first"),
        ("softmax --plot a.gif", "must end in .png or .pdf"),
        ("softmax --plot absent/a.png", "there is no folder absent"),
    ],
)
def test_bad_options(explore, capsys, command, message):
    with pytest.raises(SystemExit, match="2"):
        explore(command)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("plot absent.csv -o a.png", "absent.csv"),
        ("plot other.csv -o a.png", "other.csv:1: not the explorer's CSV"),
        ("softmax --sizes 1000000 --rows 1000000", "1 to 2147483647 elements"),
    ],
)
def test_bad_files_and_sizes(explore, capsys, tmp_path, command, message):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    assert explore(command) == 2
    assert message in capsys.readouterr().err
