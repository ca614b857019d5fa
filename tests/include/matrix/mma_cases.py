"""`mma.sync` in each shape and type, with the layouts that the PTX manual gives under "Matrix Fragments for mma"."""

from itertools import count, product
from typing import NamedTuple

import numpy
from include.matrix.formats import BITS, Product, decode, encode

# The row and column of element i in the lane with the manual's groupID g and threadID_in_group t. By m, k and bits.
_A = {
    (8, 4, 64): lambda g, t, i: (g, t),
    (8, 16, 8): lambda g, t, i: (g, t * 4 + i),
    (8, 32, 4): lambda g, t, i: (g, t * 8 + i),
    (8, 128, 1): lambda g, t, i: (g, t * 32 + i),
    (16, 4, 32): lambda g, t, i: (g + 8 * (i == 1), t),
    (16, 8, 32): lambda g, t, i: (g + 8 * (i in (1, 3)), t + 4 * (i in (2, 3))),
    (16, 8, 16): lambda g, t, i: (g + 8 * (i in (2, 3)), t * 2 + (i & 1)),
    (16, 16, 16): lambda g, t, i: (g if i < 2 or 4 <= i < 6 else g + 8, t * 2 + (i & 1) + 8 * (i >= 4)),
    (16, 16, 8): lambda g, t, i: (g + 8 * (i >= 4), t * 4 + (i & 3)),
    (16, 32, 8): lambda g, t, i: (g if i < 4 or 8 <= i < 12 else g + 8, t * 4 + (i & 3) + 16 * (i >= 8)),
    (16, 32, 4): lambda g, t, i: (g + 8 * (i >= 8), t * 8 + (i & 7)),
    (16, 64, 4): lambda g, t, i: (g if i < 8 or 16 <= i < 24 else g + 8, t * 8 + (i & 7) + 32 * (i >= 16)),
    (16, 128, 1): lambda g, t, i: (g + 8 * (i >= 32), t * 32 + (i & 31)),
    (16, 256, 1): lambda g, t, i: (g if i < 32 or 64 <= i < 96 else g + 8, t * 32 + (i & 31) + 128 * (i >= 64)),
}
# By k and bits.
_B = {
    (4, 64): lambda g, t, i: (t, g),
    (4, 32): lambda g, t, i: (t, g),
    (8, 32): lambda g, t, i: (t + 4 * (i == 1), g),
    (8, 16): lambda g, t, i: (t * 2 + i, g),
    (16, 16): lambda g, t, i: (t * 2 + (i & 1) + 8 * (i >= 2), g),
    (16, 8): lambda g, t, i: (t * 4 + i, g),
    (32, 8): lambda g, t, i: (t * 4 + (i & 3) + 16 * (i >= 4), g),
    (32, 4): lambda g, t, i: (t * 8 + i, g),
    (64, 4): lambda g, t, i: (t * 8 + (i & 7) + 32 * (i >= 8), g),
    (128, 1): lambda g, t, i: (t * 32 + i, g),
    (256, 1): lambda g, t, i: (t * 32 + (i & 31) + 128 * (i >= 32), g),
}
# m8n8k4 in half, where `high` is 4 in the upper 16 lanes.
_BY_QUADS = {
    ("a", "row"): lambda lane, high, i: (lane % 4 + high, i),
    ("a", "col"): lambda lane, high, i: (i % 4 + high, lane % 4),
    ("b", "row"): lambda lane, high, i: (lane % 4, i + high),
    ("b", "col"): lambda lane, high, i: (i, lane % 4 + high),
    ("c", "f16"): lambda lane, high, i: (lane % 4 + high, i),
    ("c", "f32"): lambda lane, high, i: ((lane & 1) + (i & 2) + high, (i & 4) + (lane & 2) + (i & 1)),
}
_REGISTERS = {"f32": ("float", "f"), "f64": ("double", "d")}


def _sum_place(g, t, i):
    return g + 8 * (i >= 2), t * 2 + (i & 1)


