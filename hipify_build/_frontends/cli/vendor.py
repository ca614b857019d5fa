"""`--vendor-cmake`: the one file with which a project builds for CUDA without hipify-build."""

import codecs
import os

from hipify_build._base import package
from hipify_build._base.cache import replace_file
from hipify_build._base.errors import HipifyError
from hipify_build._base.saving import save
from hipify_build._base.text import read_bytes

_NAME = "HipifyBuild.cmake"
_PARTS = ("Vendored.cmake", "Legacy.cmake")
_OURS = b"# Written by `hipify-build --vendor-cmake`"


def vendor_cmake(folder: str, write: bool) -> str:
    path = os.path.join(folder, _NAME)
    content = b"".join(read_bytes(os.path.join(package.CMAKE, "private", name), name) for name in _PARTS)
    earlier = read_bytes(path, path) if os.path.lexists(path) else content
    if not earlier.removeprefix(codecs.BOM_UTF8).startswith(_OURS):
        raise HipifyError(f"{path} was not written by --vendor-cmake. Move it, or name another folder.")
    if not write:
        return f"Would write {path}."
    said = ""
    try:
        if earlier.splitlines() != content.splitlines():
            said = f"The earlier file was edited, or is another version's. A copy is {save({_NAME: earlier})}/{_NAME}\n"
        os.makedirs(folder or ".", exist_ok=True)
        replace_file(os.path.realpath(path), content)
    except OSError as error:
        raise HipifyError(f"cannot write {path}: {error.strerror}. Check the path and its permissions.") from error
    return f"{said}Wrote {path}. Commit it, and after project() add:\n\n    include({path})\n    hipify_target(ALL)"
