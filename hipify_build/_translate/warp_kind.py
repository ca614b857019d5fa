"""What the rules about warps share."""

import re

from hipify_build._base.suffixes import is_host_unit
from hipify_build._translate.conditionals import is_unconditional
from hipify_build._translate.lex.source import Source
from hipify_build._translate.wave64_signs import choices_of_64

# Each takes a mask first.
SYNC_INTRINSICS = b"""
    __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync __all_sync __uni_sync
    __match_any_sync __match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync
    __reduce_and_sync __reduce_or_sync __reduce_xor_sync __syncwarp
""".split()

# The words that can come before an expression. Any other word before a name declares it.
EXPRESSION_KEYWORDS = frozenset(
    b"return else case do throw sizeof co_return co_yield co_await and or not xor bitand bitor compl not_eq".split()
)


def is_native(source: Source) -> bool:
    """Whether a warp is a whole wavefront in this file."""
    return source.options.native_warp or source.once(_has_own_port)


def _has_own_port(source: Source) -> bool:
    """It picks 64 lanes for ROCm, and ROCm's branches hold none of the intrinsics that assume 32."""
    choices = source.once(choices_of_64)
    if not choices or not all(choice.is_certain for choice in choices):
        return False
    if source.options.hides_hip and not any(is_unconditional(source, choice.offset) for choice in choices):
        return False  # its port is not in use
    cuda_only = b"|".join(name for name in (*SYNC_INTRINSICS, b"__activemask") if name != b"__syncwarp")
    return not any(source.directives.is_live(found.start()) for found in re.finditer(cuda_only, source.code))


def need_warp_header(source: Source) -> None:
    """Each header also marks the unit, and the two refuse to compile together."""
    source.need("warp/warp_native.h" if is_native(source) else "warp/warp_32.h")


def need_warp_header_at(source: Source, offset: int) -> None:
    """A use in a branch for NVIDIA must not mark the unit. A host file's dead branch lives if hipcc compiles it."""
    if source.directives.is_live(offset) or is_host_unit(source.path):
        need_warp_header(source)


def report_missing(source: Source, offset: int, problem: str) -> None:
    source.report("unsupported-api", offset, f"{problem}; guard it with #ifndef USE_ROCM, or exclude the file")


def follows_a_type(source: Source, offset: int) -> bool:
    """Whether the name at `offset` is being declared."""
    word = source.word_before(offset)
    if not word or word in EXPRESSION_KEYWORDS:
        return False
    word_start = source.code.rfind(word, 0, offset)
    directive = source.directives.at(word_start)
    # The word may end a directive on the line above, or be the name of the macro whose body this is.
    return not directive or (offset < directive.end and word_start != directive.operand)
