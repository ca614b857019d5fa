"""Report the parts of libcu++ that our headers for it leave out."""

from hipify_build._translate.lex.functions import device_function_at
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule
from hipify_build._translate.warp_kind import report_missing
from hipify_build._vocabulary.libcu import EXTRA

_FUNCTIONS = b"""
    barrier_arrive_tx barrier_expect_tx memcpy_async_tx for_each_canceled_block get_device_address ilog2 ilog10
    proclaim_copyable_arguments fence_proxy_async_shared_cta cp_async_bulk_global_to_shared
    cp_async_bulk_shared_to_global cp_async_bulk_commit_group cp_async_bulk_wait_group_read
""".split()
_DEADLINES = b"try_wait_until try_wait_parity_until try_acquire_until consumer_wait_until".split()


def _uses_libcu(source: Source) -> bool:
    """Ours, that is. A file of real libcu++ names its internal headers."""
    names = [include.name for include in source.directives.includes if include.name.startswith("cuda/")]
    return bool(names) and source.options.libcu != "nvidias" and not any("/__" in name for name in names)


def _function(source: Source, start: int, end: int) -> None:
    if source.before(start).endswith((b"cuda::", b"device::", b"experimental::", b"cde::")) and source.once(
        _uses_libcu
    ):
        report_missing(source, start, f"libcu++'s {source.code[start:end].decode()} is not provided on ROCm ({EXTRA})")


def _in_device_code(source: Source, start: int) -> bool:
    return source.once(_uses_libcu) and device_function_at(source, start) is not None


def _deadline(source: Source, start: int, end: int) -> None:
    if source.is_member(start) and _in_device_code(source, start):
        report_missing(source, start, "libcu++'s waits take a duration on ROCm, but no deadline")


def _clock(source: Source, start: int, end: int) -> None:
    if source.followed_by(end, b"::now") and _in_device_code(source, start):
        report_missing(source, start, "libcu++'s clocks cannot be read in device code on ROCm")


RULES: dict[bytes, Rule] = {
    **dict.fromkeys(_FUNCTIONS, _function),
    **dict.fromkeys(_DEADLINES, _deadline),
    **dict.fromkeys((b"system_clock", b"high_resolution_clock"), _clock),
}
