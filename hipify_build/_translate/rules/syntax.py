"""Syntax that no identifier announces: kernel launches, calls of dependent names, and stray specifiers."""

import re

from hipify_build._base.patterns import deferred
from hipify_build._base.suffixes import is_host_unit
from hipify_build._translate.lex.source import Source
from hipify_build._translate.rules import dependent_names, device_pass, inline_ptx, specifiers, unusual_includes

# Editors that take the chevrons for shifts put a space in them, which nvcc forgives.
_OPENING = re.compile(rb"<<[ \t]*<")
_CLOSING = deferred(rb">[ \t]*>[ \t]*>(?=\s*\()|;|<<<")
_DEVICE_CODE = re.compile(rb"__(?:global|device)__")
_LONGEST_LAUNCH = 1000
_NEIGHBOUR = 16


def check(source: Source) -> None:
    launches = False
    for opening in _OPENING.finditer(source.code):
        if source.word_before(opening.start()) != b"operator":
            launches = True
            _join_chevrons(source, opening)
    if launches:
        _report_launches_from_device(source)
    if not source.is_huge:
        dependent_names.check(source)
        specifiers.check(source)
        inline_ptx.check(source)
        device_pass.check(source)
        unusual_includes.check(source)
    # nvcc -x cu compiles a file of any suffix as CUDA.
    if is_host_unit(source.path) and (launches or source.edits or _DEVICE_CODE.search(source.code)):
        source.need("runtime/compiler.h")


def _join_chevrons(source: Source, opening: re.Match[bytes]) -> None:
    closing = _CLOSING.search(source.code, opening.end(), opening.end() + _LONGEST_LAUNCH)
    if closing and closing[0].startswith(b">"):
        for found, joined in ((opening, b"<<<"), (closing, b">>>")):
            if found[0] != joined:
                source.replace(*found.span(), joined.ljust(len(found[0])))


def _report_launches_from_device(source: Source) -> None:
    """A brace in the first column ends a function, which spares most files from matching their brackets."""
    code, specifier, passed = source.code, -1, 0
    while (launch := code.find(b"<<<", passed)) >= 0:
        if (function_end := code.rfind(b"\n}", passed, launch)) >= 0:
            specifier, passed = -1, function_end
        specifier = max(specifier, code.rfind(b"__global__", passed, launch), code.rfind(b"__device__", passed, launch))
        if specifier >= 0 and _body_holds(source, specifier, launch):
            message = "HIP cannot launch a kernel from device code; launch it from the host, or exclude the file"
            source.report("unsupported-api", launch, message)
        else:
            specifier = -1
        passed = launch + len(b"<<<")


def _body_holds(source: Source, specifier: int, offset: int) -> bool:
    opening = source.code.find(b"{", specifier, min(offset, specifier + _LONGEST_LAUNCH))
    if opening < 0 or source.directives.contains(specifier) or b";" in source.code[specifier:opening]:
        return False
    is_device_only = b"__host__" not in source.code[max(0, specifier - _NEIGHBOUR) : opening]
    return is_device_only and (source.closing(opening) or 0) > offset
