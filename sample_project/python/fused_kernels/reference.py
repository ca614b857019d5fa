"""What each operator computes, in NumPy and float64."""

import numpy as np

from fused_kernels._arrays import HostArray

__all__ = ["ATTENTION_ERROR", "attention", "fast_gelu", "gemm", "matches", "skip_layer_norm", "softmax"]

ARITHMETIC_ERROR = 1e-4  # as a share of the typical result
ATTENTION_ERROR = {"float32": ARITHMETIC_ERROR, "float16": 2e-3}  # its tensor cores take the weights in float16


def skip_layer_norm(
    input: HostArray,
    skip: HostArray,
    gamma: HostArray,
    beta: HostArray,
    bias: HostArray | None = None,
    epsilon: float = 1e-5,
) -> HostArray:
    x = _biased(input, bias) + skip
    result: HostArray = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + epsilon) * gamma + beta
    return result


def fast_gelu(input: HostArray, bias: HostArray | None = None) -> HostArray:
    x = _biased(input, bias)
    result: HostArray = 0.5 * x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x * x * x)))
    return result


def softmax(input: HostArray) -> HostArray:
    weights = np.exp(input.astype(np.float64) - input.max(-1, keepdims=True))
    result: HostArray = weights / weights.sum(-1, keepdims=True)
    return result


def gemm(a: HostArray, b: HostArray, transa: bool = False, transb: bool = False) -> HostArray:
    return (a.T if transa else a).astype(np.float64) @ (b.T if transb else b).astype(np.float64)


def attention(q: HostArray, k: HostArray, v: HostArray) -> HostArray:
    return softmax(q.astype(np.float64) @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1])) @ v


def matches(actual: HostArray, expected: HostArray, error: float = ARITHMETIC_ERROR) -> bool:
    """Whether they differ by no more than float32 arithmetic and one rounding to `actual`'s type explain."""
    # Sums cancel, so their error follows the typical result rather than each one's own size.
    arithmetic = error * float(np.sqrt(np.mean(np.square(expected))))
    limits = np.finfo(actual.dtype)
    rounding = float(limits.smallest_subnormal)
    return bool(np.allclose(actual, expected, rtol=1e-5 + float(limits.eps), atol=arithmetic + rounding))


def _biased(input: HostArray, bias: HostArray | None) -> HostArray:
    return input.astype(np.float64) + (0 if bias is None else bias)
