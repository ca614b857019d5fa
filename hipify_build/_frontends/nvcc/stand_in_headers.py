"""CUDA's headers, for the files that a host compiler reads untranslated.

The translator is asked what it makes of each header and each name, so that these files get the same types and symbols
as translated ones. A name is a macro only once the header that declares it in CUDA has been included.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hipify_build._base.presented import VERSION_MACROS
from hipify_build._base.text import encode
from hipify_build._frontends.nvcc.stand_in_toolkit import HANDLES
from hipify_build._project.translation import without_line_mark
from hipify_build._support.headers import every_header
from hipify_build._translate.builtin import translate
from hipify_build._translate.options import Options
from hipify_build._translate.registry import rules_by_name
from hipify_build._vocabulary import cuda_names
from hipify_build._vocabulary.libraries import BY_CUDA_NAME, LIBRARIES


class Family(NamedTuple):
    header: str  # the one that declares all of its names
    headers: str  # a pattern for all that bring them
    names: str  # a pattern
    brings: tuple[str, ...] = ("cuda_runtime.h",)  # what CUDA's header includes


_VECTORS = r"(make_)?(u?(char|short|int|long|longlong)|float|double)[1-4](_\d+a)?$"
_HANDLES = r"CU(stream|event|graph|graphNode|graphExec|uuid|func|userObject|memPoolHandle|external[A-Z]\w+)_st$"
_RUNTIME = r"cuda[A-Z]|make_cuda|CUDART(_CB|API)|CUDA_[RC]_\d|libraryProp|__(CUDA_RUNTIME|DRIVER_TYPES|align)"
_COMPLEX = r"(make_)?cu(Float|Double)?Complex|cuC(real|imag|add|sub|mul|div|abs|fma|onj)f?$"
_LIKE_BLAS = ("cuComplex.h",)
# A header or a name belongs to the first that fits it.
_FAMILIES = (
    Family("cuda_fp16.h", "cuda_fp16", r"(__)?nv_half|__CUDA_FP16"),
    Family("cuda_bf16.h", "cuda_bf16", r"(__)?nv_bfloat|__CUDA_BF16", ("cuda_fp16.h",)),
    Family("cuda_fp8.h", "cuda_fp[468]", r"__CUDA_FP8|__nv_fp8\w*_e8m0", ("cuda_bf16.h",)),
    Family("cuComplex.h", "cuComplex", _COMPLEX),
    Family("cuda_gl_interop.h", "cuda_gl|cudaGL", r"cu(da)?(Graphics)?GL|CU_?GL"),
    Family("cublasLt.h", "cublasLt", r"cublasLt|CUBLASLT", ("cublas_v2.h",)),
    Family("cublas_v2.h", "cublas", r"cublas|CUBLAS", _LIKE_BLAS),
    Family("cufftXt.h", "cufftXt|cudalibxt", r"cufftXt|CUFFT_(XT|CB|COPY)|cufftCallback|cuda(Lib)?Xt", ("cufft.h",)),
    Family("cufft.h", "cufft", r"cufft|_?CUFFT", _LIKE_BLAS),
    Family("curand_mtgp32_host.h", "curand_mtgp32", r"curand(State|Make)(Mtgp|MTGP)32|mtgp32", ("curand_kernel.h",)),
    Family("curand_kernel.h", "curand_", r"curand(_|State|4?$)|skipahead", ("curand.h",)),
    Family("curand.h", "curand", r"curand|CURAND"),
    Family("cusparse.h", "cusparse", r"cusparse|CUSPARSE|(csr|bsr|prune)\w*Info", _LIKE_BLAS),
    Family("cusolverDn.h", "cusolver", r"cusolver|CUSOLVER|\w+jInfo", ("cublas_v2.h",)),
    Family("cudnn.h", "cudnn", r"cudnn|CUDNN"),
    Family("nccl.h", "nccl", r"nccl|NCCL"),
    Family("nvml.h", "nvml", r"nvml|NVML", ()),
    Family("nvrtc.h", "nvrtc", r"_?nvrtc|NVRTC", ()),
    Family("nvToolsExt.h", "nvToolsExt|nvtx3/", r"nvtx|NVTX", ()),
    Family("cuda_runtime.h", r"(?!cuda\.h|cudaProfiler|cuda/|math_constants)", f"{_RUNTIME}|{_HANDLES}|{_VECTORS}", ()),
    Family("cuda.h", r"cuda\.h|cudaProfiler", r"cu[A-Z]|CU[a-z_]|CUDA(_|API)|__cuda_cuda_h__"),
)
# A translated file names our headers by other paths, so under HIP only ROCm's own libraries get here.
_BESIDE_LIBHIPCXX = b"""\
#if defined(__HIP__) && __has_include(<hip/std/type_traits>) && __has_include_next(<%b>)
#include_next <%b>
#else
%b#endif
"""
_HIPS_VERSION = [b"HIP_VERSION" + part for part in (b"", b"_MAJOR", b"_MINOR", b"_PATCH")]
_USE = b"(a, b, c, d);"
_RENAMED = re.compile(rb"((?:::)?\w+(?:::\w+)*)" + re.escape(_USE))
# `cudaError_t cudaError` is a common declaration, which a macro would spoil.
_TYPEDEFS = {b"cudaError": b"cudaError_t"}
# Build scripts read the version out of these files.
_VERSIONED = {"cuda.h": "CUDA_VERSION", "cuda_runtime_api.h": "CUDART_VERSION"}


def headers(options: Options, hides_hip: bool) -> dict[str, bytes]:
    """By their paths in the include folder."""
    files = {**every_header(), "hipify/toolkit/common.h": _common(options, hides_hip)}
    names = _names_by_family(options)
    for family in _FAMILIES:
        files[f"hipify/toolkit/{family.header}"] = _family_header(family, names[family], options)
    for name in map(bytes.decode, cuda_names._headers()):
        if cuda_names.toolkit_header(name) and not name.startswith("thrust/"):  # ROCm has that folder
            files[name] = _header(name, options, hides_hip)
    return files


def of_real_libcu(name: str, text: bytes, hides_hip: bool) -> bytes:
    """A public header gets what a host compiler needs first. Some internal ones are meant to be read many times."""
    if "/__" in name or "/detail/" in name:
        return text
    lines = [b"#include <hipify/toolkit/common.h>\n", text, b"\n"]
    if name.startswith("cuda/stream"):
        lines.append(b"#include <hipify/toolkit/cuda_runtime.h>\n")
    return _file(name, _with_hip_hidden(name, lines) if hides_hip else lines)


def _common(options: Options, hides_hip: bool) -> bytes:
    macros = {name: str(value) for name, value in VERSION_MACROS.items() if not name.startswith("__")}
    macros |= {"HIPIFY_PRESENTED_ARCH": str(options.cuda_arch), **HANDLES}
    macros |= {} if hides_hip else {"__HIP_PLATFORM_AMD__": "1", "USE_ROCM": "1"}
    macros |= {name: value or "1" for name, _, value in (each.partition("=") for each in options.defines)}
    lines = [f"#ifndef {name}\n#define {name} {value}\n#endif\n" for name, value in macros.items()]
    return _file("common.h", map(encode, lines))


def _header(name: str, options: Options, hides_hip: bool) -> bytes:
    family = next((each for each in _FAMILIES if re.match(each.headers, name)), None)
    lines = [*_library_check(name, family)]
    lines += [b"#include <hipify/toolkit/%b>\n" % (family.header if family else "common.h").encode()]
    if macro := _VERSIONED.get(name):
        lines.append(f"#ifndef {macro}\n#define {macro} {VERSION_MACROS[macro]}\n#endif\n".encode())
    lines += _translated(b"#include <%b>\n" % name.encode(), options)
    ours = _file(name, _with_hip_hidden(name, lines) if hides_hip else lines)
    return _BESIDE_LIBHIPCXX % (name.encode(), name.encode(), ours) if name.startswith("cuda/") else ours


def _library_check(name: str, family: Family | None) -> Iterator[bytes]:
    """A host compiler would only say that it cannot find a header which the project never named."""
    library = LIBRARIES.get(BY_CUDA_NAME.get(re.sub(r"(_v2|Xt|Dn)?\.h", "", family.header if family else ""), ""))
    if library and not library.is_optional:
        message = f"{name} needs ROCm's {library.rocm}; {library.how_to_install}"
        yield encode(f'#if !__has_include(<{library.rocm_header}>)\n#error "{message}"\n#endif\n')


def _with_hip_hidden(name: str, lines: list[bytes]) -> list[bytes]:
    """HIP's macros last only while one of our headers is being read, unless the build defines the platform itself."""
    mark = b"HIPIFY_HIDDEN_BY_" + re.sub(rb"\W", b"_", name.encode())
    show = b"".join(b'#pragma pop_macro("%b")\n' % macro for macro in _HIPS_VERSION)
    hide = b"".join(b'#pragma push_macro("%b")\n#undef %b\n' % (macro, macro) for macro in _HIPS_VERSION)
    return [
        b"#ifndef __HIP_PLATFORM_AMD__\n#define __HIP_PLATFORM_AMD__ 1\n#define %b\n%b#endif\n" % (mark, show),
        *lines,
        b"#ifdef %b\n#undef __HIP_PLATFORM_AMD__\n#undef __HIP_PLATFORM_HCC__\n%b#endif\n" % (mark, hide),
    ]


