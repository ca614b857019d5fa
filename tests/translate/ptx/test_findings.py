"""PTX is translated or reported. Other assembly is neither."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hipify_build._translate.builtin import translate
from hipify_build._translate.options import Options


def translation(text, **options):
    return translate("k.cu", text.encode(), Options(**options), lambda name, angled: None, "full", device=True)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0}, {%1};" : "=f"(d) : "r"(a));', "mma.sync"),
        ('asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {0,0,0,0}, {0,0}, {0}, {0,0,0,0};");', "m16n8k4"),
        ('asm volatile("wgmma.fence.sync.aligned;");', "wgmma.fence"),
        ('asm volatile("cp.async.bulk.commit_group;\\n" ::);', "cp.async.bulk"),
        ('asm("ld.shared::cluster.b32 %0, [%1];" : "=r"(x) : "r"(p));', "ld.shared::cluster.b32"),
        ('asm("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 4;" :: "r"(p));', "expect_tx"),
        ('asm("mov.u32 %0, %%clusterid.x;" : "=r"(x));', "mov.u32 with %clusterid"),
        ('asm("bar.arrive 1;");', "bar.arrive"),
        ('asm("tex.1d.v4.s32.s32 {%0,_,_,_}, [%1, {0}];" : "=r"(x) : "l"(t));', "tex.1d"),
        ('asm("add.u32 %0, %1, ~4 / 2;" : "=r"(x) : "r"(y));', "~4/2"),
        ('asm("add.u32 %0, %1;" : "=r"(x) : "r"(y));', "add.u32"),
        ('asm("add.u32 %0, %0, 1;" : "=r"(x) : "q"(y));', 'constraint "q"'),
        ('asm("add.u32 %0, %0, 1; bra elsewhere;" : "+r"(x));', "label"),
        ('asm("selp.u32 %0, 1, 2, undeclared;" : "=r"(x));', "undeclared"),
        ('asm("ld." SPACE "." TYPE ".u32 %0, [%1];" : "=r"(x) : "l"(p));', "preprocessor"),
        ('asm("neg.s32 %0, %0;" : OPERANDS);', "preprocessor"),
        ('asm("neg.s32 %0, %0;" : ONE);\n#ifndef ONE\n#define ONE "+r"(x)\n#endif', "preprocessor"),
        ('asm("neg.s32 %0, %0;" : A);\n#define A "+r"(x), A', "preprocessor"),
        ('asm("neg.s32 %0, %1;" : "=r"(x)\n#if A\n, "=r"(y)\n#endif\n: "r"(z));', "preprocessor"),
        ('#define READ(name) asm("mov.u32 %0, %%" #name ";" : "=r"(x))\nREAD(tid.x); READ(gridid);', "%gridid"),
        ('asm(\n#if A\n"neg.s32 %0, %0;"\n#else\n"ret;"\n#endif\n : "+r"(x));', "ret"),
    ],
)
def test_what_has_no_equivalent_is_reported_and_refused(text, named):
    result = translation(f"\n{text}")
    ((line, message),) = [(found.line, found.message) for found in result.findings if found.code == "inline-ptx"]
    assert line == 2
    assert named in message
    assert b"HIPIFY_PTX_REFUSED" in result.body
    assert result.body.count(b"\n") == 1 + text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        'asm volatile("" ::: "memory");',
        'asm volatile("" : "+r"(x));',
        '__asm__ __volatile__("rdtsc" : "=a"(low), "=d"(high));',
        'asm("vadd.f32 q0, q1, q2"); asm("add.s $f0, $f1, $f2"); asm("fence.i"); asm("mov %0=ar.itc" : "=r"(t));',
        'asm volatile("s_waitcnt lgkmcnt(0)"); asm("v_add_f32 %0, %1, %1" : "=v"(x) : "v"(y));',
        'void f() asm("llvm.amdgcn.ds.bpermute.i32"); int g() __asm("llvm.amdgcn.rcp.f32");',
        '#ifndef USE_ROCM\nasm("exit;");\n#endif',
        'const char* text = "asm(\\"exit;\\")"; // asm("exit;")',
        '#define RUN(text) asm volatile(text)\nRUN("pause");',
    ],
)
def test_other_code_stays_quiet(text):
    result = translation(text)
    assert (result.body.decode(), result.findings) == (text, [])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('asm("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(x) : "r"(y));', "inline-ptx"),
        ('asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(x) : "r"(y));', "inline-ptx"),
        ("wmma::mma_sync(d, a, b, c);", "unsupported-api"),
    ],
)
def test_what_needs_32_lanes_cannot_follow_native_warps(text, code):
    assert translation(text).findings == []
    assert [found.code for found in translation(text, native_warp=True).findings] == [code]


def test_lines_and_operands_survive():
    text = 'asm(R"(\n  neg.s32 %0,\n %1;)" // why\n : "=r"(x)\n : "r"(f(cudaSuccess)));\nint last;'
    lines = translation(text).body.decode().split("\n")
    assert (len(lines), lines[-1]) == (6, "int last;")
    assert "(f(hipSuccess))" in lines[4]


def test_a_host_file_that_is_compiled_as_cuda(project, system_rocm):
    text = """#include <cuda_runtime.h>