class Mma(NamedTuple):
    product: Product
    orders: tuple = ("row", "col")

    def __str__(self):
        m, n, k, d, a, b, c, mode = self.product
        before, after = ".satfinite" * (mode == "satfinite"), f".{mode}.popc" * (a == "b1")
        return f"mma.sync.aligned.m{m}n{n}k{k}.{'.'.join(self.orders)}{before}.{d}.{a}.{b}.{c}{after}"

    @property
    def _products(self):
        return 4 if self.product[:3] == (8, 8, 4) and self.product.a == "f16" else 1

    def _counts(self):
        """The elements in a lane of d, a, b and c."""
        m, n, k = self.product[:3]
        return [size * self._products // 32 for size in (m * n, m * k, k * n, m * n)]

    def code(self):
        numbers, groups, operands = count(), [], []
        for name, type_, elements in zip("dabc", self.product[3:7], self._counts(), strict=True):
            c_type, letter = _REGISTERS.get(type_, ("unsigned", "r"))
            words = elements * BITS[type_] // max(32, BITS[type_])
            groups.append("{" + ", ".join(f"%{next(numbers)}" for _ in range(words)) + "}")
            mode = "=" * (name == "d")
            operands.append([f'"{mode}{letter}"((({c_type}*){name})[lane * {words} + {i}])' for i in range(words)])
        inputs = ", ".join(operand for group in operands[1:] for operand in group)
        return f'asm volatile("{self} {", ".join(groups)};" : {", ".join(operands[0])} : {inputs});'

    def problem(self, generator, poisoned):
        """The bytes of a, b and c, and what d should be."""
        a, b, c, d = zip(*(self.product.problem(generator, poisoned) for _ in range(self._products)), strict=True)
        m, _, k, d_type, a_type, b_type, c_type, _ = self.product
        if self._products == 4:
            keys = [("c", d_type), *zip("ab", self.orders, strict=True), ("c", c_type)]
            layouts = [_BY_QUADS[key] for key in keys]
        else:
            layouts = [_sum_place, _A[m, k, BITS[a_type]], _B[k, BITS[b_type]], _sum_place]
        d, a, b, c = map(self._in_lanes, (d, a, b, c), layouts, self._counts())
        return encode(a_type, a), encode(b_type, b), encode(c_type, c), d

    def _in_lanes(self, matrices, layout, elements):
        def element(lane, i):
            if self._products == 4:
                return matrices[lane % 16 // 4][layout(lane, 4 * (lane >= 16), i)]
            return matrices[0][layout(lane >> 2, lane % 4, i)]

        return numpy.array([[element(lane, i) for i in range(elements)] for lane in range(32)])

    def result(self, data):
        return decode(self.product.d, data, (32, self._counts()[0]))


def mma_cases():
    for k in (8, 16):
        for sums, type_ in (("f16", "f16"), ("f32", "f16"), ("f32", "bf16")):
            yield Mma(Product(16, 8, k, sums, type_, type_, sums))
    yield from (Mma(Product(16, 8, k, "f32", "tf32", "tf32", "f32")) for k in (4, 8))
    yield from (Mma(Product(16, 8, 32, "f32", a, b, "f32")) for a, b in (("e4m3", "e5m2"), ("e4m3", "e4m3")))
    yield Mma(Product(8, 8, 4, "f64", "f64", "f64", "f64"))
    for bits, (m, words) in product((8, 4), ((8, 1), (16, 1), (16, 2))):
        for a, b, mode in (("s", "s", ""), ("s", "u", "satfinite"), ("u", "s", ""), ("u", "u", ""))[: 2 * words]:
            yield Mma(Product(m, 8, words * 128 // bits, "s32", f"{a}{bits}", f"{b}{bits}", "s32", mode))
    for m, k, mode in ((8, 128, "xor"), (16, 128, "and"), (16, 256, "xor")):
        yield Mma(Product(m, 8, k, "s32", "b1", "b1", "s32", mode))
    sums = (("f16", "f16"), ("f32", "f32"), ("f32", "f16"), ("f32", "f32"))
    for orders, (d, c) in zip(product(("row", "col"), repeat=2), sums, strict=True):
        yield Mma(Product(8, 8, 4, d, "f16", "f16", c), orders)
