"""hipify-cc, as a Makefile or a script calls it."""

import os
import re
import shutil
import sys

import pytest

from hipify_build._compile import command
from support.cmake import HEADING, Build, kernel
from support.toolchains import REPO, require, run

HAND_WRITTEN = "#include <hip/hip_runtime.h>\n#ifdef HIPIFY_CC\n#error touched\n#endif\n" + kernel("own")
QUICK = ("--cuda-device-only", "-c")


@pytest.fixture
def cc(project, system_rocm):
    def call(*words, check=True, root=REPO, **variables):
        environment = os.environ | {"PYTHONPATH": str(root)} | variables
        program = (sys.executable, "-m", "hipify_build._frontends.cc.main")
        return run(*program, *words, cwd=project.root, env=environment, check=check)

    return call


def hipcc(project):
    return ("hipcc", "--offload-arch=gfx90a", "-I", project.out)


def test_without_it_a_translated_unit_stops_unless_plain_hip_is_accepted(project, system_rocm):
    words = ("env", "HIP_PLATFORM=amd", *hipcc(project), "-fsyntax-only", project.translate(kernel("k")))
    refused = run(*words, check=False)
    assert refused.returncode and "hipify-cc" in refused.stderr and "HIPIFY_PLAIN_HIP" in refused.stderr
    assert run(*words, "-DHIPIFY_PLAIN_HIP").returncode == 0


def test_hand_written_hip_reaches_the_compiler_as_it_was_given(project, cc):
    project.write({"own.hip": HAND_WRITTEN, "spy": '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 3'})
    (project.root / "spy").chmod(0o755)
    words = ["-O1", "-DT=cudaStream_t", "-x", "hip", "own.hip", "-c", "-o", "own.o"]
    result = cc("./spy", *words, check=False)
    assert (result.returncode, result.stdout.split()) == (3, words)


def test_hand_written_hip_counts_as_translated_only_if_it_includes_cuda(project, cc):
    user = '#include <hip/hip_runtime.h>\n#include "k.cuh"\n#ifndef HIPIFY_CC\n#error plain\n#endif\n'
    project.write({"src/own.hip": HAND_WRITTEN, "src/user.hip": user})
    project.translate("__device__ inline int lanes() { return warpSize; }", "k.cuh")
    cc(*hipcc(project), *QUICK, project.out / "src/own.hip", project.out / "src/user.hip")
    assert len([*project.root.glob("*.o")]) + len([*project.root.glob("*.hipfb")]) == 2


def test_macros_are_translated_with_the_trees_settings_for_either_compiler(project, cc):
    text = "#include <cuda_runtime_api.h>\ntypedef int Mine;\nSTREAM stream;\nOWN number;\n"
    project.write({"src/host.cpp": text, "flags": "-DSTREAM=cudaStream_t '-DOWN=Mine const*'"})
    unit = project.translate(text, settings='rename = { Mine = "Yours" }')
    assert cc(*hipcc(project), "@flags", "-fsyntax-only", unit).returncode == 0
    assert (
        cc("g++", "-D__HIP_PLATFORM_AMD__", "-I", project.out, "@flags", "-c", unit.with_name("host.cpp")).stderr == ""
    )


def test_a_macro_may_need_a_support_header_that_no_file_reaches(project, cc, tmp_path):
    unit = project.translate("__global__ void k(ELEMENT* p) { *p = *p + *p; }")
    assert not (project.out / "hipify/numeric/bf16.h").exists()
    words = (*hipcc(project), "-DELEMENT=__nv_bfloat16", "-Dfused=7", *QUICK, unit, "-o", "k.o")
    cc(*words, HIPIFY_CACHE_DIR=str(tmp_path / "cache"))
    assert b"__hip_bfloat16" in (project.root / "k.o").read_bytes()


def test_the_depfile_lists_both_passes_and_what_records_the_tool(project, cc):
    text = '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include "host.h"\n#endif\n'
    project.write({"src/device.h": "", "src/host.h": ""})
    cc(*hipcc(project), "-MMD", "-MP", "-c", project.translate(text), "-o", "k.o")
    rule, _, phony = (project.root / "k.d").read_text().replace("\\\n", "").partition("\n")
    names = {os.path.basename(word) for word in rule.split()}
    assert {"k.o:", "k.cu", "device.h", "host.h", "options.h"} <= names and "device.h:" in phony


