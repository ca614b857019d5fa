"""A call to an operator, checked but not yet run. Making one needs no GPU."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fused_kernels import _native
from fused_kernels._arrays import Array, DeviceArray, Shape, check_array, check_like, check_size, to_device

OPERATORS: "dict[str, type[_native._Operator]]" = {
    "skip_layer_norm": _native.SkipLayerNorm,
    "fast_gelu": _native.FastGelu,
    "softmax": _native.Softmax,
    "gemm": _native.Gemm,
    "attention": _native.Attention,
}


@functools.cache
def requirements(operator: str, dtype: str) -> dict[str, str]:
    return OPERATORS[operator].requirements(_native.DType[dtype])


@dataclass(frozen=True)
class Problem:
    """`inputs`, `sizes` and `constants` follow the order of the operator's struct in operators.h."""

    operator: str
    dtype: np.dtype[Any]
    out_shape: Shape
    inputs: dict[str, Array | None]
    sizes: dict[str, int]
    constants: tuple[float, ...] = ()

    @property
    def variants(self) -> dict[str, str]:
        return requirements(self.operator, self.dtype.name)

    @property
    def key(self) -> str:
        """Everything that can change which variant is fastest."""
        absent = [f"{name}=None" for name, array in self.inputs.items() if array is None]
        sizes = [f"{name}={size}" for name, size in self.sizes.items()]
        return " ".join([self.operator, self.dtype.name, *sizes, *absent])

    @property
    def shapes(self) -> dict[str, Shape]:
        return {name: array.shape for name, array in self.inputs.items() if array is not None}


class Operands:
    """A problem's arrays on the device. Its launches hold bare addresses, and so must not outlive it."""

    def __init__(self, problem: Problem, out: DeviceArray | None = None) -> None:
        self.problem = problem
        self.inputs = [None if array is None else to_device(array) for array in problem.inputs.values()]
        self.out = DeviceArray(problem.out_shape, problem.dtype) if out is None else out

    def launch_of(self, variant: str, out: DeviceArray | None = None) -> _native.Launch | None:
        """None if the variant does not support this problem."""
        problem = self.problem
        addresses = [array._buffer.address if array else None for array in (out or self.out, *self.inputs)]
        arguments = OPERATORS[problem.operator](*addresses, *problem.sizes.values(), *problem.constants)
        return arguments.launch_of(_native.DType[problem.dtype.name], variant)

    def launches(self, out: DeviceArray | None = None) -> dict[str, _native.Launch]:
        """Those of all the variants that support this problem."""
        return {name: launch for name in self.problem.variants if (launch := self.launch_of(name, out))}


def _rows(input: Array) -> dict[str, int]:
    check_array("input", input)
    return {"rows": math.prod(input.shape[:-1]), "hidden": input.shape[-1]}


def _check_per_column(input: Array, **vectors: Array) -> None:
    for name, vector in vectors.items():
        check_like(name, vector, input.shape[-1:], input.dtype)


def skip_layer_norm(
    input: Array, skip: Array, gamma: Array, beta: Array, bias: Array | None = None, epsilon: float = 1e-5
) -> Problem:
    sizes = _rows(input)
    check_like("skip", skip, input.shape, input.dtype)
    _check_per_column(input, gamma=gamma, beta=beta)
    if bias is not None:
        _check_per_column(input, bias=bias)
    if not 0 <= epsilon < math.inf:
        raise ValueError(f"epsilon must be finite and not negative, but is {epsilon}")
    inputs = {"input": input, "skip": skip, "gamma": gamma, "beta": beta, "bias": bias}
    return Problem("skip_layer_norm", input.dtype, input.shape, inputs, sizes, (float(epsilon),))


def fast_gelu(input: Array, bias: Array | None = None) -> Problem:
    sizes = _rows(input)
    if bias is not None:
        _check_per_column(input, bias=bias)
    return Problem("fast_gelu", input.dtype, input.shape, {"input": input, "bias": bias}, sizes)


def softmax(input: Array) -> Problem:
    sizes = _rows(input)
    return Problem("softmax", input.dtype, input.shape, {"input": input}, sizes)


def attention(q: Array, k: Array, v: Array) -> Problem:
    rows = _rows(q)["rows"]
    if len(q.shape) < 2:
        raise ValueError(f"q must have a sequence axis and a head axis, but has shape {q.shape}")
    check_like("k", k, q.shape, q.dtype)
    check_like("v", v, q.shape, q.dtype)
    sizes = {"rows": rows, "length": q.shape[-2], "head": q.shape[-1]}
    return Problem("attention", q.dtype, q.shape, {"q": q, "k": k, "v": v}, sizes)


def _matrix_shape(name: str, matrix: Array, transposed: bool) -> Shape:
    check_array(name, matrix)
    if len(matrix.shape) != 2:
        raise ValueError(f"{name} must have two axes, but has shape {matrix.shape}")
    return matrix.shape[::-1] if transposed else matrix.shape


def gemm(a: Array, b: Array, transa: bool = False, transb: bool = False) -> Problem:
    (m, k), (rows_of_b, n) = _matrix_shape("a", a, transa), _matrix_shape("b", b, transb)
    check_like("b", b, b.shape, a.dtype)
    if k != rows_of_b:
        raise ValueError(f"cannot multiply {(m, k)} by {(rows_of_b, n)}, the shapes of a and b after transa and transb")
    check_size("the product", (m, n))
    sizes = {"m": m, "n": n, "k": k, "transa": bool(transa), "transb": bool(transb)}
    return Problem("gemm", a.dtype, (m, n), {"a": a, "b": b}, sizes)
