"""Which pattern decides each file, by gitignore's rules. Unlike git's, a later `!` reaches into an excluded folder."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from hipify_build._base import limits
from hipify_build._base.errors import SettingsError
from hipify_build._base.paths import parent, relative
from hipify_build._project import gitignore
from hipify_build._project.name_index import NameIndex
from hipify_build._settings.model import Pattern, SourceSet

_WORTH_AN_INDEX = 50  # wildcard patterns, and as many names
_UNDECIDED = -1


class Matches(NamedTuple):
    chosen: dict[str, Pattern]  # by file
    kept: dict[str, Pattern]  # the files that a `!` pattern takes back
    hits: dict[int, list[str]]  # by the index of each pattern that matches, every file that it does


def match(patterns: Sequence[Pattern], files: Sequence[str], folder: str) -> Matches:
    """Patterns are relative to `folder`."""
    return Matcher(patterns).match(files, folder)


class Matcher:
    """A list of patterns, read once. Its cost grows with the patterns plus the files, not with their product."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self.patterns = patterns
        self._by_cmake = bool(patterns) and patterns[-1].matches is not None
        self._globs = [] if self._by_cmake else [*map(_parsed, patterns)]
        self._literal: dict[tuple[bool, str], list[int]] = {}  # by whether they are anchored, and their text
        self._wild: dict[int, re.Pattern[str]] = {}
        for index, glob in enumerate(self._globs):
            if glob.regex is None:
                self._literal.setdefault((glob.anchored, glob.fragments[0]), []).append(index)
            else:
                self._wild[index] = re.compile(glob.regex)

    def match(self, files: Sequence[str], folder: str) -> Matches:
        if self._by_cmake or not self.patterns:
            return self._as_cmake_matched(set(files) if self.patterns else set())
        by_name = {relative(file, folder): file for file in files}
        lineages = _lineages(by_name)
        direct = self._direct_matches(lineages, by_name)
        matches = Matches({}, {}, {})
        for name, file in by_name.items():
            if levels := [direct[path] for path in lineages.get(name, ()) if path in direct]:
                for index in set().union(*levels):
                    matches.hits.setdefault(index, []).append(file)
                decider = self._decider(levels)
                (matches.kept if self._globs[decider].negated else matches.chosen)[file] = self.patterns[decider]
        return matches

    def _as_cmake_matched(self, files: set[str]) -> Matches:
        found = (sorted(files.intersection(pattern.matches or ())) for pattern in self.patterns)
        hits = {index: hit for index, hit in enumerate(found) if hit}
        return Matches({file: self.patterns[index] for index, hit in hits.items() for file in hit}, {}, hits)

    def _direct_matches(self, paths: Collection[str], files: Collection[str]) -> dict[str, list[int]]:
        """For each file and folder, the patterns that name it, rather than a folder above it."""
        direct: dict[str, list[int]] = {}
        for path, index in (*self._literal_matches(paths), *self._wild_matches(paths)):
            if not (self._globs[index].folders_only and path in files):
                direct.setdefault(path, []).append(index)
        return direct

    def _literal_matches(self, paths: Collection[str]) -> Iterator[tuple[str, int]]:
        for path in paths if self._literal else ():
            for key in ((True, path), (False, path.rpartition("/")[2])):
                yield from ((path, index) for index in self._literal.get(key, ()))

    def _wild_matches(self, paths: Collection[str]) -> Iterator[tuple[str, int]]:
        names = NameIndex(paths) if min(len(self._wild), len(paths)) >= _WORTH_AN_INDEX else None
        for index, regex in self._wild.items():
            glob = self._globs[index]
            for path in names.candidates(glob.fragments) if names else paths:
                if regex.fullmatch(f"{path}/", 0 if glob.anchored else path.rfind("/") + 1):
                    yield path, index

    def _decider(self, levels: list[list[int]]) -> int:
        """From the top folder down. At each level the last pattern counts, but a `!` undoes only what precedes it."""
        decider = _UNDECIDED
        for last in map(max, levels):
            if last > decider or self._globs[decider].negated:
                decider = last
        return decider


class Lists(NamedTuple):
    """A source set's four lists."""

    exclude: Matcher
    copy: Matcher
    rocm_only: Matcher
    native_warp: Matcher

    @classmethod
    def of(cls, source_set: SourceSet) -> "Lists":
        return cls(*(Matcher(getattr(source_set, name)) for name in cls._fields))


def _parsed(pattern: Pattern) -> gitignore.Glob:
    limits.PATTERN_LENGTH.check(len(pattern.text), f"the pattern at {pattern.place}")
    try:
        return gitignore.parse(pattern.text)
    except ValueError as error:
        where = f"{pattern.place}: " if pattern.file else ""
        raise SettingsError(f"{where}{pattern.text!r} is not a valid gitignore pattern ({error})") from error


def _lineages(files: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Each file and each folder above one, with the paths that lead down to it."""
    lineages: dict[str, tuple[str, ...]] = {}

    def lineage(path: str) -> tuple[str, ...]:
        if path and path not in lineages:
            lineages[path] = (*lineage(parent(path)), path)
        return lineages.get(path, ())

    for file in files:
        lineage(file)
    return lineages
