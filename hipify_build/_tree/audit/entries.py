"""Findings about the plan's entries."""

from collections.abc import Iterable, Iterator

from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import parent
from hipify_build._settings.model import Settings
from hipify_build._tree.plan.outline import Entry, Plan


def unlisted_counterparts(settings: Settings, plan: Plan) -> Iterator[Diagnostic]:
    for entry in plan.entries.values():
        if entry.action == "replace" and entry.pattern is None and not settings.sets[entry.owner].adopted:
            message = f"is on no list, yet {entry.counterpart} replaces it; list it, or delete the counterpart"
            yield Diagnostic("unlisted-counterpart", entry.source, 1, 1, message)


def collisions(entries: Iterable[Entry]) -> list[Diagnostic]:
    """Letter case alone does not set two outputs apart, since some file systems ignore it."""
    first: dict[str, Entry] = {}
    clashes = []
    for entry in entries:
        other = first.setdefault(entry.output.casefold(), entry) if entry.output else entry
        # A header that is included under its own name and under its counterpart's is still one file.
        if other is not entry and not (entry.reached and entry.input == other.input):
            clashes.append((entry, other))
    for folder, entry in {parent(output): entry for output, entry in first.items()}.items():
        while folder and folder not in first:
            folder = parent(folder)
        clashes += [(entry, first[folder])] if folder else []
    remedy = "rename one, exclude one, or change rename-paths"
    return [
        Diagnostic(
            "output-collision",
            entry.source,
            1,
            1,
            f"shares the output {other.output} with {other.source}; {remedy}",
            "error",
        )
        for entry, other in clashes
    ]
