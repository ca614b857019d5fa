"""What the emulator cannot show: it drops no atomic, and has no counters to speak of. So the machine code is read."""

import re

import pytest

KERNELS = """
__device__ int counts[64];
__device__ float sums[64];
__device__ void change(int* number, float* sum, int by) {
  atomicOr(number, by), atomicAnd(number + 1, by), atomicXor(number + 2, by), atomicMin(number + 3, by);
  atomicMax(number + 4, by), atomicInc((unsigned*)number + 5, 9), atomicDec((unsigned*)number + 6, 9);
  atomicSub(number + 7, by), atomicAdd(sum, by);
}
extern "C" {
__global__ void anywhere(int* number, float* sum, int by) { change(number + threadIdx.x, sum + threadIdx.x, by); }
__global__ void named(int by) { change(counts + threadIdx.x, sums + threadIdx.x, by); }
__global__ void for_all(int* at, int by) { atomicOr_system(at + threadIdx.x, by), atomicMax_system(at + 99, by); }
__global__ void sums_alone(int* at, int by) {
  at[0] = atomicAdd(at + threadIdx.x, 0) + atomicAdd(at + threadIdx.y, -by) + atomicSub_system(at + threadIdx.z, by);
}
__global__ void timed(long long* at) { at[0] = clock64(), at[1] = clock(); }
}
"""
OVER_PCIE = {"add", "cmpswap"}
ALL = {"or", "and", "xor", "min", "max", "inc", "dec", "add", "add_f32"}


def atomics_in(code):
    return set(re.findall(r"_atomic_(?:[su](?=m))?((?:pk_)?[a-z]+(?:_b?f\d+)?)", code))


@pytest.mark.every_rocm("clang-23")
@pytest.mark.parametrize(("gpu", "unknown"), [("gfx1100", OVER_PCIE), ("gfx942", ALL)])
def test_only_what_reaches_any_memory_is_used_on_unknown_memory(project, recent_rocm, gpu, unknown):
    flags = ("--cuda-device-only", "-O3", "-S", "-o", "-", "-I", project.out, project.translate(KERNELS))
    kernels = dict(re.findall(r"(?ms)^(\w+): +; @(.*?)^\.Lfunc_end", recent_rocm.hipcc(*flags, arch=gpu).stdout))
    assert atomics_in(kernels["anywhere"]) == unknown
    assert atomics_in(kernels["named"]) == ALL
    assert atomics_in(kernels["for_all"]) == {"cmpswap"}
    assert atomics_in(kernels["sums_alone"]) == {"add"}
    if gpu == "gfx1100":
        assert "MSG_RTN_GET_REALTIME" in kernels["timed"] and "SHADER_CYCLES" not in kernels["timed"]
