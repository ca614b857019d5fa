"""PTX's `cvt` as a C++ statement. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx.opcodes import C_TYPES, ROUNDINGS, c_type, numbers, parsed
from hipify_build._translate.ptx.program import Program, Untranslatable

_DETAIL = "::hipify::detail::"
_INTEGER = re.compile(r"[su](?:8|16|32|64)")
_PACKED = re.compile(r"([su])(2|4|8|16)")
_FLOATS = ("f16", "bf16", "f32", "f64")
_FP8 = {"e4m3": "__NV_E4M3", "e5m2": "__NV_E5M2"}
_PAIRS = [("f16x2", "f32"), ("bf16x2", "f32")]
_PAIRS += [(f"{fp8}x2", other) for fp8 in _FP8 for other in ("f32", "f16x2")] + [("f16x2", f"{fp8}x2") for fp8 in _FP8]
_LARGEST = {"f16": 0x477FE000, "bf16": 0x7F7F0000, "tf32": 0x7F7FE000}  # as bits of a float
_TO_WHOLE = {f"{name}i": mode for name, mode in ROUNDINGS.items()}
_MODIFIERS = {*ROUNDINGS, *_TO_WHOLE, "ftz", "sat", "relu", "satfinite"}


def convert(program: Program, opcode: str, arguments: list[str]) -> str:
    _, modifiers, types = parsed(opcode)
    words, sources = {*modifiers}, arguments[1:]
    if "pack" in words:
        bits = _pack(program, opcode, sources)
    elif _is_known(words, types, len(sources)):
        to, source = (type_.removesuffix("x2") for type_ in types)
        values = [value for text in reversed(sources) for value in _read(program, text, types[1], words)]
        lanes = (_converted(program, value, to, source, words) for value in values)
        bits = " | ".join(f"{lane} << {index * (8 if to in _FP8 else 16)}" for index, lane in enumerate(lanes))
    else:
        raise Untranslatable(opcode)
    return f"{program.register(arguments[0])} = {bits};"


def _is_known(words: set[str], types: list[str], sources: int) -> bool:
    if types == ["tf32", "f32"]:
        return words - {"satfinite"} == {"rna"} and sources == 1
    if tuple(types) in _PAIRS:
        return words <= {"rn", "rz", "relu", "satfinite"} and sources == 1 + (types[1] == "f32")
    are_scalars = len(types) == 2 and all(type_ in _FLOATS or _INTEGER.fullmatch(type_) for type_ in types)
    return are_scalars and words <= _MODIFIERS and sources == 1


def _read(program: Program, text: str, type_: str, words: set[str]) -> list[str]:
    if not (kind := _FP8.get(type_[:4])):
        return numbers(program, text, type_, "ftz" in words and type_ == "f32")
    program.headers.add("numeric/fp8.h")
    return [f"::hipify::fp8::decode({program.unsigned(text)} >> {shift}, {kind})" for shift in (0, 8)]


def _converted(program: Program, value: str, to: str, source: str, words: set[str]) -> str:
    """The bits of one result."""
    mode = _DETAIL + next((mode for word, mode in (ROUNDINGS | _TO_WHOLE).items() if word in words), "rn")
    if _INTEGER.fullmatch(to):
        if not _INTEGER.fullmatch(source):
            return f"@put({_DETAIL}to_integer<{C_TYPES[to]}>({value}, {mode}))"
        if "sat" not in words or to == source:
            return f"@put(static_cast<{C_TYPES[to]}>({value}))"
        return f"@put(@clamp<{C_TYPES[to]}>({f'@min({value}, ~0ull >> 1)' if source == 'u64' else value}))"
    # Rounding keeps the order of numbers, so each limit may be applied before it.
    if not words.isdisjoint(_TO_WHOLE) and source in _FLOATS:
        value = f"{_DETAIL}whole({value}, {mode})"
    if "sat" in words:
        value = f"@saturate({value})"
    if "relu" in words:
        value = f"@relu({value})"
    if "satfinite" in words and to in _LARGEST:
        value = f"@within({value}, @get<float>({_LARGEST[to]:#x}))"
    return _rounded(program, value, to, source, mode, "ftz" in words and to == "f32")


def _rounded(program: Program, value: str, to: str, source: str, mode: str, flushed: bool) -> str:
    if to in _FP8:
        program.headers.add("numeric/fp8.h")
        return f"@put(__nv_cvt_float_to_fp8({value}, __NV_SATFINITE, {_FP8[to]}))"
    if to == "tf32":
        return f"@put(@round_to_tf32({value}))"
    if "f16" in to:
        function = "from_integer" if _INTEGER.fullmatch(source) else "convert"
        return f"@bits({_DETAIL}{function}<{c_type(program, to)}>({value}, {mode}))"
    if mode.endswith("rn"):
        number = f"static_cast<{C_TYPES[to]}>({value})"
    else:
        wide = C_TYPES["f64" if source in _FLOATS else f"{source[0]}64"]
        number = f"@get<{C_TYPES[to]}>({_DETAIL}narrow<{_DETAIL}binary{to[1:]}>(static_cast<{wide}>({value}), {mode}))"
    return f"@put({'@ftz' * flushed}({number}))"


def _pack(program: Program, opcode: str, sources: list[str]) -> str:
    """Two saturated integers, below the low bits of a third."""
    _, modifiers, types = parsed(opcode)
    found = _PACKED.fullmatch(types[0]) if types and modifiers == ["pack", "sat"] else None
    has_rest = bool(found and found[2] != "16")
    if not found or types[1:] != ["s32"] + ["b32"] * has_rest or len(sources) != 2 + has_rest:
        raise Untranslatable(opcode)
    high, low, rest = map(program.unsigned, [*sources, "0"][:3])
    return f"@pack({found[2]}, {found[1] == 's':d}, {high}, {low}, {rest})"
