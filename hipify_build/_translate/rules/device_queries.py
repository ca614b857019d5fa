"""The host's questions about the device get the answers that the file's kernels would give."""

from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule
from hipify_build._translate.rules.architecture import present_device
from hipify_build._translate.warp_kind import follows_a_type, is_native
from hipify_build._vocabulary import bridges

_ON_WHOLE_WAVEFRONTS = {
    b"cudaGetDeviceProperties": b"hipifyNativeGetDeviceProperties",
    b"cudaGetDeviceProperties_v2": b"hipifyNativeGetDeviceProperties",
    b"cudaDeviceGetAttribute": b"hipifyNativeDeviceGetAttribute",
    b"cuDeviceGetAttribute": b"hipifyNativeDriverGetAttribute",
}
_HIPS_OWN = {b"hipGetDeviceProperties": b"hipifyGetHipProperties", b"hipDeviceGetAttribute": b"hipifyGetHipAttribute"}
_PRESENTING = ("runtime/functions.h", "runtime/occupancy.h", "runtime/driver/entry_points.h")
_WITH_THE_CAPABILITY = [
    b"cuDeviceComputeCapability",
    *(name for name, header in bridges.names().items() if header in _PRESENTING),
]


def _query(source: Source, start: int, end: int) -> None:
    present_device(source)
    native = _ON_WHOLE_WAVEFRONTS.get(source.code[start:end])
    if native and is_native(source) and not source.is_member(start):
        source.replace(start, end, native)


def _hip_query(source: Source, start: int, end: int) -> None:
    if is_native(source) or source.is_member(start) or follows_a_type(source, start):
        return
    aliased = source.word_before(start)
    if aliased in _ON_WHOLE_WAVEFRONTS:  # a project's own `#define cudaX hipX` must not undo ours
        source.replace(start, end, aliased)
    elif aliased != b"define" and source.directives.is_live(start):
        source.replace(start, end, _HIPS_OWN[source.code[start:end]])
        present_device(source)


RULES: dict[bytes, Rule] = {
    **dict.fromkeys((*_ON_WHOLE_WAVEFRONTS, *_WITH_THE_CAPABILITY), _query),
    **dict.fromkeys(_HIPS_OWN, _hip_query),
}
