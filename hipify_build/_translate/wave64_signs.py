"""The places where a file has been taught AMD's 64 lanes already."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hipify_build._translate.lex.if_expressions import evaluate
from hipify_build._translate.lex.source import Source

HARDWARE_WIDTHS = b"""
    __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ __builtin_amdgcn_wavefrontsize __ballot64
    HIPCUB_WARP_THREADS HIPCUB_DEVICE_WARP_THREADS HIPCUB_HOST_WARP_THREADS
""".split()
_LIBRARY_QUERIES = (b"rocprim::warp_size", b"rocprim::device_warp_size")
# PyTorch launches these itself, in blocks shaped by the hardware's width.
TORCH_KERNELS = frozenset(
    f"ATen/native/cuda/{name}.cuh"
    for name in ["Reduce", "Normalization", "PersistentSoftmax", "SortUtils", "SortingRadixSelect", "TensorModeKernel"]
)
_VENDOR_TEST = rb"(?<![A-Za-z])(?:HIP|ROCM|AMD(?!64)|GFX|gfx|CDNA|GCN)|__NVCC__"
_SET_BY_THE_BUILD = rb"\b(?:__(?:HIP|AMD|GFX|gfx|NVCC)|USE_ROCM\b)"
_WIDTH_NAME = (
    rb"(?i:(?:warp|wave(?:front)?)_?(?:size|sz|width|lanes|threads)|(?:threads|lanes)_?per_?(?:warp|wave(?:front)?)"
    rb"|\b(?:warp|wavefront))\b"
)
# A macro, a variable, or a function's first return.
_BECOMES = rb"(?:[ \t]*+[({]?|\s*+=\s*+\(?|\((?:void)?\)[^;{]{0,40}\{[^;{}]{0,200}\breturn\s)[ \t]*+"
_WIDTH_IS_64 = _WIDTH_NAME + _BECOMES + rb"(64)[uUlL]*\b(?!\s*[*/])"
_LONGEST_SIGNATURE = 120


class Choice(NamedTuple):
    offset: int
    description: str
    is_certain: bool = True  # false where it hangs on a macro of the project's


def choices_of_64(source: Source) -> list[Choice]:
    signs = (_constants, _hardware_widths, _wide_shuffles, _hips_groups, _torchs_kernels)
    found = [choice for sign in signs for choice in sign(source)]
    return [choice for choice in found if source.directives.is_live(choice.offset)]


def _constants(source: Source) -> Iterator[Choice]:
    for start, end, test in _vendor_conditionals(source):
        # The name of a function that returns the width comes before the #if.
        for found in re.compile(_WIDTH_IS_64).finditer(source.code, max(0, start - _LONGEST_SIGNATURE), end):
            if found.start(1) > start:
                yield Choice(found.start(1), "picks 64 lanes for ROCm", _is_up_to_the_build(source, test))


def _is_up_to_the_build(source: Source, test: bytes) -> bool:
    """False if a macro of the project's has a say, as in `defined(MY_USE_HIP) && defined(__GFX9__)`."""
    builds = dict.fromkeys(re.findall(_SET_BY_THE_BUILD + rb"\w*", test), 1)
    return bool(builds) and evaluate(test, {**builds, **source.directives.known_macros}) is not None


def _vendor_conditionals(source: Source) -> Iterator[tuple[int, int, bytes]]:
    """The span of each outermost `#if` ... `#endif` with a test that tells AMD from NVIDIA, and that test."""
    depth, start, found_at, test = 0, 0, 0, b""
    for line in source.directives.all:
        depth += line.name.startswith(b"if")
        if b"if" in line.name and not found_at and _tests_vendor(test := source.code[line.operand : line.end]):
            start, found_at = line.start, depth
        if line.name == b"endif" and depth:
            if depth == found_at:
                yield start, line.end, test
                found_at = 0
            depth -= 1


def _tests_vendor(test: bytes) -> bool:
    is_include_guard = test.strip().rstrip(b"_").endswith((b"_H", b"_HPP", b"_CUH"))
    return not is_include_guard and re.search(_VENDOR_TEST, test) is not None


def _hardware_widths(source: Source) -> Iterator[Choice]:
    for name in (*HARDWARE_WIDTHS, *_LIBRARY_QUERIES):
        if name not in source.code or name in source.directives.defined_here:
            continue
        for found in re.finditer(rb"\b" + name + rb"\b", source.code):
            directive = source.directives.at(found.start())
            if not directive or directive.name == b"define":
                yield Choice(found.start(), f"takes the wavefront's width from {name.decode()}")


def _wide_shuffles(source: Source) -> Iterator[Choice]:
    for found in re.finditer(rb"__shfl(?:_up|_down|_xor)?(_sync)?\b", source.code):
        arguments = source.arguments(found.end()) or []
        if len(arguments) == (4 if found[1] else 3) and source.code[slice(*arguments[-1])].strip() == b"64":
            yield Choice(found.start(), "shuffles across 64 lanes")


def _hips_groups(source: Source) -> Iterator[Choice]:
    if (offset := source.code.find(b"coalesced_threads")) >= 0 and uses_hips_groups(source):
        yield Choice(offset, "coalesces a whole wavefront through HIP's own cooperative groups")


def _torchs_kernels(source: Source) -> Iterator[Choice]:
    for include in source.directives.includes:
        if include.name in TORCH_KERNELS:
            yield Choice(include.start, f"includes {include.name}, whose kernels span the wavefront")


def uses_hips_groups(source: Source) -> bool:
    includes = source.directives.includes
    return any(
        each.name == "hip/hip_cooperative_groups.h" and source.directives.is_live(each.start) for each in includes
    )
