"""Find names by a part of them, without reading every name for every question."""

from collections import Counter
from collections.abc import Iterable, Sequence

_GRAM = 4
_COMMON = 200  # a gram that more names than this hold says little about likeness


class NameIndex:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted(names)
        self._holding: dict[str, list[str]] = {}
        for name in self._names:
            for gram in _grams(name):
                self._holding.setdefault(gram, []).append(name)

    def candidates(self, fragments: Iterable[str]) -> Sequence[str]:
        """Every name that holds all the fragments, and perhaps some others."""
        lists = (self._holding.get(gram, []) for fragment in fragments for gram in _grams(fragment))
        return min(lists, key=len, default=self._names)

    def resembling(self, text: str, most: int) -> list[str]:
        if len(self._names) <= most:
            return self._names
        shared = Counter[str]()
        for gram in sorted(_grams(text)):
            shared.update(self._holding.get(gram, [])[:_COMMON])
        return sorted(shared, key=lambda name: (-shared[name], len(name)))[:most]


def _grams(text: str) -> set[str]:
    lower = text.casefold()
    return {lower[start : start + _GRAM] for start in range(len(lower) - _GRAM + 1)}
