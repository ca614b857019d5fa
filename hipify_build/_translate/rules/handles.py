"""The libraries' handles and enumerations where they meet ROCm's, and structs that a header declares ahead."""

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.declarations import declared_as, qualified_start
from hipify_build._translate.lex.source import Source
from hipify_build._translate.lex.tokens import token_after
from hipify_build._translate.rule import Rule
from hipify_build._vocabulary import bridges, cuda_names

_FROM_PYTORCH = {
    b"getCurrentCUDABlasHandle": b"cublasHandle_t",
    b"getCurrentCUDABlasLtHandle": b"cublasLtHandle_t",
    b"getCurrentCUDASolverDnHandle": b"cusolverDnHandle_t",
}
_ROCMS_OWN = (b"hipblas", b"HIPBLAS_", b"hipsolver", b"HIPSOLVER_")
_EXCHANGED = b"""
    cublasComputeType_t cublasDiagType_t cublasFillMode_t cublasGemmAlgo_t cublasOperation_t cublasSideMode_t
    cublasStatus_t cusolverEigMode_t cusolverEigRange_t cusolverEigType_t cusolverStatus_t
""".split()
_AMONG_TEMPLATE_PARAMETERS = deferred(rb"\btemplate\s*<(?:[^<>;{}()]*,)?\s*(?:const)?\Z")
_SWITCH = deferred(rb"\bswitch\s*\(")


def _switches(source: Source) -> list[tuple[int, int, int]]:
    """For each, the two brackets round its value, and the end of its body."""
    brackets = ((found.end() - 1, source.closing(found.end() - 1)) for found in _SWITCH.finditer(source.code))
    return [
        (opening, closing, source.closing(source.skip_space(closing + 1)) or closing)
        for opening, closing in brackets
        if closing and source.followed_by(closing + 1, b"{")
    ]


def _case(source: Source, start: int, end: int) -> None:
    """GCC cannot switch on a class that converts to two enumerations. A plus sign makes it a number."""
    if source.word_before(start) != b"case":
        return
    around = [each for each in source.once(_switches) if each[1] < start < each[2]]
    if around and source.is_first(_case, around[-1]):
        opening, closing, _ = around[-1]
        if b"=" not in source.code[opening:closing]:  # it declares no variable
            source.replace(opening + 1, opening + 1, b"+(")
            source.replace(closing, closing, b")")


def _template_parameter(source: Source, start: int, end: int) -> None:
    """Where the enumeration is a class, this names the enum inside it."""
    if _AMONG_TEMPLATE_PARAMETERS.search(source.before(start)):
        source.replace(start, start, b"hipify_")


def _sparse_context(source: Source, start: int, end: int) -> None:
    """hipSPARSE's handle points to void."""
    after = token_after(source, end)
    if source.word_before(start) == b"struct" and after in (b";", b"*"):
        source.replace(source.code.rfind(b"struct", 0, start), end, b"void" * (after == b"*"))
    elif after == b"*" or (after in (b",", b">") and source.before(start).endswith(b"<")):
        source.replace(start, end, b"void")


def _handle_of_pytorch(source: Source, start: int, end: int) -> None:
    """It gives ROCm's handle, which points to void."""
    closing = source.closing(source.skip_space(end)) if source.followed_by(end, b"(") else None
    if closing and not source.is_member(start) and not declared_as(source, start, end):
        handle, first = _FROM_PYTORCH[source.code[start:end]], qualified_start(source, start)
        source.replace(first, first, b"((%b)" % handle)
        source.replace(closing + 1, closing + 1, b")")
        source.need(bridges.names()[handle])


def _name_of_rocm(source: Source, start: int, end: int) -> None:
    """libraries/adapting.h then lets the two vendors' enumerations pass for each other."""
    if source.directives.is_live(start):
        source.define("HIPIFY_BESIDE_HIP", "1")


def _properties(source: Source, start: int, end: int) -> None:
    """From ROCm 6 the struct's name is a macro, so it must be defined by here."""
    if source.word_before(start) == b"struct" and token_after(source, end) == b";" and source.directives.is_live(start):
        source.need("runtime/api.h")


RULES: dict[bytes, Rule] = {
    **dict.fromkeys(_FROM_PYTORCH, _handle_of_pytorch),
    **{name: _name_of_rocm for name in cuda_names.counterparts() if name.startswith(_ROCMS_OWN)},
    **dict.fromkeys(_EXCHANGED, _template_parameter),
    **{name: _case for name in bridges.names() if name.startswith((b"CUBLAS_", b"CUSOLVER_"))},
    b"cusparseContext": _sparse_context,
    b"cudaDeviceProp": _properties,
}
