"""The one place that writes to the output folder.

Files are first written to a staging folder, and renamed into place only when all of them are ready, so a
failure leaves the earlier tree whole. No run trusts a file without reading it, so a kill costs only time.
"""

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import FileIO

from hipify_build._base import limits, manifest
from hipify_build._base.earlier_trees import HEADING
from hipify_build._base.errors import HipifyError
from hipify_build._base.paths import parent
from hipify_build._base.tree_names import MANIFEST, STAGING, mark

_BINARY = getattr(os, "O_BINARY", 0)
_NEXT_MANIFEST = f"{STAGING}/manifest"
# An attribute of the folder rather than a file in it, so that a tree's contents do not depend on where its project is.
_ROOT_ATTRIBUTE = "user.hipify-build.root"


@contextmanager
def opened(out: str) -> Iterator["OutputFolder"]:
    """Other runs wait until the block ends."""
    try:
        os.makedirs(out, exist_ok=True)
        with _locked(out):
            tree = OutputFolder(out)
            try:
                yield tree
            finally:
                tree.clear_staging()
    except OSError as error:
        raise HipifyError(
            f"cannot write {error.filename or out}: {error.strerror}. "
            "Free some space, correct the permissions or choose another output folder, then run again."
        ) from error


@contextmanager
def _locked(out: str) -> Iterator[None]:
    if sys.platform == "win32":
        yield  # a folder cannot be locked there
        return
    import fcntl

    descriptor = os.open(out, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class OutputFolder:
    def __init__(self, out: str) -> None:
        self._out = out
        self._files: set[str] = set()
        self._folders: set[str] = {""}
        self._others: set[str] = set()  # symlinks and special files, which are never followed
        self._staged_count = 0
        self._scan("")
        self.records = manifest.parse(self.read(MANIFEST) or b"")
        self._interrupted = manifest.parse(self.read(_NEXT_MANIFEST) or b"")  # a killed run wrote some of these
        if STAGING in self._folders or STAGING in self._others:
            self.clear_staging()
            self._files = {file for file in self._files if not file.startswith(f"{STAGING}/")}

    def earlier_records(self, output: str) -> list[bytes]:
        """One of these describes the output, unless it has been edited."""
        return [record for each in (self.records, self._interrupted) if (record := each.get(output))]

    def last_root(self) -> str | None:
        """Of the project that wrote here last, where the file system can say."""
        if sys.platform == "linux":
            with suppress(OSError):
                return os.fsdecode(os.getxattr(self._out, _ROOT_ATTRIBUTE))
        return None

    def read(self, output: str, size: int = -1) -> bytes | None:
        if output not in self._files:
            return None
        try:
            with FileIO(f"{self._out}/{output}") as file:
                return file.read(size)
        except OSError:
            return None

    def stage(self, output: str, content: bytes) -> str | None:
        """Return the staged file's name, or None if the output is right already. Worker processes call this."""
        if self.read(output) == content:
            return None
        # A folder for each process, since creating a file locks its folder.
        folder = f"{STAGING}/{os.getpid()}"
        self._staged_count += 1
        name = f"{folder}/{self._staged_count}"
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
        try:
            descriptor = os.open(f"{self._out}/{name}", flags, 0o666)
        except FileNotFoundError:
            os.makedirs(f"{self._out}/{folder}", exist_ok=True)
            descriptor = os.open(f"{self._out}/{name}", flags, 0o666)
        try:
            while content:
                content = content[os.write(descriptor, content) :]
        finally:
            os.close(descriptor)
        return name

    def orphans(self, outputs: Collection[str]) -> list[str]:
        """What earlier runs wrote, other than `outputs`."""
        return sorted(file for file in self._files.difference(outputs, [MANIFEST]) if self._is_ours(file))

    def commit(self, staged: Mapping[str, str], records: Mapping[str, bytes], orphans: list[str], root: str) -> None:
        """Make the tree hold just the outputs in `records`, which come from the project at `root`."""
        self._check_room(staged, set(orphans))
        new_manifest = self.stage(MANIFEST, manifest.serialise(records))
        if new_manifest:
            os.rename(f"{self._out}/{new_manifest}", f"{self._out}/{_NEXT_MANIFEST}")
        for orphan in orphans:
            os.unlink(f"{self._out}/{orphan}")
        for gone in {*orphans, *(self.records.keys() - records.keys())}:
            self._prune(parent(gone))
        for output, name in staged.items():
            if (folder := parent(output)) not in self._folders:
                os.makedirs(f"{self._out}/{folder}", exist_ok=True)
                self._folders.add(folder)
            os.replace(f"{self._out}/{name}", f"{self._out}/{output}")
        if new_manifest:
            os.replace(f"{self._out}/{_NEXT_MANIFEST}", f"{self._out}/{MANIFEST}")
        if sys.platform == "linux" and self.last_root() != root:
            with suppress(OSError):
                os.setxattr(self._out, _ROOT_ATTRIBUTE, os.fsencode(root))

    def clear_staging(self) -> None:
        staging = f"{self._out}/{STAGING}"
        if os.path.islink(staging):
            os.unlink(staging)
        for folder, _, files in os.walk(staging, topdown=False) if os.path.isdir(staging) else ():
            for file in files:
                os.unlink(f"{folder}/{file}")
            os.rmdir(folder)

    def _scan(self, folder: str) -> None:
        limits.FOLDER_DEPTH.check(folder.count("/"), f"{self._out}/{folder}")
        with suppress(PermissionError), os.scandir(f"{self._out}/{folder}") as listing:
            for entry in listing:
                path = f"{folder}/{entry.name}" if folder else entry.name
                if entry.is_dir(follow_symlinks=False):
                    self._folders.add(path)
                    self._scan(path)
                else:
                    (self._files if entry.is_file(follow_symlinks=False) else self._others).add(path)

    def _is_ours(self, output: str) -> bool:
        return output in self.records or mark(output) in (self.read(output, HEADING) or b"")

    def _check_room(self, outputs: Collection[str], orphans: set[str]) -> None:
        staying = (self._files | self._others) - orphans
        blocked = [output for output in outputs if output in staying and not self._is_ours(output)]
        for folder in {parent(output) for output in outputs}:
            while folder not in self._folders and folder not in staying:
                folder = parent(folder)
            blocked += [folder] if folder in staying else []
        for folder in self._folders.intersection(outputs):
            blocked += [file for file in staying if file.startswith(f"{folder}/")]
        if blocked:
            raise HipifyError(
                f"{self._out}/{min(blocked)} is in the way of an output, and hipify-build did not write it. "
                "Move it, or choose another output folder."
            )

    def _prune(self, folder: str) -> None:
        with suppress(OSError):  # stop at the first folder that is not empty
            while folder and folder in self._folders:
                os.rmdir(f"{self._out}/{folder}")
                self._folders.remove(folder)
                folder = parent(folder)
