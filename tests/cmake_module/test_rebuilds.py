"""Stories: build, change something, build, and see exactly what was compiled."""

import os
import shutil

import pytest

from support.cmake import HEADING, Build, kernel
from support.projects import Project
from support.toolchains import require, run

both_generators = pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
SETTINGS = 'include-dirs = ["src"]\n[sources.kernels]\ndirs = ["src/cuda"]\nexclude-from = ["list.txt"]\n'
API = "#pragma once\n#include <cuda_runtime_api.h>\nvoid a(int*);\ncudaError_t status();\n"
FILES = {
    "CMakeLists.txt": HEADING + "hipify_add_library(kernels STATIC)\nadd_subdirectory(app)\n",
    "app/CMakeLists.txt": "add_executable(app main.cpp)\ntarget_link_libraries(app kernels)\n",
    "app/main.cpp": '#include "cuda/cuda_api.h"\n'
    "int main(int n, char**) { if (n > 1) a(0); return status() != cudaSuccess; }",
    "hipify-build.toml": SETTINGS,
    "list.txt": "nvidia.cpp\n",
    "src/cuda/cuda_api.h": API,
    "src/cuda/a.cu": kernel("a"),
    "src/cuda/b.cpp": '#include "cuda_api.h"\ncudaError_t status() { return cudaSuccess; }',
    "src/cuda/nvidia.cpp": "#ifdef USE_ROCM\n#error NVIDIA only\n#endif\n",
}


@both_generators
def test_a_plain_rebuild_follows_every_change(tmp_path, generator):
    project = Project(tmp_path / "my project [é]").write(FILES)
    build = Build(project, generator=generator)
    build.configure()
    assert build.compiled() == ["a.cu", "b.cpp", "main.cpp"]
    run(build.folder / "app/app")
    assert "--offload-arch=gfx90a" in build.commands()["a.cu"] and "offload" not in build.commands()["b.cpp"]
    assert build.compiled() == []

    project.write({"src/cuda/b.cpp": FILES["src/cuda/b.cpp"] + "\n// edited"})
    assert build.compiled() == ["b.cpp"]
    project.write({"src/cuda/cuda_api.h": API + '#include "../shape.h"\n', "src/shape.h": ""})
    assert build.compiled() == ["b.cpp", "main.cpp"]
    project.write({"src/shape.h": "// a header that the first configure never saw"})
    assert build.compiled() == ["b.cpp", "main.cpp"]

    project.write(
        {"src/cuda/new/c.cpp": "int c = SEVEN;", "hipify-build.toml": 'rename = { SEVEN = "7" }\n' + SETTINGS}
    )
    assert build.compiled() == ["a.cu", "b.cpp", "c.cpp", "main.cpp"]  # settings apply to -D values too
    output = build.folder / "hipify/amdgpu/src/rocm/new/c.cpp"
    output.unlink()
    assert build.compiled() == ["c.cpp"]
    project.write({"src/rocm/new/c.cpp": "\n\nint broken = ;"})
    assert "src/rocm/new/c.cpp:3:" in build.build(check=False).both
    shutil.rmtree(project.root / "src/rocm")
    project.write({"list.txt": "nvidia.cpp\nnew/\n"})
    assert build.compiled() == [] and not output.exists()
    shutil.rmtree(project.root / "src/cuda/new")
    assert "list.txt:2:1: warning: new/ matches nothing" in build.build().both
    assert build.compiled() == []

    project.write({"src/cuda/a.cu": "\n" + kernel("a", "*x = undeclared;")})
    assert "src/cuda/a.cu:2:" in build.build(check=False).both


def test_on_cuda_the_originals_are_compiled(project):
    project.write({**FILES, "src/rocm/a.cu": "#error ROCm only", "src/cuda/k.hip": "#error ROCm only"})
    build = Build(project, "cuda")
    assert "backend cuda, as HIPIFY_BACKEND asks" in build.configure().stdout
    assert build.compiled() == ["a.cu", "b.cpp", "main.cpp", "nvidia.cpp"]
    assert "sm_80" in build.commands()["a.cu"] and str(project.root / "src/cuda/a.cu") in build.commands()["a.cu"]
    project.write({"src/cuda/c.cpp": ""})
    assert build.compiled() == ["c.cpp"]
    assert "src/cuda/a.cu:1:1: warning: is on no list" in build.build("--target", "hipify-audit").stdout
    assert not (build.folder / "hipify/amdgpu").exists()


