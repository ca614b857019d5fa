"""`nvcuda::wmma` is supplied by hipify/matrix/wmma.h. This rule covers what a header cannot see."""

from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule, is_first_live
from hipify_build._translate.warp_kind import is_native, need_warp_header, report_missing


def _product(source: Source, start: int, end: int) -> None:
    if not is_first_live(source, _product, start) or b"rocwmma" in source.code:
        return
    if is_native(source):
        report_missing(source, start, 'nvcuda::wmma needs warps of 32 lanes, not warp = "native"')
    else:
        need_warp_header(source)


RULES: dict[bytes, Rule] = {b"mma_sync": _product}
