"""The support headers as they are shipped: each hides the user's macros from itself.

nvcc reads CUDA's declarations before the first line of a file, so a project is free to `#define T double`. Our headers
may be read after that line.
"""

import os
import re
import string
from collections.abc import Iterator

from hipify_build._base import package
from hipify_build._base.patterns import deferred
from hipify_build._base.text import read_bytes
from hipify_build._base.tree_names import SUPPORT
from hipify_build._base.words import spaced_words
from hipify_build._support import rtc_sources

_NOT_CODE = deferred(rb"//[^\n]*|#include[^\n]*")
_DEFINED = deferred(rb"# *define +(\w+)")
_TESTED_OR_UNDEFINED = deferred(rb"# *(?:if|elif|undef)[^\n]*")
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


def support_headers() -> Iterator[tuple[str, bytes]]:
    """Each file's path, as it is included, and its content."""
    texts = dict(_originals())
    codes = {path: _NOT_CODE.sub(b"", text) for path, text in texts.items() if path.endswith(".h")}
    macros = _LIBRARY_MACROS.union(*map(_DEFINED.findall, codes.values()))
    hidden = {path: _names_used(texts[path], code) - macros for path, code in codes.items()}
    hidden = {path: {name for name in names if not _NOT_ORDINARY.match(name)} for path, names in hidden.items()}
    for path, text in texts.items():
        yield path, _shielded(text, hidden.get(path, set()))
    yield rtc_sources.PATH, rtc_sources.header(texts, hidden, _shielded)


def _originals() -> Iterator[tuple[str, bytes]]:
    for folder, _, names in os.walk(os.path.join(package.INCLUDE, SUPPORT)):
        prefix = os.path.relpath(folder, package.INCLUDE).replace(os.sep, "/")
        for name in names:
            yield f"{prefix}/{name}", read_bytes(os.path.join(folder, name), name)


def _names_used(text: bytes, code: bytes) -> set[bytes]:
    names = {*spaced_words(code).split(), *(_USED_BY_ROCM if _THIRD_PARTY.search(text) else ())}
    return names.difference(spaced_words(b" ".join(_TESTED_OR_UNDEFINED.findall(code))).split())


def _shielded(text: bytes, hidden: set[bytes]) -> bytes:
    names = sorted(hidden)
    hide = b"".join(b'#pragma push_macro("%b")\n#undef %b\n' % (name, name) for name in names)
    return hide + text + b"".join(b'#pragma pop_macro("%b")\n' % name for name in names)
