"""What the PTX manual says of each scalar instruction that is translated."""

import math
import operator
from functools import partial

from include.device import exact
from include.device.cases import dot, lanes
from include.device.exact import BRAIN2, DOUBLE, HALF, HALF2, S8, S16, S32, S64, SINGLE, U8, U16, U32, U64
from include.device.harness import Case

TYPES = {"s16": S16, "u16": U16, "s32": S32, "u32": U32, "s64": S64, "u64": U64}
_CONSTRAINTS = {16: "h", 32: "r", 64: "l"}


def _operand(kind, name, prefix=""):
    letter = {SINGLE: "f", DOUBLE: "d"}.get(kind)
    if letter or kind in TYPES.values():
        return f'"{prefix}{letter or _CONSTRAINTS[kind.bits]}"({name})'
    return f'"{prefix}{_CONSTRAINTS[kind.bits]}"(*(unsigned {"short" if kind.bits == 16 else "int"}*)&{name})'


def program(text, inputs, output, reference, **more):
    """%0 is the result, and the inputs follow."""
    operands = ", ".join(map(_operand, inputs, "abcd"))
    return Case(f'asm("{text}" : {_operand(output, "r", "=")} : {operands});', inputs, output, reference, **more)


def instruction(opcode, inputs, output, reference, **more):
    text = f"{opcode} {', '.join(f'%{n}' for n in range(len(inputs) + 1))};"
    return program(text, inputs, output, reference, **more)


def _extract(kind, a, position, length):
    position, length, top = position & 0xFF, length & 0xFF, kind.bits - 1
    sign = a >> min(position + length - 1, top) & 1 if kind.signed and length else 0
    return sum((a >> position + i & 1 if i < length and position + i <= top else sign) << i for i in range(kind.bits))


def _insert(a, b, position, length):
    for i in range(length & 0xFF):
        bit = (position & 0xFF) + i
        b = b & ~(1 << bit) | (a >> i & 1) << bit
    return b


