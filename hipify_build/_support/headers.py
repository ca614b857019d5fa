"""The support headers as they are shipped: each hides the user's macros from itself.

nvcc reads CUDA's declarations before the first line of a file, so a project is free to `#define T double`. Our headers
may be read after that line.
"""

import os
import re
import string
from collections.abc import Iterable, Iterator

from hipify_build._base import package
from hipify_build._base.patterns import deferred
from hipify_build._base.text import read_bytes
from hipify_build._base.tree_names import SUPPORT
from hipify_build._base.words import spaced_words
from hipify_build._support import rtc_sources

_LICENCE = f"{SUPPORT}/LICENSE"
# Hand-written files, which may lie outside the project, share translated code's types through these.
_PUBLIC_PATHS = {"hipify/numeric/bf16.h": ["hipify/bf16.h"], "hipify/libraries/cub.h": ["hipify/cub.h"]}
_SHIELD = b"""\
/* Hides the project's macros from %b, and gives them back when it is included again. */
#ifndef HIPIFY_LOWER_SHIELD
%b#else
#undef HIPIFY_LOWER_SHIELD
%b#endif
"""
_INCLUDE = deferred(rb"# *include <(hipify/[^>]+)>")
_NOT_CODE = deferred(rb"//[^\n]*|#include[^\n]*")
_DEFINED = deferred(rb"# *define +(\w+)")
_TESTED_OR_UNDEFINED = deferred(rb"# *(?:if|elif|undef)(?:\\\n|[^\n])*")
_THIRD_PARTY = deferred(rb"#include <(?:hip(?!ify/|/hip_version)|roc|thrust)")
# The compiler's, ROCm's and our own, and those in capitals, which are the macros that a header means to use.
_NOT_ORDINARY = re.compile(rb"[\d_]|hip|roc|HIP|[A-Z\d_]{3,}\Z")
# Macros of the C library, and words that #undef refuses.
_LIBRARY_MACROS = frozenset(
    b"""alignas alignof alloca and and_eq assert bitand bitor bool compl defined errno false fpclassify isfinite isinf
    isnan isnormal not not_eq offsetof or or_eq signbit static_assert stderr stdin stdout true va_arg va_copy va_end
    va_start xor xor_eq""".split()
)
# What ROCm's headers use freely, and projects are apt to define.
_USED_BY_ROCM = frozenset(
    [*map(str.encode, string.ascii_letters), *b"data index mask max min offset rank size type value width".split()]
)


def every_header() -> dict[str, bytes]:
    """By their paths, as they are included."""
    return reached_from([rtc_sources.PATH, *dict(_originals())])


def reached_from(names: Iterable[str]) -> dict[str, bytes]:
    """These headers, all that they include, and the licence. A name that is none of ours is passed over."""
    texts, files = dict(_originals()), dict[str, bytes]()
    codes = (_NOT_CODE.sub(b"", text) for text in texts.values())
    macros = _LIBRARY_MACROS.union(*map(_DEFINED.findall, codes))

    def hidden(path: str) -> set[bytes]:
        used = _names_used(texts[path]) - macros if path.endswith(".h") else ()
        return {name for name in used if not _NOT_ORDINARY.match(name)}

    pending = [*names]
    while pending:
        if (path := pending.pop()) == rtc_sources.PATH and path not in files:
            files[path] = rtc_sources.header(texts, hidden, _with_shield_inside)
        elif path in texts and path not in files:
            files |= _with_shield_beside(path, texts[path], hidden(path))
            pending += [_LICENCE, *map(bytes.decode, _INCLUDE.findall(texts[path])), *_PUBLIC_PATHS.get(path, ())]
    return files


def _originals() -> Iterator[tuple[str, bytes]]:
    for folder, _, names in os.walk(os.path.join(package.INCLUDE, SUPPORT)):
        prefix = os.path.relpath(folder, package.INCLUDE).replace(os.sep, "/")
        for name in names:
            yield f"{prefix}/{name}", read_bytes(os.path.join(folder, name), name)


def _names_used(text: bytes) -> set[bytes]:
    code = _NOT_CODE.sub(b"", text)
    names = {*spaced_words(code).split(), *(_USED_BY_ROCM if _THIRD_PARTY.search(text) else ())}
    return names.difference(spaced_words(b" ".join(_TESTED_OR_UNDEFINED.findall(code))).split())


def _with_shield_beside(path: str, text: bytes, hidden: set[bytes]) -> dict[str, bytes]:
    """In a file of its own, so that the header still reads as it was written."""
    if not hidden:
        return {path: text}
    shield = path.replace(SUPPORT, f"{SUPPORT}/shields", 1).removesuffix(".h") + ".inc"
    include = b"#include <%b>\n" % shield.encode()
    return {
        path: include + text + b"#define HIPIFY_LOWER_SHIELD\n" + include,
        shield: _SHIELD % (path.encode(), *_hiding_and_restoring(hidden)),
    }


def _with_shield_inside(text: bytes, hidden: set[bytes]) -> bytes:
    return text.join(_hiding_and_restoring(hidden))


def _hiding_and_restoring(hidden: set[bytes]) -> tuple[bytes, bytes]:
    names = sorted(hidden)
    hiding = b"".join(b'#pragma push_macro("%b")\n#undef %b\n' % (name, name) for name in names)
    return hiding, b"".join(b'#pragma pop_macro("%b")\n' % name for name in names)
