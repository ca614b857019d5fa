"""Self-checking CUDA programs: translated, linked and run on AMD's side, and built untouched by nvcc.

support/routes.py lists the comments that a program may carry. Without --full, each is built by one route under the
main ROCm, and a few under every other; where nothing can run them, most are built for one GPU.
"""

import pytest

from support import runners, toolchains
from support.routes import PROGRAMS, ROUTES, Program, every_program

THIN_TIER = ("language/numbers.cu", "warps/locks.cu")
NAMES = [path.relative_to(PROGRAMS).as_posix() for path in every_program()]


def pytest_generate_tests(metafunc):
    if metafunc.function is test_it_passes_on_amd:
        is_full = metafunc.config.getoption("full")
        cases = [
            (name, toolchains.MAIN_ROCM, route) for name in NAMES for route in (ROUTES if is_full else ROUTES[-1:])
        ]
        others = [version for version in toolchains.EVERY_ROCM if version != toolchains.MAIN_ROCM]
        cases += [(name, version, "driver") for name in (NAMES if is_full else THIN_TIER) for version in others]
        metafunc.parametrize(("name", "version", "route"), cases)


@pytest.fixture
def program(name, tmp_path):
    return Program(PROGRAMS / name, tmp_path)


def test_it_passes_on_amd(program, name, version, route, pytestconfig):
    found = {(each["code"], each["file"], each["line"]) for each in program.report["findings"]}
    assert found == program.expected_findings()
    rocm = toolchains.rocm_named(version)
    is_wide = pytestconfig.getoption("full") or any(map(runners.has_runner, runners.GPUS))
    is_wide |= version == toolchains.MAIN_ROCM and name.startswith((*THIN_TIER, "matrix/pipelines"))
    gpus = runners.GPUS if rocm.wrapper and is_wide else [rocm.arch]
    executable = program.build(route, rocm, gpus)
    for gpu in filter(runners.has_runner, gpus):
        program.check(executable, rocm, gpu)


@pytest.mark.parametrize("name", NAMES)
def test_it_passes_untranslated_on_nvidia(program, nvcc, name, pytestconfig):
    """Without a GPU there may be no driver or library to link with, so it is then only compiled."""
    root = program.project.root
    flags = ("-std=c++17", "-arch=sm_80", "-Icommon", *program.flags("nvcc"))
    flags += tuple(f"-I{toolchains.nvidia_folder(header)}/include" for header in program.comments("nvidia"))
    if not runners.has_runner("cuda"):
        # Only the assembler reads inline PTX. For the rest, nvcc's front end finds what is not CUDA.
        action = (
            ["-cubin"] if any("asm" in text for text in program.texts.values()) else ["-ptx", "--fdevice-syntax-only"]
        )
        action = ["-c"] if pytestconfig.getoption("full") or name in THIN_TIER else action
        for unit in program.units:
            toolchains.run(*toolchains.compiler_cache(), nvcc, *flags, *action, unit, "-o", "unit.o", cwd=root)
    else:
        toolchains.run(nvcc, *program.units, *flags, "-o", "app", cwd=root)
        assert toolchains.run(*runners.runner("cuda"), root / "app").stdout.splitlines()[-1] == "PASSED"
