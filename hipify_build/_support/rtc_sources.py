"""Generate rtc/sources.h: the support headers as strings, for programs that compile CUDA at run time.

Such a program may run where no header is installed. The translator is not there either, so macros do its renaming.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping

from hipify_build._base.patterns import deferred
from hipify_build._base.presented import CUDA_RELEASE

PATH = "hipify/rtc/sources.h"
Shield = Callable[[bytes, set[bytes]], bytes]  # hides the macros of these names from a text

_PRELUDE = "rtc/prelude.h"
_TOOLKIT_HEADERS = {
    "cooperative_groups.h": "warp/cooperative_groups.h",
    "cooperative_groups/memcpy_async.h": "warp/cooperative_groups.h",
    "cooperative_groups/reduce.h": "warp/cooperative_groups.h",
    "cooperative_groups/scan.h": "warp/cooperative_groups.h",
    "cuda_bf16.h": "numeric/bf16.h",
    "cuda_fp16.h": "numeric/fp16.h",
    "cuda_fp8.h": "numeric/fp8.h",
    "curand_kernel.h": "random/poisson.h",
    "mma.h": "matrix/wmma.h",
}
_IMPLIED_HEADERS = [
    "cuda.h",
    "cuda_runtime.h",
    "cuda_runtime_api.h",
    "device_functions.h",
    "device_launch_parameters.h",
    "vector_functions.h",
    "vector_types.h",
]
# hipRTC has declared what these would.
_NOT_AT_RUN_TIME = frozenset(
    b"hipify/" + name for name in b"detail/host_half.h numeric/vectors.h runtime/api.h runtime/prelude.h".split()
)
_C_CONSTANT = deferred(rb"\b(?:M_\w+|FLT_MAX)")
_HIP_CONSTANT = deferred(rb"#define HIP_(\w+) (.+)")
_INCLUDE = deferred(rb"#include <([^>]+)>")

_VECTOR_STEMS = b"char uchar short ushort int uint long ulong longlong ulonglong float double".split()
_VECTORS = [b"%b%b%d" % (make, stem, n) for make in (b"", b"make_") for stem in _VECTOR_STEMS for n in (1, 2, 3, 4)]
# These must hold inside the support headers as well.
_SHARED_NAMES = {name: b"hipify_" + name for name in (*_VECTORS, b"cooperative_groups")}
_WARP_INTRINSICS = b"""
    __activemask __all __all_sync __any __any_sync __ballot __ballot_sync __match_all_sync __match_any_sync
    __reduce_add_sync __reduce_and_sync __reduce_max_sync __reduce_min_sync __reduce_or_sync __reduce_xor_sync __shfl
    __shfl_down __shfl_down_sync __shfl_sync __shfl_up __shfl_up_sync __shfl_xor __shfl_xor_sync __syncwarp __uni_sync
""".split()
# In the support headers these mean HIP's.
_USERS_NAMES = {
    **{name: b"hipify" + name[1:] for name in (*_WARP_INTRINSICS, b"__half_raw", b"__half2_raw")},
    b"warpSize": b"hipify_warpSize",
}
_OTHER_MACROS = {
    **{b"%bnv_bfloat16%b" % (lead, end): b"__hip_bfloat16" + end for lead in (b"", b"__") for end in (b"", b"2")},
    **{b"__nv_bfloat16%b_raw" % end: b"__hip_bfloat16%b_raw" % end for end in (b"", b"2")},
    **{b"%bnv_half%b" % (lead, end): b"__half" + end for lead in (b"", b"__") for end in (b"", b"2")},
    **dict.fromkeys((b"USE_ROCM", b"__CUDACC__", b"__CUDACC_RTC__"), b"1"),
    b"__CUDACC_VER_MAJOR__": b"%d" % CUDA_RELEASE[0],
    b"__CUDACC_VER_MINOR__": b"%d" % CUDA_RELEASE[1],
    b"CUDART_VERSION": b"CUDA_VERSION",
    b"__grid_constant__": b"",
}
_C_CONSTANTS = {
    b"FLT_MAX": float.fromhex("0x1.fffffep127"),
    b"M_2_PI": 2 / math.pi,
    b"M_2_SQRTPI": 2 / math.sqrt(math.pi),
    b"M_LN10": math.log(10),
    b"M_LN2": math.log(2),
    b"M_LOG10E": math.log10(math.e),
    b"M_LOG2E": math.log2(math.e),
    b"M_PI": math.pi,
    b"M_PI_2": math.pi / 2,
    b"M_PI_4": math.pi / 4,
    b"M_SQRT1_2": math.sqrt(0.5),
    b"M_SQRT2": math.sqrt(2),
}
_HEADER = b"""\
#ifndef HIPIFY_RTC_SOURCES_H
#define HIPIFY_RTC_SOURCES_H
#pragma GCC system_header

