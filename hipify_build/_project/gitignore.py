"""One gitignore pattern, as a regular expression. pathspec makes it, and this amends where that falls short of git.

pathspec's brackets lack classes and escapes, and can match a slash. `*a*a*a*a*a*b` would take it minutes.
"""

import re
from typing import NamedTuple

from hipify_build._base.patterns import deferred

_BRACKET = r"\[[!^]?+\]?+(?:\[:[a-z]*:\]|\\.|[^\]\\]|(?!))*+\]"
_TOKEN = deferred(rf"{_BRACKET}|\*+|[^\\\[*?/]+|\\?.", re.DOTALL)
_MEMBER = deferred(r"\[:([a-z]*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_MARK = "\0"  # which no path holds
# In pathspec's expression, a `*` or `**` with the text up to the next. The earliest place for that is as good as any.
_STAR = deferred(r"\[\^/\]\*((?:\[\^/\](?![*+])|\\.|[^/(\[\\])*)(?=\[\^/\]\*)")
_STARS = deferred(r"\(\?:/\.\+\)\?(.+?)(?=\(\?:/\.\+\)\?)")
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
    if text.startswith("#") or _MARK in text or not tokens:
        return Glob(*head, [], _NOTHING)
    literal = (_MARK if token[0] in "*?[" else token.removeprefix("\\") for token in tokens)
    fragments = "".join(literal).split(_MARK)
    if len(fragments) == 1:
        return Glob(*head, fragments, None)
    # The slashes beside `**` need not be in a match.
    return Glob(*head, [each.strip("/") if "**" in body else each for each in fragments], _path_regex(tokens))


def _path_regex(tokens: list[str]) -> str:
    """It matches a path with a slash after it."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern  # slow to import, and most lists name files

    marked = "".join(_MARK if token[0] == "[" else token.replace("\\/", "/") for token in tokens)
    text = re.sub(r"(?<=/)\*{3,}(?=/)", "**", f"/{marked}/")
    # Stars at the end must take a name, and no more than one.
    text = re.sub(r"/\*/\Z", "/?*/", re.sub(r"/\*\*/\Z", "/**/*/", text))
    regex = GitIgnoreSpecPattern.pattern_to_regex(text)[0] or _NOTHING
    regex = _STARS.sub(r"(?>(?:/.+?)??\1(?=/))", _STAR.sub(r"(?>[^/]*?\1)", regex.removeprefix("^")))
    brackets = (_bracket_regex(token) for token in tokens if token[0] == "[")
    return "(?s)" + re.sub(_MARK, lambda _: next(brackets), regex)


def _bracket_regex(token: str) -> str:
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
