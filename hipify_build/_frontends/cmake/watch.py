"""When CMake must configure again: the settings change, or a file comes or goes that changes what is compiled."""

import glob
import os
from collections.abc import Iterator

from hipify_build._base.cmake_syntax import can_carry, command
from hipify_build._base.paths import absolute, is_within
from hipify_build._base.suffixes import is_device_unit
from hipify_build._project.renaming import PathRenamer
from hipify_build._settings.config import OWN_FILE
from hipify_build._settings.model import Settings
from hipify_build._tree.plan.outline import Plan
from hipify_build._tree.run.worker import is_built_by_cmake


def commands(settings: Settings, plan: Plan) -> Iterator[str]:
    pyproject = os.path.join(settings.root, "pyproject.toml")
    inputs = [*settings.inputs, *filter(os.path.exists, [pyproject])]
    globs = [
        f"{glob.escape(absolute(settings.root, folder))}/{name}"
        for folder, name in sorted({*_globs(settings, plan)})
        if not is_built_by_cmake(settings, folder)
    ]
    yield command("_hipify_watch", "FILES", inputs, "GLOBS", filter(can_carry, globs))


def _globs(settings: Settings, plan: Plan) -> Iterator[tuple[str, str]]:
    """Each is a folder and a pattern. Outside the sets' folders, only settings and counterparts matter."""
    renamer = PathRenamer(dict(settings.rename_paths))
    tops = {top for each in settings.sets for folder in each.dirs for top in (folder, renamer.folder(folder))}
    yield from (("", name) for name in (OWN_FILE, "pyproject.toml"))
    yield from ((folder, "*") for folder in plan.watched if any(is_within(folder, top) for top in tops))
    for source, entry in plan.entries.items():
        folder, _, name = renamer.file(source).rpartition("/")
        if is_device_unit(source):
            yield from ((each, "*.hip") for each in (folder, source.rpartition("/")[0]))
        if entry.action in ("exclude", "replace"):
            yield folder, glob.escape(name)