def _permute(a, b, selector):
    source = [*lanes(a, U8), *lanes(b, U8)]
    picks = (selector >> 4 * byte & 15 for byte in range(4))
    return int.from_bytes(bytes(source[n & 7] // 128 * 255 if n & 8 else source[n] for n in picks), "little")


def _permute_by_mode(pick, a, b, c):
    return _permute(a, b, sum(pick(c & 3, byte) << 4 * byte for byte in range(4)))


def _look_up(a, b, c, table):
    return sum((table >> 4 * (a >> i & 1) + 2 * (b >> i & 1) + (c >> i & 1) & 1) << i for i in range(32))


def _of_type(name, kind):
    two, top = (kind, kind), lambda a: (a if a >= 0 else ~a).bit_length() - 1
    yield from (instruction(f"{op}.{name}", two, kind, f) for op, f in (("sub", operator.sub), ("min", min)))
    yield instruction(f"mad.hi.{name}", (kind,) * 3, kind, lambda a, b, c: (a * b >> kind.bits) + c)
    yield instruction(f"shr.{name}", (kind, U32), kind, lambda a, b: a >> min(b, 64))
    yield program(
        f"{{.reg .pred p; setp.lt.{name} p, %1, %2; selp.u32 %0, 7, -1, p;}}", two, S32, lambda a, b: 7 if a < b else -1
    )
    if kind.bits > 16:
        yield instruction(f"bfe.{name}", (kind, U32, U32), kind, partial(_extract, kind))
        yield instruction(f"bfind.{name}", (kind,), U32, top)
        yield instruction(
            f"bfind.shiftamt.{name}", (kind,), U32, lambda a: kind.bits - 1 - top(a) if top(a) >= 0 else -1
        )
    if kind.bits == 32:
        yield instruction(f"mul.wide.{name}", two, S64, operator.mul)
        yield instruction(f"sad.{name}", (kind,) * 3, kind, lambda a, b, c: abs(a - b) + c)
        yield instruction(f"cvt.s64.{name}", (kind,), S64, int)


def _on_bits(kind):
    name = f"b{kind.bits}"
    yield instruction(f"shl.{name}", (kind, U32), kind, lambda a, b: a << min(b, 64))
    yield instruction(f"bfi.{name}", (kind, kind, U32, U32), kind, _insert)
    yield instruction(f"clz.{name}", (kind,), U32, lambda a: kind.bits - a.bit_length())
    yield instruction(f"popc.{name}", (kind,), U32, int.bit_count)
    yield instruction(f"brev.{name}", (kind,), kind, lambda a: int(f"{a:0{kind.bits}b}"[::-1], 2))


def _on_words():
    three = (U32,) * 3
    for table in (0x96, 0xE8, 0x1B):
        yield program(f"lop3.b32 %0, %1, %2, %3, {table:#x};", three, U32, partial(_look_up, table=table))
    yield instruction("prmt.b32", three, U32, _permute)
    modes = {
        "f4e": operator.add,
        "b4e": lambda c, byte: (c - byte) % 8,
        "rc8": lambda c, byte: c,
        "ecl": max,
        "ecr": min,
        "rc16": lambda c, byte: c % 2 * 2 + byte % 2,
    }
    yield from (instruction(f"prmt.b32.{mode}", three, U32, partial(_permute_by_mode, f)) for mode, f in modes.items())
    for mode, amount in (("wrap", lambda c: c % 32), ("clamp", partial(min, 32))):
        yield instruction(f"shf.l.{mode}.b32", three, U32, lambda a, b, c, n=amount: (b << 32 | a) << n(c) >> 32)
        yield instruction(f"shf.r.{mode}.b32", three, U32, lambda a, b, c, n=amount: (b << 32 | a) >> n(c))
    yield instruction("dp4a.s32.s32", (S32,) * 3, S32, dot(S8, S8))
    distance = lambda a, b, c: c + sum(map(abs, map(operator.sub, lanes(a, U8), lanes(b, U8))))  # noqa: E731
    yield instruction("vabsdiff4.u32.u32.u32.add", three, U32, distance)


def _programs():
    halves = "{ .reg .u32 a, b, c, d; mov.b64 {a, b}, %1; mov.b64 {c, d}, %2; "
    for op, function in (("add", operator.add), ("sub", operator.sub)):
        text = f"{halves}{op}.cc.u32 a, a, c; {op}c.u32 b, b, d; mov.b64 %0, {{a, b}}; }}"
        yield program(text, (U64, U64), U64, function)
    text = (
        "{.reg .u32 l, h; mov.b64 {l,h}, %3; mad.lo.cc.u32 l, %1, %2, l; madc.hi.u32 h, %1, %2, h; mov.b64 %0, {l,h};}"
    )
    yield program(text, (U32, U32, U64), U64, lambda a, b, c: a * b + c)
    text = r"{ .reg .pred p;\n\t setp.ne.b32 p, %1, 0; // choose\n mov.b32 %0, 010; @!p mov.b32 %0, -0x10; }"
    yield program(text, (U32,), S32, lambda a: 8 if a else -16)
    yield program(
        "{ .reg .b32 t; mov.b32 t, %1; { .reg .b32 t; mov.b32 t, 5; } not.b32 %0, t; }", (U32,), U32, operator.inv
    )
    yield program("mov.b32 {_, %0}, %1;", (U32,), U16, lambda a: a >> 16)
    yield Case('asm("mov.b32 %0, %1;" : "=r"(r) : "f"(unpack<float>(a)));', (U32,), U32, int)
    yield Case('r = a; asm volatile("xor.b32 %0, %0, %1;" : "+r"(r) : "n"(1 << 4));', (U32,), U32, lambda a: a ^ 16)


def _assembled():
    """The ways in which the preprocessor may put operands together."""
    two = (S32, S32)
    for test, reference in (("> 0", operator.sub), ("< 0", lambda a, b: -a)):
        arms = '"sub.s32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)\n#else\n"neg.s32 %0, %1;" : "=r"(r) : "r"(a)'
        yield Case(f"asm(\n#if __INT_MAX__ {test}\n{arms}\n#endif\n);", two, S32, reference)
    arms = '"sub.s32 %0, %1, %2;" : "=r"(r) : "r"(a),\n#else\n"mov.b32 %0, %1;" : "=r"(r) : "r"(0),\n'
    yield Case(f'asm volatile(\n#if __INT_MAX__\n{arms}#endif\n"r"(b) : "memory");', two, S32, operator.sub)
    macro = '#define TYPED(t, c, y, x) asm("sub." #t " %0, %0, %1;" : "+" #c(y) : #c(x))'
    yield Case(f"\n{macro}\nr = a; TYPED(s32, r, r, b);", two, S32, operator.sub)
    yield Case(f"\n{macro}\nr = a; TYPED(f32, f, r, 2.0f);", (SINGLE,), SINGLE, lambda a: a - 2)
    yield Case('\n#define WIDE "l"\nasm("not.b64 %0, %1;" : "=" WIDE(r) : WIDE(a));', (S64,), S64, operator.inv)
    macros = '#define IN(x) "r"(x)\n#define BOTH(x, ...) IN(x), IN(max(__VA_ARGS__))'
    statement = 'asm("sub.s32 %0, %1, %2;" : "=r"(r) : BOTH(a, b, warpSize));'
    yield Case(f"\n{macros}\n{statement}", two, S32, lambda a, b: a - max(b, 32))
    for name, body in (("KEYWORD", " asm volatile"), ("WHOLE", "(...) __asm__(__VA_ARGS__)")):
        yield Case(f'\n#define {name}{body}\n{name}("not.b32 %0, %1;" : "=r"(r) : "r"(a));', (S32,), S32, operator.inv)
    yield Case('\n#define KEPT volatile\nasm KEPT("not.b32 %0, %1;" : "=r"(r) : "r"(a));', (S32,), S32, operator.inv)


def _flushed(x):
    return math.copysign(0, x) if abs(x) < 2**-126 else x


def _on_floats():
    one, two = (SINGLE,), (SINGLE, SINGLE)
    yield instruction("add.rm.f32", two, SINGLE, lambda a, b: SINGLE.rounded(exact.add(a, b, "rd"), "rd"))
    yield instruction("fma.rp.f64", (DOUBLE,) * 3, DOUBLE, lambda *x: DOUBLE.rounded(exact.fma(*x), "ru"))
    yield instruction(
        "mul.ftz.f32", two, SINGLE, lambda a, b: _flushed(SINGLE.rounded(exact.multiply(_flushed(a), _flushed(b))))
    )
    yield program("fma.rn.f32 %0, %1, 0f40000000, 1.5;", one, SINGLE, lambda a: exact.fma(a, 2.0, 1.5))
    yield instruction("cvt.rni.sat.s8.f32", one, S32, partial(exact.to_integer, target=S8, mode="rn"))
    yield instruction("cvt.rz.f16.f32", one, HALF, lambda a: HALF.rounded(a, "rz"))
    yield instruction("cvt.rn.bf16x2.f32", two, BRAIN2, lambda a, b: (b, a))
    yield instruction("cvt.f32.f16", (HALF,), SINGLE, float)
    yield instruction("fma.rn.f16x2", (HALF2,) * 3, HALF2, lambda *pairs: list(map(exact.fma, *pairs)))
    approximations = {
        "ex2.approx.ftz": lambda a: math.inf if a > 128 else _flushed(2**a),
        "rcp.approx.ftz": lambda a: _flushed(exact.divide(1, _flushed(a))),
        "rsqrt.approx.ftz": lambda a: exact.divide(1, exact.square_root(_flushed(a))),
        "lg2.approx": lambda a: math.log2(a) if a > 0 else -math.inf if a == 0 else math.nan,
        "sqrt.approx": exact.square_root,
    }
    yield from (instruction(f"{name}.f32", one, SINGLE, f, tolerance=1e-6) for name, f in approximations.items())
    yield instruction("tanh.approx.f32", one, SINGLE, math.tanh, tolerance=2**-11)


def _clamped(value, bits, signed):
    return min(max(value, -(2 ** (bits - 1)) * signed), 2 ** (bits - signed) - 1)


def _low24(a, signed):
    return exact.Integer("", 24, signed).decode(a)


def _more_integers():
    three = (S32,) * 3
    yield instruction("mul24.hi.s32", three[:2], S32, lambda a, b: _low24(a, True) * _low24(b, True) >> 16)
    yield instruction("mad24.hi.u32", three, S32, lambda a, b, c: (_low24(a, False) * _low24(b, False) >> 16) + c)
    yield instruction("mad.hi.sat.s32", three, S32, lambda a, b, c: _clamped((a * b >> 32) + c, 32, True))
    yield instruction("dp4a.u32.s32", three, S32, dot(U8, S8))
    high_pairs = lambda a, b, c: c + sum(map(operator.mul, lanes(a, S16), lanes(b, U8)[2:]))  # noqa: E731
    yield instruction("dp2a.hi.s32.u32", three, S32, high_pairs)
    yield instruction("cvt.sat.s32.u64", (U64,), S32, lambda a: _clamped(a, 32, True))
    yield instruction("cvt.sat.u64.s32", (S32,), U64, lambda a: max(a, 0))
    for bits, signed in ((8, True), (4, False)):
        pack = lambda a, b, c, n=bits, s=signed: (c << n | _clamped(a, n, s) % 2**n) << n | _clamped(b, n, s) % 2**n  # noqa: E731
        yield instruction(f"cvt.pack.sat.{'us'[signed]}{bits}.s32.b32", three, U32, pack)
    text = "{ .reg .pred p; setp.lt.s32 p, %3, 0; lop3.or.b32 _|p, %1, %2, 0, 0xc0, p; selp.b32 %0, 1, 0, p; }"
    yield program(text, three, S32, lambda a, b, c: bool(a & b) or c < 0)
    text = "{ .reg .v2 .b32 v, w; mov.b64 v, %1; mov.v2.b32 w, {v.y, v.r}; mov.b64 %0, w; }"
    yield program(text, (U64,), U64, lambda a: a << 32 | a >> 32)
    code = 'asm("add.s32 %0, %1, (%2 - 3) / 2 + (8 >> 1);" : "=r"(r) : "r"(a), "n"(-4));'
    yield Case(code, (S32,), S32, lambda a: a + 1)


def _video():
    two, three = (S32,) * 2, (S32,) * 3
    yield program("vadd.s32.u32.s32.sat %0, %1, %2.h1;", two, S32, lambda a, b: _clamped(a % 2**32 + (b >> 16), 32, 1))
    text = "vabsdiff.u32.s32.s32.sat %0.b1, %1.b0, %2.h0, %3;"
    yield program(text, three, U32, lambda a, b, c: c & ~0xFF00 | min(abs(S8.decode(a) - S16.decode(b)), 255) << 8)
    yield instruction("vmin.s32.s32.s32.max", three, S32, lambda a, b, c: max(min(a, b), c))
    yield instruction("vshl.u32.u32.u32.clamp.add", (U32,) * 3, U32, lambda a, b, c: (a << min(b, 32)) + c)
    yield instruction("vshr.s32.s32.u32.wrap", two, S32, lambda a, b: a >> b % 32)
    yield instruction("vset.s32.u32.lt", two, S32, lambda a, b: a < b % 2**32)
    text = "vmad.s32.s32.u32.sat.shr7 %0, -%1, %2.h0, %3;"
    yield program(text, three, S32, lambda a, b, c: _clamped(c - a * U16.decode(b) >> 7, 32, True))
    yield instruction("vmad.u32.u32.u32.po.shr15", (U32,) * 3, U32, lambda a, b, c: a * b + c + 1 >> 15)
    text = "vsub2.s32.s32.s32.sat %0.h1, %1.h02, %2.h31, %3;"
    difference = lambda a, b, c: _clamped(S16.decode(a) - (b >> 16), 16, True) << 16 | c & 0xFFFF  # noqa: E731
    yield program(text, three, S32, difference)
    matches = lambda a, b, c: c + sum(map(operator.ge, lanes(a, S8), lanes(b, S8)))  # noqa: E731
    yield instruction("vset4.s32.s32.ge.add", three, S32, matches)
    means = lambda a, b, c: sum(lanes(a, U8)[i] + lanes(b, U8)[i] + 1 >> 1 << 8 * i for i in range(4))  # noqa: E731
    yield instruction("vavrg4.u32.u32.u32", three, U32, means)


def _comparisons():
    two, pairs = (SINGLE, SINGLE), (HALF2, HALF2)
    yield instruction("set.le.u32.f16x2", pairs, U32, lambda a, b: 0xFFFF * ((a[0] <= b[0]) | (a[1] <= b[1]) << 16))
    yield instruction("set.gtu.f16x2.f16x2", pairs, HALF2, lambda a, b: [not a[i] <= b[i] for i in (0, 1)])
    yield instruction("set.equ.ftz.f32.f32", two, SINGLE, lambda a, b: not abs(_flushed(a) - _flushed(b)) > 0)
    yield instruction("set.hs.s32.u64", (U64, U64), S32, lambda a, b: -(a >= b))
    both = "selp.b32 %0, 1, 0, p; @q add.s32 %0, %0, 2; }"
    text = "{ .reg .pred p, q; setp.lt.f16x2 p|q, %1, %2; " + both
    yield program(text, pairs, S32, lambda a, b: (a[0] < b[0]) + 2 * (a[1] < b[1]))
    text = "{ .reg .pred p, q; setp.num.f32 p, %1, %2; setp.gt.and.f32 p|q, %1, %2, p; " + both
    yield program(text, two, S32, lambda a, b: (a > b) + 2 * (a <= b))
    text = "{ .reg .pred p, q; testp.normal.f32 p, %1; testp.subnormal.f32 q, %1; " + both
    yield program(text, two[:1], S32, lambda a: 2 if 0 < abs(a) < 2**-126 else math.isfinite(a))
    yield instruction("slct.ftz.s32.f32", (S32, S32, SINGLE), S32, lambda a, b, c: a if _flushed(c) >= 0 else b)


def _relu(x):
    return 0.0 if x <= 0 else x


def _e5m2(x):
    """It is the upper byte of a half."""
    codes = {code: HALF.decode(code << 8) for code in range(0x7C)}
    size = min(abs(x), codes[0x7B])
    return (
        0x7F if math.isnan(x) else exact.is_negative(x) << 7 | min(codes, key=lambda n: (abs(codes[n] - size), n % 2))
    )


def _conversions():
    one, two = (SINGLE,), (SINGLE, SINGLE)
    yield instruction("cvt.rni.s32.f64", (DOUBLE,), S32, lambda a: exact.to_integer(a, S32, "rn") if a == a else 2**31)
    yield instruction("cvt.rpi.sat.s8.f16", (HALF,), S32, partial(exact.to_integer, target=S8, mode="ru"))
    yield instruction("cvt.rmi.ftz.s32.f32", one, S32, lambda a: exact.to_integer(_flushed(a), S32, "rd"))
    yield instruction("cvt.rn.f16.s32", (S32,), HALF, int)
    yield instruction("cvt.rm.f32.u64", (U64,), SINGLE, lambda a: SINGLE.rounded(a, "rd"))
    yield instruction("cvt.f32.f64.rp.ftz", (DOUBLE,), SINGLE, lambda a: _flushed(SINGLE.rounded(a, "ru")))
    yield instruction("cvt.rz.f16.f64", (DOUBLE,), HALF, lambda a: HALF.rounded(a, "rz"))
    yield instruction("cvt.rpi.f32.f32", one, SINGLE, lambda a: math.copysign(math.ceil(a), a) if abs(a) < 1e9 else a)
    yield instruction("cvt.rn.sat.f16.f32", one, HALF, lambda a: min(a, 1) if a > 0 else 0)
    yield instruction("cvt.rn.relu.f16x2.f32", two, HALF2, lambda a, b: (_relu(b), _relu(a)))
    yield instruction("cvt.rn.satfinite.f16.f32", one, HALF, lambda a: math.copysign(65504, a) if abs(a) > 65504 else a)
    yield instruction("cvt.rn.satfinite.e5m2x2.f32", two, U16, lambda a, b: _e5m2(a) << 8 | _e5m2(b))
    yield instruction("cvt.rn.f16x2.e5m2x2", (U16,), HALF2, lambda a: HALF2.decode(a >> 8 << 24 | a % 256 << 8))


def _greater(a, b):
    return math.nan if math.isnan(a) or math.isnan(b) else max(a, b, key=lambda x: (x, math.copysign(1, x)))


def _with_modifiers():
    two = (SINGLE, SINGLE)
    signed = lambda a, b: _greater(abs(a), abs(b)) * math.copysign(1, a) * math.copysign(1, b)  # noqa: E731
    yield instruction("max.NaN.f32", two, SINGLE, _greater)
    yield instruction("max.NaN.xorsign.abs.f32", two, SINGLE, signed)
    yield instruction("max.NaN.xorsign.abs.bf16x2", (BRAIN2,) * 2, BRAIN2, lambda a, b: list(map(signed, a, b)))
    yield instruction("add.f32.sat", two, SINGLE, lambda a, b: min(a + b, 1) if a + b > 0 else 0)
    yield instruction("fma.rn.relu.f16", (HALF,) * 3, HALF, lambda *x: _relu(exact.fma(*x)))
    tiny = lambda x: math.copysign(0, x) if abs(x) < 2**-14 else x  # noqa: E731
    yield instruction("neg.ftz.f16x2", (HALF2,), HALF2, lambda a: [-tiny(x) for x in a])
    normal = lambda x: math.copysign(0, x) if abs(x) < 2**-1022 else x  # noqa: E731
    inverse = lambda a: normal(DOUBLE.rounded(exact.divide(1, normal(a))))  # noqa: E731
    yield instruction("rcp.approx.ftz.f64", (DOUBLE,), DOUBLE, inverse, tolerance=2e-6)


def ptx_cases():
    for name, kind in TYPES.items():
        yield from _of_type(name, kind)
    yield from (*_on_bits(U32), *_on_bits(U64), *_on_words(), *_programs(), *_assembled(), *_on_floats())
    yield from (*_more_integers(), *_video(), *_comparisons(), *_conversions(), *_with_modifiers())
