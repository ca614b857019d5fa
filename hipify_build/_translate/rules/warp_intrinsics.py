"""Warp intrinsics get names of their own, since HIP's span the whole wavefront and a macro would reach other files."""

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule
from hipify_build._translate.warp_kind import SYNC_INTRINSICS, is_native, need_warp_header_at, report_missing
from hipify_build._translate.wave64_signs import uses_hips_groups

# HIP has these, with the meaning that native warps want.
_WAVEFRONT_WIDE = b"""
    __shfl __shfl_up __shfl_down __shfl_xor __ballot __lane_id __lanemask_eq __lanemask_lt __lanemask_gt
""".split()
_FRAGMENTS = b"__ __shfl_ __shfl_up_ __shfl_down_ __shfl_xor_ __reduce_ __match_".split()
_PASTED_TO_SYNC = deferred(rb"(?:\s*##\s*\w++){0,4}?\s*##\s*_?sync\b")
_CLASS_LIKE_A_VOTE = deferred(rb"\b(?:struct|class)\s++(?:\w++\s++)?(__any|__all)\b")
_NOT_IN_GROUPS = b"cluster_group this_cluster multi_grid_group this_multi_grid".split()


def _intrinsic(source: Source, start: int, end: int) -> None:
    prefix = b"hipify_native_" if is_native(source) else b"hipify_"
    source.replace(start, end, prefix + source.code[start + 2 : end])
    need_warp_header_at(source, start)


def _wavefront_wide(source: Source, start: int, end: int) -> None:
    if is_native(source) and not _PASTED_TO_SYNC.match(source.code, end):
        need_warp_header_at(source, start)
    else:
        _intrinsic(source, start, end)


def _fragment(source: Source, start: int, end: int) -> None:
    """The start of a name that a macro pastes together. Each intrinsic is renamed by its start alone."""
    is_telling = source.code[start:end] != b"__" and source.followed_by(end, b"##")
    if is_telling or _PASTED_TO_SYNC.match(source.code, end):
        _intrinsic(source, start, end)


def _vote(source: Source, start: int, end: int) -> None:
    """Standard libraries use `__any` and `__all` for things of their own."""
    is_class = source.code[start:end] in source.once(_classes_named_like_votes)
    if source.followed_by(end, b"(") and not source.is_member(start) and not is_class:
        _wavefront_wide(source, start, end)


def _classes_named_like_votes(source: Source) -> set[bytes]:
    return set(_CLASS_LIKE_A_VOTE.findall(source.code))


def _coalesced(source: Source, start: int, end: int) -> None:
    need_warp_header_at(source, start)
    if is_native(source) and not source.once(uses_hips_groups):
        source.replace(start, end, b"hipify_native_" + source.code[start:end])


def _missing_from_groups(source: Source, start: int, end: int) -> None:
    is_cudas = source.before(start).endswith((b"cg::", b"cooperative_groups::")) or source.once(_opens_groups)
    if is_cudas and not source.once(uses_hips_groups):
        report_missing(source, start, f"cooperative_groups::{source.code[start:end].decode()} is not provided on ROCm")


def _opens_groups(source: Source) -> bool:
    return b"using namespace cooperative_groups" in source.code


RULES: dict[bytes, Rule] = {
    **dict.fromkeys((*SYNC_INTRINSICS, b"__activemask"), _intrinsic),
    **dict.fromkeys(_WAVEFRONT_WIDE, _wavefront_wide),
    **dict.fromkeys(_FRAGMENTS, _fragment),
    **dict.fromkeys((b"__any", b"__all"), _vote),
    **dict.fromkeys((b"coalesced_threads", b"coalesced_group"), _coalesced),
    **dict.fromkeys(_NOT_IN_GROUPS, _missing_from_groups),
}
