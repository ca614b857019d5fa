"""Work through the plan, and through the headers that it reaches, and collect each file's results."""

import os
from collections.abc import Callable, Iterable

from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute
from hipify_build._settings.model import Settings
from hipify_build._translate.results import Mention
from hipify_build._tree.audit import included_files
from hipify_build._tree.plan.outline import Entry, Plan
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.run.parallel import run_all
from hipify_build._tree.run.worker import Worker

Progress = Callable[[int, int], None]


class Traversal:
    def __init__(self, settings: Settings, plan: Plan, resolver: Resolver, worker: Worker, jobs: int | None) -> None:
        self._settings, self._plan, self._resolver, self._worker, self._jobs = settings, plan, resolver, worker, jobs
        self._live: dict[str, Entry] = {}  # headers still to do that the ROCm build does include
        self._dormant: dict[str, Entry] = {}  # and those that only skipped branches name
        self.reached: dict[str, Entry] = {}
        self.use_cuda: set[str] = set()
        self.foreign_headers: set[str] = set()
        self.unlisted: set[Entry] = set()  # what is included but in no set, excluded headers too
        self.records: dict[str, bytes] = {}
        self.staged: dict[str, str] = {}
        self.forwarders: dict[str, set[str]] = {}
        self.findings: list[Diagnostic] = []
        self.supplied: set[str] = set()
        self.macros: list[str] = []
        self.support: set[str] = set()
        self.diffs: list[bytes] = []

    def run(self, progress: Progress | None) -> None:
        generated = frozenset[str]().union(*(each.generated for each in self._settings.sets))
        pending = {file for file in generated if not os.path.exists(absolute(self._settings.root, file))}
        built = [entry for entry in self._plan.entries.values() if entry.output and entry.input not in pending]
        self._process(built, audited=True, progress=progress)
        while self._live or self._dormant:
            # A skipped branch's headers go in too, in case the user's own flags take it; but they raise nothing.
            queue = self._live or self._dormant
            entries = [queue[source] for source in sorted(queue) if source not in self.reached]
            queue.clear()
            self.reached |= {entry.source: entry for entry in entries}
            self._process(entries, audited=queue is self._live)

    def _process(self, entries: list[Entry], audited: bool, progress: Progress | None = None) -> None:
        results = run_all(self._worker, entries, self._settings, self._jobs)
        for count, (entry, result) in enumerate(zip(entries, results, strict=True), 1):
            self.records[entry.output or ""] = result.record
            if result.staged:
                self.staged[entry.output or ""] = result.staged
            if result.first_cuda_line:
                self.use_cuda.add(entry.source)
            if result.diff:
                self.diffs.append(result.diff)
            for name, output in result.forwarders:
                self.forwarders.setdefault(name, set()).add(output)
            self._follow(entry, result.to_follow, audited)
            self.macros.append(result.macros)
            self.support.update(result.support)
            if audited:
                self.supplied.update(result.supplied)
                self.findings += result.findings
                self.foreign_headers.update(result.foreign_headers)
                self.findings += included_files.outside_source_set(self._settings, entry, result.first_cuda_line)
            if progress:
                progress(count, len(entries))

    def _follow(self, entry: Entry, mentions: Iterable[Mention], audited: bool) -> None:
        for mention in mentions:
            if not (resolution := self._resolver.resolve(entry, mention.name, mention.angled)):
                continue
            target, live = resolution.target, audited and mention.live
            if target.reached:
                self.unlisted.add(target)
            if target.output is None and live and not mention.silenced:
                self.findings.append(included_files.includes_excluded(entry, mention, target))
            self._reach(target, live)
            for other in resolution.also:
                self._reach(other, live=False)

    def _reach(self, entry: Entry, live: bool) -> None:
        if entry.reached and entry.output and entry.source not in self.reached:
            (self._live if live else self._dormant).setdefault(entry.source, entry)
