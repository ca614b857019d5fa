"""Write the files of a CMake build, each whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress

from hipify_build._base.cache import replace_file
from hipify_build._base.errors import HipifyError
from hipify_build._base.text import encode


def write_file(path: str, content: bytes) -> None:
    """Never through a link, which an installed file may be. All may read it, whatever the installer's umask."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        replace_file(path, content)
        os.chmod(path, 0o644)
    except OSError as error:
        raise HipifyError(f"cannot write {path}: {error.strerror}. Check the space and permissions.") from error


def write_if_changed(path: str, lines: Iterable[str]) -> bool:
    content = encode("".join(lines))
    with suppress(OSError), open(path, "rb") as earlier:
        if earlier.read() == content:
            return False
    write_file(path, content)
    return True
