"""Say so when a run is about to replace what the last run of this project did not leave in the tree."""

import os
from collections.abc import Collection, Iterator

from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute, from_root
from hipify_build._base.patterns import deferred
from hipify_build._base.saving import save
from hipify_build._base.text import decode
from hipify_build._base.tree_names import MANIFEST
from hipify_build._settings.model import Settings
from hipify_build._tree.output.folder import OutputFolder
from hipify_build._tree.plan.outline import Plan
from hipify_build._tree.run import record

_ORIGIN = deferred(rb'\n#line 1 "([^"\n]*)"')


def hand_edits(settings: Settings, tree: OutputFolder, doomed: Collection[str]) -> Iterator[Diagnostic]:
    """`doomed` holds the outputs that are to be replaced or removed. A copy is kept of each that may be edited."""
    edited: dict[str, bytes] = {}
    unrecorded: dict[str, bytes] = {}
    for output in doomed:
        written = {record.output_digest(each) for each in tree.earlier_records(output)}
        if (content := tree.read(output)) is not None and record.digest(content) not in written:
            (edited if written else unrecorded)[output] = content
    if not edited and not unrecorded:
        return
    folder = save(edited | unrecorded)
    for output in edited:
        file = from_root(settings.root, f"{settings.out}/{output}")
        message = f"was edited by hand, and is generated; edit its source instead. Your version is {folder}/{output}"
        yield Diagnostic("edited-output", file, 1, 1, message)
    if unrecorded:
        output, others = min(unrecorded), f" and {len(unrecorded) - 1} more" * (len(unrecorded) > 1)
        message = f"this file{others} may have been edited by hand; with no {MANIFEST}, that cannot be told"
        file = from_root(settings.root, f"{settings.out}/{output}")
        yield Diagnostic("edited-output", file, 1, 1, f"{message}. Your version is {folder}/{output}")


def takeover(settings: Settings, plan: Plan, tree: OutputFolder, outputs: Collection[str]) -> Iterator[Diagnostic]:
    if whose := _other_project(settings, plan, tree, outputs):
        message = f"this folder held the tree of {whose}, which is now replaced; give each project its own with -o"
        yield Diagnostic("shared-output", from_root(settings.root, f"{settings.out}/{MANIFEST}"), 1, 1, message)


def _other_project(settings: Settings, plan: Plan, tree: OutputFolder, outputs: Collection[str]) -> str | None:
    last_root = tree.last_root()
    if tree.records and last_root and last_root != settings.root:
        return last_root if os.path.isdir(last_root) and not _moved_together(settings, last_root) else None
    earlier = [output for output, stored in tree.records.items() if record.is_of_a_source(stored)]
    if not earlier or any(output in outputs for output in earlier):
        return None
    is_other = last_root is None or all(_is_left_out(settings, plan, tree.read(each) or b"") for each in earlier)
    return "other sources" if is_other else None


def _moved_together(settings: Settings, last_root: str) -> bool:
    """A tree that was copied with its project is the copy's own."""
    out = from_root(settings.root, settings.out)
    original = absolute(last_root, out)
    return os.path.exists(f"{original}/{MANIFEST}") and not os.path.samefile(original, settings.out)


def _is_left_out(settings: Settings, plan: Plan, output: bytes) -> bool:
    """Whether an output's source is still there, so that it was not just renamed."""
    origin = _ORIGIN.search(output)
    source = decode(origin[1]) if origin else ""
    return os.path.isfile(absolute(settings.root, source)) and source not in plan.entries
