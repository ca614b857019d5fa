"""Find the objects, loose or in archives, whose device code is still to be linked."""

import mmap
import os
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.host import LINKED_SYMBOL, TRANSLATED_IDENT

# Up to clang 22, a section for each GPU. From 23, one for all, beside a table of what the host must register.
BUNDLE_SECTION, PACKAGE_SECTION, ENTRIES_SECTION = (
    "__CLANG_OFFLOAD_BUNDLE__",
    ".llvm.offloading",
    "llvm_offload_entries",
)
_ENTRY_NAMES_SECTION = ".llvm.rodata.offloading"
_PACKAGED_GPU = deferred(rb"\0(gfx[\w:+-]+)(?=\0)")
_PACKAGE = deferred(rb"(?s)\x10\xff\x10\xad.*?(?=BC\xc0\xde|\x7fELF)")
_LINKED_SYMBOL = deferred(LINKED_SYMBOL.encode() + rb"\w*")
_RELOCATABLE_ELF = deferred(rb"(?s)\x7fELF\x02\x01.{10}\x01\x00")
_ARCHIVE = b"!<arch>\n"
_MEMBER_HEADER, _MEMBER_SIZE = 60, slice(48, 58)


class Relocatable(NamedTuple):
    path: str  # its own, or its archive's
    content: bytes
    gpus: frozenset[str]
    entry_names: tuple[bytes, ...] | None  # of its kernels and variables, if it is clang 23's kind

    @property
    def is_translated(self) -> bool:
        return TRANSLATED_IDENT.encode() in self.content

    @property
    def awaited_symbols(self) -> set[str]:
        """Those that a device link must define."""
        return {*map(bytes.decode, _LINKED_SYMBOL.findall(self.content))}


def relocatable_objects(paths: Sequence[str]) -> list[Relocatable]:
    found = {each.content: each for path in paths if os.path.isfile(path) for each in _relocatable(path)}
    return [*found.values()]


def library_folders(given: Sequence[str]) -> list[str]:
    return [*given, *filter(None, os.environ.get("LIBRARY_PATH", "").split(os.pathsep))]


def find_library(name: str, folders: Sequence[str]) -> str | None:
    """As -l would."""
    names = (name[1:],) if name.startswith(":") else (f"lib{name}.so", f"lib{name}.a")
    return next(filter(os.path.isfile, (os.path.join(folder, each) for folder in folders for each in names)), None)


def _relocatable(path: str) -> Iterator[Relocatable]:
    if not os.path.getsize(path):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start, end in _members(data) if data[: len(_ARCHIVE)] == _ARCHIVE else [(0, len(data))]:
            has_mark = any(data.find(name.encode(), start, end) >= 0 for name in (BUNDLE_SECTION, PACKAGE_SECTION))
            if has_mark and _RELOCATABLE_ELF.match(data[start : start + 18]):
                yield from _described(path, data[start:end])


def _described(path: str, content: bytes) -> Iterator[Relocatable]:
    sections = dict(_sections(content))
    if gpus := {
        name.partition("amdhsa")[2].lstrip("-") for name in sections if name.startswith(f"{BUNDLE_SECTION}hip")
    }:
        yield Relocatable(path, content, frozenset(gpus), None)
    elif package := sections.get(PACKAGE_SECTION):
        gpus = {gpu.decode() for heading in _PACKAGE.findall(package) for gpu in _PACKAGED_GPU.findall(heading)}
        names = sections.get(_ENTRY_NAMES_SECTION, b"").split(b"\0")
        yield Relocatable(path, content, frozenset(gpus), tuple(filter(None, names)))


def _sections(elf: bytes) -> Iterator[tuple[str, bytes]]:
    table, entry_size, number, names = struct.unpack_from("<Q10xHHH", elf, 40)

    def header(index: int) -> tuple[int, ...]:
        """Its name's offset, its own offset, its size and its link."""
        return struct.unpack_from("<I20xQQI", elf, table + index * entry_size)

    # With too many sections for those fields, the first header holds the numbers.
    strings = header(names if names != 0xFFFF else header(0)[3])[1]
    for name, offset, size, _ in map(header, range(number or header(0)[2])):
        yield elf[strings + name : elf.index(0, strings + name)].decode("latin-1"), elf[offset : offset + size]


def _members(archive: mmap.mmap) -> Iterator[tuple[int, int]]:
    """`ar x` would lose all but one of the members that share a name."""
    position = len(_ARCHIVE)
    while (size := archive[position : position + _MEMBER_HEADER][_MEMBER_SIZE].strip()).isdigit():
        start = position + _MEMBER_HEADER
        yield start, start + int(size)
        position = start + int(size) + int(size) % 2
