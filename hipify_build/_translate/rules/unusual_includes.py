"""Includes whose name a macro gives, and includes inside braces."""

import re
from itertools import takewhile

from hipify_build._base.patterns import deferred
from hipify_build._base.suffixes import is_host_unit
from hipify_build._translate.lex.directives import TESTS_HIP
from hipify_build._translate.lex.source import Source
from hipify_build._translate.warp_kind import is_native, need_warp_header
from hipify_build._vocabulary import cuda_names, libcu

_NAMING_MACRO = deferred(rb"(\w++)(?:\(\s*+(\w++)\s*+\))?[ \t]++(<([\w/.]++)>)\s*+")
_TAKES_NO_CODE = deferred(rb'extern\s*+" ++"\s*+\{|=\s*+\{')


def check(source: Source) -> None:
    for line in source.directives.all:
        if line.name == b"define" and (found := _NAMING_MACRO.fullmatch(source.code, line.operand, line.end)):
            _rename_toolkit_headers(source, found)
    if _includes_inside_braces(source):
        source.need("device/unasked.h")
        if not is_host_unit(source.path) and not TESTS_HIP.search(source.code):
            need_warp_header(source)
            source.support_headers.update(["matrix/ptx.h"] * (not is_native(source)))


def _rename_toolkit_headers(source: Source, macro: re.Match[bytes]) -> None:
    """`#define HEADER(name) <cuda/std/name>` comes to pick among a macro for each header of that folder."""
    name, parameter, path = macro[1], macro[2], macro[4].decode()
    if libcu.is_left_to(source.options.libcu, path):
        return
    if not parameter:
        new = f"<{header}>" if (header := cuda_names.toolkit_header(path)) else ""
    else:
        folder, is_there, suffix = path.rpartition(f"/{parameter.decode()}")
        fits = re.compile(rf"{re.escape(folder)}/(\w+){re.escape(suffix)}").fullmatch
        prefix = "HIPIFY_HEADER_" + re.sub(r"\W", "_", f"{folder}{suffix}_")
        headers = [*filter(None, map(fits, cuda_names.toolkit_headers()))] if is_there else []
        for found in headers:
            source.define(prefix + found[1], f"<{cuda_names.toolkit_header(found[0])}>")
        new = f"{prefix}##{parameter.decode()}" if headers else ""
    if new:
        source.replace(*macro.span(3), new.encode())
        source.supplied.add(name)


def _includes_inside_braces(source: Source) -> bool:
    """Such a file's own support headers would be read there, so they are all read ahead of this one."""
    code, depth, position, last = source.code, 0, 0, b""
    last_include = max((each.start for each in source.directives.includes if each.kind == "include"), default=0)
    for line in takewhile(lambda line: line.start < last_include, source.directives.all):
        depth += code.count(b"{", position, line.start) - code.count(b"}", position, line.start)
        last, position = code[position : line.start].rstrip()[-1:] or last, line.end
        follows_a_macro = last.isalnum() or last == b"_"  # which may open a namespace
        if line.name == b"include" and (follows_a_macro or 0 < depth > _harmless_braces(source, line.start)):
            return True
    return False


def _harmless_braces(source: Source, offset: int) -> int:
    return sum(start < offset < end for start, end in source.once(_linkages_and_tables))


def _linkages_and_tables(source: Source) -> list[tuple[int, int]]:
    return [(found.end(), source.closing(found.end() - 1) or 0) for found in _TAKES_NO_CODE.finditer(source.code)]
