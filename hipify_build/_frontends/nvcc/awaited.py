"""Have a build compile again when a settings file or a counterpart appears.

A dependency file cannot name a file that does not exist. So each project has a stamp in the cache, with a dangling link
beside it for each such file, and `hipify-env` renews the stamp once a link leads somewhere.
"""

import glob
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hipify_build._base.cache import digest, private_folder
from hipify_build._base.errors import HipifyError

_FOLDER = "awaited"
_STAMP, _PROJECT = "stamp", "project"


def stamp_for(cache_folder: str, project: str, paths: Iterable[str]) -> str | None:
    """The file for an object to depend on; None if the cache is read-only. `project` and `paths` are absolute."""
    links = {_PROJECT: project} | {digest(path): path for path in paths if not os.path.exists(path)}
    with suppress(OSError, HipifyError):
        os.makedirs(folder := f"{private_folder(cache_folder, _FOLDER)}/{digest(project)}", exist_ok=True)
        for name in links.keys() - os.listdir(folder):
            with suppress(FileExistsError):
                os.symlink(links[name], f"{folder}/{name}")
        with suppress(FileExistsError), open(stamp := f"{folder}/{_STAMP}", "xb"):
            os.utime(stamp, (1, 1))  # Ninja compiles again if an input is newer than the start of the command
        return stamp
    return None


def notice_arrivals(cache_folder: str) -> None:
    """A stamp outlives its project, since ccache may hand out a dependency file that names it."""
    for folder in map(Path, glob.glob(f"{glob.escape(cache_folder)}/{_FOLDER}/*")):
        with suppress(OSError):  # another process is doing the same
            links, is_gone = [each for each in folder.iterdir() if each.is_symlink()], not (folder / _PROJECT).exists()
            for link in links:
                if is_gone:
                    link.unlink()
                elif link.name != _PROJECT and link.exists():
                    (folder / _STAMP).touch()
                    link.unlink()
