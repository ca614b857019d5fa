"""Regular expressions that are declared at the top of a module, and compiled on first use.

A run needs few of them, and compiling them all would take a tenth of a short one.

A group that is repeated possessively must end with the alternative `(?!)`. Without that, Python before 3.11.5, such as
Debian 12's, goes on from wherever the last round failed.
"""

import re
from typing import AnyStr, cast


class _Deferred:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)
        return value


def deferred(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use it through its methods: the functions of `re` take only the real thing."""
    return cast("re.Pattern[AnyStr]", _Deferred(source, flags))


def starting_a_word(*words: bytes) -> bytes:
    """Like `\\b` and one of the words, but the regex engine can skip quickly to their first letters."""
    return b"(?:%b)" % b"|".join(rb"%b(?<!\w%b)" % (word, word) for word in words)
