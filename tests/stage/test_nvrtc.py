"""How a program finds the tool at run time, and what it is told where it cannot. No GPU is needed."""

import pytest

COMPILE = r"""
#include <nvrtc.h>
#include <stdio.h>
int main(int count, char** words) {
  nvrtcProgram program;
  const char* option = "-arch=gfx942";
  static char log[1 << 16];
  nvrtcCreateProgram(&program, words[count - 1], "it's.cu", 0, NULL, NULL);
  const int result = nvrtcCompileProgram(program, 1, &option);
  nvrtcGetProgramLog(program, log);
  return fputs(log, stdout), nvrtcDestroyProgram(&program), result;
}
"""
WITH_PTX = '__global__ void k(int* x) { asm("mov.u32 %0, %%laneid;" : "=r"(*x)); }'


@pytest.fixture(scope="module")
def compile_at_run_time(tmp_path_factory, reference_rocm):
    folder = tmp_path_factory.mktemp("nvrtc")
    (folder / "main.c").write_text(COMPILE)
    (scratch := folder / "it's scratch").mkdir()
    build = ("env", "-C", folder, "HIPIFY_GPU_TARGETS=gfx1100", *reference_rocm.command("nvcc"))
    reference_rocm.run(*build, "-Xcompiler=-std=c99", "main.c", "-lnvrtc", "-o", "app")

    def call(source, *variables):
        result = reference_rocm.run("env", f"TMPDIR={scratch}", *variables, folder / "app", source, check=False)
        assert not [*scratch.glob("hipify*")]
        return result.returncode, result.stdout

    return call


def test_the_toolkit_that_built_the_program_serves(compile_at_run_time):
    assert compile_at_run_time(WITH_PTX) == (0, "")


def test_an_error_is_at_its_line_in_the_programs_own_name_for_the_source(compile_at_run_time):
    status, log = compile_at_run_time("\nint x = absent;")
    assert status and "\nit's.cu:2:9: error" in log and "hipRTC" not in log


@pytest.mark.parametrize(("source", "compiles"), [("__global__ void k() {}", True), (WITH_PTX, False)])
def test_without_the_tool_hiprtc_serves_and_the_log_says_what_is_lost(compile_at_run_time, source, compiles):
    status, log = compile_at_run_time(source, "HIPIFY_NVCC=absent")
    assert (status == 0) == compiles and "does not translate inline PTX" in log and "HIPIFY_NVCC" in log
