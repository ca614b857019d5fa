"""Warp intrinsics get names of their own, since HIP's span the whole wavefront and a macro would reach other files."""

from hipify_build._translate.rules._warp import SYNC_INTRINSICS, need_warp_header
from hipify_build._translate.source import Rule, Source

# HIP has these, with the meaning that native warps want.
_WAVEFRONT_WIDE = b"""
    __shfl __shfl_up __shfl_down __shfl_xor __ballot __lane_id __lanemask_eq __lanemask_lt __lanemask_gt
""".split()


def _intrinsic(source: Source, start: int, end: int) -> None:
    prefix = b"hipify_native_" if source.options.native_warp else b"hipify_"
    source.replace(start, end, prefix + source.code[start + 2 : end])
    need_warp_header(source)


def _wavefront_wide(source: Source, start: int, end: int) -> None:
    if source.options.native_warp:
        need_warp_header(source)
    else:
        _intrinsic(source, start, end)


def _vote(source: Source, start: int, end: int) -> None:
    """Standard libraries use `__any` and `__all` for things of their own."""
    if source.followed_by(end, b"(") and not source.is_member(start):
        _wavefront_wide(source, start, end)


def _coalesced(source: Source, start: int, end: int) -> None:
    need_warp_header(source)
    if source.options.native_warp:
        source.replace(start, end, b"hipify_native_" + source.code[start:end])


RULES: dict[bytes, Rule] = {
    **dict.fromkeys((*SYNC_INTRINSICS, b"__activemask"), _intrinsic),
    **dict.fromkeys(_WAVEFRONT_WIDE, _wavefront_wide),
    **dict.fromkeys((b"__any", b"__all"), _vote),
    **dict.fromkeys((b"coalesced_threads", b"coalesced_group"), _coalesced),
}
