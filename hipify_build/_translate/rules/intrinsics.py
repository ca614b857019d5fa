"""Device intrinsics keep their names. A support header supplies what HIP lacks or computes differently."""

from hipify_build._translate.lex.declarations import declared_as
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule, provided_by

_MODES = ("rn", "rz", "rd", "ru")
_ATOMICS = ("Add", "Sub", "Exch", "Min", "Max", "Inc", "Dec", "CAS", "And", "Or", "Xor")


def _simd_names() -> list[str]:
    tests = ("eq", "ne", "ges", "geu", "gts", "gtu", "les", "leu", "lts", "ltu")
    stems = [f"{kind}{test}" for kind in ("cmp", "set") for test in tests]
    stems += ["abs", "absss", "neg", "negss", "add", "sub", "addss", "addus", "subss", "subus", "haddu"]
    stems += [stem + sign for stem in ("avg", "absdiff", "max", "min", "sad") for sign in "su"]
    names = [f"__v{stem}{lanes}" for stem in stems for lanes in "24"]
    for op in ("max", "min"):
        types = ("s32", "u32", "s16x2", "u16x2")
        names += [f"__vi{stem}_{type_}" for stem in (f"{op}3", f"add{op}", f"b{op}") for type_ in types]
        names += [f"__vi{stem}_{type_}_relu" for stem in (op, f"{op}3", f"add{op}") for type_ in ("s32", "s16x2")]
    return [*names, "__dp4a", "__dp2a_lo", "__dp2a_hi"]


def _ordered_atomic_names() -> list[str]:
    changes = [kind + op for kind in ("", "fetch_") for op in ("add", "sub", "and", "or", "xor", "min", "max")]
    accesses = [op + form for op in ("load", "store", "exchange", "compare_exchange") for form in ("", "_n")]
    return [
        *(f"__nv_atomic_{stem}" for stem in (*changes, *accesses, "thread_fence")),
        *(f"__NV_ATOMIC_{order}" for order in ("RELAXED", "CONSUME", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST")),
        *(f"__NV_THREAD_SCOPE_{scope}" for scope in ("THREAD", "BLOCK", "CLUSTER", "DEVICE", "SYSTEM")),
    ]


def _rounding_names() -> list[str]:
    arithmetic = [width + op for width in "fd" for op in ("add", "sub", "mul", "div", "rcp", "sqrt")]
    arithmetic += ["fma", "fmaf", "fmaf_ieee", "fadd2", "fmul2", "ffma2"]
    conversions = ("double2float", "int2float", "uint2float", "ll2float", "ull2float", "ll2double", "ull2double")
    return [
        *(f"__{stem}_{mode}" for stem in arithmetic for mode in _MODES),
        *(f"__{stem}_{mode}" for stem in conversions for mode in _MODES[1:]),
        *("__uint2double_rn", "__frsqrt_rn", "__saturatef", "__tanhf", "__fdividef"),
    ]


NAMES_BY_HEADER = {
    "device/atomics.h": [f"atomic{op}{scope}" for op in _ATOMICS for scope in ("", "_block", "_system")],
    "device/control.h": ["__trap", "__brkpt", "__nanosleep"],
    "device/integer.h": [
        *("__popc", "__popcll", "__ffs", "__ffsll", "__fns", "__umul24", "__hadd", "__rhadd", "__uhadd", "__urhadd"),
        *("__nv_bswap16", "__nv_bswap32", "__nv_bswap64"),
    ],
    "device/memory.h": [
        *("__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv", "__stwb", "__stcg", "__stcs", "__stwt"),
        *("__isGlobal", "__isShared", "__isLocal", "__isConstant", "__isGridConstant"),
        *(f"__cvta_{way}" for space in ("global", "shared") for way in (f"generic_to_{space}", f"{space}_to_generic")),
    ],
    "device/ordered_atomics.h": _ordered_atomic_names(),
    "numeric/conversions.h": [
        f"__{real}2{word}_{mode}"
        for real in ("float", "double")
        for word in ("int", "uint", "ll", "ull")
        for mode in _MODES
    ],
    "numeric/rounding.h": _rounding_names(),
    "device/simd.h": _simd_names(),
}


def _named_extreme(source: Source, start: int, end: int) -> None:
    if source.followed_by(end, b"(") and not source.is_member(start):
        source.need("numeric/named_minmax.h")


def _bessel(source: Source, start: int, end: int) -> None:
    if source.followed_by(end, b"(") and not source.is_member(start) and not declared_as(source, start, end):
        source.need("numeric/bessel.h")


RULES: dict[bytes, Rule] = {
    **dict.fromkeys((b"umin", b"umax", b"llmin", b"llmax", b"ullmin", b"ullmax"), _named_extreme),
    **dict.fromkeys((b"jn", b"jnf"), _bessel),
}
for _header, _names in NAMES_BY_HEADER.items():
    RULES |= dict.fromkeys(map(str.encode, _names), provided_by(_header))
