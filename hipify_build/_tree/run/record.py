"""What the manifest keeps of one output, so that the next run can reuse it."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from hipify_build._base.findings import Diagnostic
from hipify_build._translate.results import Mention

NO_SOURCE = "-"  # starts the recipe of a file that comes from no source, such as a support header
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Record(NamedTuple):
    recipe: str  # a digest of everything that went in
    output_digest: str
    mentions: Sequence[Mention] = ()
    findings: Sequence[Diagnostic] = ()
    first_cuda_line: int = 0
    supplied: Sequence[str] = ()  # names that HIP lacks, and that the file defines
    macros: str = ""  # all that it defines
    support: Sequence[str] = ()  # the support headers that it names

    def serialised(self) -> bytes:
        """A JSON list. The findings leave out their file, which is the output's source."""
        return _to_json([*self[:3], [(found.code, *found[2:]) for found in self.findings], *self[4:]]).encode()


def parse(data: bytes, source: str) -> Record:
    recipe, output_digest, mentions, findings, *rest = json.loads(data.decode())
    diagnostics = [Diagnostic(code, source, *place) for code, *place in findings]
    return Record(recipe, output_digest, [*map(Mention._make, mentions)], diagnostics, *rest)


def output_digest(data: bytes) -> str:
    """Of a record by any release."""
    return str(json.loads(data.decode())[1])


def recipe_starts_with(data: bytes, prefix: str) -> bool:
    """Without parsing the record."""
    return data.startswith(b'["' + prefix.encode())


def is_of_a_source(data: bytes) -> bool:
    return bool(data) and not recipe_starts_with(data, NO_SOURCE)


def digest(*parts: bytes) -> str:
    state = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        state.update(part)
    return state.hexdigest()[:20]
