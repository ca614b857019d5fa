import pytest

from hipify_build._frontends.cmake.flags import FlagMapper
from hipify_build._frontends.cmake.generator_expressions import for_hip, map_items
from support.cmake import HEADING, Build, kernel
from support.toolchains import run

LISTS = """
find_package(CUDAToolkit REQUIRED)
string(APPEND CMAKE_CUDA_FLAGS " -DFROM_VARIABLE -Xptxas -v")
add_library(options INTERFACE)
target_compile_definitions(options INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:FROM_INTERFACE>)
add_library(lib STATIC src/cuda/a.cu $<$<BOOL:ON>:src/cuda/device.cu> $<$<BOOL:OFF>:src/off.cu> src/host.cpp
                       src/marked.cpp src/extra.hip)
hipify_target(lib)
target_include_directories(lib PUBLIC $<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/include>
                               PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(lib PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math --expt-relaxed-constexpr -Xcompiler -fPIC>)
target_link_libraries(lib PUBLIC CUDA::cudart PRIVATE options)
set_target_properties(lib PROPERTIES CUDA_STANDARD 20 CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_compile_features(lib PRIVATE cuda_std_17)
set_source_files_properties(src/cuda/a.cu PROPERTIES COMPILE_DEFINITIONS PER_FILE COMPILE_OPTIONS --fmad=false)
set_source_files_properties(src/marked.cpp PROPERTIES LANGUAGE CUDA)
add_executable(app app/main.cpp)
target_link_libraries(app PRIVATE lib)
"""
CHECKS = """
#if !defined(PER_FILE) || !defined(FROM_VARIABLE) || !defined(FROM_INTERFACE) || __cplusplus < 202002L
#error a setting was lost
#endif
__device__ int elsewhere();
"""
API = "#include <acme/cuda/q.h>\n"
FILES = {
    "CMakeLists.txt": HEADING + LISTS,
    "include/acme/cuda/q.h": "#pragma once\n#include <cuda_runtime_api.h>\nvoid a(int*);\nint host(cudaStream_t);",
    "src/cuda/a.cu": CHECKS + kernel("a", "*x = elsewhere();"),
    "src/cuda/device.cu": "__device__ int elsewhere() { return 7; }",
    "src/off.cu": "#error not chosen",
    "src/extra.hip": "",
    "src/marked.cpp": kernel("marked"),
    "src/host.cpp": API + "#ifdef FROM_INTERFACE\n#error\n#endif\nint host(cudaStream_t) { return 0; }",
    "app/main.cpp": API + "int main(int n, char**) { if (n > 1) a(0); return host(cudaStream_t()); }",
}


def test_an_adopted_target_keeps_its_settings(project, rocm):
    build = Build(project.write(FILES), rocm=rocm)
    said = build.configure().stdout
    assert "lib: --expt-relaxed-constexpr is dropped" in said and "lib: -Xptxas -v is dropped" in said
    assert "lib: --fmad=false becomes -ffp-contract=off" in said
    assert build.compiled() == ["a.cu", "device.cu", "extra.hip", "host.cpp", "main.cpp", "marked.cpp"]
    flags = build.commands()["a.cu"].split()
    assert {"-fPIC", "-fgpu-rdc", "-ffp-contract=off"} <= {*flags} and "-ffast-math" not in flags
    rocm.run(build.folder / "app")
    assert rocm.arch.encode() in (build.folder / "app").read_bytes()


def test_on_cuda_adoption_changes_nothing(project):
    build = Build(project.write(FILES), "cuda")
    build.configure()
    adopted = build.commands()
    project.write({"CMakeLists.txt": FILES["CMakeLists.txt"].replace("hipify_target(lib)", "")})
    build.configure()
    assert build.commands() == adopted and "extra.hip" not in adopted


