"""The PTX instructions that compute one register from others, each as a C++ expression.

In a pattern, the named groups fill the expression's fields of the same name; `t` is the instruction's type. A source is
`{a}`, `{b}`, ... as that type, `{ua}` as 32 unsigned bits, `{fa}` as a float, and `{ra}` as the raw register.
Modifiers are in the order that opcodes.py gives them. `@` is `::hipify::ptx_`.
"""

import re
from functools import cache
from string import Formatter
from typing import NamedTuple

from hipify_build._translate.ptx.opcodes import ROUNDINGS, c_type, flush, parsed
from hipify_build._translate.ptx.program import Program, Untranslatable

_SYMBOLS = {"add": "+", "sub": "-", "and": "&", "or": "|", "xor": "^"}
_PERMUTATIONS = {
    "f4e": 0x6543_5432_4321_3210,
    "b4e": 0x0123_7012_6701_5670,
    "rc8": 0x3333_2222_1111_0000,
    "ecl": 0x3333_3222_3211_3210,
    "ecr": 0x3210_2210_1110_0000,
    "rc16": 0x3232_1010_3232_1010,
}

_INT, _BITS, _WORD = r"\.(?P<t>[su](?:16|32|64))", r"\.(?P<t>b(?:16|32|64))", r"\.(?P<t>b(?:32|64))"
_ANY_INT, _F32, _F64 = r"\.(?P<t>[bsu](?:16|32|64))", r"\.(?P<t>f32)", r"\.(?P<t>f64)"
_MODE, _FTZ = r"\.(?P<mode>r[nzmp])", r"(?P<ftz>\.ftz)?"
_SMALL, _SAT, _NAN = r"\.(?P<t>b?f16(?P<two>x2)?)", r"(?P<sat>\.sat)?", r"(?P<nan>\.NaN)?"
_PRODUCT_24 = "@put(@bfe({a}, 0, 24)) * @put(@bfe({b}, 0, 24))"
_SIGNS = r"\.(?P<left>[su])32\.(?P<right>[su])32"
_SELECTED = r"\.(?P<t>[bsu]16|[bsuf](?:32|64))"
_CLASSES = {
    "finite": "__builtin_isfinite({a})",
    "infinite": "!!__builtin_isinf({a})",
    "number": "!__builtin_isnan({a})",
    "notanumber": "__builtin_isnan({a})",
    "normal": "__builtin_isnormal({a}) || {a} == 0",
    "subnormal": "@ftz({a}) == 0 && {a} != 0",
}


class Form(NamedTuple):
    pattern: str
    expression: str
    header: str = "device/ptx.h"


