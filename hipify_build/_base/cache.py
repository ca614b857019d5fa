"""What drivers share. An entry appears whole or not at all, and any of them may be deleted at any time."""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Callable, Iterable
from functools import cache

from hipify_build._base import package
from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.text import encode

_FORMAT = b"hipify-build cache 1"
_DEFAULT_MEGABYTES = 512
_A_DECADE = 10 * 365 * 24 * 3600
_SHARDS = 256  # one for each first two digits of a key; each is bounded by itself, so that trimming stays cheap


def default_folder() -> str:
    shared = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.abspath(os.environ.get("HIPIFY_CACHE_DIR") or os.path.join(shared, "hipify-build"))


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else encode(repr(part))
        hasher.update(b"%d:%b" % (len(data), data))
    return hasher.hexdigest()[:32]


def file_states(paths: Iterable[str]) -> list[tuple[str, int, int]]:
    """Changes when one of the files is edited, replaced, made or removed."""
    states = []
    for path in paths:
        with contextlib.suppress(OSError):
            status = os.stat(path)
            states.append((path, status.st_size, status.st_ctime_ns))
    return states


@cache
def tool_fingerprint() -> str:
    """Covers an edited or reinstalled copy of the tool, which the version number would miss."""
    paths = []
    for folder, folders, files in os.walk(package.ROOT):
        folders[:] = set(folders) - {"__pycache__", "cmake", "findings", "excludes"}
        paths += [f"{folder}/{file}" for file in files]
    return digest(file_states(sorted(paths)))


def set_time_from(identity: str, path: str) -> None:
    """ccache tells compilers apart by their size and time alone."""
    time = _A_DECADE + int(digest(identity), 16) % _A_DECADE
    os.utime(path, (time, time))


def replace_file(path: str, content: bytes, mode: int = 0o666) -> None:
    """A reader, and whoever comes after a kill, sees the old file or the new one."""
    unfinished = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(unfinished, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        os.replace(unfinished, path)
    finally:
        with contextlib.suppress(OSError):
            os.unlink(unfinished)


def private_folder(cache_folder: str, name: str) -> str:
    """Only its owner may enter it, since it tells what sources hold, whoever may read those."""
    folder = os.path.join(cache_folder, name)
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        os.chmod(folder, 0o700)
    except OSError as error:
        raise cannot_write(cache_folder, error) from error
    return folder


def inventory(*folders: str) -> bytes:
    """Changes when a file under one of them is made or removed, as by a cleaner of old files."""
    return digest(sorted((top, sorted(files)) for folder in folders for top, _, files in os.walk(folder))).encode()


def check_usable_in_builds(folder: str) -> None:
    """A toolkit's path goes into search paths, makefiles, dependency files and CMake's lists."""
    if awkward := sorted(set(folder) & set("$:;=")):
        remedy = "Set HIPIFY_CACHE_DIR to another folder."
        raise SettingsError(f"build tools cannot use the cache in {folder}, whose path holds `{awkward[0]}`. {remedy}")


def cannot_write(folder: str, error: OSError) -> HipifyError:
    return HipifyError(
        f"cannot write to the cache in {folder}: {error.strerror}. Set HIPIFY_CACHE_DIR to another folder."
    )


class Cache:
    def __init__(self, folder: str) -> None:
        self._top = folder
        size = os.environ.get("HIPIFY_CACHE_MB") or str(_DEFAULT_MEGABYTES)
        if not (size.isascii() and size.isdigit()):
            raise SettingsError(f"HIPIFY_CACHE_MB is {size!r}; set it to a whole number of megabytes")
        self._shard_size = int(size) * 2**20 // _SHARDS

    def get(self, key: str, make: Callable[[], bytes]) -> bytes:
        """The entry for `key`, which `make` supplies if it is missing or damaged."""
        if (content := self.find(key)) is None:
            self.keep(key, content := make())
        return content

    def find(self, key: str) -> bytes | None:
        with contextlib.suppress(OSError), open(path := self._path(key), "rb") as file:
            heading, content = file.readline(), file.read()
            if heading == _heading(content):
                with contextlib.suppress(OSError):
                    os.utime(path)
                return content
        return None

    def keep(self, key: str, content: bytes) -> None:
        if len(content) > self._shard_size:
            return
        with contextlib.suppress(OSError, HipifyError):  # a full or read-only cache only costs time
            private_folder(self._top, "entries")
            os.makedirs(shard := os.path.dirname(self._path(key)), exist_ok=True)
            replace_file(self._path(key), _heading(content) + content, 0o600)
            self._trim(shard)

    def _path(self, key: str) -> str:
        return os.path.join(self._top, "entries", key[:2], key[2:])

    def _trim(self, shard: str) -> None:
        """Keep the entries that were used last."""
        entries = sorted((entry.stat().st_mtime, entry.stat().st_size, entry.path) for entry in os.scandir(shard))
        excess = sum(size for _, size, _ in entries) - self._shard_size
        for _, size, path in entries:
            if excess > 0:
                os.unlink(path)
                excess -= size


def _heading(content: bytes) -> bytes:
    return b"%b %08x\n" % (_FORMAT, zlib.crc32(content))
