"""Report code that has been taught AMD's 64 lanes already. Beside 32-lane intrinsics it would compute nonsense."""

from hipify_build._base.words import spaced_words
from hipify_build._translate.lex.directives import Chain, Directive
from hipify_build._translate.lex.source import Edit, Source
from hipify_build._translate.rule import Rule
from hipify_build._translate.warp_kind import is_native
from hipify_build._translate.wave64_signs import HARDWARE_WIDTHS, choices_of_64

# A file that picks a width for AMD mentions at least one of these.
_SIGNS = b"""
    __HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __HIP_PLATFORM_NVIDIA__
    __AMDGCN__ __AMDGPU__ __GFX8__ __GFX9__ __gfx906__ __gfx908__ __gfx90a__ __gfx942__ __gfx950__ USE_ROCM USE_HIP
    WARP_SIZE WARPSIZE WAVE_SIZE WAVEFRONT_SIZE kWarpSize warp_size device_warp_size warpSize WarpSize coalesced_threads
    C10_WARP_SIZE WARP_SHFL WARP_SHFL_UP WARP_SHFL_DOWN WARP_SHFL_XOR WARP_BALLOT cuda_utils
    __shfl __shfl_up __shfl_down __shfl_xor __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync
""".split()
_MARK = "warp/warp_native.h"  # it refuses to compile beside warp_32.h, whichever file asks for that
_MOST_REPEATED = 200  # a file with more places marks the unit outright, which keeps the work linear
_KEPT = 'so this file keeps the hardware\'s warps; set warp = "native" for it and for the files that rely on it'
_CLASHES = (
    'so a unit that uses it with 32-lane warps will not compile; set warp = "native" for the files that rely on it, '
    "or give ROCm the same 32 lanes as CUDA"
)


def ending(source: Source, edits: list[Edit]) -> bytes:
    """Lines for the file's end, which mark the unit if a branch that picks 64 lanes has been compiled.

    They repeat the tests round each such place, since a line in the branch itself would shift the file's own.
    """
    nests = dict.fromkeys(_nest(source, tests, edits) for tests in source.once(_conditional_choices))
    return b"\n\n" + b"".join(nests) if nests else b""


def _conditional_choices(source: Source) -> list[list[Chain]]:
    """The tests round each, as `_check_file` finds them."""
    return []


def _nest(source: Source, tests: list[Chain], edits: list[Edit]) -> bytes:
    lines = [_translated(source, line, edits) for chain in tests for line in chain]
    return b"\n".join([*lines, b"#include <hipify/%b>" % _MARK.encode(), *[b"#endif"] * len(tests), b""])


def _translated(source: Source, line: Directive, edits: list[Edit]) -> bytes:
    text, position = b"", line.start
    for start, end, new in sorted(edit for edit in edits if line.start <= edit[0] and edit[1] <= line.end):
        if start >= position:
            text, position = text + source.code[position:start] + new, end
    return text + source.code[position : line.end].rstrip()


def _can_be_repeated(source: Source, chain: Chain) -> bool:
    """Not if the file changes the answer, as with an include guard. Blanking has spoilt a header's name."""
    names = {name for line in chain for name in spaced_words(source.code[line.operand : line.end]).split()}
    return names.isdisjoint({b"__has_include", *source.directives.macros_set_after(chain[0].start)})


def _check_file(source: Source) -> None:
    choices = source.once(choices_of_64)
    for choice in choices[:_MOST_REPEATED]:
        around = source.directives.branches_round(choice.offset)
        if len(choices) <= _MOST_REPEATED and (tests := [each for each in around if _can_be_repeated(source, each)]):
            source.once(_conditional_choices).append(tests)
        else:
            source.need(_MARK)
    if not source.options.native_warp:
        first_of_each = {choice.description: choice for choice in reversed(choices)}
        for offset, description, _ in first_of_each.values():
            source.report("wave64-code", offset, f"this code {description}, {_KEPT if is_native(source) else _CLASHES}")


def _sign(source: Source, start: int, end: int) -> None:
    source.once(_check_file)


RULES: dict[bytes, Rule] = dict.fromkeys((*_SIGNS, *HARDWARE_WIDTHS), _sign)
