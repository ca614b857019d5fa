"""PyTorch's own headers and names become what the installed PyTorch calls them on ROCm, which varies by version."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hipify_build._installed_torch import GPU_HEADERS, find_torch, load_hipify
from hipify_build._text import encode
from hipify_build._translate.directives import Include
from hipify_build._translate.identifiers import Edit
from hipify_build._translate.source import Source

_FOLDERS = ("ATen/", "c10/", "THC/")
_FIRST_USE = rb"\b(?:at|c10)::cuda\b|\bC10_CUDA_"


class _Names(NamedTuple):
    finder: re.Pattern[bytes]
    renames: dict[bytes, bytes]


def edits(source: Source, includes: Sequence[Include]) -> list[Edit]:
    """`includes` are those that name no file of the project."""
    headers = [each for each in includes if each.name.startswith(_FOLDERS) and re.match(GPU_HEADERS, each.name)]
    uses = [header.start for header in headers] or _first_use(source)
    if not uses:
        return []
    torch = find_torch()
    if torch is None:
        problem = "PyTorch is not installed, and its ROCm names differ between versions"
        source.report("torch-missing", uses[0], f"{problem}; install the PyTorch that you build against")
    folder = torch.hipify_folder if torch else None
    moved = [(header.start + 1, header.end - 1, _header_name(folder, header.name)) for header in headers]
    return moved + (_renamed(source, _names(folder)) if folder else [])


def _first_use(source: Source) -> list[int]:
    possible = any(text in source.code for text in (b"::cuda", b"C10_CUDA_"))
    found = re.search(_FIRST_USE, source.code) if possible else None
    return [found.start()] if found else []


def _renamed(source: Source, names: _Names) -> list[Edit]:
    chosen = {encode(name) for name in (*source.options.keep, *dict(source.options.rename))}
    return [
        (*found.span(), names.renames[found[0]])
        for found in names.finder.finditer(source.code)
        if chosen.isdisjoint((found[0], *found[0].split(b"::")))
        and not ((line := source.directives.at(found.start())) and line.name == b"include")
    ]


@cache
def _header_name(hipify_folder: str | None, name: str) -> bytes:
    if hipify_folder is None:
        return encode(name.replace("cuda", "hip").replace("CUDA", "HIP"))
    from hipify_build._engines.pytorch import HipifyTorch

    line = HipifyTorch(hipify_folder).translate({"probe.h": encode(f"#include <{name}>\n")})["probe.h"]
    return line.strip().removeprefix(b"#include <").removesuffix(b">")


@cache
def _names(hipify_folder: str) -> _Names:
    """Those of its renames that concern PyTorch's namespaces and macros, and not the CUDA toolkit's."""
    table: dict[str, str] = load_hipify(hipify_folder).PYTORCH_MAP
    members = {old.partition("cuda::")[2] for old in table if "cuda::" in old and "thrust" not in old}
    own = [old for old in table if old in members or re.match(r"C10_CUDA_|(?:c10::)?cuda::(?!std)|c10::cuda\Z", old)]
    alternatives = "|".join(re.escape(old) for old in sorted(own, key=len, reverse=True)) or "(?!)"
    finder = re.compile(rf"\b(?:{alternatives})(?:\b|(?<=::))".encode())
    return _Names(finder, {old.encode(): table[old].encode() for old in own})
