"""Translated code, hand-written HIP and ROCm's libraries pass vectors and halves to one another."""

import pytest

from support import runners

SETTINGS = '[sources.main]\ndirs = ["src"]\ncopy = ["by_hand.h", "*.hip"]\n'
SHARED = """
#pragma once
#include <cuda_runtime.h>
struct Body { int id; double4 at; char4 tag; };
inline __host__ __device__ void operator+=(float3& a, float3 b) { a.x += b.x; }
float weigh(float4 scale, int2 pick, const Body& body);
"""
BY_HAND_HEADER = """
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_bf16.h>
#include <hip/hip_fp8.h>
#endif
inline __host__ __device__ float4 blend(float4 a) {
  float4 b(1, 2, 3, 4);
  b *= 2;
  b.data[3] = 10;
  return a != b ? -(a + b) / 2.0 : a;
}
"""
BY_HAND_UNIT = """
#include <hip/hip_runtime.h>
#include "shared.h"
float weigh(float4 scale, int2 pick, const Body& body) {
  float3 sum = make_float3(1, 0, 0);
  sum += make_float3(1, 1, 1);
  return (scale * 2.f).w + pick.y + body.at.w + body.tag.z + sum.x + sum.y;
}
"""
MAIN = """
#include <cstdio>
#include "by_hand.h"
#include "shared.h"
int main() {
  const float4 blended = blend({2});
  printf("%g %g %g", blended.x, blended.w, weigh({0, 0, 0, 1}, {0, 20}, {1, {0, 0, 0, 300}, {0, 0, 4, 0}}));
}
"""
LIBRARIES = """
#include <cstdio>
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
__host__ __device__ double4 operator+(double4 a, double4 b) { return {a.x + b.x, 0, 0, a.w > b.w ? a.w : b.w}; }
__global__ void sum(const float* in, double4* out) {
  float items[4];
  cub::BlockLoad<float, 64, 4, cub::BLOCK_LOAD_VECTORIZE>().Load(const_cast<float*>(in), items);
  __shared__ cub::BlockReduce<double4, 64>::TempStorage storage;
  const double4 total = cub::BlockReduce<double4, 64>(storage).Sum(make_double4(items[3], 1, 1, threadIdx.x));
  if (threadIdx.x == 0) *out = total;
}
int main() {
  thrust::device_vector<float> in(256, 2.f);
  thrust::device_vector<double4> out(1);
  sum<<<1, 64>>>(in.data().get(), out.data().get());
  const double4 total = out[0];
  printf("%g %g %g", total.x, total.y, total.w);
}
"""


def test_hand_written_hip_in_the_same_unit_and_in_its_own(project, rocm):
    files = {"shared.h": SHARED, "by_hand.h": BY_HAND_HEADER, "weigh.hip": BY_HAND_UNIT, "main.cu": MAIN}
    project.write({"hipify-build.toml": SETTINGS, **{f"src/{name}": text for name, text in files.items()}}).cli()
    units, program = [project.out / "src" / name for name in ("main.cu", "weigh.hip")], project.root / "app"
    rocm.hipcc("-std=c++17", "-I", project.out, *units, "-o", program)
    assert rocm.run(program).stdout == "-2 -5 328"


@pytest.mark.parametrize("rocm", ["6.4", "7.2"], indirect=True)
def test_hipcub_and_rocthrust_use_the_projects_operator(project, rocm):
    program = project.root / "app"
    rocm.hipcc("-std=c++17", "-O1", "-I", project.out, project.translate(LIBRARIES), "-o", program)
    assert rocm.run(*runners.runner(rocm.arch), program).stdout == "128 0 63"


def test_hand_written_hip_can_use_textures_in_a_translated_unit(project, rocm):
    by_hand = """__global__ void k(hipTextureObject_t in, hipSurfaceObject_t out) {
      surf2Dwrite(tex2D<uchar4>(in, 1, 1), out, 0, 0);
      surf2Dwrite(tex1Dfetch<float>(in, 1), out, 0, 0);
    }"""
    project.write({"hipify-build.toml": SETTINGS, "src/by_hand.h": by_hand, "src/a.cu": '#include "by_hand.h"'}).cli()
    flags = ("-I", project.out, "--cuda-device-only", "-fsyntax-only")
    rocm.hipcc(*flags, project.out / "src/a.cu", arch="gfx1030")


def test_a_project_can_keep_hips_types(project, system_rocm):
    text = "static_assert(std::is_base_of<HIP_vector_base<int, 2>, int2>::value && alignof(double4) == 16);"
    output = project.translate(text, settings='defines = ["HIPIFY_HIP_VECTORS"]')
    system_rocm.hipcc("-std=c++17", "-I", project.out, "-fsyntax-only", "--cuda-host-only", output)
