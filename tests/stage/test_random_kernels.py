"""Random kernels agree with a model that runs each thread on its own. Without a runner, their IR is only verified."""

import pytest

from support import random_kernels, runners, toolchains
from support.staged import Staged
from support.thread_model import Block, UndefinedError, in_block, in_warp

BATCH = 25
HOISTED_BY_CLANG_22 = 537  # its structuriser loses pointers in this kernel, unless arms are parted from phis


def pytest_generate_tests(metafunc):
    if metafunc.function is test_they_agree_with_the_model:
        is_full = metafunc.config.getoption("full")
        cases = [(toolchains.MAIN_ROCM, first, BATCH) for first in range(0, 500, BATCH)]
        cases = cases if is_full else [(toolchains.MAIN_ROCM, 0, 12)]
        others = [version for version in toolchains.EVERY_ROCM if version != toolchains.MAIN_ROCM]
        cases += [(version, HOISTED_BY_CLANG_22, 4 * BATCH if is_full else 3) for version in others]
        metafunc.parametrize(("version", "first", "count"), cases)


def test_they_agree_with_the_model(project, version, first, count):
    rocm = toolchains.rocm_named(version)
    gpus = runners.GPUS if rocm.wrapper else [rocm.arch]
    built = Staged(project, rocm, random_kernels.program(range(first, first + count)), gpus=gpus)
    built.verify()
    assert any("hipify.latch" in text for text in built.bodies().values())
    for gpu in filter(runners.has_runner, gpus):
        built.check(gpu)


def test_nvcc_takes_them(project, nvcc):
    project.write({"k.cu": random_kernels.program(range(4))})
    assert (
        toolchains.run(nvcc, "-arch=sm_80", "-w", "-ptx", "k.cu", "-o", "-", cwd=project.root).stdout.count(".entry")
        == 4
    )


def test_the_model_excuses_threads_that_left_and_refuses_a_deadlock():
    def some_leave(block, me, t, lane, warp):
        if t < 40:
            me.x = len((yield in_block("barrier")))

    def halves_wait_for_different_things(block, me, t, lane, warp):
        yield in_block("barrier") if lane < 16 else in_warp("meet", warp, 0xFFFFFFFF)

    assert Block(some_leave, 0).run()[38:42] == [40, 40, 40, 41]
    with pytest.raises(UndefinedError):
        Block(halves_wait_for_different_things, 0).run()
