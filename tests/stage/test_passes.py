"""What the device stage changes, what it leaves alone, and what it refuses. tests/programs runs the results."""

import json

import pytest

from hipify_build._compile.ir.dependence import divergence
from hipify_build._compile.ir.flow import Body, Graph, name_values
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.module import IrError, Module

HEADING = """#include <cooperative_groups.h>
#define KERNEL(name) extern "C" __global__ void name(int* p, volatile int* v, int n)
#define t threadIdx.x
"""
SCHEDULED = {
    "lock": "while (atomicCAS(p, 0, 1)); *v += 1; atomicExch(p, 0);",
    "lock_for_each_warp": "if (t % 32 == 0) { while (atomicCAS(p, 0, 1)); *v += 1; atomicExch(p, 0); }",
    "turns": "while (*v != t); *v = t + 1;",
    "flag": "if (t == 0) while (!*v); if (t == 32) *v = 1;",
    "roles": "if (t < 32) { v[t] = 1; __syncthreads(); } else { __syncthreads(); p[t] = v[t - 32]; }",
    "leaving": "for (int i = 0; i < n; ++i) { if (p[t / 32] == i) break; __syncthreads(); v[t] = i; } v[n] = 1;",
    "two_arms": "if (t % 2) { v[t] = 1; __syncwarp(); } else { __syncwarp(); p[t] = v[t + 1]; }",
}
LEFT_ALONE = {
    "no_wait": "for (int i = t; i < n; i += 32) if (p[i]) v[i] = 2;",
    "bounds_test": "if (t < n) v[t] = 1; __syncthreads(); if (t < n) p[t] = v[n - t];",
    "early_return": "if (t >= n) return; v[t] = 1; __syncthreads(); p[t] = v[n - t];",
    "uniform_arms": "if (n) { v[t] = 1; __syncthreads(); } else { __syncthreads(); p[t] = v[0]; }",
    "reduction": "for (int s = n; s; s /= 2) { if (t < s) v[t] += v[t + s]; __syncthreads(); }",
    "swap_loop": "int old = *p, seen; do old = atomicCAS(p, seen = old, old * t + 1); while (old != seen); v[t] = 1;",
    "blocks_lock": "if (!t) while (atomicCAS(p, 0, 1)); __syncthreads(); v[t] += 1; __syncthreads(); if (!t) *p = 0;",
    "list_append": "for (int at = t; (at = atomicCAS(p + at, -1, t)) != -1;); v[t] = 1;",
    "other_block": "while (!*v); p[t] = 1;",
    "shuffles": "int x = p[t]; for (int s = 16; s; s /= 2) x += __shfl_xor_sync(~0u, x, s); if (!t) *v = x;",
    "tile": "auto g = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());"
    "if (t < n) v[t] = g.shfl(p[t], 0);",
}


def unit(bodies):
    return HEADING + "".join(f"KERNEL({name}) {{ {body} }}\n" for name, body in bodies.items())


@pytest.mark.every_rocm
def test_only_kernels_whose_threads_may_hold_one_another_up_are_scheduled(staged):
    built = staged(unit(SCHEDULED | LEFT_ALONE), "-cubin")
    built.verify()
    assert {name for name, text in built.bodies().items() if "hipify.latch" in text} == SCHEDULED.keys()


@pytest.mark.every_rocm
def test_a_shuffle_asks_no_more_of_the_runtime_than_hips_own(staged):
    built = staged(
        unit({"ours": "*p = __shfl_sync(~0u, t, n);", "own": "*p = __builtin_amdgcn_ds_bpermute(n, t);"}), "-cubin"
    )
    assert built.attributes("ours") == built.attributes("own")


@pytest.mark.parametrize("rocm", ["6.4"], indirect=True)
def test_a_warp_that_polls_and_then_votes_is_scheduled_only_beside_another(staged):
    text = unit({"look_back": "while (!v[t]); if (__any_sync(~0u, v[t] > 1)) v[n] = 1;"})
    assert "hipify.latch" not in staged(text, "-cubin", gpus=["gfx1100"]).bodies()["look_back"]
    wide = staged(text, "-cubin", gpus=["gfx942"]).bodies()["look_back"]
    assert "hipify.latch" in wide and "hipify.copy" in wide


@pytest.mark.parametrize("flags", [["-G"], ["-lineinfo"], ["-Xcompiler=-Xarch_device,-O0"]])
def test_debug_builds_are_scheduled_too(staged, flags):
    built = staged(unit(SCHEDULED), "-cubin", *flags)
    built.verify()
    assert {name for name, text in built.bodies().items() if "hipify.latch" in text} == SCHEDULED.keys()


def test_a_lock_in_a_recursion_stops_the_build_at_its_line(staged):
    text = """__device__ int walk(int* p, int depth) {
      while (atomicCAS(p, 0, 1));
      atomicExch(p, 0);
      return depth ? walk(p, depth - 1) * walk(p, depth / 2) : p[1];
    }
    __global__ void k(int* p) { p[2] = walk(p, threadIdx.x); }"""
    built = staged(text, "-cubin")
    assert built.status and "k.cu:2: error: threads may wait" in built.messages and "recursion" in built.messages


