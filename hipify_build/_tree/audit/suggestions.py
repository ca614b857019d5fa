"""The files that a dead pattern may have meant."""

import re
from functools import cached_property
from posixpath import basename

from hipify_build._base.paths import parent
from hipify_build._project.name_index import NameIndex

_SHORTLIST = 40
_FINALISTS = 10
_LEAST_LIKENESS = 0.4
_RUNNER_UP = 0.8  # of the best one's likeness


class Suggester:
    def __init__(self, files: set[str]) -> None:
        self._files = files

    def nearest(self, text: str) -> list[str]:
        """Renames reorder words and move files, so shared words count beside shared spelling."""
        from difflib import SequenceMatcher  # slow to import, and most runs have no dead pattern

        index = self._files_and_folders if text.endswith("/*") or "." not in text else self._files_alone
        wanted = _grams(text)
        overlap = {}
        for name in index.resembling(text, _SHORTLIST):
            grams = _grams(name if "/" in text else basename(name))
            overlap[name] = len(grams & wanted) / len(grams | wanted)
        finalists = sorted(overlap, key=overlap.__getitem__, reverse=True)[:_FINALISTS]
        likeness = {name: (overlap[name] + SequenceMatcher(None, text, name).ratio()) / 2 for name in finalists}
        ranked = sorted(likeness, key=likeness.__getitem__, reverse=True)
        return [name for name in ranked[:2] if likeness[name] > max(_LEAST_LIKENESS, _RUNNER_UP * likeness[ranked[0]])]

    @cached_property
    def _files_alone(self) -> NameIndex:
        return NameIndex(self._files)

    @cached_property
    def _files_and_folders(self) -> NameIndex:
        return NameIndex(self._files | {f"{parent(name)}/*" for name in self._files if "/" in name})


def _grams(name: str) -> set[str]:
    return {word[index : index + 3] for word in re.split(r"[\W_]+", name.lower()) for index in range(len(word))} or {""}
