"""One gitignore pattern, as a regular expression that never backtracks over a `*`.

pathspec is not used: it differs from git on `d/**/` and `[[:upper:]]`, and `*a*a*a*a*a*b` takes it minutes.
"""

import re
from typing import NamedTuple

from hipify_build._base.patterns import deferred

_BRACKET = r"\[[!^]?+\]?+(?:\[:[a-z]*:\]|\\.|[^\]\\]|(?!))*+\]"
_TOKEN = deferred(rf"{_BRACKET}|\*+|[^\\\[*?/]+|\\?.", re.DOTALL)
_MEMBER = deferred(r"\[:([a-z]*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_ANY_FOLDERS = "(?:[^/]+/)*"
_NOTHING = "(?!)"
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class Glob(NamedTuple):
    negated: bool
    folders_only: bool
    anchored: bool  # it is matched against the whole path; otherwise against the last name in it
    fragments: list[str]  # text that every match holds
    regex: str | None  # None if the one fragment is the whole pattern


def parse(text: str) -> Glob:
    """Raises ValueError for a pattern that cannot have been meant."""
    body = text.removeprefix("!")
    tokens = _TOKEN.findall(body.removesuffix("/"))
    if text == "!" or tokens[-1:] == ["\\"]:
        raise ValueError("it ends too soon")
    head = (body != text, body.endswith("/"), "/" in body.removesuffix("/"))
    tokens = tokens[1:] if tokens[:1] == ["/"] else tokens
    if text.startswith("#") or not tokens:
        return Glob(*head, [], _NOTHING)
    runs = _split(tokens, at=tuple(filter(_is_wild, tokens)))
    fragments = ["".join(token.removeprefix("\\") for token in run) for run in runs]
    if len(runs) == 1:
        return Glob(*head, fragments, None)
    # The slashes beside `**` need not be in a match.
    return Glob(*head, [each.strip("/") if "**" in body else each for each in fragments], _path_regex(tokens))


def _is_wild(token: str) -> bool:
    return token[0] in "*?["


def _split(tokens: list[str], at: tuple[str, ...]) -> list[list[str]]:
    runs: list[list[str]] = [[]]
    for token in tokens:
        if token in at:
            runs.append([])
        else:
            runs[-1].append(token)
    return runs


def _path_regex(tokens: list[str]) -> str:
    """It matches a path with a slash after it."""
    names = _split(tokens, at=("/", "\\/"))
    stretches = [""]  # what lies between one `**` and the next
    for name in names:
        if len(name) == 1 and name[0].startswith("**"):
            stretches.append("")
        else:
            stretches[-1] += f"{_name_regex(name)}/"
    stretches[-1] = stretches[-1] or "[^/]+/"
    return _with_gaps(stretches, _ANY_FOLDERS)


def _name_regex(tokens: list[str]) -> str:
    runs = _split(tokens, at=tuple(token for token in tokens if token[0] == "*"))
    return _with_gaps(["".join(map(_token_regex, run)) for run in runs], "[^/]*")


def _with_gaps(parts: list[str], gap: str) -> str:
    """The earliest place for a middle part is as good as any, so no other is tried."""
    first, *rest = parts
    return first + "".join(f"(?>{gap}?{part})" for part in rest[:-1]) + "".join(gap + part for part in rest[-1:])


def _token_regex(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token[0] != "[":
        return re.escape(token.removeprefix("\\"))
    if token == "[":  # never closed
        return _NOTHING
    negated = token[1] in "!^"
    members = "".join(_member_regex(*found.groups()) for found in _MEMBER.finditer(token[1 + negated : -1]))
    return f"(?!/)[{'^' * negated}{members}]"


def _member_regex(named: str | None, first: str, last: str | None) -> str:
    if named is not None:
        if named not in _CLASSES:
            raise ValueError(f"there is no class [:{named}:]")
        return _CLASSES[named]
    if last and last < first:
        raise ValueError(f"the range {first}-{last} runs backwards")
    return re.escape(first) + (f"-{re.escape(last)}" if last else "")