#if defined(__CUDACC__) || defined(__HIPCC__)
__global__ void lane(unsigned* out) { asm("mov.u32 %0, %%laneid;" : "=r"(*out)); }
#endif
"""
    flags = ("-c", "--cuda-device-only", "-xhip", f"-I{project.out}", "-o", project.root / "k.o")
    system_rocm.hipcc(*flags, project.translate(text, "k.cpp"))


@pytest.mark.parametrize(
    ("use", "reason"), [("LOAD(relaxed.sys, 4)", "did not foresee"), ("LOAD(ca, 2 + 2)", "is_no_integer")]
)
def test_a_use_in_another_file_that_was_not_foreseen_does_not_compile(project, system_rocm, use, reason):
    macro = '#define LOAD(hint, offset) asm("ld." #hint ".u32 %0, [%1+" #offset "];" : "=r"(*p) : "l"(p))\n'
    source = project.write({"src/load.h": macro}).translate(
        f'#include "load.h"\n__global__ void f(int* p) {{ {use}; }}'
    )
    result = system_rocm.hipcc(*_device_flags(project), source, check=False)
    assert result.returncode != 0
    assert reason in result.stderr


def _device_flags(project):
    return "-c", "--cuda-device-only", f"-I{project.out}", "-o", project.root / "k.o"


def test_only_ptx_that_a_kernel_reaches_stops_the_build(project, system_rocm):
    text = """__device__ void unused(long* p, float x) { asm("st.async.b32 [%0], %1;" :: "l"(p), "f"(x)); }
template <int Generation> __device__ void wait() {
  if (Generation >= 9) asm volatile("wgmma.wait_group.sync.aligned %0;" :: "n"(Generation));
}
__global__ void k() { wait<GENERATION>(); }
"""
    command = (*_device_flags(project), "-Wall", "-Wextra", "-Werror", project.translate(text))
    system_rocm.hipcc("-DGENERATION=8", *command)
    result = system_rocm.hipcc("-DGENERATION=9", *command, check=False)
    assert result.returncode != 0
    assert re.search(r"error: .*k\.cu:3: wgmma\.wait_group\.sync\.aligned in inline PTX", result.stderr)


_OPCODES = """mov.b64 add.cc.u32 madc.hi.u32 ld.v2.f32 st.shared.u8 atom.cas.b32 red.add.f32 vote.sync.any.pred
    shfl.sync.up.b32 activemask.b32 fma.rn.f32 cvt.f32.f16 .reg.b32 setp.lt.and.s32 bra bar.sync bar.red.popc.u32
    cp.async.ca.shared.global ldmatrix.m8n8.x1.b16 stmatrix.m8n8.x2.b16 mma.m8n8k4.row.col.f64.f64.f64.f64
    mma.m8n8k0.row.col.s32.f32.s8.s32 mbarrier.arrive.b64 match.all.sync.b32 redux.sync.or.b32
    vadd.s32.s32.u32 vmad.u32.u32.u32 vset4.s32.s32.lt cvt.pack.sat.s8.s32.b32 set.lt.u32.f16x2 lop3.or.b32 mov.v2.b32
    @p p: { }"""
_ARGUMENTS = "%0 %1 %9 p !p p|p [%1] [%1+] {%0} {%0,%1} {} _ 1e999 0f7fc00000 09 -(1<<70) () %smid p<3> \xe9"
_ARGUMENTS += " -%1.b3 %1.h77 %1*2 %1/"
_INSTRUCTIONS = st.builds(
    "{} {};".format,
    st.sampled_from(_OPCODES.split()),
    st.lists(st.sampled_from(_ARGUMENTS.split()), max_size=5).map(", ".join),
)
_MACRO_WORDS = [
    '"neg.s32 %0, "',
    '"%0;"',
    "#a",
    "A",
    "B(a)",
    "B(",
    ")",
    "a ## a",
    "\n#if X\n",
    "\n#else\n",
    "\n#endif\n",
]


def is_translated_or_reported(text):
    result = translation(text)
    is_refused = b"has no exact equivalent" in result.body
    return result.body.count(b"\n") == text.count("\n") and is_refused == bool(result.findings)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(_INSTRUCTIONS, max_size=2))
def test_malformed_ptx_is_translated_or_reported(instructions):
    assert is_translated_or_reported(f'asm("not.b32 %0, %1; {" ".join(instructions)}" : "=r"(x) : "r"(y));')


@settings(max_examples=200, deadline=None, derandomize=True)
@given(*[st.lists(st.sampled_from(_MACRO_WORDS), max_size=5).map(" ".join)] * 3)
def test_malformed_macros_are_survived(first, second, template):
    text = f'#define A {first}\n#define B(a) {second}\nasm("not.b32 %0, %0;" {template} : "+r"(x));'
    assert translation(text).body.count(b"\n") == text.count("\n")


def test_a_macro_that_explodes_is_reported():
    doubling = "".join(f"#define M{level} {f'M{level + 1} ' * 9}\n" for level in range(30))
    assert is_translated_or_reported(f'{doubling}asm("not.b32 %0, %0;" M0 : "+r"(x));')
