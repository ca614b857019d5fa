"""The translation as a unified diff."""

from difflib import diff_bytes, unified_diff
from itertools import groupby

from hipify_build._base.text import encode


def unified(source: str, output: str, before: bytes, after: bytes) -> bytes:
    old, new = (text.splitlines(keepends=True) for text in (before, after))
    names = encode(f"a/{source}"), encode(f"b/{output}")
    if len(old) != len(new):
        lines = [*diff_bytes(unified_diff, old, new, *names)]
    elif lines := _paired_hunks(old, new):
        lines[:0] = b"--- %b\n" % names[0], b"+++ %b\n" % names[1]
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _paired_hunks(old: list[bytes], new: list[bytes], context: int = 3) -> list[bytes]:
    """The built-in engine keeps each line in its place, which spares difflib's quadratic search."""
    changed = {index for index, line in enumerate(old) if line != new[index]}
    shown = sorted(
        {near for index in changed for near in range(index - context, index + context + 1) if 0 <= near < len(old)}
    )
    lines = []
    for _, run in groupby(enumerate(shown), key=lambda pair: pair[1] - pair[0]):
        hunk = [index for _, index in run]
        lines.append(b"@@ -%d,%d +%d,%d @@\n" % ((hunk[0] + 1, len(hunk)) * 2))
        for is_changed, group in groupby(hunk, key=changed.__contains__):
            indices = [*group]
            sides = ((b"-", old), (b"+", new)) if is_changed else ((b" ", old),)
            lines += [sign + side[index] for sign, side in sides for index in indices]
    return lines
