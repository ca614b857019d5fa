"""The project's settings, if it has any, applied to one file at a time."""

import os
from collections.abc import Iterator
from pathlib import Path

from hipify_build._base.identity import located
from hipify_build._base.paths import absolute, from_root, is_outside
from hipify_build._project.classifier import SHARED, Classifier, Home, Treatment
from hipify_build._project.renaming import PathRenamer
from hipify_build._settings.config import OWN_FILE, find_config, read_config
from hipify_build._settings.load import Builder
from hipify_build._settings.model import Settings


def find_settings_file(*folders: str) -> str:
    """The nearest one in or above the first of these folders that has any; empty if none has."""
    for folder in map(os.path.abspath, folders):
        while not (found := find_config(folder)) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        if found:
            return found
    return ""


def settings_file_names(*folders: str) -> Iterator[str]:
    """Where a new one would come ahead of the one that `find_settings_file` gives."""
    for folder in (Path(os.path.abspath(each)) for each in folders):
        for each in (folder, *folder.parents):
            yield str(each / OWN_FILE)
            if find_config(str(each)):
                return


class Project:
    def __init__(self, settings_file: str) -> None:
        self.has_settings = bool(settings_file)
        self.settings = Settings(root=os.getcwd(), out="")
        if settings_file:
            config = read_config(settings_file)
            builder = Builder(os.path.realpath(config.folder), config)
            self.settings = builder.settings(builder.configured_sets())
        self._classifier = Classifier(self.settings)
        self._unrenamer = PathRenamer({new: old for old, new in self.settings.rename_paths})

    def treatment(self, file: str) -> Treatment:
        """Its counterpart's path is absolute."""
        if file.lower().endswith(".hip"):
            return Treatment(is_hand_written=True)
        if not self.has_settings:  # a `rocm` folder is then the project's own port, which its build chooses or not
            return Treatment()
        path = from_root(self.settings.root, file)
        home = self._home(path)
        treatment = self._classifier.treatment(path, home, home.top or "")
        if is_outside(path) and not home.top:
            return Treatment(native_warp=treatment.native_warp)
        return treatment._replace(
            counterpart=treatment.counterpart and absolute(self.settings.root, treatment.counterpart)
        )

    def original_of(self, file: str) -> str | None:
        """Hand-written files include translated ones by the names that those have in the generated tree."""
        if not self.has_settings:
            return None
        original = self._unrenamer.file(from_root(self.settings.root, located(file)))
        return absolute(self.settings.root, original) if self._classifier.disk.is_file(original) else None

    def counterpart_names(self, file: str) -> list[str]:
        """Where one would take the file's place."""
        names = self._classifier.counterpart_names(from_root(self.settings.root, file)) if self.has_settings else []
        return [absolute(self.settings.root, name) for name in names]

    def include_folders(self, unit: str) -> list[str]:
        source_set = (*self.settings.sets, self.settings.shared)[self._home(from_root(self.settings.root, unit)).owner]
        return [absolute(self.settings.root, folder) for folder in source_set.include_dirs]

    def _home(self, path: str) -> Home:
        listing = (index for index, source_set in enumerate(self.settings.sets) if path in source_set.files)
        return self._classifier.home(path, next(listing, SHARED))