def test_all_adopts_old_and_new_styles_whenever_they_are_defined(project):
    lists = """
        hipify_target(ALL EXCLUDE nvidia.cu nvidia.h)
        find_package(CUDA REQUIRED)
        list(APPEND CUDA_NVCC_FLAGS -arch=sm_35 --compiler-options -DOLD)
        cuda_add_executable(old old.cu nvidia.cu)
        target_link_libraries(old ${CUDA_LIBRARIES})
        add_executable(optimised main.cpp kernel.cu)
        set_property(TARGET optimised PROPERTY INTERPROCEDURAL_OPTIMIZATION ON)
        add_subdirectory(sub)
    """
    sub = """
        configure_file(version.in version.h)
        add_library(new new.cpp)
        target_include_directories(new PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
        target_precompile_headers(new PRIVATE pch.h)
        target_link_libraries(new CUDA::cudart)
        add_library(plain plain.cpp)
    """
    project.write({"CMakeLists.txt": HEADING + lists, "nvidia.cu": "#error"})
    project.write({"sub/CMakeLists.txt": sub, "sub/pch.h": "#include <cuda_runtime_api.h>", "sub/plain.cpp": ""})
    project.write({"sub/version.in": "typedef cudaStream_t Stream;", "sub/new.cpp": '#include "version.h"\nStream s;'})
    project.write({"main.cpp": "void k(int*);\nint main(int n, char**) { if (n > 1) k(0); }", "kernel.cu": kernel("k")})
    project.write({"nvidia.h": "", "old.cu": '#if 0\n#include "nvidia.h"\n#endif\nint main() { return OLD - 1; }'})
    build = Build(project)
    build.configure()
    assert "dead-pattern" not in build.build("--target", "hipify-audit").stdout
    assert build.compiled() == ["kernel.cu", "main.cpp", "new.cpp", "old.cu", "plain.cpp"]
    assert "amdgpu" not in build.commands()["plain.cpp"]


def test_a_sibling_folders_headers_are_translated_and_an_imported_packages_are_not(project):
    lists = """
        include_directories(../common)
        add_library(vendor INTERFACE IMPORTED)
        target_include_directories(vendor INTERFACE ${CMAKE_SOURCE_DIR}/../vendor)
        add_library(a a.cpp)
        target_link_libraries(a vendor)
        hipify_target(a)
    """
    project.write({"CMakeLists.txt": HEADING + lists, "a.cpp": "#include <ours.h>\n#include <theirs.h>\nStream s;"})
    project.write({"../common/ours.h": "#include <cuda_runtime_api.h>\nusing Stream = cudaStream_t;"})
    project.write({"../vendor/theirs.h": "int cudaFree;"})
    build = Build(project)
    build.configure()
    assert build.compiled() == ["a.cpp"]
    assert [path.name for path in (build.folder / "hipify/amdgpu/__").iterdir()] == ["common"]


def test_what_cannot_be_carried_over_stops_the_configure(project, nvcc):
    cases = {
        "target_link_libraries(lib CUDA::cupti)": "lib: CUDA::cupti has no ROCm equivalent",
        "target_link_libraries(lib nvidia-ml)": "lib: nvidia-ml has no ROCm equivalent",
        "target_link_libraries(lib /opt/cuda/lib/libnppial_static.a)": "libnppial_static.a has no ROCm equivalent",
        "target_link_libraries(lib hipify::blaslt)": "install hipblaslt",
        "target_compile_options(lib PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--novel>)": "the nvcc flag --novel",
        (
            "enable_language(CUDA)\nadd_library(p OBJECT a.cu)\nhipify_target(p)\n"
            "set_property(TARGET p PROPERTY CUDA_OPTIX_COMPILATION ON)"
        ): "cannot make OptiX",
        "target_sources(lib PRIVATE k_$<CONFIG>.cu)": "named by a generator expression",
        "add_library(other a.cu)\ntarget_link_libraries(lib other)": "add hipify_target(other)",
        "hipify_add_library(kernel STATIC)": "there is no source set named kernel",
        "hipify_add_library(kernel STATIC a.cu)": "a.cu follows none of",
        "add_library(b a.cu)\nhipify_target(b EXCLUDE a.cu)": "settings treat it differently",
        "hipify_target(nothing)": "there is no target nothing",
    }
    build = Build(project.write({"a.cu": ""}))
    for line, said in cases.items():
        project.write({"CMakeLists.txt": f"{HEADING}add_library(lib a.cu)\nhipify_target(lib)\n{line}\n"})
        assert said in build.refusal()


