"""The warp headers under the real compilers, and beside what projects already have."""

import pytest

from support.toolchains import run
from support.warp_kernels import KERNELS, translated

STRICT = ("-Wall", "-Wextra", "-Werror", "-Wno-unused-command-line-argument")
OWN_FALLBACKS = """
#include <cuda_bf16.h>
#ifdef __HIP_PLATFORM_AMD__
#define __shfl_xor_sync(mask, ...) __shfl_xor(__VA_ARGS__)
#ifndef __syncwarp
#define __syncwarp()
#endif
__device__ inline unsigned __activemask() { return __ballot(1); }
template <class T>
__device__ T __shfl_sync(unsigned, T value, int lane, int width = 32) { return __shfl(value, lane, width); }
#endif
__device__ inline double __shfl_down(double value, unsigned, int = 32) { return value; }
__device__ inline unsigned __lanemask_lt() { return 0; }
enum Side { left, right };

__global__ void kernel(volatile float* x, __nv_bfloat162* pair, short small, const unsigned mask) {
  __syncwarp();
  *x = ::__shfl_xor_sync(~0u, *x, 1) + __shfl_sync(__activemask(), *x, 1) + __shfl_sync(mask, 1, 1, 8);
  *x = __shfl_down(1.0, 1u) + __lanemask_lt() + __shfl_up_sync(mask, *x, right, warpSize);
  *pair = __shfl_up_sync(mask, *pair, 1);
  pair->x = __shfl_down_sync(mask, pair->y, 1);
  static_assert(sizeof(__shfl_up_sync(mask, small, 1)) == 4 && sizeof(__shfl_up_sync(mask, left, 1)) == 4, "promoted");
  static_assert(sizeof(__ballot_sync(mask, 1)) == 4 && warpSize == 32, "CUDA's");
}
"""
NATIVE_TILES = """
#include <cooperative_groups.h>
__global__ void kernel(unsigned long long* out) {
  const auto tile = cooperative_groups::tiled_partition<warpSize>(cooperative_groups::this_thread_block());
  *out = tile.shfl_down(*out, 1) + tile.ballot(1) + cooperative_groups::binary_partition(tile, *out).ballot(1);
}
"""


@pytest.mark.parametrize("name", ["intrinsics.cu", "groups.cu"])
def test_kernels_compile_for_a_32_lane_gpu_without_warnings(rocm, tmp_path_factory, name):
    source, out = translated(tmp_path_factory, name)
    # `broadcast` reads an uninitialised variable on purpose.
    flags = (*STRICT, "-Wno-uninitialized", "-std=c++11", "-O1", "--cuda-device-only")
    rocm.hipcc(*flags, f"-I{out}", "-c", source, "-o", out / "k.o", arch="gfx1030")


@pytest.mark.parametrize("name", ["intrinsics.cu", "groups.cu", "warp_size.cu", "cub.cu"])
def test_the_test_kernels_are_cuda(nvcc, tmp_path, name):
    run(nvcc, "-arch=sm_80", "-DWITHOUT_MASKLESS", "-ptx", KERNELS / name, "-o", tmp_path / "k.ptx")


def test_a_projects_own_fallbacks_are_no_redefinition(rocm, project):
    source = project.translate(OWN_FALLBACKS)
    rocm.hipcc(*STRICT, "-DHIP_ENABLE_WARP_SYNC_BUILTINS", "-fsyntax-only", f"-I{project.out}", source)


def test_a_projects_macro_may_be_named_warp_size(system_rocm, project):
    project.write(
        {
            "src/a.h": "#define warpSize 16\n",
            "src/b.h": "inline int f(int* n, cudaDeviceAttr which) {\nreturn cudaDeviceGetAttribute(n, which, 0); }",
        }
    )
    source = project.translate('#include "a.h"\n#include "b.h"\n#include <cooperative_groups.h>')
    system_rocm.hipcc("-fsyntax-only", "--cuda-device-only", f"-I{project.out}", source)


