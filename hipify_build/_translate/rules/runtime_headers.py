"""Put runtime/api.h ahead of HIP's runtime header, and the macros that configure headers ahead of both."""

from hipify_build._translate.conditionals import is_unconditional
from hipify_build._translate.lex.directives import Include
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rule import Rule
from hipify_build._translate.rules.architecture import present_device

_IN_PLACE = {"hip/hip_runtime.h": "hipify/runtime/host.h", "hip/hip_runtime_api.h": "hipify/runtime/api.h"}
_SETTINGS = b"""
    CUDA_API_PER_THREAD_DEFAULT_STREAM _GNU_SOURCE _DEFAULT_SOURCE _POSIX_C_SOURCE _XOPEN_SOURCE _FILE_OFFSET_BITS
""".split()


def header_for(source: Source, include: Include, header: str) -> str:
    """What to include for a toolkit header that becomes `header`. A build that skips the line must not get HIP."""
    if header.endswith("/entry_points.h") and is_unconditional(source, include.start):
        present_device(source)  # it declares every function of the driver
    if header not in _IN_PLACE:
        return header
    if not is_unconditional(source, include.start):
        return _IN_PLACE[header]
    source.need("runtime/api.h")
    return header


def _header_setting(source: Source, start: int, end: int) -> None:
    """The support headers come before the file's first line, which is too early for its own `#define`."""
    line = source.directives.at(start)
    if line and (line.name, line.operand) == (b"define", start) and is_unconditional(source, start):
        source.define(source.code[start:end].decode(), source.code[end : line.end].strip().decode("latin-1"))


RULES: dict[bytes, Rule] = dict.fromkeys(_SETTINGS, _header_setting)
