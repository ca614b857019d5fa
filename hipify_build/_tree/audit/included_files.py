"""Findings about what the built files include."""

from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import is_within
from hipify_build._settings.model import Settings
from hipify_build._translate.results import Mention
from hipify_build._tree.plan.outline import Entry


def includes_excluded(includer: Entry, mention: Mention, target: Entry) -> Diagnostic:
    by = f" by {target.pattern.place}" if target.pattern else ""
    message = (
        f"includes {target.source}, which is excluded{by} and has no counterpart; "
        "write one, guard the include with #ifndef USE_ROCM, or exclude this file too"
    )
    return Diagnostic("includes-excluded", includer.input, mention.line, mention.column, message)


def outside_source_set(settings: Settings, entry: Entry, first_cuda_line: int) -> list[Diagnostic]:
    owner = settings.sets[entry.owner]
    if (
        not entry.reached
        or not first_cuda_line
        or owner.adopted
        or any(is_within(entry.source, top) for top in owner.dirs)
    ):
        return []
    message = "uses CUDA but is in no source set, so it is translated only where an include reaches it; add it to one"
    return [Diagnostic("outside-source-set", entry.source, first_cuda_line, 1, message)]
