"""A generated file that the user has copied out of the tree, to keep as a hand-written one."""

import os
import re
from functools import cache

from hipify_build._base import package
from hipify_build._base.patterns import deferred
from hipify_build._base.text import encode
from hipify_build._base.tree_names import BANNER_START, SUPPORT

# The first release kept every support header in one folder, and these three under other names.
_FLAT_INCLUDE = deferred(rb"#include <hipify/(\w+\.h)>")
_RENAMED = {b"runtime.h": b"prelude.h", b"warp.h": b"lanes.h", b"warp_intrinsics.h": b"intrinsics.h"}


def as_own(text: bytes, original: str) -> bytes | None:
    """Without the `#line` that would send its errors to the original; None if it has none. No line moves."""
    if b"#line 1 " not in text:
        return None
    name = rb"[^\n]*" if text.startswith(BANNER_START) else re.escape(encode(original))
    own, count = re.subn(rb'(?m)^#line 1 "%b"' % name, b"", text, count=1)
    return _FLAT_INCLUDE.sub(_current_include, own) if count else None


def _current_include(found: re.Match[bytes]) -> bytes:
    """What a header that is gone held is in the prelude."""
    paths = _support_paths()
    return b"#include <%b>" % paths.get(_RENAMED.get(found[1], found[1]), paths[b"prelude.h"])


@cache
def _support_paths() -> dict[bytes, bytes]:
    """By file name; of two, the one nearer the top."""
    paths: dict[bytes, bytes] = {}
    for folder, _, names in sorted(os.walk(os.path.join(package.INCLUDE, SUPPORT)), key=lambda each: len(each[0])):
        prefix = os.path.relpath(folder, package.INCLUDE).replace(os.sep, "/")
        paths = {encode(name): encode(f"{prefix}/{name}") for name in names} | paths
    return paths