_INTEGER_FORMS = [
    Form(rf"(?P<op>add|sub){_INT}", "{ra} {symbol} {rb}"),
    Form(r"(?P<op>and|or|xor)\.(?P<t>pred|b16|b32|b64)", "{ra} {symbol} {rb}"),
    Form(r"not\.(?P<t>pred|b16|b32|b64)", "~{ra}"),
    Form(rf"neg{_INT}", "0 - {ra}"),
    Form(r"abs\.(?P<t>s(?:16|32|64))", "{a} < 0 ? 0 - {ra} : {ra}"),
    Form(rf"(?P<op>min|max){_INT}", "@{op}({a}, {b})"),
    Form(rf"mul\.(?:lo|wide){_INT}", "@put({a}) * @put({b})"),
    Form(rf"mad\.(?:lo|wide){_INT}", "@put({a}) * @put({b}) + {rc}"),
    Form(rf"mul\.hi{_INT}", "@mul_hi({a}, {b})"),
    Form(rf"mad\.hi{_INT}", "@mul_hi({a}, {b}) + {rc}"),
    Form(r"(?P<op>add|sub)\.sat\.(?P<t>s32)", "@clamp<int>(0ll + {a} {symbol} {b})"),
    Form(r"mul24\.lo\.(?P<t>[su]32)", _PRODUCT_24),
    Form(r"mul24\.hi\.(?P<t>[su]32)", _PRODUCT_24 + " >> 16"),
    Form(r"mad24\.lo\.(?P<t>[su]32)", _PRODUCT_24 + " + {rc}"),
    Form(r"mad24\.hi\.(?P<t>[su]32)", f"({_PRODUCT_24} >> 16) + {{rc}}"),
    Form(r"mad24\.hi\.sat\.(?P<t>s32)", f"@clamp<int>(0ll + @get<int>({_PRODUCT_24} >> 16) + {{c}})"),
    Form(r"mad\.hi\.sat\.(?P<t>s32)", "@clamp<int>(0ll + @get<int>(@mul_hi({a}, {b})) + {c})"),
    Form(r"fns\.(?P<t>b32)", "__fns({a}, {b}, static_cast<int>({c}))", "device/integer.h"),
    Form(rf"div{_INT}", "{b} ? {a} / {b} : -1"),
    Form(rf"rem{_INT}", "{b} ? {a} % {b} : -1"),
    Form(rf"cnot{_BITS}", "!{a}"),
    Form(r"bmsk\.clamp\.(?P<t>b32)", "@shl(@low_ones({b}), {a})"),
    Form(r"bmsk\.wrap\.(?P<t>b32)", "@low_ones({b} & 31) << ({a} & 31)"),
    Form(r"szext\.clamp\.(?P<t>[su]32)", "@bfe({a}, 0, @min({ub}, 32u))"),
    Form(r"szext\.wrap\.(?P<t>[su]32)", "@bfe({a}, 0, {ub} & 31)"),
    Form(rf"sad{_INT}", "@put(@max({a}, {b})) - @put(@min({a}, {b})) + {rc}"),
    Form(rf"shl{_BITS}", "@shl({a}, {ub})"),
    Form(rf"shr{_ANY_INT}", "@shr({a}, {ub})"),
    Form(r"shf\.l\.wrap\.(?P<t>b32)", "@join({a}, {b}) << ({c} & 31) >> 32"),
    Form(r"shf\.l\.clamp\.(?P<t>b32)", "@join({a}, {b}) << @min({c}, 32u) >> 32"),
    Form(r"shf\.r\.wrap\.(?P<t>b32)", "@join({a}, {b}) >> ({c} & 31)"),
    Form(r"shf\.r\.clamp\.(?P<t>b32)", "@join({a}, {b}) >> @min({c}, 32u)"),
    Form(rf"popc{_WORD}", "__builtin_popcountll({a})"),
    Form(rf"(?P<op>clz|brev){_WORD}", "@{op}({a})"),
    Form(r"bfind\.(?P<t>[su](?:32|64))", "@bfind({a}, false)"),
    Form(r"bfind\.shiftamt\.(?P<t>[su](?:32|64))", "@bfind({a}, true)"),
    Form(r"bfe\.(?P<t>[su](?:32|64))", "@bfe({a}, {ub}, {uc})"),
    Form(rf"bfi{_WORD}", "@bfi({a}, {b}, {uc}, {ud})"),
    Form(r"lop3\.(?P<t>b32)", "@lop3({a}, {b}, {c}, {d})"),
    Form(r"prmt\.(?P<t>b32)", "@prmt({a}, {b}, {c})"),
    *(
        Form(rf"prmt\.{mode}\.(?P<t>b32)", f"@prmt({{a}}, {{b}}, {selectors:#x}ull >> 16 * ({{c}} & 3) & 0xffff)")
        for mode, selectors in _PERMUTATIONS.items()
    ),
    Form(r"dp4a\.(?P<t>[su]32)\.(?P=t)", "__dp4a({a}, {b}, {c})", "device/simd.h"),
    Form(r"dp2a\.(?P<op>lo|hi)\.(?P<t>[su]32)\.(?P=t)", "__dp2a_{op}({a}, {b}, {c})", "device/simd.h"),
    Form(rf"dp4a{_SIGNS}", "{detail}dot<{detail}{left}4, {detail}{right}4>({ua}, {ub}, 0, {uc})", "device/simd.h"),
    Form(rf"dp2a\.lo{_SIGNS}", "{detail}dot<{detail}{left}2, {detail}{right}4>({ua}, {ub}, 0, {uc})", "device/simd.h"),
    Form(rf"dp2a\.hi{_SIGNS}", "{detail}dot<{detail}{left}2, {detail}{right}4>({ua}, {ub}, 2, {uc})", "device/simd.h"),
    Form(rf"selp{_SELECTED}", "{uc} & 1 ? {ra} : {rb}"),
    Form(rf"slct{_SELECTED}\.s32", "{uc} >> 31 ? {rb} : {ra}"),
    Form(rf"slct{_SELECTED}\.f32", "{fc} >= 0 ? {ra} : {rb}"),
    Form(rf"slct\.ftz{_SELECTED}\.f32", "@ftz({fc}) >= 0 ? {ra} : {rb}"),
    Form(r"cvta(?:\.to)?\.(?:global|const)\.(?P<t>u64)", "{ra}"),
    # The low half of a generic address in shared or local memory is its offset there.
    Form(r"cvta\.to\.(?:shared(?:::cta)?|local)\.(?P<t>u32|u64)", "{ua}"),
    Form(r"cvta\.local\.(?P<t>u64)", "@local_address({ra}, 0)"),
    *(
        Form(rf"isspacep\.{space}", f"__is{name}(@address({{ra}}, 0))", "device/memory.h")
        for space, name in (("global", "Global"), ("shared(?:::cta)?", "Shared"), ("local", "Local"))
    ),
    Form(r"cvta\.shared(?:::cta)?\.(?P<t>u64)", "@shared_address({ra}, 0)"),
]
_FLOAT_FORMS = [
    *(
        form
        for type_, letter, fma in ((_FTZ + _SAT + _F32, "f", "fmaf"), (_F64, "d", "fma"))
        for form in (
            Form(
                rf"(?P<op>add|sub|mul)(?:{_MODE})?{type_}",
                f"__{letter}{{op}}_{{mode}}({{a}}, {{b}})",
                "numeric/rounding.h",
            ),
            Form(rf"div{_MODE}{type_}", f"__{letter}div_{{mode}}({{a}}, {{b}})", "numeric/rounding.h"),
            Form(rf"(?P<op>rcp|sqrt){_MODE}{type_}", f"__{letter}{{op}}_{{mode}}({{a}})", "numeric/rounding.h"),
            Form(rf"(?:fma|mad){_MODE}{type_}", f"__{fma}_{{mode}}({{a}}, {{b}}, {{c}})", "numeric/rounding.h"),
        )
    ),
    Form(rf"(?P<op>min|max){_FTZ}{_NAN}{_F32}", "@{op}imum{nan}({a}, {b})"),
    Form(
        rf"(?P<op>min|max){_FTZ}{_NAN}\.xorsign\.abs{_F32}",
        "__builtin_copysignf(@{op}imum{nan}(__builtin_fabsf({a}), __builtin_fabsf({b})), @get<float>({ra} ^ {rb}))",
    ),
    *(Form(rf"testp\.{name}\.(?P<t>f32|f64)", test) for name, test in _CLASSES.items()),
    Form(rf"(?P<op>min|max){_F64}", "__builtin_f{op}({a}, {b})"),
    Form(rf"abs{_FTZ}{_F32}", "__builtin_fabsf({a})"),
    Form(rf"abs{_F64}", "__builtin_fabs({a})"),
    Form(rf"neg{_FTZ}\.(?P<t>f32|f64)", "-{a}"),
    Form(rf"copysign{_F32}", "__builtin_copysignf({b}, {a})"),
    Form(rf"copysign{_F64}", "__builtin_copysign({b}, {a})"),
    Form(rf"(?P<op>ex2|rcp|rsqrt)\.approx\.ftz{_F32}", "@{op}_ftz({a})"),
    Form(rf"ex2\.approx{_F32}", "::exp2f({a})"),
    Form(rf"lg2\.approx{_FTZ}{_F32}", "::log2f({a})"),
    Form(rf"rcp\.approx{_F32}", "__frcp_rn({a})", "numeric/rounding.h"),
    Form(rf"rsqrt\.approx{_F32}", "1 / ::sqrtf({a})"),
    Form(rf"rsqrt\.approx{_F64}", "1 / ::sqrt({a})"),
    # These two read and write only the upper word.
    Form(rf"rcp\.approx(?P<ftz>\.ftz){_F64}", "@upper_word(1 / @upper_word({a}))"),
    Form(rf"rsqrt\.approx(?P<ftz>\.ftz){_F64}", "@upper_word(1 / ::sqrt(@upper_word({a})))"),
    Form(rf"sqrt\.approx{_FTZ}{_F32}", "::sqrtf({a})"),
    Form(rf"(?P<op>sin|cos|tanh)\.approx{_FTZ}{_F32}", "__{op}f({a})", "numeric/fast_math.h"),
    Form(rf"div\.approx{_FTZ}{_F32}", "__fdividef({a}, {b})", "numeric/fast_math.h"),
    Form(rf"div\.full{_FTZ}{_F32}", "__fdiv_rn({a}, {b})", "numeric/rounding.h"),
]
_SMALL_FLOAT_FORMS = [
    Form(rf"(?P<op>add|sub|mul)(?:\.rn)?{_FTZ}{_SMALL}", "__h{op}{two}_rn({a}, {b})"),
    Form(rf"(?P<op>add|sub|mul)(?:\.rn)?{_FTZ}\.sat{_SMALL}", "__h{op}{two}_sat({a}, {b})"),
    Form(rf"fma\.rn{_FTZ}{_SMALL}", "__hfma{two}({a}, {b}, {c})"),
    Form(rf"fma\.rn{_FTZ}\.(?P<op>sat|relu){_SMALL}", "__hfma{two}_{op}({a}, {b}, {c})"),
    Form(rf"(?P<op>min|max){_FTZ}{_NAN}{_SMALL}", "__h{op}{two}{nan}({a}, {b})"),
    Form(
        rf"(?P<op>min|max){_FTZ}{_NAN}\.xorsign\.abs{_SMALL}",
        "@with_signs(__h{op}{two}{nan}(__habs{two}({a}), __habs{two}({b})), {ra} ^ {rb})",
    ),
    Form(rf"(?P<op>neg|abs){_FTZ}{_SMALL}", "__h{op}{two}({a})"),
    Form(rf"ex2\.approx{_FTZ}{_SMALL}", "h{two}exp2({a})"),
    Form(rf"tanh\.approx{_SMALL}", "h{two}tanh({a})"),
]


