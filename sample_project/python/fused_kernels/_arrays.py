"""Arrays on the GPU, and the rules that every operand obeys."""

import math
import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fused_kernels import _native

HostArray: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]

# Kernels index with 32 bits, which is faster and takes fewer registers.
MAX_ELEMENTS = 2**31 - 1


class DeviceArray:
    """A dense, row-major array of float32 or float16 in the GPU's memory."""

    def __init__(self, shape: Sequence[int], dtype: DTypeLike) -> None:
        """Allocate it, with unspecified contents."""
        self._shape = tuple(map(operator.index, shape))
        self._dtype = np.dtype(dtype)
        check_dtype("a DeviceArray", self._dtype)
        check_size("a DeviceArray", self._shape)
        self._buffer = _native.Buffer(self.nbytes)

    @classmethod
    def from_numpy(cls, array: HostArray) -> "DeviceArray":
        check_array("array", array)
        result = cls(array.shape, array.dtype)
        result.upload(array)
        return result

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return math.prod(self._shape) * self._dtype.itemsize

    def upload(self, array: HostArray) -> None:
        """Overwrite the contents with those of a NumPy array of the same shape and type."""
        check_like("array", array, self._shape, self._dtype)
        self._buffer.upload(_on_host("array", array))

    def numpy(self, out: HostArray | None = None) -> HostArray:
        """Copy the contents to the host, once the kernels that write them have finished."""
        out = np.empty(self._shape, self._dtype) if out is None else _on_host("out", out)
        check_output(out, self._shape, self._dtype)
        self._buffer.download(out)
        return out

    def __repr__(self) -> str:
        return f"DeviceArray({self._shape}, {self._dtype.name!r})"


Array: TypeAlias = HostArray | DeviceArray


def to_device(array: Array) -> DeviceArray:
    return array if isinstance(array, DeviceArray) else DeviceArray.from_numpy(array)


def _on_host(name: str, array: object) -> HostArray:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array, not {type(array).__name__}")
    return array


def check_dtype(name: str, dtype: np.dtype[Any]) -> None:
    if dtype not in (np.float32, np.float16):
        raise TypeError(f"{name} must be float32 or float16, not {dtype}; convert it with astype()")


def check_size(name: str, shape: Shape) -> None:
    if not shape or min(shape) < 1 or math.prod(shape) > MAX_ELEMENTS:
        raise ValueError(f"{name} needs at least one axis and 1 to {MAX_ELEMENTS} elements, but has shape {shape}")


def check_array(name: str, array: object) -> None:
    if isinstance(array, DeviceArray):
        return
    if not isinstance(array, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array or a DeviceArray, not {type(array).__name__}")
    check_dtype(name, array.dtype)
    check_size(name, array.shape)
    if not array.flags.c_contiguous:
        raise ValueError(f"{name} must be C-contiguous; copy it with numpy.ascontiguousarray()")


def check_like(name: str, array: Array, shape: Shape, dtype: np.dtype[Any]) -> None:
    check_array(name, array)
    if array.dtype != dtype:
        raise TypeError(f"{name} must be {dtype} like the other arrays, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")


def check_output(out: Array, shape: Shape, dtype: np.dtype[Any]) -> None:
    check_like("out", out, shape, dtype)
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only")
