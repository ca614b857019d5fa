"""Uses of the runtime and the driver that CUDA lets pass, and HIP does not."""

import re

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule
from hipify_build._vocabulary import cuda_names

_CALL = deferred(rb"\b(cu(?:da)?[A-Z]\w*+)\s*+\(|<<<")
_FUNCTION = deferred(rb"\bvoid\s++(?:CU\w++\s++)?(?:\w++::|(?!))*+(\w++)\s*+\([^(){};]{0,200}\)[\s\w]{0,40}\{")
_LAST_WORD = deferred(rb"(\w++)[\s)]*+\Z")
_CAST_NUMBER = deferred(rb"\s*+(?:\)\s*+\(?|>?\s*+\()\s*+\d")
_VALUES_IN_BRACES = deferred(rb"\s*+\w*+\s*+=?\s*+\{\s*+(?![.}]|(?:0|NULL|nullptr)\s*+\})")
_LONGEST_CALLBACK = 20_000
# Members that HIP's structure lacks, by the CUDA structure that a file must name for one to count.
_MISSING_MEMBERS = {
    b"cudaDeviceProp": b"""deferredMappingCudaArraySupported deviceNumaConfig deviceNumaId gpuPciDeviceID
        gpuPciSubsystemID hostNumaId hostNumaMultinodeIpcSupported mpsEnabled sparseCudaArraySupported""",
    b"cudaFuncAttributes": b"""clusterDimMustBeSet clusterSchedulingPolicyPreference nonPortableClusterSizeAllowed
        requiredClusterDepth requiredClusterHeight requiredClusterWidth""",
    b"ExternalSemaphoreHandleDesc": b"nvSciSyncObj",
    b"CUDA_MEMCPY_NODE_PARAMS": b"copyCtx",
    b"CUgraphNodeParams": b"memOp",
}
_OWNERS = {member: owner for owner, members in _MISSING_MEMBERS.items() for member in members.split()}
_REORDERED = b"""
    CUDA_GRAPH_INSTANTIATE_PARAMS CUaccessPolicyWindow cudaAccessPolicyWindow cudaGraphInstantiateParams
    cudaKernelNodeParamsV2 cudaMemsetParamsV2
""".split()


def _bodies(source: Source) -> dict[bytes, int]:
    """Where each function that returns nothing opens."""
    return {found[1]: found.end() - 1 for found in _FUNCTION.finditer(source.code)}


def _callback(source: Source, start: int, end: int) -> None:
    arguments = source.arguments(end) or []
    if len(arguments) < 3:
        return
    first, last = arguments[1]
    if not source.followed_by(first, b"["):
        name = _LAST_WORD.search(source.code, max(first, last - 100), last)
        if not name or name[1] not in source.once(_bodies):
            return
        first = source.once(_bodies)[name[1]]
        last = source.closing(first) or first
    if source.is_first(_callback, first):
        for call in _CALL.finditer(source.code, first, min(last, first + _LONGEST_CALLBACK)):
            _report_call(source, call)


def _report_call(source: Source, call: re.Match[bytes]) -> None:
    if not call[1] or (call[1] in cuda_names.translated() and b"GetError" not in call[1]):
        message = "a stream's callback uses the GPU, which CUDA refuses and HIP may hang on; let another thread do it"
        source.report("callback-call", call.start(), message)


def _missing_member(source: Source, start: int, end: int) -> None:
    member = source.code[start:end]
    if source.is_member(start) and _OWNERS[member] in source.once(_owners_named):
        message = f"HIP's {_OWNERS[member].decode()} has no member {member.decode()}; guard it with #ifndef USE_ROCM"
        source.report("unsupported-api", start, message)


def _owners_named(source: Source) -> set[bytes]:
    return {owner for owner in _MISSING_MEMBERS if owner in source.code}


def _number_as_enum(source: Source, start: int, end: int) -> None:
    if _CAST_NUMBER.match(source.code, end):
        message = f"HIP numbers the values of {source.code[start:end].decode()} differently; write the value's name"
        source.report("hip-layout", start, message)


def _members_by_position(source: Source, start: int, end: int) -> None:
    if _VALUES_IN_BRACES.match(source.code, end) and source.word_before(start) != b"struct":
        message = f"HIP orders the members of {source.code[start:end].decode()} differently; assign each by its name"
        source.report("hip-layout", start, message)


RULES: dict[bytes, Rule] = {
    **dict.fromkeys(
        (b"cudaLaunchHostFunc", b"cudaStreamAddCallback", b"cuLaunchHostFunc", b"cuStreamAddCallback"), _callback
    ),
    **dict.fromkeys(_OWNERS, _missing_member),
    b"CUmemorytype": _number_as_enum,
    **dict.fromkeys(_REORDERED, _members_by_position),
}