def _family_header(family: Family, names: list[bytes], options: Options) -> bytes:
    include = b"#include <%b>\n" % family.header.encode()
    preamble, body = _translated(include + b"".join(name + _USE + b"\n" for name in names), options)
    include, *uses = body.splitlines(keepends=True)
    brought = [b"#include <hipify/toolkit/%b>\n" % header.encode() for header in ("common.h", *family.brings)]
    return _file(f"names/{family.header}", [*brought, preamble, include, *_definitions(names, uses)])


def _definitions(names: list[bytes], uses: list[bytes]) -> Iterator[bytes]:
    for name, use in zip(names, uses, strict=True):
        found = _RENAMED.match(use)
        new = found[1] if found else cuda_names.renames().get(name, name)
        if name in _TYPEDEFS:
            yield b"typedef %b %b;\n" % (cuda_names.renames().get(_TYPEDEFS[name], _TYPEDEFS[name]), name)
        elif new != name:
            yield b"#define %b %b\n" % (name, new)


def _names_by_family(options: Options) -> dict[Family, list[bytes]]:
    """A name that the settings rename, and that is not CUDA's, comes with the runtime's."""
    chosen = {encode(name) for name, _ in options.rename if "::" not in name}
    runtime = next(family for family in _FAMILIES if family.header == "cuda_runtime.h")
    patterns = [(family, re.compile(family.names.encode())) for family in _FAMILIES]
    names: dict[Family, list[bytes]] = {family: [] for family in _FAMILIES}
    defined_already = set(map(encode, VERSION_MACROS))  # their translations expand to them, which would go in a circle
    for name in sorted({*cuda_names.renames(), *rules_by_name(), *chosen} - defined_already):
        if family := next((each for each, pattern in patterns if pattern.match(name)), name in chosen and runtime):
            names[family].append(name)
    return names


def _translated(text: bytes, options: Options) -> tuple[bytes, bytes]:
    result = translate("names.h", text, options, lambda *_: None, "full", device=False)
    return without_line_mark(result.preamble), result.body


def _file(name: str, parts: Iterable[bytes]) -> bytes:
    guard = b"HIPIFY_TOOLKIT_" + re.sub(rb"\W", b"_", name.encode())
    opening = b"/* Generated by hipify-build. */\n#ifndef %b\n#define %b\n#pragma GCC system_header\n" % (guard, guard)
    return opening + b"".join(parts) + b"#endif\n"
