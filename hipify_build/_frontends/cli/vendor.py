"""`--vendor-cmake`: the one file with which a project builds for CUDA without hipify-build."""

import os

from hipify_build._base import package
from hipify_build._base.errors import HipifyError
from hipify_build._base.text import read_bytes

_PARTS = ("Vendored.cmake", "Legacy.cmake")
_OURS = b"# Written by `hipify-build --vendor-cmake`"


def vendor_cmake(folder: str, write: bool) -> str:
    path = os.path.join(folder, "HipifyBuild.cmake")
    if os.path.lexists(path) and not read_bytes(path, path).startswith(_OURS):
        raise HipifyError(f"{path} was not written by --vendor-cmake. Move it, or name another folder.")
    if not write:
        return f"Would write {path}."
    try:
        os.makedirs(folder or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.writelines(read_bytes(os.path.join(package.CMAKE, "private", name), name) for name in _PARTS)
    except OSError as error:
        raise HipifyError(f"cannot write {path}: {error.strerror}. Check the path and its permissions.") from error
    return f"Wrote {path}. Commit it, and after project() add:\n\n    include({path})\n    hipify_target(ALL)"
