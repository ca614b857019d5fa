"""Link the device code of a static library with separable compilation, so that the host's linker can use it."""

import glob
import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from hipify_build._base.errors import HipifyError
from hipify_build._compile import device_link
from hipify_build._frontends.cmake.files import write_file
from hipify_build._frontends.cmake.request import Record, read_request
from hipify_build._toolchain import choice

# Before clang 19 (ROCm 6.2), every unit looks for its device code under these same names.
_SHARED_NAMES = ("__hip_fatbin", "__hip_gpubin_handle")


def resolve(request_path: str, archive: str) -> None:
    """CUDA_RESOLVE_DEVICE_SYMBOLS, as the last step of making the archive."""
    for library in _described(request_path):
        if library.is_on("resolves") and os.path.realpath(library["archive"]) == os.path.realpath(archive):
            _resolve(library, archive, [])


def add_resolved_copies(request_path: str, installed: Sequence[str]) -> Iterator[str]:
    """Beside each library that leaves its device code for the consumer to link, a copy for those that cannot."""
    unresolved = (each for each in _described(request_path) if not each.is_on("resolves"))
    by_name = {os.path.basename(each["archive"]): each for each in unresolved}
    for path in installed:
        if library := by_name.get(os.path.basename(path)):
            copy = f"{path}.resolved"
            write_file(copy, Path(path).read_bytes())
            try:
                _resolve(library, copy, library.listed("libraries"))
            except HipifyError as error:  # as when the consumer is to define a device function
                print(f"-- Only a HIP project can link {path}: {error}", file=sys.stderr)
            yield copy


def _resolve(library: Record, archive: str, libraries: list[str]) -> None:
    """The unlinked code goes, since a second device link would give its variables a second copy."""
    rocm = choice.choose_backend(choice.Preference("rocm", "the build"), library)[2]
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as members:
        _run(library["CMAKE_AR"], "q", archive, *device_link.relocatable_objects(libraries, members))
        objects, linked = device_link.relocatable_objects([archive], members), f"{scratch}/device-code.o"
        if not device_link.link(rocm, library.listed("gpus"), objects, linked, scratch):
            return
        # Two libraries that hold the same unit then stop the linker, rather than each use their own copy.
        digests = [hashlib.sha256(Path(each).read_bytes()).hexdigest()[:16] for each in objects]
        marks = [f"--add-symbol=hipify_device_code_{digest}=.hip_fatbin:0,global" for digest in digests]
        _run(library["CMAKE_OBJCOPY"], *marks, linked)
        _run(library["CMAKE_AR"], "q", archive, linked)
        renames = [f"--redefine-sym={name}={name}_{digests[0]}" for name in _SHARED_NAMES]
        _run(library["CMAKE_OBJCOPY"], "--remove-section=__CLANG_OFFLOAD_BUNDLE__*", *renames, archive)


def _described(request_path: str) -> Iterator[Record]:
    """Answers.cmake writes one file for each library and configuration."""
    return (read_request(path).run for path in sorted(glob.glob(f"{glob.escape(request_path)}.archives/*")))


def _run(*command: str) -> None:
    try:
        subprocess.run(command, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        raise HipifyError(f"{command[0] or 'objcopy'} failed ({error}); install binutils") from error
