"""The runtime's and the driver's bridges, as a host compiler reads them."""

import pytest

from hipify_build._vocabulary import bridges, cuda_names

STRICT = ("-Wall", "-Wextra", "-Werror", "-D__HIP_PLATFORM_AMD__", "-fsyntax-only")
HEADERS = sorted({header for header in bridges.names().values() if header.startswith("runtime/")})
OWN_PORT = """
#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
typedef hipError_t CUresult;
#define cuMemAlloc hipMalloc
inline CUresult cuInit(unsigned flags) { return hipInit(flags); }
#endif
"""
EVERY_SYMBOL = """
#include <hipify/detail/version.h>
int main(void) {
#define HIPIFY_DRIVER(name, symbol, parameters) { void symbol(void); symbol(); }
#include <hipify/runtime/generated/driver_calls.h>
}
"""


@pytest.mark.every_rocm
@pytest.mark.parametrize("compiler", ["gcc -x c -std=c99", "g++ -x c++ -std=c++11", "g++ -x c++ -std=c++20"])
def test_every_bridge_serves_c_and_cpp(project, rocm, compiler):
    output = project.translate("".join(f"#include <hipify/{header}>\n" for header in HEADERS), "a.cpp")
    assert rocm.run(*compiler.split(), *STRICT, "-I", project.out, output).stderr == ""


def test_every_bridged_name_is_declared(project, reference_rocm):
    names = [name.decode() for name, header in bridges.names().items() if header in HEADERS]
    output = project.translate(
        "".join(f"#ifndef {name}\nusing ::{name};\n#endif\n" for name in names if not newer(name))
    )
    arguments = ("-I", project.out, "-fsyntax-only", "--cuda-host-only", "-ferror-limit=0", output)
    assert "error" not in reference_rocm.hipcc(*arguments).stderr


def newer(name):
    return cuda_names.first_releases().get(name.encode(), b"") >= b"7"


@pytest.mark.parametrize("rocm", ["6.4", "7.2"], indirect=True)
def test_every_symbol_that_a_driver_call_is_bound_to_exists(project, rocm):
    output, program = project.translate(EVERY_SYMBOL, "a.c"), project.root / "program"
    assert rocm.run("gcc", "-I", project.out, output, "-lamdhip64", "-o", program).stderr == ""


def test_a_name_that_this_rocm_lacks_says_which_has_it(project, reference_rocm):
    output = project.translate("int f(unsigned long long* id) { return cudaStreamGetId(0, id); }", "a.cpp")
    said = reference_rocm.run("g++", *STRICT, "-I", project.out, output, check=False).stderr
    assert "hipStreamGetId_needs_ROCm_7_2" in said


def test_the_standard_library_may_follow_the_runtime(project, reference_rocm):
    output = project.translate("#include <cuda_runtime.h>\n#include <format>\nvoid f() { cudaFree(0); }", "a.cpp")
    assert reference_rocm.run("g++", "-std=c++20", *STRICT, "-I", project.out, output).stderr == ""


def test_a_pointers_type_has_cudas_name(project, rocm):
    text = "int f(void* p) { cudaPointerAttributes a; cudaPointerGetAttributes(&a, p); return a.type; }"
    assert rocm.run("g++", *STRICT, "-I", project.out, project.translate(text, "a.cpp")).stderr == ""


def test_a_projects_own_port_of_the_driver_stays_in_force(project, reference_rocm):
    project.write({"src/port.h": OWN_PORT, "src/more.h": "inline CUresult more() { return cuInit(0); }"})
    text = (
        '#include "port.h"\n#include "more.h"\nhipError_t f(void** p) { return more() ? cuInit(0) : cuMemAlloc(p, 8); }'
    )
    assert reference_rocm.run("g++", *STRICT, "-I", project.out, project.translate(text, "a.cpp")).stderr == ""
