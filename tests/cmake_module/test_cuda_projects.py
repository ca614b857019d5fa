"""What projects written for CUDA alone ask of CMake."""

import shutil
import sys

import pytest

from hipify_build._base.errors import HipifyError
from hipify_build._frontends.cmake.generator_expressions import plain_items
from support import runners
from support.cmake import HEADING, Build, kernel
from support.toolchains import run


def test_a_project_that_looks_for_cuda_finds_it(project, rocm):
    lists = """
        cmake_minimum_required(VERSION 3.25)
        project(n LANGUAGES CXX)
        set(CMAKE_CUDA_ARCHITECTURES native)
        include(HipifyBuild)
        hipify_target(ALL)
        add_library(t plain.cpp)
        include(CheckLanguage)
        check_language(CUDA)
        if(CMAKE_CUDA_COMPILER)
          enable_language(CUDA)
          target_sources(t PRIVATE k.cu)
          target_compile_features(t PRIVATE cuda_std_17)
        endif()
        add_subdirectory(sub)
        find_package(CUDAToolkit 11 REQUIRED)
        find_package(CUDA REQUIRED)
        foreach(version CUDAToolkit_VERSION CUDAToolkit_VERSION_MAJOR CUDA_VERSION CMAKE_CUDA_COMPILER_VERSION)
          if(${version} VERSION_LESS 11.0 OR NOT ${version})
            message(FATAL_ERROR "${version} is too old")
          endif()
        endforeach()
        cuda_compile(objects old.cu OPTIONS -DOLD=1 --use_fast_math)
        add_library(old ${objects})
    """
    sub = "project(sub CUDA CXX)\nif(CMAKE_CUDA_COMPILER_LOADED)\nadd_library(s s.cu)\nendif()"
    project.write({"CMakeLists.txt": lists, "sub/CMakeLists.txt": sub})
    project.write(dict.fromkeys(("plain.cpp", "k.cu", "old.cu", "sub/s.cu"), ""))
    build = Build(project, rocm=rocm)
    assert "ABI info - failed" not in build.configure().stdout
    commands = build.commands()
    assert all("--offload-arch" in commands[name] for name in ("k.cu", "s.cu", "old.cu"))
    assert "-DOLD=1" in commands["old.cu"]
    assert "Re-running" not in build.build("--target", "hipify-generate").stdout


def test_a_folder_that_was_configured_for_rocm_can_enable_the_real_cuda(project, nvcc):
    lists = HEADING + "enable_language(CUDA)\nadd_library(t k.cu)\nhipify_target(t)"
    project.write({"CMakeLists.txt": lists, "k.cu": ""})
    Build(project).configure()
    build = Build(project, "cuda")
    build.configure()
    assert "nvcc" in build.commands()["k.cu"]


def test_a_build_with_no_gpu_code_says_so(project):
    lists = "add_library(t a.cpp)\nif(MY_OWN_TEST)\ntarget_sources(t PRIVATE src/k.cu)\nendif()\nhipify_target(ALL)"
    build = Build(project.write({"CMakeLists.txt": HEADING + lists, "a.cpp": "", "src/k.cu": ""}))
    assert "src/k.cu is not built" in " ".join(build.configure().stderr.split())


def test_openmp_in_a_cuda_file_shares_one_runtime_with_the_host_files(project, reference_rocm):
    lists = """
        find_package(OpenMP REQUIRED)
        add_library(lib STATIC k.cu)
        target_compile_options(lib PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
        add_executable(app main.cpp)
        target_link_libraries(app OpenMP::OpenMP_CXX lib)
        hipify_target(ALL)
    """
    total = """
        int thread();
        int total() {
          int sum = 0;
          #pragma omp parallel num_threads(3) reduction(+ : sum)
          sum += thread();
          return sum;
        }"""
    main = "#include <omp.h>\nint total();\nint thread() { return omp_get_thread_num(); }\n"
    project.write(
        {"CMakeLists.txt": HEADING + lists, "k.cu": total, "main.cpp": main + "int main() { return total(); }"}
    )
    build = Build(project, rocm=reference_rocm)
    build.configure()
    build.build()
    assert reference_rocm.run(build.folder / "app", check=False).returncode == 0 + 1 + 2


def test_a_ptx_or_fatbin_target_makes_a_module_that_loads(project, reference_rocm):
    lists = """
        foreach(kind PTX FATBIN)
          add_library(${kind} OBJECT k.cu)
          set_property(TARGET ${kind} PROPERTY CUDA_${kind}_COMPILATION ON)
        endforeach()
        add_executable(app main.cpp)
        add_dependencies(app PTX FATBIN)
        target_link_libraries(app cuda)
        target_compile_definitions(app PRIVATE PTX="$<TARGET_OBJECTS:PTX>" FATBIN="$<TARGET_OBJECTS:FATBIN>")
        hipify_target(PTX FATBIN app)
    """
    main = """#include <cuda.h>
        int run(const char* path) {
          CUmodule module; CUfunction function; CUdeviceptr memory; int value = 0; void* arguments[] = {&memory};
          if (cuModuleLoad(&module, path) || cuModuleGetFunction(&function, module, "k")) return 0;
          cuMemAlloc(&memory, 4);
          cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
          cuMemcpyDtoH(&value, memory, 4);
          return value;
        }
        int main() { cuInit(0); return run(PTX) + run(FATBIN) != 14; }"""
    project.write({"CMakeLists.txt": HEADING + lists, "main.cpp": main})
    build = Build(project.write({"k.cu": 'extern "C" __global__ void k(int* x) { *x = 7; }'}), rocm=reference_rocm)
    build.configure()
    build.build()
    assert (build.folder / "CMakeFiles/PTX.dir/hipify/amdgpu/k.cu.o").read_bytes().startswith(b"__CLANG_OFFLOAD_BUNDLE")
    reference_rocm.run(*runners.runner(reference_rocm.arch), build.folder / "app")


