"""Separate compilation and code objects, under both of clang's offload drivers."""

import pytest

from support import runners
from support.cmake import HEADING, Build


def library(name, value):
    kernel = f"""
        __device__ int {name}_value();
        static __global__ void kernel(int* out) {{ *out = {name}_value(); }}
        void {name}_prepare(int);
        void {name}(int* out) {{ {name}_prepare(1), kernel<<<1, 1>>>(out); }}
    """
    # clang renames a static variable on seeing the host use it, which here is after the device has.
    device = f"""
        __device__ int {name}_stored = {value - 1};
        static __constant__ int step;
        __device__ int {name}_value() {{ return {name}_stored + step; }}
        void {name}_prepare(int one) {{ cudaMemcpyToSymbol(step, &one, sizeof one); }}
    """
    return {f"src/{name}.cu": kernel, f"src/{name}_value.cu": device}


MAIN = """
    #include <cuda_runtime_api.h>
    void first(int*), second(int*);
    int main() {
      int* out;
      cudaMallocHost((void**)&out, 2 * sizeof *out);
      first(out), second(out + 1);
      return cudaDeviceSynchronize() || out[0] != 11 || out[1] != 22;
    }
"""
FILES = {**library("first", 11), **library("second", 22), "src/main.cpp": MAIN}
FIRST, SECOND = ["first.o", "first_value.o"], ["second.o", "second_value.o"]


def check(rocm, program):
    assert b"__CLANG_OFFLOAD_BUNDLE__" in program.read_bytes()
    if runners.has_runner(rocm.arch):
        rocm.run(*runners.runner(rocm.arch), program)


@pytest.mark.every_rocm("system", "clang-23")
def test_the_driver(project, rocm):
    root = project.write(FILES).root

    def nvcc(*words, gpu=rocm.arch, **options):
        return rocm.run("env", "-C", root, f"HIPIFY_GPU_TARGETS={gpu}", *rocm.command("nvcc"), *words, **options)

    nvcc("-dc", *(name for name in FILES if name.endswith(".cu")))
    nvcc("-c", "src/main.cpp")
    nvcc("main.o", *FIRST, *SECOND, "-o", "direct")
    check(rocm, root / "direct")

    host_link = ("env", "-C", root, "g++", "main.o", *FIRST, *SECOND, "-lamdhip64", "-o", "by_hand")
    assert "undefined" in rocm.run(*host_link, check=False).stderr
    assert "linked for gfx1030" in nvcc("-dlink", *FIRST, gpu="gfx1030", check=False).stderr
    if rocm.wrapper:  # before clang 19 a program has one device link
        nvcc("-dlink", *FIRST, "-o", "one.o")
        assert "undefined" in rocm.run(*host_link, "one.o", check=False).stderr
        nvcc("-dlink", *SECOND, "-o", "two.o")
        rocm.run(*host_link, "one.o", "two.o")
    else:
        nvcc("-dlink", *FIRST, *SECOND, "-o", "one.o")
        rocm.run(*host_link, "one.o")
    check(rocm, root / "by_hand")


@pytest.mark.every_rocm("clang-23")
def test_both_of_cmakes_forms_in_one_program(project, rocm):
    lists = """
        hipify_target(ALL)
        set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
        add_library(first STATIC src/first.cu src/first_value.cu)
        add_library(second STATIC src/second.cu src/second_value.cu)
        set_target_properties(first second PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
        set_target_properties(first PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
        add_executable(app src/main.cpp)
        target_link_libraries(app first second)
    """
    build = Build(project.write({**FILES, "CMakeLists.txt": HEADING + lists}), rocm=rocm)
    build.configure()
    build.build()
    check(rocm, build.folder / "app")
