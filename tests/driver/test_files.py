"""Which files the driver reads, translates, lists and writes."""

import os
import re
import shlex

import pytest

from hipify_build._compile import depfiles
from support import include_trees
from support.toolchains import require, run

SIDE = "#ifdef __CUDA_ARCH__\nBEGIN device END\n#else\nBEGIN host END\n#endif\n"
PACKAGES = "venv/site-packages"


def prerequisites(driver, depfile):
    return {os.path.realpath(driver.project.root / path) for path in depfiles.read(driver.project.root / depfile)}


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(1, 13 if metafunc.config.getoption("full") else 2))


def test_it_reads_the_files_that_nvcc_reads(project, rocm, nvcc, shared_cache, seed):
    tree = include_trees.make(root := project.root, seed, for_old_clang=not rocm.wrapper)
    variables = {**tree.variables, "HIPIFY_CACHE_DIR": shared_cache, "HIPIFY_GPU_TARGETS": rocm.arch}
    environment = ["env", "-C", root, *(f"{name}={value}" for name, value in variables.items())]

    def read_by(run, *command):
        shown = run(*environment, *command, "-E", "unit.cu", *tree.words).stdout
        rule = run(*environment, *command, "-M", "unit.cu", *tree.words).stdout
        (root / "rule").write_text(rule)
        listed = (os.path.realpath(root / path) for path in depfiles.read(root / "rule"))
        return re.findall(r"BEGIN (.*?) END", shown), {os.stat(path).st_ino for path in listed if f"{root}/" in path}

    assert read_by(rocm.run, *rocm.command("nvcc")) == read_by(run, nvcc)


def test_an_installed_header_is_translated_if_it_holds_cuda(driver):
    files = {
        "k.cu": "#include <one/all.h>\n#include <two/kernels.h>\n",
        "hipify-build.toml": 'rename = { Name = "Renamed" }',
        f"{PACKAGES}/one/all.h": '#include "side.h"\nBEGIN Name END // no cudaFree',
        f"{PACKAGES}/one/side.h": f"// from an old Mac\n{SIDE}".replace("\n", "\r"),
        f"{PACKAGES}/two/kernels.h": '#include "plain.h"\n__global__ void kernel();',
        f"{PACKAGES}/two/plain.h": "BEGIN Name END",
    }
    assert driver.write(files).tokens("k.cu", "-I", PACKAGES) == "device Name Renamed"
    steps = driver.nvcc("--dryrun", "-c", "k.cu", "-I", PACKAGES).stderr
    assert "one/side.h;" in steps  # it is remembered, so that the compiler need not start twice


def test_a_file_is_known_through_links(driver):
    files = {
        "k.cpp": '#include "cfg.h"\n#include "lib/k.h"\n#include "hard.h"\n#include "soft.h"\n',
        "cfg.h": "BEGIN cudaEvent_t END",
        "real/cfg.h": "BEGIN cudaGraph_t END",
        "real/lib/k.h": '#pragma once\n#include "../cfg.h"\nBEGIN cudaStream_t END',
    }
    root = driver.write(files).project.root
    (root / "lib").symlink_to("real/lib")
    (root / "soft.h").symlink_to("real/lib/k.h")
    (root / "hard.h").hardlink_to(root / "real/lib/k.h")
    assert driver.tokens("k.cpp") == "hipEvent_t hipGraph_t hipStream_t"


def test_a_c_file_finds_what_only_the_compiler_can(driver):
    """Nothing else in it needs translating, so the host compiler is tried first."""
    files = {"k.c": "#define NAME <a.h>\n#include /**/ NAME\n", "folder/a.h": "BEGIN cudaEvent_t END"}
    assert driver.write(files).tokens("k.c", C_INCLUDE_PATH="folder") == "hipEvent_t"
    driver.write(
        {"folder/a.h": '#include "gone.h"\nBEGIN cudaGraph_t END', "hipify-build.toml": 'headers."gone.h" = ""'}
    )
    assert driver.tokens("k.c", C_INCLUDE_PATH="folder") == "hipGraph_t"


