"""Link the device code of a static library with separable compilation, so that the host's linker can use it."""

import glob
import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hipify_build._base.errors import HipifyError
from hipify_build._compile import device_link, objects, workspace
from hipify_build._compile.ir.host import LINKED_SYMBOL
from hipify_build._compile.objects import BUNDLE_SECTION, ENTRIES_SECTION, PACKAGE_SECTION
from hipify_build._compile.workspace import StepError, Workspace
from hipify_build._frontends.cmake.files import write_file
from hipify_build._frontends.cmake.records import Record, read_request
from hipify_build._frontends.steps import reporting
from hipify_build._toolchain import choice

# All units share these names: the first two before clang 19 (ROCm 6.2), the others from clang 23.
_SHARED_NAMES = ("__hip_fatbin", "__hip_gpubin_handle", f"__start_{ENTRIES_SECTION}", f"__stop_{ENTRIES_SECTION}")


def resolve(request_path: str, archive: str) -> None:
    """CUDA_RESOLVE_DEVICE_SYMBOLS, as the last step of making the archive."""
    for library in _described(request_path):
        if library.is_on("resolves") and os.path.realpath(library["archive"]) == os.path.realpath(archive):
            with workspace.opened(archive) as scratch, reporting(scratch):
                _resolve(library, archive, [], scratch)


def add_resolved_copies(request_path: str, installed: Sequence[str]) -> Iterator[str]:
    """Beside each library that leaves its device code for the consumer to link, a copy for those that cannot."""
    unresolved = (each for each in _described(request_path) if not each.is_on("resolves"))
    by_name = {os.path.basename(each["archive"]): each for each in unresolved}
    for path in installed:
        if library := by_name.get(os.path.basename(path)):
            copy = f"{path}.resolved"
            write_file(copy, Path(path).read_bytes())
            with workspace.opened() as scratch, reporting(scratch):
                try:
                    _resolve(library, copy, library.listed("libraries"), scratch)
                except (HipifyError, StepError):  # as when the consumer is to define a device function
                    print(f"-- Only a HIP project can link {path}: its device code needs more", file=sys.stderr)
                # The exported target gives this one only to a HIP link, which need not be hipify-cc's.
                if LINKED_SYMBOL.encode() in Path(path).read_bytes():
                    scratch.run([_objcopy(library), "--wildcard", f"--weaken-symbol={LINKED_SYMBOL}*", path])
            yield copy


def _resolve(library: Record, archive: str, libraries: list[str], scratch: Workspace) -> None:
    """The unlinked code goes, since a second device link would give its variables a second copy."""
    rocm = choice.choose_backend(choice.Preference("rocm", "the build"), library)[2]
    members = [scratch.written("member.o", each.content) for each in objects.relocatable_objects(libraries)]
    scratch.run([library["CMAKE_AR"], "q", archive, *members])
    if not (found := objects.relocatable_objects([archive])):
        return
    device_link.link(rocm, library.listed("gpus"), found, linked := scratch.path("device-code.o"), scratch)
    # Two libraries that hold the same unit then stop the linker, rather than each use their own copy.
    digests = [hashlib.sha256(each.content).hexdigest()[:16] for each in found]
    marks = [f"--add-symbol=hipify_device_code_{digest}=.hip_fatbin:0,global" for digest in digests]
    scratch.run([_objcopy(library), *marks, linked])
    scratch.run([library["CMAKE_AR"], "q", archive, linked])
    entries = f"{ENTRIES_SECTION}_{digests[0]}"  # or a later device link would register them as its own
    changes = [f"--redefine-sym={name}={name}_{digests[0]}" for name in _SHARED_NAMES]
    changes += [f"--rename-section={ENTRIES_SECTION}={entries}"]
    changes += [f"--remove-section={name}" for name in (f"{BUNDLE_SECTION}*", PACKAGE_SECTION)]
    scratch.run([_objcopy(library), *changes, archive])


def _objcopy(library: Record) -> str:
    return library["CMAKE_OBJCOPY"] or "objcopy"


def _described(request_path: str) -> Iterator[Record]:
    """Answers.cmake writes one file for each library and configuration."""
    return (read_request(path).run for path in sorted(glob.glob(f"{glob.escape(request_path)}.archives/*")))
