"""One run, from settings to findings. Every front door comes through here."""

import os
from typing import NamedTuple

from hipify_build._base import limits
from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import holds
from hipify_build._project.options_header import general_options
from hipify_build._settings.model import Settings
from hipify_build._translate.results import without_supplied
from hipify_build._tree.audit import dead_patterns, drift, entries, selection, switches
from hipify_build._tree.output import extras
from hipify_build._tree.output.folder import OutputFolder, opened
from hipify_build._tree.plan.outline import Entry, Plan
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.plan.planner import make_plan
from hipify_build._tree.run import losses, record
from hipify_build._tree.run.traversal import Progress, Traversal
from hipify_build._tree.run.worker import Worker, own_code


class Outcome(NamedTuple):
    settings: Settings
    plan: Plan
    reached: list[Entry]
    use_cuda: set[str]  # the sources with CUDA in them
    findings: list[Diagnostic]
    diffs: list[bytes]
    outputs: list[str]  # everything in the tree but its manifest; empty for a dry run
    written: list[str]
    removed: list[str]
    foreign_headers: frozenset[str] = frozenset()  # what the ROCm build includes from outside the project

    @property
    def failed(self) -> bool:
        return any(found.severity == "error" for found in self.findings)

    def fails_audit(self, strict: bool) -> bool:
        return self.failed or (strict and any(found.severity == "warning" for found in self.findings))


def run(
    settings: Settings, *, write: bool, diff: bool = False, jobs: int | None = None, progress: Progress | None = None
) -> Outcome:
    limits.FOLDER_DEPTH.check(settings.out.count(os.sep), settings.out)
    plan = make_plan(settings)
    if not write or entries.collisions(plan.entries.values()):
        return _run(settings, plan, None, diff, jobs, progress)
    if holds(settings.out, settings.root):
        raise SettingsError(f"the output folder {settings.out} holds the project itself; choose another with -o")
    with opened(settings.out) as tree:
        return _run(settings, plan, tree, diff, jobs, progress)


def _run(
    settings: Settings, plan: Plan, tree: OutputFolder | None, diff: bool, jobs: int | None, progress: Progress | None
) -> Outcome:
    resolver = Resolver(settings, plan)
    worker = Worker(settings, resolver, tree, diff)
    traversal = Traversal(settings, plan, resolver, worker, jobs)
    traversal.run(progress)
    reached = sorted(traversal.reached.values())
    findings = [
        *entries.collisions([*plan.entries.values(), *reached]),
        *entries.unlisted_counterparts(settings, plan),
        *dead_patterns.check(settings, plan, resolver, traversal.unlisted),
        *drift.check(settings, plan),
        *switches.set_apart(settings.root, without_supplied(traversal.findings, traversal.supplied), traversal.macros),
    ]
    if tree is None and selection.is_wanted(settings, "needless-exclusion"):
        from hipify_build._tree.run import needless  # only an audit looks for these

        findings += needless.check(settings, plan, resolver)
    if tree is None and selection.is_wanted(settings, "missing-header"):
        from hipify_build._tree.run import missing

        findings += missing.check(settings, [*plan.entries.values(), *reached], traversal.records)
    findings = selection.unknown_codes(settings) + selection.chosen(settings, findings)
    outcome = Outcome(settings, plan, reached, traversal.use_cuda, findings, traversal.diffs, [], [], [])
    return outcome if tree is None or outcome.failed else _write(outcome, tree, resolver, traversal, worker.recipe)


def _write(outcome: Outcome, tree: OutputFolder, resolver: Resolver, traversal: Traversal, recipe: str) -> Outcome:
    settings, plan, records, staged = outcome.settings, outcome.plan, traversal.records, traversal.staged

    def add(contents: dict[str, bytes], made_by: str) -> None:
        for name, content in contents.items():
            records[name] = record.Record(made_by, record.digest(content)).serialised()
            if staged_name := tree.stage(name, content):
                staged[name] = staged_name

    # The options header records the warps too, which for a source are no part of this recipe.
    recipe = record.digest(f"{recipe} {general_options(settings).native_warp} {sorted(traversal.support)}".encode())
    intact = _intact(tree, record.NO_SOURCE + recipe)
    support = {} if intact else extras.support_files(settings, own_code(), traversal.support)
    if clashes := records.keys() & (intact or support).keys():
        raise HipifyError(f"{min(clashes)} is the name of a support header; rename that folder with rename-paths")
    records |= intact
    add(support, record.NO_SOURCE + recipe)
    if settings.stand_alone:
        add(extras.stand_alone_files(settings, plan, resolver, traversal.forwarders, {*records}), record.NO_SOURCE)
    orphans = tree.orphans(records)
    taken_over = selection.chosen(settings, losses.takeover(settings, plan, tree, records))
    saved = [*losses.hand_edits(settings, tree, [*staged, *orphans])]  # no setting hides where the copies are
    tree.commit(staged, records, orphans, settings.root)
    return outcome._replace(
        findings=taken_over + sorted(saved) + outcome.findings,
        outputs=sorted(records),
        written=sorted(staged),
        removed=orphans,
        foreign_headers=frozenset(traversal.foreign_headers),
    )


def _intact(tree: OutputFolder, recipe: str) -> dict[str, bytes]:
    """The records of the files that this recipe made; none unless every file is still as it was."""
    stored = {name: data for name, data in tree.records.items() if record.recipe_starts_with(data, recipe)}
    is_whole = all(record.digest(tree.read(name) or b"") == record.output_digest(data) for name, data in stored.items())
    return stored if is_whole else {}
