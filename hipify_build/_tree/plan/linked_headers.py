"""A `#pragma once` header that has two names, by a link of either kind, must still be one file in the tree."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from hipify_build._base.identity import Identity, identity
from hipify_build._base.paths import absolute, from_root, is_outside
from hipify_build._base.patterns import deferred
from hipify_build._base.text import decode, read_bytes
from hipify_build._project.disk import Disk
from hipify_build._tree.plan.outline import Entry

_PRAGMA_ONCE = deferred(rb"#[ \t]*pragma[ \t]+once\b")
_QUOTED_INCLUDE = deferred(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]+)"', re.MULTILINE)


class Links:
    def __init__(self, root: str, disk: Disk, planned: Iterable[Entry]) -> None:
        self._root, self._disk, self._planned = root, disk, planned

    def one_name(self, entry: Entry, find: Callable[[str], Entry | None]) -> Entry:
        """The entry that every name of this file stands for. `find` gives the entry at a path."""
        real = self._disk.real(entry.input)
        is_link = real != absolute(self._root, entry.input)
        if not entry.output:
            return entry
        if first := self._first_hard_link(real):
            return self._if_alike(entry, first)
        if not (is_link or entry.reached):
            return entry
        path = from_root(self._root, real) if is_link else entry.input
        other = find(path) if is_link and not is_outside(path) else None
        if other is None or other.reached:
            other = self._planned_links.get(real, other)
        return self._if_alike(entry, other)

    def _if_alike(self, entry: Entry, other: Entry | None) -> Entry:
        if other is None or other is entry or (other.action, other.native_warp) != (entry.action, entry.native_warp):
            return entry
        return other if self._is_interchangeable(entry.input, other.input) else entry

    def _first_hard_link(self, path: str) -> Entry | None:
        with suppress(OSError):
            if (status := os.stat(path)).st_nlink > 1:
                return self._planned_files.get((status.st_dev, status.st_ino))
        return None

    @cached_property
    def _planned_files(self) -> dict[Identity | None, Entry]:
        """The first name of each, other than symlinks."""
        named = ((absolute(self._root, entry.input), entry) for entry in reversed([*self._planned]))
        return {identity(path): entry for path, entry in named if self._disk.real(entry.input) == path}

    @cached_property
    def _planned_links(self) -> dict[str, Entry]:
        """By their real paths; the first of each."""
        links: dict[str, Entry] = {}
        for entry in self._planned:
            if (real := self._disk.real(entry.input)) != absolute(self._root, entry.input):
                links.setdefault(real, entry)
        return links

    def _is_interchangeable(self, path: str, other: str) -> bool:
        """A quoted include is sought beside the name that was opened, so two names may not mean the same."""
        data = read_bytes(absolute(self._root, path), path)
        here, there = (os.path.dirname(absolute(self._root, each)) for each in (path, other))
        beside = ((f"{here}/{name}", f"{there}/{name}") for name in map(decode, _QUOTED_INCLUDE.findall(data)))
        return _PRAGMA_ONCE.search(data) is not None and all(
            os.path.realpath(ours) == os.path.realpath(theirs) for ours, theirs in beside if os.path.exists(ours)
        )
