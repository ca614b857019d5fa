"""hipify-nvcc's modes, and what it says."""

import io

import pytest
from elftools.elf.elffile import ELFFile

from hipify_build._base.presented import CUDA_RELEASE

KERNEL = 'extern "C" __global__ void kernel(int* out) { *out = warpSize; }\n'
SHOWS_ITS_ARGUMENTS = """
    #include <cuda_runtime.h>
    #include <stdio.h>
    int main(int count, char** words) { printf("%s %s", cudaGetErrorName(cudaSuccess), words[count - 1]); return 3; }
"""


def test_it_answers_questions_as_nvcc_does(driver):
    assert "release {0}.{1}, V{0}.{1}.".format(*CUDA_RELEASE) in driver.nvcc("--version").stdout
    assert "compute_80" in driver.nvcc("--list-gpu-arch").stdout.split()
    assert "sm_80" in driver.nvcc("--list-gpu-code").stdout.split()
    assert "--device-c (-dc)" in driver.nvcc("--help").stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("-c k.cu --use_fast_mth", "unknown option --use_fast_mth; did you mean --use_fast_math?"),
        ("-c k.cu -fPIC", "put -Xcompiler before it"),
        ("-optix-ir k.cu", "ROCm has no equivalent of nvcc's -optix-ir"),
        ("-c gone.cu", "gone.cu does not exist"),
        ("-c README", "add -x cu"),
        ("-c k.cu k.cu -o k.o", "compile them one at a time"),
        ("-ptx -x c++ k.cu", "needs a CUDA file"),
        ("-O2", "no input files"),
    ],
)
def test_a_mistake_is_named(driver, words, said):
    result = driver.write({"k.cu": KERNEL}).nvcc(*words.split(), check=False)
    assert result.returncode and result.stderr.startswith("hipify-nvcc: error: ") and said in result.stderr


def test_a_dry_run_shows_the_steps_and_makes_nothing(driver):
    driver.write({"k.cu": KERNEL, "more": "-DA=1,B=2 -Xcompiler -Wall"})
    *_, compile_step, link_step = driver.nvcc("--dryrun", "-optf", "more", "-ccbin", "gcc", "k.cu").stderr.splitlines()
    assert {"-DA=1", "-DB=2", "-Wall", "--offload-arch=gfx90a", "k.cu"} <= {*compile_step.split()}
    assert link_step.split()[1].endswith("gcc") and "-lstdc++" in link_step
    assert {path.name for path in driver.project.root.iterdir()} == {"README", "k.cu", "more"}


def test_headers_and_macro_values_are_translated(driver):
    files = {
        "k.cc": '#include <a.h>\n#define NAME "b.h"\n#include NAME\nBEGIN STREAM END',
        "include/a.h": "BEGIN cudaEvent_t END",
        "b.h": "#if __CUDA_ARCH__ >= 800\nBEGIN cudaGraph_t END\n#endif",
        "first.h": "BEGIN cudaMemcpyKind END",
    }
    seen = driver.write(files).tokens("-x", "cu", "k.cc", "-Iinclude", "-DSTREAM=cudaStream_t", "-include", "first.h")
    assert seen == "hipMemcpyKind hipEvent_t hipGraph_t hipStream_t"


@pytest.mark.parametrize("kind", ["ptx", "cubin", "fatbin"])
def test_a_code_object_holds_no_host_code(driver, kind):
    driver.write({"k.cu": KERNEL + "int on_the_host;"}).nvcc(f"-{kind}", "k.cu")
    made = driver.read(f"k.{kind}")
    assert made.startswith(b"__CLANG_OFFLOAD_BUNDLE__") and b"kernel.kd" in made and b"on_the_host" not in made


def test_it_makes_libraries_and_runs_programs(driver):
    driver.write({"main.c": SHOWS_ITS_ARGUMENTS})
    ran = driver.nvcc("-run", "main.c", "--run-args", "a,b", check=False)
    assert (ran.returncode, ran.stdout) == (3, "cudaSuccess b")
    for kind, library in (("-lib", "libmain.a"), ("-shared", "./libmain.so")):
        driver.nvcc(kind, "-Xcompiler", "-fPIC", "main.c", "-o", library)
        assert driver.nvcc("-run", library, "--run-args", "c", check=False).stdout == "cudaSuccess c"


def test_a_library_that_rocm_lacks_is_left_out(driver):
    said = driver.write({"main.c": "int main() {}"}).nvcc("main.c", "-lnvjpeg").stderr
    assert "warning: this ROCm has no library for -lnvjpeg" in said


