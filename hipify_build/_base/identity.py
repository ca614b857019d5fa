"""Know a file as a compiler does, whichever link or `..` leads to it."""

import os

Identity = tuple[int, int]


def identity(path: str) -> Identity | None:
    """None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def located(path: str) -> str:
    """An absolute path with no `..`. After a symlink, that leads to the parent of the link's target."""
    head, climb, tail = f"/{path}".rpartition("/../")
    return os.path.abspath(f"{os.path.realpath(f'{head}/..'[1:])}/{tail}" if climb else path)
