"""The sample's profiler and its trace checker, on the CPU model."""

import copy
import ctypes
import importlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from .arrays import random

(X,) = random("float32", (2, 8))


@pytest.fixture
def checker(fk):
    return importlib.import_module("fused_kernels.check_trace")


@pytest.fixture
def quiet(fk):
    return lambda name="session": fk.profiler.Session(name, ondata=lambda record: None)


def operators(session):
    return [record.call.operator for record in session.records]


def test_a_callback_gets_one_record_for_each_kernel(fk, capsys):
    seen = []
    fk.softmax(X)
    with fk.profiler.Session("s", ondata=seen.append) as session:
        fk.fast_gelu(X, X[0], variant="vec4")
        fk.gemm(X, X, transb=True)
    fk.softmax(X)
    assert seen == session.records
    assert [(r.session, r.call.operator, r.call.variant, r.call.shapes) for r in seen] == [
        ("s", "fast_gelu", "vec4", {"input": (2, 8), "bias": (8,)}),
        ("s", "gemm", "tile64", {"a": (2, 8), "b": (2, 8)}),
    ]
    assert all(record.duration_us > 0 for record in seen)
    assert capsys.readouterr().out == ""


def test_without_a_callback_records_are_printed_with_their_device(fk, capsys):
    with fk.profiler.Session("s"):
        fk.softmax(X)
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("[s] softmax/wavefront_vec1 float32 input=2x8: ")
    assert line.endswith("(not a GPU)")


def test_four_threads_and_two_sessions(fk, reference, checker, quiet, tuning, tmp_path):
    sessions, rounds = [quiet("even"), quiet("odd")], 5
    in_step = threading.Barrier(4, timeout=60)

    def work(index):
        (input,) = random("float32", (index + 1, 8), seed=index)
        with sessions[index % 2].attach():
            for _ in range(rounds):
                in_step.wait()
                assert reference.matches(fk.softmax(input), reference.softmax(input))
        fk.fast_gelu(input)
        return threading.get_native_id()

    with sessions[0], sessions[1], ThreadPoolExecutor(4) as pool:
        threads = list(pool.map(work, range(4)))

    for parity, session in enumerate(sessions):
        calls = sorted((record.call.shapes["input"][0], record.call.thread) for record in session.records)
        assert calls == [(index + 1, threads[index]) for index in (parity, parity + 2) for _ in range(rounds)]
        session.write_trace(tmp_path / f"{session.name}.json")
    assert checker.main([str(tmp_path / "even.json"), str(tmp_path / "odd.json")]) == 0


def test_a_call_belongs_to_the_innermost_session(fk, quiet):
    with quiet() as outer:
        with quiet() as inner:
            fk.softmax(X)
        fk.fast_gelu(X)
    assert (operators(outer), operators(inner)) == (["fast_gelu"], ["softmax"])


def test_kernels_that_are_still_running_are_reported_at_the_end(fk, library):
    seen = []
    with fk.profiler.Session(ondata=seen.append):
        fk.gemm(X, X, transb=True)
        ctypes.c_bool.in_dll(library, "gpu_is_busy").value = True
        fk.softmax(X)
        fk.fast_gelu(X)
        assert len(seen) == 1
    assert [record.call.operator for record in seen] == ["gemm", "softmax", "fast_gelu"]


def test_a_callback_may_use_operators_or_raise(fk):
    def ondata(record):
        fk.fast_gelu(X)
        if record.call.operator == "gemm":
            raise KeyError

    with fk.profiler.Session(ondata=ondata) as session:
        with pytest.raises(KeyError):
            fk.gemm(X, X, transb=True)
        fk.softmax(X)
    assert operators(session) == ["gemm", "softmax"]


def test_a_thread_may_outlive_its_session(fk, quiet):
    attached, ended = threading.Event(), threading.Event()

    def work(session):
        with session.attach():
            attached.set()
            ended.wait(60)
            return fk.softmax(X).shape

    with ThreadPoolExecutor(1) as pool:
        with quiet() as session:
            late = pool.submit(work, session)
            attached.wait(60)
        ended.set()
    assert (late.result(), session.records) == (X.shape, [])