def test_the_macros_of_imacros_keep_their_support(driver):
    files = {"m.h": "#define VOTE(x) __ballot_sync(~0u, x)\nnot code", "k.cu": "__device__ int f() { return VOTE(1); }"}
    driver.write(files).nvcc("-ptx", "k.cu", "-Xcompiler", "-imacros,m.h")
    assert driver.read("k.ptx")


def test_a_projects_own_header_may_lie_in_a_folder_called_cub(driver):
    files = {"k.cpp": '#include "cub/mine.h"\n#include <thrust/mine.h>', "cub/mine.h": "BEGIN cudaEvent_t END"}
    assert (
        driver.write({**files, "thrust/mine.h": "BEGIN cudaGraph_t END"}).tokens("k.cpp", "-I.")
        == "hipEvent_t hipGraph_t"
    )


def test_a_header_that_one_pass_reads_is_a_dependency(driver):
    unit = "#ifdef __CUDA_ARCH__\n#include <one/device.h>\n#else\n#include <one/host.h>\n#endif\n"
    headers = {f"{PACKAGES}/one/{side}.h": "" for side in ("device", "host")}
    driver.write({"k.cu": unit, **headers}).nvcc("-c", "-MD", "k.cu", "-I", PACKAGES)
    assert {str(driver.project.root / path) for path in headers} <= prerequisites(driver, "k.d")


def test_make_follows_a_header_with_an_awkward_name(driver):
    names = ("a=b.h", "a;b.h", "a:b.h", "a%b.h")
    makefile = "a.o: a.cpp\n\tnvcc -MMD -MP -c a.cpp\n-include a.d\n"
    unit = "".join(f'#include "{name}"\n' for name in names)
    driver.project.write({"Makefile": makefile, "a.cpp": unit, **dict.fromkeys(names, "")})
    driver.env(make := require("make"))
    assert driver.run(make, "-q", check=False).returncode == 0
    for name in names:
        os.utime(path := driver.project.root / name, (2**32, 2**32))
        assert driver.run(make, "-q", check=False).returncode == 1
        os.utime(path, (1, 1))
    assert "take the semicolon out" in driver.write({"a;b.h": "cudaEvent_t e;"}).nvcc("-c", "a.cpp", check=False).stderr


@pytest.mark.parametrize("way", ["- < k.txt", "/dev/stdin < k.txt", "<(cat k.txt)"])
def test_piped_input_is_read(driver, way):
    driver.write({"k.txt": "BEGIN cudaEvent_t __FILE__ END"})
    shown = driver.run("bash", "-c", f"{shlex.join(driver.command('nvcc'))} -x c++ -E {way}").stdout
    assert re.search(r'BEGIN hipEvent_t ".+" END', shown)


@pytest.mark.parametrize(
    "words",
    ["-E a.cu -o a.cu", "-c a.cu -o link", "-M a.cu -MF a.h", "-E a.cu -o hidden.h", "a.o -o ./a.o", "-c -MD a.cu"],
)
def test_no_output_overwrites_an_input(driver, words):
    files = {"a.cu": '#include "a.h"\n#include "a.d"\n#define H "hidden.h"\n#include H', "a.o": "x"}
    driver.write(files := files | dict.fromkeys(("a.h", "a.d", "hidden.h"), "// mine"))
    (driver.project.root / "link").symlink_to("a.cu")
    result = driver.nvcc(*words.split(), check=False)
    assert result.returncode and "would overwrite the input" in result.stderr
    assert {name: driver.read(name).decode() for name in files} == files


def test_a_folder_for_quotes_that_is_a_system_folder_too_comes_late_as_under_gcc(driver):
    driver.write({"unit.cu": '#include "x.h"', "late/x.h": "#error not this one", "early/x.h": "int found;"})
    shown = driver.nvcc("-E", "unit.cu", "-Xcompiler", "-iquote,./late", "-Iearly", "-isystem", "late")
    assert "int found;" in shown.stdout
