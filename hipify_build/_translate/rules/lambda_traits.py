"""nvcc's traits of extended lambdas. clang has nothing like them, nor the limits that they guard against."""

from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule
from hipify_build._translate.warp_kind import report_missing

_TRAITS = (
    b"__nv_is_extended_device_lambda_closure_type",
    b"__nv_is_extended_host_device_lambda_closure_type",
    b"__nv_is_extended_device_lambda_with_preserved_return_type",
)
_LONGEST_ASSERTION = 2000


def _trait(source: Source, start: int, end: int) -> None:
    """An assertion gets the answer that it wants. Any other use may choose between the host and the device."""
    if source.code[start:end] in source.directives.defined_here:
        return
    assertion = source.code.rfind(b"static_assert", max(0, start - _LONGEST_ASSERTION), start)
    is_asserted = assertion >= 0 and (source.closing(source.skip_space(assertion + len(b"static_assert"))) or 0) > start
    if is_asserted and (closing := source.closing(source.skip_space(end))):
        source.replace(start, closing + 1, b"false" if source.before(start).endswith(b"!") else b"true")
    else:
        report_missing(source, start, f"{source.code[start:end].decode()} can be used only in static_assert on ROCm")


RULES: dict[bytes, Rule] = dict.fromkeys(_TRAITS, _trait)
