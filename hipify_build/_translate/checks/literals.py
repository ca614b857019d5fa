"""Findings about text that no rename can see: strings and computed includes."""

import re

from hipify_build._translate.lex.scanner import false_backslashes
from hipify_build._translate.lex.source import Source

_KERNEL = re.compile(rb"__global__(?:\s|\\n)+(?:static |__launch_bounds__|void\b)|void __global__\s")


def check(source: Source) -> None:
    if (written := source.data.count(b"__global__")) and written > source.code.count(b"__global__"):
        _check_kernel_strings(source)
    _check_double_bytes(source)
    _check_computed_includes(source)


def _check_kernel_strings(source: Source) -> None:
    if b"nvrtcCreateProgram" in source.code:
        return
    scanned, inside = 0, False
    for found in _KERNEL.finditer(source.data):
        # Masking leaves only the quotes that open and close strings.
        inside ^= source.code.count(b'"', scanned, found.start()) % 2 == 1
        scanned = found.start()
        if inside and source.code[scanned] == ord(" "):
            message = "kernel source in a string is translated only if NVRTC's calls compile it; check that they do"
            source.report("kernel-string", scanned, message)


def _check_double_bytes(source: Source) -> None:
    for offset in false_backslashes(source.data):
        message = "clang reads the second byte of this double-byte character as a backslash; save the file as UTF-8"
        source.report("shift-jis", offset - 1, message)


def _check_computed_includes(source: Source) -> None:
    for line in source.directives.all:
        if line.name.startswith(b"include") and source.code[line.operand : line.operand + 1] not in b'<"':
            macro = re.split(rb"\W", source.code[line.operand : line.end])[0].decode()
            message = f"{macro} names a header, which is not followed; put it in a source set, or name it directly"
            source.report("computed-include", line.operand, message)