def test_under_make_a_new_file_costs_one_compile_and_an_unrelated_one_nothing(project):
    lists = "hipify_add_library(k STATIC DIRS src)\nadd_library(listed b.cu)\nhipify_target(listed)"
    project.write({"CMakeLists.txt": HEADING + lists, "src/a.cu": "", "src/host.cpp": "", "b.cu": ""})
    build = Build(project, generator="Unix Makefiles")
    build.configure()
    build.build()
    project.write({"src/new.cu": ""})
    assert build.compiled() == ["new.cu"]
    project.write({"notes.txt": "", "scratch.cpp": ""})
    said = build.build().both
    assert "Configuring" not in said and "Building" not in said
    project.write({"b.hip": ""})
    assert build.compiled() == ["b.hip"]


LEGACY = "find_package(CUDA REQUIRED)\ncuda_add_library(l k.cu)\ncuda_add_executable(app main.cpp j.cu)\n"
MODERN = "add_library(l k.cu)\nadd_executable(app main.cpp j.cu)\n"
SOURCES = {"k.cu": kernel("k"), "j.cu": "", "main.cpp": "int main() {}"}
VENDORED = "include(cmake/HipifyBuild.cmake)\nhipify_target(ALL)\n"


def make_commands(project, languages, lists, *arguments):
    """All that Make would run, from a new build folder."""
    heading = f"cmake_minimum_required(VERSION 3.20)\nproject(app {languages})\n"
    project.write({**SOURCES, "CMakeLists.txt": f"{heading}{lists}target_link_libraries(app l)"})
    folder = project.root / "build"
    shutil.rmtree(folder, ignore_errors=True)
    run("cmake", "-S", project.root, "-B", folder, "-G", "Unix Makefiles", *arguments)
    patterns = ("[la]*.dir/link.txt", "app.dir/flags.make", "[la]*.dir/*.o.cmake")
    return {path: path.read_text() for pattern in patterns for path in folder.glob(f"CMakeFiles/{pattern}")}


def test_on_cuda_a_findcuda_project_keeps_its_commands(project, nvcc):
    module = f"-DCMAKE_MODULE_PATH={project.cli('--cmake-dir').out.strip()}"
    project.cli("--vendor-cmake", "cmake")
    before = make_commands(project, "CXX", LEGACY)
    assert len(before) == 5
    installed = VENDORED.replace("cmake/HipifyBuild.cmake", "HipifyBuild")
    assert make_commands(project, "CXX", installed + LEGACY, module, "-DHIPIFY_BACKEND=cuda") == before
    assert make_commands(project, "CXX", VENDORED + LEGACY) == before


def test_the_vendored_file_builds_for_cuda_alone_and_finds_the_tool_for_rocm(project, nvcc, system_rocm):
    assert "include(cmake/HipifyBuild.cmake)" in project.cli("--vendor-cmake", "cmake/").out
    absent = ("-DHIPIFY_EXECUTABLE=/bin/false", "-DHIPIFY_PYTHON=/bin/false")
    assert make_commands(project, "CXX CUDA", MODERN) == make_commands(project, "CXX", VENDORED + MODERN, *absent)
    rocm = ("-DHIPIFY_BACKEND=rocm", "-DHIPIFY_GPU_TARGETS=gfx90a")
    with pytest.raises(AssertionError, match="A ROCm build needs hipify-build"):
        make_commands(project, "CXX", VENDORED + MODERN, *absent, *rocm)
    commands = make_commands(project, "CXX", VENDORED + MODERN, rocm[1], f"-DHIPIFY_PYTHON={sys.executable}")
    assert "--offload-arch=gfx90a" in commands[project.root / "build/CMakeFiles/app.dir/flags.make"]


def test_vendoring_replaces_only_its_own_file(project):
    project.cli("--vendor-cmake", "cmake")
    project.cli("--vendor-cmake", "cmake")
    project.write({"cmake/HipifyBuild.cmake": "# mine"})
    assert "Move it" in project.cli("--vendor-cmake", "cmake", expect=1).err
    assert (project.root / "cmake/HipifyBuild.cmake").read_text() == "# mine"


@pytest.mark.parametrize(
    ("files", "said", "unsaid"),
    [
        ({"setup.py": "import torch.utils.cpp_extension", "docs/Makefile": ""}, "from hipify_build.torch", " make"),
        ({"setup.py": ""}, "hipify-env --gpu-targets gfx90a pip install .", "torch"),
        ({"Makefile": ""}, "hipify-env --gpu-targets gfx90a make", "CMake"),
        ({"CMakeLists.txt": "cuda_add_library(k k.cu)", "setup.py": ""}, "--vendor-cmake", "pip"),
    ],
)
def test_init_advises_on_the_build_that_the_project_has(project, files, said, unsaid):
    advice = project.write({"k.cu": "", **files}).cli("--init").out
    assert said in advice and unsaid not in advice


def test_conditions_nested_without_end_are_refused():
    with pytest.raises(HipifyError, match="nested conditions"):
        plain_items("$<1:" * 2000 + "x" + ">" * 2000)
