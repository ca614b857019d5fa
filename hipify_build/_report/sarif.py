"""The findings as a SARIF 2.1.0 log, in the form that code-scanning services take."""

import codecs
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hipify_build._base.errors import HipifyError
from hipify_build._base.findings import Diagnostic, explanation
from hipify_build._base.paths import absolute, from_root
from hipify_build._base.text import encode, narrow, read_bytes
from hipify_build._report.places import has_file, message, repository_root
from hipify_build._tree.run.pipeline import Outcome
from hipify_build._version import __version__

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# SARIF reads braces as placeholders, and square brackets as links.
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})


def log(outcome: Outcome) -> Json:
    codes = sorted({found.code for found in outcome.findings})
    locator = _Locator(outcome)
    results = [
        {
            "ruleId": found.code,
            "ruleIndex": codes.index(found.code),
            "level": found.severity,
            "message": {"text": message(found).translate(_ESCAPES)},
            "locations": [{"physicalLocation": locator.locate(found)}],
        }
        for found in outcome.findings
    ]
    run = {
        "tool": {"driver": {"name": "hipify-build", "version": __version__, "rules": [*map(_rule, codes)]}},
        "originalUriBaseIds": {"ROOT": {"uri": Path(locator.repository).as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> Json:
    text = explanation(code)
    return {"id": code, "shortDescription": {"text": text.partition("\n")[0]}, "help": {"text": text, "markdown": text}}


class _Locator:
    def __init__(self, outcome: Outcome) -> None:
        self._root = outcome.settings.root
        self.repository = repository_root(self._root)
        # GitHub drops a result with no location, so one about a flag goes to the settings file or the first source.
        sources = (absolute(self._root, source) for source in outcome.plan.entries)
        self._fallback = next(iter(outcome.settings.inputs), None) or next(sources, self._root)
        self._lines = lru_cache(1)(_lines_beyond_ascii)  # findings come sorted by file
        self._counted = ("", 0, 0, 0)  # the last answer: a file and line, with a count of bytes and of characters

    def locate(self, found: Diagnostic) -> Json:
        path = absolute(self._root, found.file) if has_file(found) else self._fallback
        line, column = (max(found.line, 1), self._column(path, found)) if has_file(found) else (1, 1)
        file = {"uri": quote(encode(from_root(self.repository, path) or ".")), "uriBaseId": "ROOT"}
        return {"artifactLocation": file, "region": {"startLine": line, "startColumn": column}}

    def _column(self, path: str, found: Diagnostic) -> int:
        """A finding's own column counts bytes. Counting goes on from the last finding, as a line may hold thousands."""
        text = self._lines(path).get(found.line) if found.column > 1 else None
        if text is None:
            return max(found.column, 1)
        last_path, last_line, start, characters = self._counted
        if (last_path, last_line) != (path, found.line) or start >= found.column:
            start = characters = 0
        characters += len(text[start : found.column - 1].decode(errors="replace"))
        self._counted = (path, found.line, found.column - 1, characters)
        return characters + 1


def _lines_beyond_ascii(path: str) -> dict[int, bytes]:
    try:
        data = narrow(read_bytes(path, path), path).removeprefix(codecs.BOM_UTF8)
    except HipifyError:
        return {}  # as for a compiler's error in a file that is gone
    lines = () if data.isascii() else data.split(b"\n")
    return {number: line for number, line in enumerate(lines, 1) if not line.isascii()}
