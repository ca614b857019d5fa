"""Findings as data, and the one text that explains each code."""

import os
import re
from typing import NamedTuple

from hipify_build._base import package
from hipify_build._base.errors import SettingsError, nearest

_TEXTS = os.path.join(package.DATA, "findings")


class Diagnostic(NamedTuple):
    """A finding: something that the user should know about the ROCm build. `file` is relative to the root."""

    code: str
    file: str
    line: int
    column: int
    message: str
    severity: str = "warning"
    only_if: str = ""  # a macro without which the line is not compiled

    @property
    def told(self) -> str:
        """The message, for a report that has no field for its condition."""
        return f"only if {self.only_if} is defined: {self.message}" if self.only_if else self.message


def known_codes() -> list[str]:
    return sorted(name.removesuffix(".md") for name in os.listdir(_TEXTS))


def checked_code(code: str, may_be_gone: bool = False) -> str:
    """A name that is like no code may be that of a finding which a later version dropped."""
    if code not in known_codes():
        advice = nearest(code, known_codes())
        if not may_be_gone or advice.endswith("?"):
            raise SettingsError(f"{code} is not a finding code; {advice}")
    return code


def explanation(code: str) -> str:
    """Markdown whose first line is a one-sentence summary."""
    with open(os.path.join(_TEXTS, f"{code}.md"), encoding="utf-8") as file:
        return file.read()


def silenced_by(comment: str, code: str) -> bool:
    """Whether the text holds `hipify: ignore`, bare or with `code` among the codes in its brackets."""
    found = re.search(r"hipify:\s*ignore\b(?:\s*\[([^\]]*)\])?", comment)
    return found is not None and (found[1] is None or code in found[1].replace(",", " ").split())
