"""What translating one file gives."""

from collections.abc import Container, Iterable
from typing import Literal, NamedTuple

from hipify_build._base.findings import Diagnostic

# full: everything. external: another engine follows, so only includes and the user's renames change.
# reached: full, unless the file turns out to support HIP already. copy: only project includes change.
Mode = Literal["full", "external", "reached", "copy"]


class Mention(NamedTuple):
    """An `#include`, with its new spelling if it names a project file."""

    name: str
    angled: bool
    spelling: str | None
    live: bool
    line: int
    column: int
    silenced: bool


class Translation(NamedTuple):
    preamble: bytes
    body: bytes
    mentions: list[Mention]
    findings: list[Diagnostic]
    first_cuda_line: int  # 0 if the file uses no CUDA
    supplied: tuple[str, ...] = ()  # what it defines for ROCm: names that HIP lacks, and macros for toolkit headers


def without_supplied(findings: Iterable[Diagnostic], supplied: Container[str]) -> list[Diagnostic]:
    """Drop the findings about names that some file of the project supplies."""
    codes = ("unsupported-api", "computed-include")
    return [found for found in findings if found.code not in codes or found.message.split()[0] not in supplied]