def test_errors_name_the_users_files(driver):
    driver.write({"k.cu": '\n#include "sub/a.h"\n', "sub/a.h": "cudaStream_t stream;\nint n = missing;\n"})
    result = driver.nvcc("-c", "k.cu", check=False)
    assert result.returncode == 1 and "from k.cu:2:" in result.stderr and "sub/a.h:2:9: error" in result.stderr
    assert "hipify-nvcc-" not in result.stderr and not (driver.project.root / "k.o").exists()


def test_depfiles_and_debug_information_name_the_users_files(driver):
    files = {
        "k.cu": '#include "a b.h"\n#ifdef __CUDA_ARCH__\n#include "device.h"\n#endif\nint f() { return g(); }\n',
        "a b.h": "inline int g() { return cudaDeviceSynchronize(); }",
        "device.h": "",
    }
    driver.write(files).nvcc("-c", "-g", "-MD", "-MP", "-MF", "deps", "-MT", "goal", "k.cu")
    rule = driver.read("deps").decode()
    assert rule.startswith("goal : k.cu \\\n") and "\na\\ b.h:\n" in rule and "\ndevice.h:\n" in rule
    assert "hip_runtime.h" in rule and "hipify-nvcc-" not in rule
    assert ELFFile(io.BytesIO(made := driver.read("k.o"))).has_dwarf_info()
    assert b"a b.h\0" in made and b"k.cu\0" in made and b"hipify-nvcc-" not in made
    alone = driver.nvcc("-MM", "k.cu").stdout
    assert alone.startswith("k.o : k.cu \\\n") and "device.h" in alone and "/usr/include" not in alone


def test_an_old_standard_gives_way_only_if_it_must(driver):
    """As rocThrust asks for C++17, where CUDA's Thrust did not."""
    driver.write({"a.cu": "BEGIN __cplusplus END", "b.cu": "#if __cplusplus < 201703\n#error\n#endif\nBEGIN b END"})
    assert driver.tokens("-std=c++14", "a.cu") == "201402L"
    assert driver.tokens("-std=c++14", "b.cu") == "b"
    assert driver.nvcc("-std=c++14", "-M", "b.cu").stdout.startswith("b.o : b.cu")


def test_openmp_links_with_or_without_llvms_runtime(driver):
    text = "int main() {\nint n = 0;\n#pragma omp parallel for reduction(+ : n)\nfor (int i = 0; i < 4; i++) n += i;\n"
    result = driver.write({"k.cu": text + "return n;\n}"}).nvcc("-Xcompiler=-fopenmp", "-run", "k.cu", check=False)
    assert result.returncode == 6
    assert (b"__kmpc_fork_call" in driver.read("a.out")) != ("runs on one thread" in result.stderr)


def test_what_only_nvcc_accepts_is_repaired(driver):
    files = {
        "list.h": """
            template <int n> struct Base { __host__ __device__ int twice(int x) const { return n * x; } };
            template <int n> struct List : Base<n> {
              int ones[n] = {1, 1};
              __host__ __device__ int both(int x) const { return x * twice(ones[0]) + twice(ones[1]); }
            };
        """,
        "k.cu": """
            #include "list.h"
            template <class T> __host__ __device__ int rounded(T);
            template <>
            inline __device__ int rounded(float x) { return x; }
            __global__ void kernel(int* out) { *out = rounded(1.5f); }
            int main() { return List<2>().both(20); }
        """,
        "wrong.cu": '#include "list.h"\nint n = List<2>().both(missing);\nint m = List<2>().both(1);',
    }
    result = driver.write(files).nvcc("-run", "k.cu", check=False)
    assert (result.returncode, result.stderr) == (42, "")
    said = driver.nvcc("-c", "wrong.cu", check=False).stderr
    assert said.count("error:") == 1 and "wrong.cu:2:24: error" in said


def test_a_name_that_hip_lacks_is_reported_only_if_it_stops_the_compiler(driver):
    driver.write({"a.cpp": "#include <cuda_runtime.h>\n#if LEVEL > 1\nint status = nvmlUnitGetCount();\n#endif"})
    assert driver.nvcc("-c", "a.cpp", "-DLEVEL=1").stderr == ""
    assert (
        "a.cpp:3:14: warning: nvmlUnitGetCount has no HIP"
        in driver.nvcc("-c", "a.cpp", "-DLEVEL=2", check=False).stderr
    )
