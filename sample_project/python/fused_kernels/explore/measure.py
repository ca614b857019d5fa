"""Check and time every variant on one case."""

from collections.abc import Iterator

import numpy as np

from fused_kernels import _native, reference
from fused_kernels._problems import Operands
from fused_kernels.explore.cases import Case
from fused_kernels.explore.results import COPY, Result


def measure(case: Case, warmup: int, repeats: int) -> Iterator[Result]:
    problem = case.problem

    def timed(variant: str, launch: _native.Launch, work: int, correct: bool) -> Result:
        us = launch.time_us(warmup, repeats)
        rate = work / us / 1e3 if us else float("inf")
        device = _native.device().name
        return Result(device, case.title, problem.dtype.name, case.shape, variant, us, rate, case.unit, correct)

    operands = Operands(problem)
    out, first = operands.out, operands.inputs[0]
    # A variant that wrote nothing would otherwise pass on what the one before it wrote.
    poison = np.full(out.shape, np.nan, out.dtype)
    for variant, launch in operands.launches().items():
        out.upload(poison)
        launch.run()
        yield timed(variant, launch, case.work, reference.matches(out.numpy(), case.expected, case.error))
    if case.unit == "GB/s":
        assert first is not None
        copy = _native.copy(out._buffer, first._buffer)
        copy.run()
        yield timed(COPY, copy, 2 * out.nbytes, np.array_equal(out.numpy(), first.numpy()))
