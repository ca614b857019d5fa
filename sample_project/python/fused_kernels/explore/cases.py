"""The shapes to explore, and random inputs for each."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fused_kernels import _problems, reference
from fused_kernels._arrays import HostArray, Shape, check_size
from fused_kernels._problems import Problem

BERT_BATCHES = (1, 8, 64, 256)
BERT_SEQUENCES = (64, 128, 256, 384)
BERT_HIDDEN_SIZES = (768, 1024)
BERT_HEAD = 64


@dataclass(frozen=True)
class Case:
    title: str
    shape: str
    problem: Problem
    expected: HostArray
    work: int  # bytes that must cross the memory bus, or floating-point operations
    unit: str
    error: float = reference.ARITHMETIC_ERROR


def bert_shapes() -> list[Shape]:
    """(batch, sequence, hidden), smallest first."""
    return sorted(itertools.product(BERT_BATCHES, BERT_SEQUENCES, BERT_HIDDEN_SIZES), key=math.prod)


def _random(dtype: str, *shapes: Shape) -> list[HostArray]:
    for shape in shapes:
        check_size("an input", shape)
    generator = np.random.default_rng(0)
    return [generator.standard_normal(shape, np.float32).astype(dtype, copy=False) for shape in shapes]


def _label(shape: Shape) -> str:
    return "x".join(map(str, shape))


def row_case(operator: str, shape: Shape, dtype: str) -> Case:
    """For the operators that work along the last axis."""
    matrices, vectors = {"skip_layer_norm": (2, 3), "fast_gelu": (1, 1), "softmax": (1, 0)}[operator]
    inputs = _random(dtype, *[shape] * matrices, *[shape[-1:]] * vectors)
    pose: Callable[..., Problem] = getattr(_problems, operator)
    moved = sum(array.nbytes for array in inputs) + inputs[0].nbytes
    return Case(operator, _label(shape), pose(*inputs), getattr(reference, operator)(*inputs), moved, "GB/s")


def attention_case(shape: Shape, dtype: str) -> Case:
    inputs, work = _random(dtype, shape, shape, shape), 4 * math.prod(shape) * shape[-2]
    problem, expected = _problems.attention(*inputs), reference.attention(*inputs)
    return Case("attention", _label(shape), problem, expected, work, "GFLOP/s", reference.ATTENTION_ERROR[dtype])


def gemm_case(m: int, n: int, k: int, transa: bool, transb: bool, dtype: str) -> Case:
    a, b = _random(dtype, (k, m) if transa else (m, k), (n, k) if transb else (k, n))
    title = f"gemm {'NT'[transa]}{'NT'[transb]}"
    problem = _problems.gemm(a, b, transa, transb)
    return Case(title, _label((m, n, k)), problem, reference.gemm(a, b, transa, transb), 2 * m * n * k, "GFLOP/s")