def value_expression(program: Program, opcode: str, sources: list[str]) -> str:
    """The bits of the instruction's result."""
    form, fields = _look_up(opcode)
    type_ = fields.get("t", "u32")
    used = {name for _, name, _, _ in Formatter().parse(form.expression) if name and re.fullmatch("[urf]?[a-d]", name)}
    if len(sources) != len({name[-1] for name in used}):
        raise Untranslatable(opcode)
    flushed = flush(type_) * ("ftz" in fields)
    values = {name: _read(program, sources["abcd".index(name[-1])], name[:-1], type_, flushed) for name in used}
    expression = f"{flushed}({form.expression.format(**_spelled(fields), **values)})"
    program.headers.add(form.header)
    return f"@{'bits' if 'f16' in type_ else 'put'}({'@saturate' * ('sat' in fields)}({expression}))"


def _read(program: Program, text: str, kind: str, type_: str, flushed: str) -> str:
    if kind == "r":
        return program.value(text, type_)
    type_ = {"u": "u32", "f": "f32"}.get(kind, type_)
    return f"{flushed}(@get<{c_type(program, type_)}>({program.value(text, type_)}))"


def _spelled(fields: dict[str, str]) -> dict[str, str]:
    """The fields as C++ spells them."""
    return fields | {
        "mode": ROUNDINGS[fields.get("mode", "rn")],
        "symbol": _SYMBOLS.get(fields.get("op", ""), ""),
        "two": "2" * ("two" in fields),
        "nan": "_nan" * ("nan" in fields),
        "detail": "::hipify::detail::",
    }


@cache
def _look_up(opcode: str) -> tuple[Form, dict[str, str]]:
    stem, ordered = opcode.partition(".")[0], str(parsed(opcode))
    for form in (*_INTEGER_FORMS, *_FLOAT_FORMS, *_SMALL_FLOAT_FORMS):
        # The first test spares compiling most of the patterns.
        if stem in form.pattern and (found := re.fullmatch(form.pattern, ordered)):
            return form, {name: text for name, text in found.groupdict().items() if text}
    raise Untranslatable(opcode)
