"""Notice that a CUDA original has changed since its hand-written counterpart was reviewed."""

import hashlib
import json
import os
from collections.abc import Iterator

from hipify_build._base.cache import replace_file
from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute
from hipify_build._base.text import read_bytes, read_text
from hipify_build._settings.model import Settings
from hipify_build._tree.plan.outline import Plan

REVIEWED = "hipify-reviewed.json"
_VERSION = 1


def check(settings: Settings, plan: Plan) -> Iterator[Diagnostic]:
    reviewed = _read(settings.root)
    if reviewed is None:
        return
    for source, digest in _digests(settings, plan).items():
        if reviewed.get(source) != digest:
            state = "has changed since {} was reviewed" if source in reviewed else "has no review of {} on record"
            message = f"{state.format(plan.entries[source].counterpart)}; compare them, then run --mark-reviewed"
            yield Diagnostic("counterpart-drift", source, 1, 1, message)


def mark_reviewed(settings: Settings, plan: Plan) -> int:
    """Returns the count of counterparts. Records of files outside this plan stay, while those files exist."""
    earlier, digests = _read(settings.root) or {}, _digests(settings, plan)
    kept = {
        source: digest
        for source, digest in earlier.items()
        if source not in plan.entries and os.path.exists(absolute(settings.root, source))
    }
    path = os.path.join(settings.root, REVIEWED)
    record = {"version": _VERSION, "originals": dict(sorted((kept | digests).items()))}
    try:
        replace_file(path, f"{json.dumps(record, indent=2)}\n".encode())
    except OSError as error:
        raise HipifyError(f"cannot write {path}: {error.strerror}. Check the space and permissions.") from error
    return len(digests)


def _digests(settings: Settings, plan: Plan) -> dict[str, str]:
    """Line ends do not count, since git changes them from one checkout to the next."""
    originals = (entry.source for entry in plan.entries.values() if entry.counterpart)
    return {
        source: hashlib.sha256(read_bytes(absolute(settings.root, source), source).replace(b"\r\n", b"\n")).hexdigest()
        for source in originals
    }


def _read(root: str) -> dict[str, str] | None:
    path = os.path.join(root, REVIEWED)
    if not os.path.exists(path):
        return None
    try:
        stored = json.loads(read_text(path, REVIEWED))
        if stored["version"] != _VERSION:
            raise SettingsError(f"{REVIEWED} has version {stored['version']}, not {_VERSION}; upgrade hipify-build")
        return dict(stored["originals"])
    except (KeyError, RecursionError, TypeError, ValueError) as error:
        raise SettingsError(f"{REVIEWED} is damaged; restore it, or delete it and run --mark-reviewed") from error
