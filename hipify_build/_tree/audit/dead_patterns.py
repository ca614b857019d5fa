"""Patterns and paths in the settings that have no effect."""

import os
from collections.abc import Collection, Iterable, Iterator

from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute, from_root, is_within, relative
from hipify_build._project.matching import match
from hipify_build._settings.model import Pattern, Settings
from hipify_build._tree.audit.suggestions import Suggester
from hipify_build._tree.plan.outline import Entry, Plan
from hipify_build._tree.plan.placing import Resolver


def check(settings: Settings, plan: Plan, resolver: Resolver, unlisted: Collection[Entry]) -> Iterator[Diagnostic]:
    """`unlisted` holds the files that are included, but in no source set."""
    yield from _lists(plan, (pattern for entry in unlisted for pattern in resolver.patterns_matching(entry)))
    yield from _include_dirs(settings)
    if settings.ignore_paths:
        yield from _ignore_paths(settings, plan, [*plan.entries.values(), *unlisted])


def _lists(plan: Plan, used_elsewhere: Iterable[Pattern]) -> Iterator[Diagnostic]:
    suspects = {pattern: use for pattern, use in plan.uses.items() if not (pattern.optional or use.newly_matched)}
    for pattern in used_elsewhere if any(not use.matched for use in suspects.values()) else ():
        if pattern in suspects and not suspects[pattern].matched:
            del suspects[pattern]
    suggesters: dict[tuple[str, ...], Suggester] = {}
    for pattern, use in suspects.items():
        if use.matched:
            earlier = use.covered_by[0]
            message = f"{pattern.text} adds nothing to {earlier.text} ({earlier.place}) and those before; remove it"
            yield Diagnostic("redundant-pattern", pattern.file, pattern.line, 1, message)
            continue
        folders = tuple(dict.fromkeys(use.folders))
        if folders not in suggesters:
            suggesters[folders] = Suggester({relative(file, top) for top in folders for file in plan.listings[top]})
        yield _dead(pattern, ", ".join(folder or "." for folder in folders), suggesters[folders])


def _include_dirs(settings: Settings) -> Iterator[Diagnostic]:
    """One that a build has yet to make is no fault."""
    made_later = [from_root(settings.root, settings.out), *filter(None, [settings.build_folder])]
    for folder in {each for source_set in settings.sets for each in source_set.written_include_dirs}:
        is_awaited = folder.optional or any(is_within(folder.text, top) for top in made_later)
        if not is_awaited and not os.path.isdir(absolute(settings.root, folder.text)):
            message = f"the include folder {folder.text} does not exist; remove it, or correct it"
            yield Diagnostic("dead-pattern", folder.file, folder.line, 1, message)


def _ignore_paths(settings: Settings, plan: Plan, entries: list[Entry]) -> Iterator[Diagnostic]:
    """Findings are about sources, and about the settings and lists."""
    files = {path for entry in entries for path in (entry.source, entry.input)}
    files |= {from_root(settings.root, path) for path in settings.inputs} | {pattern.file for pattern in plan.uses}
    patterns = [pattern for pattern, _ in settings.ignore_paths]
    hits, suggester = match(patterns, [*files - {""}], "").hits, Suggester(files)
    for index, pattern in enumerate(patterns):
        if index not in hits and not pattern.optional:
            yield _dead(pattern, "the source sets", suggester)


def _dead(pattern: Pattern, searched: str, suggester: Suggester) -> Diagnostic:
    close = suggester.nearest(pattern.text.strip("!/"))
    remedy = f"did you mean {' or '.join(close)}?" if close else "remove it, or correct it"
    message = f"{pattern.text} matches nothing in {searched}; {remedy}"
    return Diagnostic("dead-pattern", pattern.file, pattern.line, 1, message)
