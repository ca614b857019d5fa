"""Calls and constants of the runtime, the driver and the libraries that need more than a new name."""

import re
from zlib import crc32

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.declarations import declared_as, qualified_start
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule, provided_by
from hipify_build._vocabulary import bridges, cuda_names

_OVERLOADED = b"""
    cudaEventCreate cudaFuncSetCacheConfig cudaFuncSetSharedMemConfig cudaGraphAddDependencies cudaGraphAddNode
    cudaGraphExecUpdate cudaGraphGetEdges cudaGraphInstantiate cudaGraphInstantiateWithFlags
    cudaGraphNodeGetDependencies cudaGraphNodeGetDependentNodes cudaGraphRemoveDependencies cudaHostGetDevicePointer
    cudaLaunchCooperativeKernel cudaLaunchKernel cudaMemAdvise cudaMemPrefetchAsync
    cudaStreamGetCaptureInfo cudaStreamUpdateCaptureDependencies cudaStreamWaitEvent
""".split()
# The driver's functions that have forms from several releases of CUDA, beside the one that runtime/driver.h declares.
_DRIVER_OVERLOADED = b"""
    cuGraphAddDependencies cuGraphAddNode cuGraphGetEdges cuGraphNodeGetDependencies cuGraphNodeGetDependentNodes
    cuGraphRemoveDependencies cuStreamGetCaptureInfo cuStreamUpdateCaptureDependencies
""".split()
_MEMBERS = {
    b"requestedHandleTypes": b"requestedHandleType",
    b"hErrNode_out": b"errNode_out",
    b"hUploadStream": b"uploadStream",
}
_HOST_MATH = b"rsqrt rcbrt sinpi cospi sincospi erfcx erfinv erfcinv normcdf normcdfinv".split()
_IMPLIED_BY_THRUST = deferred(rb"::(?:make_)?(copy|sequence|tabulate|constant_iterator|discard_iterator)(?:_if|_n)?\b")
_STATUS_PREFIXES = (b"NVRTC_ERROR_", b"CUDNN_STATUS_", b"CURAND_STATUS_")
_STATUSES_NEVER_RETURNED = [name for name in cuda_names.unsupported() if name.startswith(_STATUS_PREFIXES)]


def _call_renamed_to(name: bytes, header: str) -> Rule:
    def rule(source: Source, start: int, end: int) -> None:
        if source.followed_by(end, b"(") and not source.is_member(start) and not declared_as(source, start, end):
            source.replace(start, end, name)
            source.need(header)

    return rule


def _status_never_returned(source: Source, start: int, end: int) -> None:
    """Give the code a number that no HIP status has, so that it can still be tested for."""
    name, before = source.code[start:end], source.before(start)
    if name in source.directives.defined_here:
        return
    source.define(name.decode(), str(0x10000 + crc32(name) % 0x7000000))
    if before.endswith(b"return") or (before.endswith(b"=") and not before.endswith((b"==", b"!="))):
        source.report("unsupported-api", start, f"HIP has no status {name.decode()}; use one that both vendors have")


def _versioned_synonym(source: Source, start: int, end: int) -> None:
    name = cuda_names.bridged_synonyms()[source.code[start:end]]
    source.replace(start, end, name)
    source.need(bridges.names()[name])


def _calling_convention(source: Source, start: int, end: int) -> None:
    source.define(source.code[start:end].decode(), "")


def _pinned_allocation(source: Source, start: int, end: int) -> None:
    """C has no default arguments, and HIP's function takes flags."""
    if source.path.endswith(".c") and len(arguments := source.arguments(end) or []) == 2:
        source.replace(arguments[1][1], arguments[1][1], b", 0")


def _has_cuda_error_variable(source: Source) -> bool:
    """Or an enumerator of that name."""
    return any(declared_as(source, *each.span()) == "variable" for each in re.finditer(rb"\bcudaError\b", source.code))


def _type_or_variable(source: Source, start: int, end: int) -> None:
    """`cudaError_t cudaError` is a common declaration, and `hipError_t hipError_t` would hide the type."""
    after = source.skip_space(end)
    is_type = source.word_before(start) == b"enum" or source.code[after : after + 1].isalpha()
    is_owned = source.is_member(start) or qualified_start(source, start) < start - len(b"::")
    if is_owned or (source.once(_has_cuda_error_variable) and not is_type):
        source.replace(start, end, b"cudaError")


def _has_device_code(source: Source) -> bool:
    return b"__device__" in source.code or b"__global__" in source.code


def _error_text(source: Source, start: int, end: int) -> None:
    if source.once(_has_device_code):
        source.need("runtime/device_errors.h")


def _respelled_member(source: Source, start: int, end: int) -> None:
    if source.is_member(start):
        source.replace(start, end, _MEMBERS[source.code[start:end]])


def _namespace_cuda(source: Source, start: int, end: int) -> None:
    if source.before(start).endswith((b"thrust::", b"thrust::system::")):
        source.replace(start, end, b"hip")
    elif source.code.startswith((b"::std::", b"::std;"), end):
        source.need("libraries/libcu.h")


def _implied_thrust_header(source: Source, start: int, end: int) -> None:
    if used := _IMPLIED_BY_THRUST.match(source.code, end):
        header = f"/{used[1].decode()}.h"
        includes = source.directives.includes
        if source.is_first(_implied_thrust_header, header) and not any(each.name.endswith(header) for each in includes):
            source.need("libraries/thrust_implied.h")


def _in_thrust(name: bytes) -> Rule:
    def rule(source: Source, start: int, end: int) -> None:
        if source.before(start).endswith((b"thrust::", b"thrust::system::")):
            source.replace(start, end, name)

    return rule


RULES: dict[bytes, Rule] = {
    **dict.fromkeys(_OVERLOADED, provided_by("runtime/overloads.h")),
    **dict.fromkeys(_DRIVER_OVERLOADED, provided_by("runtime/driver/graphs.h")),
    b"cuMemPrefetchAsync": provided_by("runtime/driver/memory.h"),
    **dict.fromkeys(cuda_names.bridged_synonyms(), _versioned_synonym),
    **dict.fromkeys(
        (name + suffix for name in _HOST_MATH for suffix in (b"", b"f")), provided_by("numeric/host_math.h")
    ),
    **dict.fromkeys((b"exp10", b"sincos"), provided_by("numeric/host_math.h")),
    **dict.fromkeys(_STATUSES_NEVER_RETURNED, _status_never_returned),
    **dict.fromkeys((b"CUDART_CB", b"CUDA_CB", b"CUDARTAPI", b"CUDAAPI"), _calling_convention),
    **{
        b"cu" + name: _call_renamed_to(b"hipify" + name, "numeric/complex.h")
        for name in (b"Cabs", b"Cabsf", b"Cdiv", b"Cdivf")
    },
    b"cudaMallocHost": _pinned_allocation,
    b"cudaGetErrorString": _error_text,
    b"cudaError": _type_or_variable,
    b"cuda": _namespace_cuda,
    b"thrust": _implied_thrust_header,
    **dict.fromkeys(_MEMBERS, _respelled_member),
    b"cuda_category": _in_thrust(b"hip_category"),
    b"cuda_cub": _in_thrust(b"hip_rocprim"),
    b"THRUST_DEVICE_SYSTEM_CUDA": lambda source, start, end: source.replace(start, end, b"THRUST_DEVICE_SYSTEM_HIP"),
}
