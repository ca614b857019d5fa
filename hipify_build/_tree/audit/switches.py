"""Set apart the findings under an `#ifdef` that nothing in the project turns on."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from hipify_build._base.errors import HipifyError
from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute, join, lineage, parent
from hipify_build._base.patterns import deferred
from hipify_build._base.text import read_bytes

_DEFINITION = deferred(rb"#[ \t]*define[ \t]+(\w+)")
_BUILD_FILE = deferred(
    r"CMake\w+\.(?:txt|json)|(?:GNU)?[Mm]akefile.*|Make\..*|BUILD.*|setup\.py|pyproject\.toml"
    r"|.*\.(?:cmake|mk|in|ac|am|build|bzl|sh)"
)
_WORD = deferred(rb"\w+")


def defined_in(data: bytes) -> str:
    """The macros that a source defines, in the form that `set_apart` takes."""
    return b" ".join(dict.fromkeys(_DEFINITION.findall(data))).decode()


def set_apart(root: str, findings: Sequence[Diagnostic], definitions: Iterable[str]) -> list[Diagnostic]:
    """They become notes. A macro that a build file so much as names may be on, so its findings stay as they are."""
    files = {found.file for found in findings if found.only_if}
    if not files:
        return [*findings]
    off = {found.only_if for found in findings if found.only_if}.difference(" ".join(definitions).split())
    for words in _words_of_build_files(root, files) if off else ():
        off = {macro for macro in off if not {macro.encode(), b"D" + macro.encode()} & words}
    return [
        found._replace(severity="note") if found.only_if in off else found._replace(only_if="") for found in findings
    ]


def _words_of_build_files(root: str, sources: set[str]) -> Iterator[set[bytes]]:
    folders = {"", "cmake", *(folder for source in sources for folder in lineage(parent(source)))}
    for folder in folders:
        with suppress(OSError):
            for name in filter(_BUILD_FILE.fullmatch, os.listdir(absolute(root, folder))):
                with suppress(HipifyError):  # a folder of that name
                    yield set(_WORD.findall(read_bytes(absolute(root, join(folder, name)), name)))
