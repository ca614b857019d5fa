"""Names that compile on ROCm, but not to the same effect."""

from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule, is_first_live


def _launch_bounds(source: Source, start: int, end: int) -> None:
    """HIP gives a second argument another meaning. A macro's `...` may hold one too."""
    arguments = [source.code[slice(*span)] for span in source.arguments(end) or ()]
    has_more = len(arguments) > 1 or any(b"__VA_ARGS__" in each for each in arguments)
    if has_more and source.word_before(start) != b"define" and not source.directives.is_rocm_only(start):
        source.replace(start, end, b"HIPIFY_LAUNCH_BOUNDS")
        source.need("runtime/api.h")


def _fp8(source: Source, start: int, end: int) -> None:
    if is_first_live(source, _fp8, start):
        message = (
            f"{source.code[start:end].decode()} is NVIDIA's format; gfx942's native fp8 (FNUZ) "
            "has another bias and range, so convert what you hand to its libraries"
        )
        source.report("fp8-format", start, message)


_FP8_NAMES = [
    *(b"__nv_fp8%b_%b" % (width, form) for width in (b"", b"x2", b"x4") for form in (b"e4m3", b"e5m2")),
    *(prefix + form for prefix in (b"__NV_", b"CUDA_R_8F_") for form in (b"E4M3", b"E5M2")),
]

RULES: dict[bytes, Rule] = {
    **dict.fromkeys(_FP8_NAMES, _fp8),
    b"__launch_bounds__": _launch_bounds,
}
