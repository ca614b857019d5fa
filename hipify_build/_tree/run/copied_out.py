"""A generated file that the user has copied out of the tree, to keep as a hand-written one."""

import re

from hipify_build._base.text import encode
from hipify_build._base.tree_names import BANNER_START


def as_own(text: bytes, original: str) -> bytes | None:
    """Without the `#line` that would send its errors to the original; None if it has none. No line moves."""
    if b"#line 1 " not in text:
        return None
    name = rb"[^\n]*" if text.startswith(BANNER_START) else re.escape(encode(original))
    own, count = re.subn(rb'(?m)^#line 1 "%b"' % name, b"", text, count=1)
    return own if count else None