@both_generators
def test_generated_sources_and_shared_headers(project, generator):
    lists = """
        hipify_add_executable(writer DIRS writer)
        add_custom_command(OUTPUT made.cpp COMMAND writer > made.cpp DEPENDS writer)
        foreach(name one two)
          hipify_add_library(${name} SHARED DIRS ${name} SOURCES ${CMAKE_BINARY_DIR}/made.cpp
                             INCLUDE_DIRS inc EXCLUDE "x/*")
        endforeach()
    """
    writer = '#include <cstdio>\nint main() { puts("#include <shared.h>\\nint made() { return cudaFree(0) + 1; }"); }'
    project.write(
        {"CMakeLists.txt": HEADING + lists, "writer/w.cpp": writer, "inc/shared.h": "#include <cuda_runtime_api.h>"}
    )
    project.write({f"{name}/{name}.cpp": "#include <shared.h>" for name in ("one", "two")} | {"one/x/no.cpp": "#error"})
    build = Build(project, generator=generator)
    build.configure()
    assert build.compiled() == ["made.cpp", "made.cpp", "one.cpp", "two.cpp", "w.cpp"]
    assert build.compiled() == []
    project.write({"writer/w.cpp": writer.replace("+ 1", "+ 2")})
    assert build.compiled() == ["made.cpp", "made.cpp", "w.cpp"]
    assert "hipFree(0) + 2" in (build.folder / "hipify/amdgpu/build/made.cpp").read_text()


def test_a_second_checkout_gets_compiler_cache_hits(tmp_path):
    ccache = require("ccache")
    for folder in ("first", "second/deeper"):
        project = Project(tmp_path / folder).write(FILES)
        environment = os.environ | {"CCACHE_DIR": str(tmp_path / "cache"), "CCACHE_BASEDIR": str(project.root)}
        build = Build(project)
        build.configure(*(f"-DCMAKE_{language}_COMPILER_LAUNCHER={ccache}" for language in ("CXX", "HIP")))
        run(ccache, "--zero-stats", env=environment)
        build.build(env=environment)
    counts = dict(line.split("\t") for line in run(ccache, "--print-stats", env=environment).stdout.splitlines())
    assert (int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]), counts["cache_miss"]) == (3, "0")


def test_a_debugger_is_sent_to_the_original(project):
    build = Build(project.write(FILES))
    build.configure("-DCMAKE_BUILD_TYPE=Debug")
    build.build()
    symbols = run("nm", "--line-numbers", "--demangle", build.folder / "app/app").stdout
    assert f"{project.root}/src/cuda/b.cpp:2" in symbols


# Left to itself, CMake cannot identify Debian's clang 23: its test program does not link.
@pytest.mark.parametrize("rocm", ["system", "6.4"], indirect=True)
def test_the_emitted_file_needs_neither_python_nor_the_sources(project, tmp_path, rocm):
    project.write({**FILES, "src/cuda/odd $a #b [c] é.cpp": "int odd;"}).cli()
    user = Project(tmp_path / "elsewhere")
    project.out.rename(user.root / "tree")
    shutil.rmtree(project.root)
    lists = "include(tree/hipify-targets.cmake)\nadd_executable(app main.cpp)\ntarget_link_libraries(app kernels)"
    main = '#include "rocm/rocm_api.h"\nint main(int n, char**) { if (n > 1) a(0); return status(); }'
    user.write({"CMakeLists.txt": HEADING.replace("include(HipifyBuild)", lists), "main.cpp": main})
    build = Build(user, rocm=rocm)
    build.configure("-DHIPIFY_PLAIN_HIP=ON")
    build.build()
    assert "B odd" in run("nm", build.folder / "libkernels.a").stdout
    assert rocm.arch.encode() in (build.folder / "app").read_bytes()


def test_the_distributions_own_cmake_is_enough_and_no_source_is_passed_over(project, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin", prepend=os.pathsep)
    build = Build(project.write({**FILES, "src/cuda/LOUD.CC": "", "src/cuda/old.c": ""}), generator="Unix Makefiles")
    assert "old.c; add C to project()" in build.refusal()
    project.write({"CMakeLists.txt": FILES["CMakeLists.txt"].replace("CXX", "C CXX")})
    build.configure()
    assert build.compiled() == ["LOUD.CC", "a.cu", "b.cpp", "main.cpp", "old.c"]


def test_a_path_that_cmake_cannot_carry_is_refused(project):
    project.write({**FILES, "src/cuda/a;b.cu": ""})
    assert "CMake cannot carry the path" in Build(project, "cuda").refusal()
    project.cli()
    assert "CMake cannot carry the path 'src/rocm/a;b.cu'" in project.output("hipify-targets.cmake")
