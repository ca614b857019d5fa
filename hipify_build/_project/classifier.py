"""What the settings say of one file: translate it, copy it, leave it out, or take a hand-written one for it."""

from functools import cache
from typing import NamedTuple

from hipify_build._base.earlier_trees import is_torch_output
from hipify_build._base.paths import is_within
from hipify_build._project.disk import Disk
from hipify_build._project.matching import Lists
from hipify_build._project.renaming import PathRenamer
from hipify_build._settings.model import Pattern, Settings

SHARED = -1  # in place of a source set's index, for the top table's lists


class Treatment(NamedTuple):
    """By default, the file is translated."""

    counterpart: str | None = None
    excluded_by: Pattern | None = None
    copied_by: Pattern | None = None
    is_hand_written: bool = False
    native_warp: bool = False

    @property
    def is_copied(self) -> bool:
        return self.is_hand_written or self.copied_by is not None


class Home(NamedTuple):
    """The source set whose lists apply to a file."""

    owner: int
    top: str | None = None  # that set's folder, if one holds the file


class Classifier:
    """Paths start from the project's root."""

    def __init__(self, settings: Settings) -> None:
        self._sets = (*settings.sets, settings.shared)
        self.disk, self.renamer = Disk(settings.root), PathRenamer(dict(settings.rename_paths))
        self.lists = cache(lambda owner: Lists.of(self._sets[owner]))

    def home(self, path: str, otherwise: int) -> Home:
        homes = ((index, top) for index, each in enumerate(self._sets[:SHARED]) for top in each.dirs)
        return next((Home(index, top) for index, top in homes if is_within(path, top)), Home(otherwise))

    def treatment(self, path: str, home: Home, patterns_folder: str | None) -> Treatment:
        """Patterns that exclude or copy start from `patterns_folder`. With None, they do not reach the file."""
        if counterpart := self.counterpart(path):
            return Treatment(counterpart)
        lists = self.lists(home.owner)
        excluded_by, rocm_only, copied_by = (
            None if patterns_folder is None else matcher.match([path], patterns_folder).chosen.get(path)
            for matcher in (lists.exclude, lists.rocm_only, lists.copy)
        )
        native_warp = path in lists.native_warp.match([path], home.top or "").chosen
        return Treatment(None, excluded_by, rocm_only or copied_by, self._is_hand_written(path), native_warp)

    def counterpart(self, source: str) -> str | None:
        disk = self.disk
        for candidate in self.counterpart_names(source):
            # A `rocm` symlink to the `cuda` folder holds nothing hand-written.
            is_another = disk.is_users_file(candidate) and disk.real(candidate) != disk.real(source)
            if is_another and not is_torch_output(disk.real(candidate)):
                return candidate
        return None

    def counterpart_names(self, source: str) -> list[str]:
        renamed = self.renamer.file(source)
        names = [renamed] if renamed != source else []
        if source.lower().endswith(".cu"):
            names += dict.fromkeys(f"{path[:-3]}.hip" for path in (renamed, source))
        return names

    def _is_hand_written(self, path: str) -> bool:
        return path.lower().endswith(".hip") or (self.renamer.folder("cuda") == "rocm" and "/rocm/" in f"/{path}")