def test_native_code_can_tile_by_the_wavefront(system_rocm, project):
    source = project.translate(NATIVE_TILES, settings='warp = "native"')
    system_rocm.hipcc(*STRICT, "--offload-arch=gfx1030", "-fsyntax-only", f"-I{project.out}", source)


def test_native_code_gets_hipcubs_own_warps(project):
    text = "using namespace cub;\ncub::WarpReduce<int> a; WarpScan<int> b; int n = LaneId(), m = cub::Max()(1, 2);"
    assert (
        project.translate(text, settings='warp = "native"')
        .read_text()
        .endswith(
            "hipcub::WarpReduce<int> a; ::hipcub::WarpScan<int> b; int n = ::hipcub::LaneId(), m = cub::Max()(1, 2);"
        )
    )


@pytest.mark.parametrize(
    "text",
    [
        "template <class T> struct WarpReduce {}; WarpReduce<int> own;",
        "using namespace cub; __device__ int LaneId() { return 0; } int n = LaneId() + my::WarpId() + a.WarpId();",
        "int cub = 3, WarpId = cub;",
    ],
)
def test_look_alikes_of_cub_survive(project, text):
    assert project.translate(text).read_text().endswith(f'"\n{text}')


def test_one_unit_cannot_mix_the_two_meanings(system_rocm, project):
    project.write({"src/sum.cuh": "__device__ inline int next(int x) { return __shfl_down_sync(~0u, x, 1); }"})
    text = '#include "sum.cuh"\n__global__ void k(int* x) { *x = next(*x) + warpSize; }'
    source = project.translate(text, settings='native-warp = ["k.cu"]')
    command = ("-fsyntax-only", "--cuda-device-only", f"-I{project.out}", source)
    assert "mixes 32-lane warps" in system_rocm.hipcc(*command, check=False).stderr
    system_rocm.hipcc(*command, "-DHIPIFY_ALLOW_MIXED_WARPS")


PICKS_64 = "#ifdef __HIPCC__\n#define WARP_SIZE 64\n#endif\n"
SHUFFLES = "__global__ void k(int* x) { *x = __shfl_down_sync(~0u, *x, WARP_SIZE / 2); }\n"


@pytest.mark.parametrize(
    ("text", "settings", "refused"),
    [
        (PICKS_64 + SHUFFLES, "", True),
        (PICKS_64.replace("__HIPCC__", "ACME_HIP") + "int lanes = warpSize;", "", False),
        ("#define ACME_HIP\n" + PICKS_64.replace("__HIPCC__", "ACME_HIP") + "int lanes = warpSize;", "", True),
        (f'#include "lanes.h"\n{SHUFFLES}', "", True),
        (f'#include "lanes.h"\n{SHUFFLES}', 'native-warp = ["lanes.h"]', True),
        (f'#include "lanes.h"\n{SHUFFLES}', 'warp = "native"', False),
        (f'#include "lanes.h"\n#ifndef USE_ROCM\n{SHUFFLES}#endif\n', "", False),
    ],
)
def test_a_width_of_64_cannot_meet_32_lane_warps(system_rocm, project, text, settings, refused):
    source = project.write({"src/lanes.h": PICKS_64}).translate(text, settings=settings)
    result = system_rocm.hipcc("-E", "--cuda-device-only", f"-I{project.out}", source, check=not refused)
    assert ("mixes 32-lane warps" in result.stderr) == refused


def test_a_hand_written_file_keeps_the_hardwares_meaning(system_rocm, project):
    check = 'static_assert(warpSize == {0} && sizeof(__ballot(1)) == {0} / 8, "");'
    function = "__device__ inline void lanes_{0}() {{ " + check + " }}\n"
    project.write({"src/own.hip": '#include <hip/hip_runtime.h>\n#include "k.cuh"\n' + function.format(64)})
    project.translate(function.format(32), "k.cuh")
    system_rocm.hipcc("-fsyntax-only", "--cuda-device-only", f"-I{project.out}", project.out / "src/own.hip")