def test_a_session_is_used_once_and_in_order(quiet, tmp_path):
    session = quiet()
    with pytest.raises(RuntimeError, match="not running"), session.attach():
        pass
    with session, pytest.raises(RuntimeError, match="has not ended"):
        session.write_trace(tmp_path / "trace.json")
    with pytest.raises(RuntimeError, match="runs once"), session:
        pass


def test_nvtx_ranges_reach_roctx(fk, library):
    library.take_ranges.restype = ctypes.c_char_p
    library.take_ranges()
    fk.softmax(X)
    assert library.take_ranges() == b"<softmax float32 rows=2 hidden=8 wavefront_vec1>"


def test_a_build_without_the_profiler_never_enters_it(fk, reference, monkeypatch):
    monkeypatch.setattr(fk._native, "PROFILING", False)
    monkeypatch.delattr(fk._operators, "profiler")
    assert reference.matches(fk.softmax(X), reference.softmax(X))


@pytest.fixture
def trace(fk, quiet, tmp_path):
    with quiet() as session:
        fk.softmax(X)
        fk.fast_gelu(X)
    session.write_trace(tmp_path / "trace.json")
    return json.loads((tmp_path / "trace.json").read_text())


def slices(trace, category):
    return [event for event in trace["traceEvents"] if event.get("cat") == category]


def test_a_trace_joins_kernels_to_calls_and_names_the_device(trace):
    calls, kernels = slices(trace, "call"), slices(trace, "kernel")
    assert [kernel["name"] for kernel in kernels] == ["softmax/wavefront_vec1", "fast_gelu/vec1"]
    assert [call["args"]["shapes"] for call in calls] == [{"input": [2, 8]}] * 2
    assert [call["args"]["device_us"] for call in calls] == pytest.approx([k["dur"] for k in kernels], abs=0.002)
    arrows = [(event["ph"], event["id"]) for event in slices(trace, "launch")]
    assert arrows == [(end, call["args"]["call"]) for call in calls for end in "sf"]
    (track,) = (event for event in trace["traceEvents"] if event["ph"] == "M" and event["pid"] == kernels[0]["pid"])
    assert "not a GPU" in track["args"]["name"]


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda t: t["traceEvents"].reverse(), "time decreases"),
        (lambda t: slices(t, "call")[0].update(ts=-1), "outside the session"),
        (lambda t: slices(t, "kernel")[1].update(ts=1.7e15), "outside the session"),
        (lambda t: slices(t, "kernel")[0].update(dur=slices(t, "kernel")[1]["ts"]), "overlap"),
        (lambda t: slices(t, "kernel")[1].update(ts=0), "starts before its call"),
        (lambda t: slices(t, "kernel")[0]["args"].update(session="other"), "another session"),
        (lambda t: slices(t, "call")[0]["args"].pop("shapes"), "has no shapes"),
        (lambda t: t["traceEvents"].remove(slices(t, "call")[0]), "0 host events and 1 kernels"),
        (lambda t: t["traceEvents"].append(copy.copy(slices(t, "kernel")[1])), "1 host events and 2 kernels"),
        (lambda t: t.pop("otherData"), "not a trace of this profiler"),
    ],
)
def test_the_checker_finds_each_fault(checker, trace, spoil, fault):
    assert checker.faults(trace) == []
    spoil(trace)
    assert any(fault in found for found in checker.faults(trace))


def test_the_checker_finds_a_call_in_two_traces_and_an_unreadable_file(checker, trace, tmp_path, capsys):
    (tmp_path / "twin.json").write_text(json.dumps(trace))
    assert checker.main([str(tmp_path / name) for name in ("trace.json", "twin.json", "absent.json")]) == 1
    report = capsys.readouterr().out
    assert all(part in report for part in ("trace.json: ok", "is also in", "absent.json: it cannot be read"))