def test_files_are_kept_and_clang_gets_its_own_flag_on_request(project, cc):
    unit = project.translate("static_assert(ASKED == 3);\n" + kernel("k"))
    cc("--keep", *hipcc(project), "-c", unit, "-o", "k.o", HIPIFY_CLANG_FLAGS="-DASKED='1 + 2'")
    kept = {re.sub(r"^\d+-", "", path.name) for path in (project.root / "k.o.hipify").iterdir()}
    assert {"commands", "k.cu-gfx90a.fresh.ll", "k.cu-gfx90a.optimised.ll", "k.cu-gfx90a.final.ll"} <= kept


def test_errors_name_the_original_and_set_the_status(project, cc):
    result = cc(*hipcc(project), *QUICK, project.translate("\nint x = missing;"), check=False)
    assert result.returncode == 1 and "src/k.cu:2:9: error" in result.stderr and "Traceback" not in result.stderr
    for words, said in (([], "name the compiler first"), (["no-such-compiler", "-c", "a.c"], "was not found")):
        assert said in cc(*words, check=False).stderr


def test_ccache_hits_and_misses_when_the_tool_changes(project, cc, tmp_path):
    tool = shutil.copytree(REPO / "hipify_build", tmp_path / "tool/hipify_build").parent
    unit, log = project.translate(kernel("k")), tmp_path / "statistics"

    def outcome():
        log.write_text("")
        words = (require("ccache"), *hipcc(project), "-x", "hip", "-c", unit, "-o", "k.o")
        cc(*words, root=tool, CCACHE_DIR=str(tmp_path / "ccache"), CCACHE_STATSLOG=str(log))
        assert b"gfx90a" in (project.root / "k.o").read_bytes()
        return "hit" if "_cache_hit\n" in log.read_text() else "miss" * ("\ncache_miss\n" in log.read_text())

    assert [outcome(), outcome()] == ["miss", "hit"]
    with open(tool / "hipify_build/_compile/meaning.py", "a") as file:
        file.write("# changed\n")
    assert outcome() == "miss"


@pytest.mark.parametrize(
    "line",
    ["set(CMAKE_HIP_COMPILER_LAUNCHER env A=1 ccache)", "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)"],
)
def test_a_cmake_projects_own_launcher_still_hits(project, tmp_path, line):
    require("ccache")
    lists = f"{line}\nadd_library(k k.cu)\nhipify_target(k)"
    variables = ("env", f"CCACHE_DIR={tmp_path}/ccache", f"CCACHE_STATSLOG={tmp_path}/statistics")
    build = Build(project.write({"CMakeLists.txt": HEADING + lists, "k.cu": kernel("k")}), variables=variables)
    build.configure()
    build.build()
    build.build("--clean-first")
    assert "_cache_hit\n" in (tmp_path / "statistics").read_text()


def test_the_stand_alone_file_needs_it_or_plain_hip(project, system_rocm, tmp_path):
    project.translate(kernel("k"))
    lists = f"cmake_minimum_required(VERSION 3.25)\nproject(a CXX)\ninclude({project.out}/hipify-targets.cmake)"
    build = Build(project.write({"CMakeLists.txt": lists}))
    build.folder = tmp_path / "build"
    said = build.configure("-DHIPIFY_CC=", check=False).stderr
    assert "hipify-cc was not found" in said and "-DHIPIFY_PLAIN_HIP=ON" in said
    build.configure("-DHIPIFY_PLAIN_HIP=ON")
    assert build.compiled() == ["k.cu"] and "-fno-strict-aliasing" in build.commands()["k.cu"]


def test_a_command_line_is_read_as_the_compiler_reads_it():
    words = ["-I", "a.cu", "-xhip", "b.cpp", "-x", "none", "c.cpp", "d.o", "-l", "m", "-oout", "-MT", "e.c"]
    parsed = command.parse("clang++", words)
    assert parsed.inputs == [("b.cpp", "hip"), ("c.cpp", "c++"), ("d.o", "")]
    assert (parsed.output, parsed.links, parsed.compile_flags) == ("out", True, ["-I", "a.cu", "-MT", "e.c"])
