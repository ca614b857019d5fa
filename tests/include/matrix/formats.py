"""The number formats of the matrix instructions, as bits in NumPy arrays."""

from typing import NamedTuple

import numpy

BITS = {"b1": 1, "s4": 4, "u4": 4, "s8": 8, "u8": 8, "f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "s32": 32, "f64": 64}
BITS |= {"e4m3": 8, "e5m2": 8}
_TF32_IGNORED = 0x1FFF


def sample(generator, type_, shape):
    """Floats are quarters, so that every sum is exact whatever its order. Integers cover their whole range."""
    if "f" in type_ or type_[0] == "e":
        return generator.integers(-7, 8, shape) / 4
    lowest = -(2 ** (BITS[type_] - 1)) if type_[0] == "s" else 0
    values = generator.integers(lowest, lowest + 2 ** BITS[type_], shape)
    if type_ == "s32":  # so that some sums overflow
        values.flat[::3], values.flat[1::3] = lowest + 5, -lowest - 5
    return values


def encode(type_, values):
    """The bytes of the values in C order, with the first in the lowest bits."""
    values = numpy.ascontiguousarray(values).ravel()
    if BITS[type_] < 8:
        bits = values.astype(numpy.int64)[:, None] >> numpy.arange(BITS[type_]) & 1
        return numpy.packbits(bits, bitorder="little").tobytes()
    if type_ == "bf16":
        return values.astype("<f4").view("<u2")[1::2].tobytes()
    if type_[0] == "e":  # E5M2 is the top byte of a half; E4M3 lies a bit lower, and is 256 times larger
        bits = (values / (256 if type_ == "e4m3" else 1)).astype("<f2").view("<u2")
        return (bits >> 8 & 0x80 | (bits & 0x7FFF) >> (7 if type_ == "e4m3" else 8)).astype("u1").tobytes()
    if type_ == "tf32":
        return (values.astype("<f4").view("<u4") | _TF32_IGNORED * numpy.isfinite(values)).astype("<u4").tobytes()
    return values.astype(_dtype(type_)).tobytes()


def decode(type_, data, shape):
    return numpy.frombuffer(data, _dtype(type_), numpy.prod(shape)).reshape(shape)


def _dtype(type_):
    return f"<{type_[0].replace('s', 'i')}{BITS[type_] // 8}"


class Product(NamedTuple):
    """d = a b + c. `mode` is "satfinite", or the "and" or "xor" of single bits."""

    m: int
    n: int
    k: int
    d: str
    a: str
    b: str
    c: str
    mode: str = ""

    def problem(self, generator, poisoned):
        """a, b, c and d. A poisoned problem has infinities, which must stay in their own rows and columns."""
        shapes = ((self.m, self.k), (self.k, self.n), (self.m, self.n))
        a, b, c = (sample(generator, *each) for each in zip((self.a, self.b, self.c), shapes, strict=True))
        if poisoned and "f" in self.a:
            a[1, 2] = b[3, 5] = numpy.inf
        with numpy.errstate(invalid="ignore"):
            terms = a[:, :, None] ^ b[None] if self.mode == "xor" else a[:, :, None] * b[None]
            d = terms.sum(axis=1) + c
        if self.mode == "satfinite":
            d = d.clip(-(2**31), 2**31 - 1)
        return a, b, c, d.astype(_dtype(self.d))
