"""Find code that has been taught AMD's 64 lanes already. Beside 32-lane intrinsics it would compute nonsense."""

import re
from collections.abc import Iterator

from hipify_build._findings import Finding
from hipify_build._translate.rules._warp import SYNC_INTRINSICS, once
from hipify_build._translate.source import Rule, Source

# A file that picks a width for AMD mentions at least one of these.
_SIGNS = b"""
    __HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __HIP_PLATFORM_NVIDIA__
    __AMDGCN__ __AMDGPU__ __GFX8__ __GFX9__ __gfx906__ __gfx908__ __gfx90a__ __gfx942__ __gfx950__ USE_ROCM USE_HIP
    WARP_SIZE WARPSIZE WAVE_SIZE WAVEFRONT_SIZE kWarpSize warp_size warpSize WarpSize
""".split()
_HARDWARE_WIDTH = b"""
    __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ __builtin_amdgcn_wavefrontsize __ballot64
    HIPCUB_WARP_THREADS HIPCUB_DEVICE_WARP_THREADS HIPCUB_HOST_WARP_THREADS
""".split()
_VENDOR_TEST = rb"(?<![A-Za-z])(?:HIP|ROCM|AMD(?!64)|GFX|gfx|CDNA|GCN)|__NVCC__"
_WIDTH_NAME = (
    rb"(?i:(?:warp|wave(?:front)?)_?(?:size|sz|width|lanes|threads)|(?:threads|lanes)_?per_?(?:warp|wave(?:front)?)"
    rb"|\b(?:warp|wavefront))\b"
)
# A macro, a variable, or a function's first return.
_BECOMES = rb"(?:[ \t]*[({]?|\s*=\s*\(?|\((?:void)?\)[^;{]{0,40}\{[^;{}]{0,200}\breturn\s)[ \t]*"
_WIDTH_IS_64 = _WIDTH_NAME + _BECOMES + rb"(64)[uUlL]*\b(?!\s*[*/])"
_REMEDY = (
    'but translated warps have 32 lanes; set warp = "native" for the files that rely on it, '
    "or give ROCm the same 32 lanes as CUDA"
)


def _report(source: Source, offset: int, what: str) -> None:
    if not source.options.native_warp and source.directives.is_live(offset):
        message = f"this code {what}, {_REMEDY}"
        source.findings.append(Finding("wave64-code", source.path, *source.position(offset), message, "error"))


def _check_file(source: Source) -> None:
    for start, end in _vendor_conditionals(source):
        # The name of a function that returns the width comes before the #if.
        for found in re.compile(_WIDTH_IS_64).finditer(source.code, max(0, start - 120), end):
            if found.start(1) > start:
                _report(source, found.start(1), "picks 64 lanes for ROCm")


def _vendor_conditionals(source: Source) -> Iterator[tuple[int, int]]:
    """Each outermost `#if` ... `#endif` with a test that tells AMD from NVIDIA."""
    depth, start, found_at = 0, 0, 0
    for line in source.directives.all:
        depth += line.name.startswith(b"if")
        if b"if" in line.name and not found_at and _tests_vendor(source, line.operand, line.end):
            start, found_at = line.start, depth
        if line.name == b"endif" and depth:
            if depth == found_at:
                yield start, line.end
                found_at = 0
            depth -= 1


def _tests_vendor(source: Source, start: int, end: int) -> bool:
    test = source.code[start:end].strip()
    is_include_guard = test.rstrip(b"_").endswith((b"_H", b"_HPP", b"_CUH"))
    return not is_include_guard and re.search(_VENDOR_TEST, test) is not None


def _sign(source: Source, start: int, end: int) -> None:
    once(source, _check_file)


def _hardware_width(source: Source, start: int, end: int) -> None:
    directive = source.directives.at(start)
    if not directive or (directive.name == b"define" and directive.operand != start):
        _report(source, start, f"takes the wavefront's width from {source.code[start:end].decode()}")


def _shuffle(source: Source, start: int, end: int) -> None:
    arguments = source.arguments(end) or []
    with_width = 4 if source.code.endswith(b"_sync", 0, end) else 3
    if len(arguments) == with_width and source.code[slice(*arguments[-1])].strip() == b"64":
        _report(source, start, "shuffles across 64 lanes")


RULES: dict[bytes, Rule] = {
    **dict.fromkeys(_SIGNS, _sign),
    **dict.fromkeys(_HARDWARE_WIDTH, _hardware_width),
    **{
        name: _shuffle
        for sync in SYNC_INTRINSICS
        if sync.startswith(b"__shfl")
        for name in (sync, sync.removesuffix(b"_sync"))
    },
}
