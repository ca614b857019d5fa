"""One source means the same, whichever way it is built."""

import re

import pytest

from support import runners
from support.routes import PROGRAMS, ROUTES, Program

_FUNCTION = re.compile(r"(?ms)^define [^\n]*?@([\w.]+)\([^\n]*\n(.*?)^}")


def test_every_route_gives_the_back_end_the_same_code_and_options(tmp_path, rocm):
    program, given = Program(PROGRAMS / "lenience/undefined_in_cpp.cu", tmp_path), {}
    for route in ROUTES:
        executable = program.build(route, rocm, [rocm.arch], "HIPIFY_KEEP=1")
        (final,) = (path for path in tmp_path.rglob(f"*-{rocm.arch}.final.ll") if f"by-{route}" in str(path))
        bodies = {name: re.sub(r"[#!]\d+", "", body) for name, body in _FUNCTION.findall(final.read_text())}
        (back_end,) = (line for line in (final.parent / "commands").read_text().splitlines() if final.name in line)
        options = {*re.findall(r" (-O\d|-relaxed-aliasing|-amdgpu-long-branch\S+|-target-cpu \w+)", back_end)}
        given[route] = (bodies, options)
        if runners.has_runner(rocm.arch):
            program.check(executable, rocm, rocm.arch)
    assert given["driver"][0] and "-O3" in given["driver"][1]
    assert given["driver"] == given["cmake"] == given["launcher"]


@pytest.mark.every_rocm
def test_the_cures_hold_under_each_clang(project, rocm):
    text = """
        __device__ int put(int* out) { *out = 7; }
        __device__ int from_first(int value) { return __shfl_sync(~0u, value, 0); }
        struct Big { int v[22]; };
        __device__ Big made(int x) { Big b; [&] { for (int& each : b.v) each = x; }(); return b; }
        extern "C" __global__ void no_return(int* out) { put(out); }
        extern "C" __global__ void aliased(int* out, float* same) { *out = 1; *same = 0.f; *out += 5; }
        extern "C" __global__ void unset(int* out) {
          int v; if (!threadIdx.x) v = atomicAdd(out, 1); out[1] = from_first(v);
        }
        extern "C" __global__ void returned(int* out) { *out = made(41).v[3] + 1; }
    """
    flags = ("-w", "-I", project.out, "--cuda-device-only", "-S", "-emit-llvm", "-o", "-")
    bodies = dict(_FUNCTION.findall(rocm.hipcc(*flags, project.translate(text)).stdout))
    assert "store i32 7" in bodies["no_return"] and "unreachable" not in bodies["no_return"]
    assert "load i32" in bodies["aliased"]
    assert "br i1" in bodies["unset"]
    assert "store i32 42" in bodies["returned"]