CUDA, HIP = "$<$<COMPILE_LANGUAGE:CUDA>:{}>", "$<$<COMPILE_LANGUAGE:HIP>:{}>"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (CUDA.format("-Xcompiler=-Wall,-fopenmp"), f"{HIP.format('-Wall')};{HIP.format('-fopenmp')}"),
        (f"{CUDA.format('-Xcompiler')};{CUDA.format('-fPIC')}", HIP.format("-fPIC")),
        (CUDA.format("SHELL:-gencode arch=compute_80,code=sm_80 -O2"), HIP.format("-O2")),
        (CUDA.format("-Werror;all-warnings;-Werror"), HIP.format("-Werror")),
        (CUDA.format("-Xcompiler;-ffast-math;--ftz=false"), HIP.format("-fno-gpu-flush-denormals-to-zero")),
        ("-ffast-math;-Wall", "$<$<NOT:$<COMPILE_LANGUAGE:HIP>>:-ffast-math>;-Wall"),
        ("$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-G>", HIP.format("-g")),
        ("$<IF:$<CONFIG:Debug>,-G,--optimize=3>", "$<IF:$<CONFIG:Debug>,-g,-O3>"),
        (
            "$<$<COMPILE_LANGUAGE:CXX>:-t;-ffast-math>",
            "$<$<COMPILE_LANGUAGE:CXX>:-t>;$<$<COMPILE_LANGUAGE:CXX>:-ffast-math>",
        ),
        ("SHELL:-Xclang -x;-DA=$<CONFIG>", "SHELL:-Xclang -x;-DA=$<CONFIG>"),
    ],
)
def test_nvcc_flags_are_mapped_inside_any_condition(options, expected):
    assert for_hip(map_items(options, FlagMapper())) == expected


def test_onnx_runtimes_function(project):
    lists = """
        cmake_minimum_required(VERSION 3.25)
        project(app LANGUAGES CXX)
        include(HipifyBuild)
        include(HipifyOnnxRuntime)
        set(REPO_ROOT ${CMAKE_SOURCE_DIR})
        set(excluded "math/b.cc" "cuda_common.h" "typo.cc")
        hipify(core excluded cc cu)
        hipify(contrib none more_cc more_cu)
        file(WRITE ${CMAKE_BINARY_DIR}/lists "${cc} ${cu} ${more_cc} ${more_cu}")
        add_library(provider SHARED ${cc} ${cu} ${more_cc} core/rocm/own.cc)
        target_include_directories(provider PRIVATE ${CMAKE_SOURCE_DIR})
    """
    common = '#include "core/cuda/cuda_common.h"\n'
    project.write(dict.fromkeys(("core/cuda/math/b.cc", "core/cuda/math/x/b.cc", "core/cuda/cuda_common.h"), "#error"))
    project.write(
        {"core/cuda/b.cc": '#include "cuda_common.h"\nOnce b;', "core/cuda/k.cu": kernel("k"), "core/cuda/k.cuh": ""}
    )
    project.write({"core/rocm/rocm_common.h": "#pragma once\nstruct Once {};", "contrib/cuda/c.cc": common})
    project.write(
        {"core/rocm/own.cc": '#include "rocm_common.h"\n#include "core/rocm/rocm_common.h"', "CMakeLists.txt": lists}
    )
    build = Build(project, generator="Unix Makefiles")
    build.configure()
    results = (build.folder / "lists").read_text().replace(f"{build.folder}/amdgpu/", "")
    assert results == "core/rocm/b.cc core/rocm/k.cu;core/rocm/k.cuh contrib/rocm/c.cc "
    assert build.compiled() == ["b.cc", "c.cc", "k.cu", "own.cc"]
    audit = run("cmake", "--build", build.folder, "--target", "hipify-audit-onnxruntime").stdout
    assert "CMakeLists.txt:7:1: warning: typo.cc matches nothing" in audit
