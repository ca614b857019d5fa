"""The findings about warps, each beside look-alikes that stay quiet."""

import pytest


def findings(project, text, settings=""):
    project.write({"src/k.cu": text, "hipify-build.toml": f'{settings}\n[sources.main]\ndirs = ["src"]\n'})
    found = project.audit()["findings"]
    return [(each["code"], each["line"]) for each in found]


def on_rocm(amd, nvidia="", test="ifdef __HIP_PLATFORM_AMD__"):
    return f"#{test}\n{amd}\n#else\n{nvidia}\n#endif\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (on_rocm("#define WARP_SIZE 64", "#define WARP_SIZE 32"), 2),
        (on_rocm("#define MY_WARP_SZ (64u)", test="if defined(USE_ROCM)"), 2),
        (on_rocm("constexpr int kWarpSize = 32;", "constexpr int kWarpSize = 64;", "ifndef __HIPCC__"), 4),
        (on_rocm("static const int THREADS_PER_WARP{64};"), 2),
        ("#include <hip/hip_cooperative_groups.h>\nauto active = cg::coalesced_threads();", 2),
        (on_rocm("#define WARP_SIZE 64", test="if defined(ACME_USE_HIP)"), 2),
        ("int lanes = HIPCUB_WARP_THREADS;", 1),
        ("constexpr int physical_warp_size() {\n" + on_rocm("return 64;", "return 32;") + "}", 3),
        (on_rocm("#define LANES __AMDGCN_WAVEFRONT_SIZE"), 2),
        (on_rocm("x += __shfl_xor(x, 32, 64);"), 2),
    ],
)
def test_64_lanes_for_rocm_are_reported_unless_warps_are_native(project, text, line):
    assert findings(project, text) == [("wave64-code", line)]
    assert findings(project, text, 'warp = "native"') == []


def test_a_complete_port_keeps_the_hardwares_meaning(project):
    port = "#define WARP_SIZE 64\n#define NEXT(x) __shfl_down(x, 1, warpSize)"
    assert port in project.translate(on_rocm(port, "#define NEXT(x) __shfl_down_sync(~0u, x, 1)")).read_text()


@pytest.mark.parametrize(
    "text",
    [
        on_rocm("#define WARP_SIZE 32\n#define BLOCK_SIZE 64\n#define WARPS_PER_BLOCK 64"),
        on_rocm("#define WARP_SIZE warpSize", "#define WARP_SIZE 32"),
        on_rocm("#define WARP_SIZE 32", "#define WARP_SIZE 64"),
        on_rocm("#if WARP_SIZE == 64\n#endif\nif (warp_size == 64) f();"),
        on_rocm("#define WARP_SIZE 64", test="ifdef CHIP_X"),
        on_rocm("#if __AMDGCN_WAVEFRONT_SIZE > 32\n#endif"),
        "x = __shfl_sync(m, x, 64) + __shfl_down(x, 1, 32);",
    ],
)
def test_other_64s_are_quiet(project, text):
    assert findings(project, text) == []


def test_what_rocm_lacks_of_cub_and_the_groups_is_reported(project):
    text = "cub::DeviceMerge::MergeKeys();\ncg::this_cluster();\nmy::DeviceMerge(this_cluster);"
    assert findings(project, text) == [("unsupported-api", 1), ("unsupported-api", 2)]


def test_what_rocm_lacks_of_libcu_is_reported(project):
    text = """#include <cuda/barrier>
        __global__ void k() { cuda::device::barrier_arrive_tx(barrier, 1, 16); }
        __global__ void k() { barrier.try_wait_until(token, deadline); }
        __global__ void k() { cuda::std::chrono::system_clock::now(); }
        void host() { cuda::std::chrono::system_clock::now(); mine::ilog2(8); }"""
    assert findings(project, text) == [("unsupported-api", line) for line in (2, 3, 4)]
