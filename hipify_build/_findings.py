"""Findings as data, and the one text that explains each code."""

import os
import re
from typing import NamedTuple

_TEXTS = os.path.join(os.path.dirname(__file__), "data", "findings")


class Finding(NamedTuple):
    """Something that the user should know about the ROCm build. `file` is relative to the root."""

    code: str
    file: str
    line: int
    column: int
    message: str
    severity: str = "warning"


def known_codes() -> list[str]:
    return sorted(name.removesuffix(".md") for name in os.listdir(_TEXTS))


def explanation(code: str) -> str:
    """Markdown whose first line is a one-sentence summary."""
    with open(os.path.join(_TEXTS, f"{code}.md"), encoding="utf-8") as file:
        return file.read()


def silenced_by(comment: str, code: str) -> bool:
    """Whether the text holds `hipify: ignore`, bare or with `code` among the codes in its brackets."""
    found = re.search(r"hipify:\s*ignore\b(?:\s*\[([^\]]*)\])?", comment)
    return found is not None and (found[1] is None or code in found[1].replace(",", " ").split())
