"""The operators.

Each returns `out` if one is given, and otherwise a new array of the same kind as its first argument.
`variant` forces an implementation; without it the tuner's choice runs, or the default if tuning is off.
"""

import time
from typing import TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from fused_kernels import _native, _problems, profiler, tuning
from fused_kernels._arrays import Array, DeviceArray, HostArray, check_dtype, check_output
from fused_kernels._problems import OPERATORS, Operands, Problem

A = TypeVar("A", bound=Array)


def skip_layer_norm(
    input: A,
    skip: Array,
    gamma: Array,
    beta: Array,
    bias: Array | None = None,
    *,
    epsilon: float = 1e-5,
    out: A | None = None,
    variant: str | None = None,
) -> A:
    """`LayerNorm(input + skip + bias) * gamma + beta` along the last axis."""
    return _call(_problems.skip_layer_norm(input, skip, gamma, beta, bias, epsilon), input, out, variant)


def fast_gelu(input: A, bias: Array | None = None, *, out: A | None = None, variant: str | None = None) -> A:
    """`GELU(input + bias)`, by the tanh approximation."""
    return _call(_problems.fast_gelu(input, bias), input, out, variant)


def softmax(input: A, *, out: A | None = None, variant: str | None = None) -> A:
    """Softmax along the last axis."""
    return _call(_problems.softmax(input), input, out, variant)


def gemm(
    a: A, b: Array, *, transa: bool = False, transb: bool = False, out: A | None = None, variant: str | None = None
) -> A:
    """`a @ b`, with `a.T` for `a` if `transa`, and `b.T` for `b` if `transb`."""
    problem = _problems.gemm(a, b, transa, transb)
    if out is a or out is b:
        raise ValueError("gemm cannot work in place: out must be neither a nor b")
    return _call(problem, a, out, variant)


def attention(q: A, k: Array, v: Array, *, out: A | None = None, variant: str | None = None) -> A:
    """`softmax(q @ k.mT / sqrt(head)) @ v`, where the last two axes are the sequence and the head."""
    problem = _problems.attention(q, k, v)
    if any(out is each for each in (q, k, v)):
        raise ValueError("attention cannot work in place: out must be none of q, k and v")
    return _call(problem, q, out, variant)


def variants(operator: str, dtype: DTypeLike = "float32") -> dict[str, str]:
    """This build's variants of an operator, the default first, each with the shapes that it supports."""
    if operator not in OPERATORS:
        raise ValueError(f"there is no operator {operator!r}; choose from {', '.join(OPERATORS)}")
    check_dtype("dtype", np.dtype(dtype))
    return dict(_problems.requirements(operator, np.dtype(dtype).name))


def _call(problem: Problem, first: A, out: A | None, variant: str | None) -> A:
    if out is not None:
        check_output(out, problem.out_shape, problem.dtype)
        if isinstance(out, DeviceArray) != isinstance(first, DeviceArray):
            raise TypeError(f"out must be of the first argument's kind, {type(first).__name__}")
    if variant is not None and variant not in problem.variants:
        raise ValueError(f"{problem.operator} has no variant {variant!r}; choose from {', '.join(problem.variants)}")
    if isinstance(first, DeviceArray):
        return cast(A, _run(problem, cast("DeviceArray | None", out), variant))
    return cast(A, _run(problem, None, variant).numpy(cast("HostArray | None", out)))


def _run(problem: Problem, out: DeviceArray | None, variant: str | None) -> DeviceArray:
    began = time.perf_counter() if _native.PROFILING else None
    operands = Operands(problem, out)
    variant = variant or tuning._choose(operands)
    launch = operands.launch_of(variant)
    if launch is None:
        raise ValueError(f"{variant} cannot run {problem.key}; it requires that {problem.variants[variant]}")
    if began is None:
        launch.run()
    else:
        profiler._run(launch, problem, variant, began)
    return operands.out
