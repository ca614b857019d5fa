"""Find the file that an include names, in the compiler's order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

File = TypeVar("File")


class SearchPath(NamedTuple):
    folders: Sequence[str]
    for_quotes: Sequence[str] = ()  # searched first, and only for a name in quotes

    def find(self, beside: str | None, look_in: Callable[[str], File | None]) -> tuple[int, str, File] | None:
        """The first folder in which `look_in` finds the file, with its place in the search, and what it found.

        `beside` is the including file's folder, which has place 0; None for a name in angle brackets.
        """
        folders = self.folders if beside is None else [beside, *self.for_quotes, *self.folders]
        for place, folder in enumerate(folders, beside is None):
            if file := look_in(folder):
                return place, folder, file
        return None