def test_a_frame_that_is_too_large_is_an_error_at_its_kernel(staged):
    text = "\n__global__ void k(int n, double* out) {\n volatile double own[20000]; own[n] = 1; *out = own[2 * n]; }"
    built = staged(text, "-cubin")
    assert built.status and "k.cu:2: error: stack frame size" in built.messages


def test_another_link_of_relocatable_code_that_waits_fails(staged, rocm, project):
    built = staged(unit({"lock": SCHEDULED["lock"]}) + "int main() {}", "-dc")
    words = ("-fgpu-rdc", "--hip-link", f"--offload-arch={rocm.arch}", "-o", project.root / "app")
    plain = rocm.run("env", "HIP_PLATFORM=amd", "hipcc", *words, built.output.rename(project.root / "k.o"), check=False)
    assert plain.returncode and "link_with_hipify_cc" in plain.stderr


@pytest.mark.parametrize(
    ("code", "shows"),
    [
        ("for (int i = 0; i < 8; i++) if ((c.x[i] = s[0] * c.x[i] + 1) < 0) c.x[i] = 0;", False),
        ("for (int i = 0; i < 8; i++) c.x[i] *= s[i / 2 % 2];", True),
        ("for (int i = 0; i < 8; i++) c.x[i] *= s[threadIdx.x];", True),
        ("for (int i = 0; i < c.num_elements; i++) s[threadIdx.x] += c.x[i];", True),
    ],
)
def test_fragments_have_nvidias_layout_wherever_code_can_tell(staged, project, code, shows):
    text = f"""#include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void k(const half* in, float* out, float* s) {{
      fragment<matrix_a, 16, 16, 16, half, row_major> a;
      fragment<matrix_b, 16, 16, 16, half, col_major> b;
      fragment<accumulator, 16, 16, 16, float> c;
      fill_fragment(c, 0);
      for (int k = 0; k < s[threadIdx.x / 32]; k += 16)
        load_matrix_sync(a, in + k, 64), load_matrix_sync(b, in + 4096 + k, 64), mma_sync(c, a, b, c);
      {code}
      store_matrix_sync(out, c, 16, mem_row_major);
    }}"""
    assert staged(text, "-cubin").status == 0
    assert ("-DHIPIFY_LAYOUT_IS_HIDDEN" not in (project.root / "k.out.hipify/commands").read_text()) == shows


def test_a_numbered_type_is_not_taken_for_the_value_of_that_number():
    assert Instruction("  %5 = getelementptr inbounds %0, ptr %4, i64 0, i32 %3").operands == ["%4", "%3"]


@pytest.mark.every_rocm("system")
def test_quick_mode_unrolls_nothing_and_still_schedules(staged, monkeypatch):
    text = """extern "C" __global__ void k(int* lock, float* p) {
      while (atomicCAS(lock, 0, 1));
      #pragma unroll
      for (int i = 0; i < 40; ++i) p[i * i] = __builtin_floorf(p[i]);
      atomicExch(lock, 0);
    }"""
    body = staged(text, "-cubin").bodies()["k"]
    assert body.count("@llvm.floor") + body.count("@llvm.floor.v2") > 30
    monkeypatch.setenv("HIPIFY_QUICK", "1")
    body = staged(text, "-cubin").bodies()["k"]
    assert body.count("@llvm.floor") == 1 and "hipify.latch" in body


def test_a_call_for_the_blocks_number_does_not_part_its_threads():
    text = """
define amdgpu_kernel void @k() {
  %block = call i64 @__ockl_get_group_id(i32 0)
  %thread = call i64 @__ockl_get_local_id(i32 0)
  ret void
}
"""
    function = Module(text).functions["k"]
    name_values(function)
    assert divergence(Graph(Body(function))).values == {"%thread"}


def test_a_build_without_the_launcher_can_ask_what_it_would_lose(project, system_rocm):
    text = "__global__ void k(int* p, int n) {\n p[1] <<= n;\n while (atomicCAS(p, 0, 1));\n atomicExch(p, 0);\n}"
    project.translate(text)
    assert "plain-hip" not in project.cli("--compile").out
    report = json.loads(project.cli("--compile", "--compile-flag=-DHIPIFY_PLAIN_HIP", "--format", "json").out)
    assert [(each["code"], each["line"]) for each in report["findings"]] == [("plain-hip", 2), ("plain-hip", 3)]


@pytest.mark.parametrize(
    "text", ["\ndefine void @f() {\n  ret void\n", "\ndefine void @f() {\n  callbr void @g()\n}\n"]
)
def test_ir_that_cannot_be_read_is_an_error(text):
    with pytest.raises(IrError, match="clang's IR"):
        Body(Module(text).functions["f"])
