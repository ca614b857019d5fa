"""Excluded files in which nothing unportable can be seen."""

import os
import re
from collections.abc import Iterator

from hipify_build._base.errors import HipifyError
from hipify_build._base.findings import Diagnostic
from hipify_build._settings.model import Pattern, Settings
from hipify_build._translate.results import Mention
from hipify_build._tree.plan.outline import Entry, Plan
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.run import record
from hipify_build._tree.run.worker import Worker
from hipify_build._vocabulary import cuda_names

_C_HEADERS = (
    "assert complex ctype errno fcntl fenv float inttypes limits math pthread signal stdarg stdbool stddef stdint "
    "stdio stdlib string time unistd"
)
_STANDARD = re.compile(rf"[a-z_]+|(?:{_C_HEADERS.replace(' ', '|')})\.h|sys/\w+\.h")


def check(settings: Settings, plan: Plan, resolver: Resolver) -> Iterator[Diagnostic]:
    """A pattern is reported only if every file that it excludes could come back, with its header or source."""
    worker = Worker(settings._replace(engine="builtin"), resolver, None, diff=False)
    by_pattern: dict[Pattern, list[Entry]] = {}
    by_stem: dict[str, list[Entry]] = {}
    for entry in plan.entries.values():
        if entry.action == "exclude" and entry.pattern:
            by_pattern.setdefault(entry.pattern, []).append(entry)
            by_stem.setdefault(os.path.splitext(entry.source)[0], []).append(entry)
    for pattern, entries in by_pattern.items():
        group = {each.source: each for entry in entries for each in by_stem[os.path.splitext(entry.source)[0]]}
        if not pattern.optional and all(_is_portable(entry, group, worker, resolver) for entry in group.values()):
            for entry in entries:
                message = f"nothing unportable was seen here; try it without {pattern.text} ({pattern.place})"
                yield Diagnostic("needless-exclusion", entry.source, 1, 1, message, "note")


def _is_portable(entry: Entry, group: dict[str, Entry], worker: Worker, resolver: Resolver) -> bool:
    def is_available(mention: Mention) -> bool:
        if resolution := resolver.resolve(entry, mention.name, mention.angled):
            # A hand-written header need not offer what its original does.
            return resolution.target.action in ("translate", "copy") or resolution.target.source in group
        is_standard = _STANDARD.fullmatch(mention.name)
        return bool(is_standard or (cuda_names.toolkit_header(mention.name) and "cudnn" not in mention.name))

    try:
        result = worker.run([entry])[0]
    except HipifyError:
        return False  # too large or unreadable, which may be why it is excluded
    mentions = record.parse(result.record, entry.input).mentions
    return not entry.rocm_only and not result.findings and all(is_available(each) for each in mentions if each.live)
