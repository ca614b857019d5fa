"""ROCm as AMD and conda-forge lay it out, away from the loader's path. The pieces are the installed ROCm's."""

import pytest

from support.cmake import HEADING, Build, kernel
from support.toolchains import rocm_named

# The runtime gets another name, so that the loader can find it only by the program's run path.
_MAKE = r"""
    root=$1 llvm=$2 bitcode=$3 runtime=$4
    mkdir -p $root/include $root/lib $root/$(dirname $bitcode) $root/$llvm
    cp -rs /usr/include/hip $root/include/
    rm $root/include/hip/hip_version.h
    { cat /usr/include/hip/hip_version.h; echo '#define CHOSEN_ROCM 1'; } >$root/include/hip/hip_version.h
    ln -s $HIP_DEVICE_LIB_PATH $root/$bitcode
    ln -s $HIP_CLANG_PATH/clang++ $root/$llvm/clang++
    sed 's/libamdhip64.so.7/libamdhip64.so.9/g' /usr/lib/*/libamdhip64.so.7 >$root/lib/libamdhip64.so.9
    [ $runtime = versioned ] || ln -s libamdhip64.so.9 $root/lib/libamdhip64.so
"""
LAYOUTS = {
    "opt": ("opt/rocm/core-7.14", "lib/llvm/bin", "amdgcn/bitcode", "linked", "ROCM_PATH={root}"),
    "conda": ("envs/gpu", "bin", "lib/amdgcn/bitcode", "linked", "ROCM_PATH={root}"),
    "wheels": ("site/_rocm_sdk_core", "lib/llvm/bin", "lib/llvm/amdgcn/bitcode", "versioned", "PYTHONUSERBASE={user}"),
}
FILES = {
    "k.cu": "static_assert(CHOSEN_ROCM);\n" + kernel("k"),
    "main.cpp": "#include <cuda_runtime_api.h>\nstatic_assert(CHOSEN_ROCM);\nvoid k(int*);\n"
    "int main(int n, char**) { if (n > 1) k(0); }",
}


def laid_out(rocm, tmp_path, name):
    """The variables that choose it."""
    folder, *parts, variable = LAYOUTS[name]
    user = tmp_path / "user"
    site = rocm.run("env", f"PYTHONUSERBASE={user}", "python3", "-m", "site", "--user-site").stdout.strip()
    root = folder.replace("site", site) if name == "wheels" else tmp_path / folder
    rocm.run("sh", "-ec", _MAKE, "sh", root, *parts)
    unset = ("-u", "HIPCXX", "-u", "HIP_DEVICE_LIB_PATH")
    return ("env", *unset, "HIPIFY_GPU_TARGETS=gfx942", variable.format(root=root, user=user))


def check_starts(rocm, program):
    assert b"libamdhip64.so.9" in program.read_bytes() and b"gfx942" in program.read_bytes()
    rocm.run(program)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_program_starts_whoever_links_it(project, tmp_path, layout):
    rocm = rocm_named("clang-23")
    script = "nvcc -c k.cu main.cpp && nvcc k.o main.o -o a && g++ k.o main.o -lcudart -o b"
    script += " && /usr/bin/g++ k.o main.o -L$CUDA_HOME/lib64 -lcudart_static -o c"
    variables = laid_out(rocm, tmp_path, layout)
    rocm.run("env", "-C", project.write(FILES).root, *variables, *rocm.command("env"), "sh", "-ec", script)
    for name in "abc":
        check_starts(rocm, project.root / name)


def test_cmake_needs_only_the_runtime_wheels_and_an_installed_program_starts(project, tmp_path):
    rocm = rocm_named("clang-23")
    lists = "add_executable(app k.cu main.cpp)\nhipify_target(app)\ninstall(TARGETS app)"
    project.write({**FILES, "CMakeLists.txt": HEADING + lists})
    build = Build(project, rocm=rocm, variables=laid_out(rocm, tmp_path, "wheels"))
    assert "found by AMD's wheels" in build.configure().stdout
    build.build()
    build.install(tmp_path / "installed")
    check_starts(rocm, tmp_path / "installed/bin/app")


def test_a_cmake_folder_from_hipify_env_links_with_a_run_path_outside_it(project, tmp_path):
    rocm = rocm_named("clang-23")
    lists = "cmake_minimum_required(VERSION 3.25)\nproject(a CXX CUDA)\nadd_executable(app k.cu)\n"
    root = project.write({"k.cu": FILES["k.cu"] + "int main() {}", "CMakeLists.txt": lists}).root
    configure = ("cmake", "-S", root, "-B", root / "build", "-DCMAKE_CXX_COMPILER=/usr/bin/g++")
    rocm.run(*laid_out(rocm, tmp_path, "opt"), *rocm.command("env"), *configure)
    rocm.run("cmake", "--build", root / "build")
    check_starts(rocm, root / "build/app")
