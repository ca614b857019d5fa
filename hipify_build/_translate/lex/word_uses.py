"""Find the uses of chosen identifiers in a file."""

from collections import Counter
from collections.abc import Callable, Iterator

from hipify_build._base.words import spaced_words
from hipify_build._translate.lex.source import Source

_SPLIT_AT_ONCE = 2**16  # bytes; it bounds the memory that a huge file takes


def counted(source: Source, is_wanted: Callable[[bytes], object]) -> Counter[bytes]:
    spaced, start, uses = spaced_words(source.code) + b" ", 0, Counter[bytes]()
    while start < len(spaced) - 1:
        end = spaced.find(b" ", min(start + _SPLIT_AT_ONCE, len(spaced) - 1))
        uses.update(filter(is_wanted, spaced[start:end].split()))
        start = end
    return uses


def words(source: Source, is_wanted: Callable[[bytes], object]) -> Iterator[tuple[int, bytes]]:
    """Each wanted identifier outside `#include` lines, with its offset.

    Splitting, and then finding the few words that matter, is four times as fast as any regex that picks them.
    """
    spaced, start = bytearray(b" %b " % spaced_words(source.code)), 0
    for include in source.directives.includes:
        spaced[include.start + 1 : include.end + 1] = b" " * (include.end - include.start)
    while start < len(spaced) - 1:
        end = spaced.find(b" ", min(start + _SPLIT_AT_ONCE, len(spaced) - 1))
        for word in filter(is_wanted, bytes(spaced[start:end]).split()):
            start = spaced.find(b" %b " % word, start)
            yield start, word
            start += 1
        start = end