#define HIPIFY_RTC_HEADER_NAMES "%b"

// Names and texts in turn, and then a null pointer.
static inline const char* const* hipifyRtcSources(void) {
  static const char* const hipify_sources[] = {
%b      0};
  return hipify_sources;
}
#endif
"""


def header(originals: Mapping[str, bytes], hidden: Callable[[str], set[bytes]], shield: Shield) -> bytes:
    """`hidden` gives the ordinary names that a support header uses."""
    files = dict(_stand_ins(originals))
    for path, text in _reached(originals):
        names = hidden(path).difference(_SHARED_NAMES).union(filter(text.__contains__, _USERS_NAMES))
        files[path] = text if path.endswith(_PRELUDE) else shield(text, names)  # the prelude brings our own macros
    pairs = b"".join(b'      "%b",\n      "%b",\n' % (name.encode(), _escaped(text)) for name, text in files.items())
    return _HEADER % (", ".join([*_TOOLKIT_HEADERS, "math_constants.h"]).encode(), pairs)


def _stand_ins(originals: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    yield from ((name, b"\n") for name in _IMPLIED_HEADERS)
    yield from ((name, b"#include <hipify/%b>\n" % ours.encode()) for name, ours in _TOOLKIT_HEADERS.items())
    yield "hipify/rtc/names.h", _definitions(_SHARED_NAMES | _USERS_NAMES | _OTHER_MACROS)
    # With no C library, the constants need their digits.
    text = _C_CONSTANT.sub(lambda name: b"%r" % _C_CONSTANTS[name[0]], originals["hipify/numeric/math_constants.h"])
    constants = {b"CUDART_" + name: value for name, value in _HIP_CONSTANT.findall(text)}
    as_floats = {name: b"((float)%b)" % value for name, value in constants.items() if name.endswith(b"_F")}
    yield "math_constants.h", _definitions(constants | as_floats)


def _definitions(macros: Mapping[bytes, bytes]) -> bytes:
    return b"".join(b"#undef %b\n#define %b %b\n" % (name, name, value) for name, value in macros.items())


def _reached(originals: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    pending = [f"hipify/{name}" for name in dict.fromkeys((_PRELUDE, *_TOOLKIT_HEADERS.values()))]
    for path in pending:
        text = _INCLUDE.sub(_include_at_run_time, originals[path]).replace(b"std::", b"hipify_std::")
        yield path, text
        included = dict.fromkeys(map(bytes.decode, _INCLUDE.findall(text)))
        pending += [name for name in included if name in originals and name not in pending]


def _include_at_run_time(found: re.Match[bytes]) -> bytes:
    return found[0] if found[1].startswith(b"hipify/") and found[1] not in _NOT_AT_RUN_TIME else b""


def _escaped(text: bytes) -> bytes:
    """Tools that follow or rewrite includes must not see those in the strings."""
    for plain, escape in ((b"\\", rb"\\"), (b'"', rb"\""), (b"?", rb"\?"), (b"\n", rb"\n"), (b"#inc", rb"\043inc")):
        text = text.replace(plain, escape)
    return text
