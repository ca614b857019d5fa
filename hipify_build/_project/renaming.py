"""The name that a path has on ROCm."""

from collections.abc import Mapping
from functools import cache

from hipify_build._base.words import word_renamer


class PathRenamer:
    def __init__(self, words: Mapping[str, str]) -> None:
        self._rename = word_renamer(words)
        self.folder = cache(self._rename)

    def file(self, path: str) -> str:
        folder, slash, name = path.rpartition("/")
        stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
        return self.folder(folder) + slash + self._rename(stem) + dot + suffix
