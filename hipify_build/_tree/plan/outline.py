"""The plan: what becomes of each file."""

from typing import Literal, NamedTuple

from hipify_build._base.paths import is_outside, join
from hipify_build._settings.model import Pattern

Action = Literal["translate", "exclude", "replace", "copy"]


class Entry(NamedTuple):
    source: str
    action: Action
    output: str | None
    owner: int  # the index of the source set whose settings apply
    pattern: Pattern | None = None
    counterpart: str | None = None
    rocm_only: bool = False
    native_warp: bool = False
    reached: bool = False  # in no source set, but included from one

    @property
    def input(self) -> str:
        """The file that the output is made from."""
        return self.counterpart or self.source


class PatternUse(NamedTuple):
    """What one pattern did, over all the folders that it was applied to."""

    folders: list[str]
    matched: list[str]
    newly_matched: list[str]  # by no earlier pattern
    covered_by: list[Pattern]


class Plan(NamedTuple):
    entries: dict[str, Entry]  # by source
    members: dict[str, list[str]]  # the sources of each set, by its name
    uses: dict[Pattern, PatternUse]
    listings: dict[str, set[str]]  # the files under each folder that patterns were applied to
    watched: set[str]  # the folders in which a new file could change the plan


def inside_tree(path: str) -> str:
    """A file from above the root goes under `__`, one for each `..`."""
    if not is_outside(path):
        return path
    return join("", "/".join("__" if part == ".." else part for part in path.split("/")))
