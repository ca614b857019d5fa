"""Support headers in the cache, for a command whose tree lacks them."""

import os
from collections.abc import Iterable

from hipify_build._base import cache
from hipify_build._support.headers import reached_from


def folder_with(names: Iterable[str]) -> str:
    """It is named by its content, so a file that is there already is right."""
    files, top = reached_from(names), cache.default_folder()
    folder = os.path.join(cache.private_folder(top, "support"), cache.digest(sorted(files.items())))
    try:
        for name, text in files.items():
            if not os.path.exists(path := f"{folder}/{name}"):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                cache.replace_file(path, text)
    except OSError as error:
        raise cache.cannot_write(top, error) from error
    return folder
