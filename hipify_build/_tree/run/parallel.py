"""Share files out in batches, to several processes where that pays."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain

from hipify_build._base.paths import absolute
from hipify_build._settings.model import Settings
from hipify_build._tree.plan.model import Entry
from hipify_build._tree.run.worker import FileResult, Worker

# Work is counted in bytes to translate. Each file costs as much again as this many.
_EACH_FILE = 4000
_EACH_REUSED_FILE = 1200  # it is read, and so is its output
_WORTH_A_PROCESS = 500_000
_BATCH = 150_000
_ENGINE_BATCH = 2_000_000  # an external engine is slow to start


def run_all(worker: Worker, entries: Sequence[Entry], settings: Settings, jobs: int | None) -> Iterator[FileResult]:
    """In the order of `entries`."""
    costs = [_EACH_FILE + _size(settings.root, each) if worker.is_new(each) else _EACH_REUSED_FILE for each in entries]
    processes = min(jobs or usable_cores(), sum(costs) // _WORTH_A_PROCESS)
    size = _BATCH if settings.engine == "builtin" else _ENGINE_BATCH
    if processes > 1:
        from hipify_build._tree.run.fork import (  # a run with little to do needs no pickle
            MOST_ITEMS,
            can_fork,
            forked_map,
        )

        if can_fork():
            if max(costs) > _EACH_REUSED_FILE:
                worker.prepare()
            batches = _batches(entries, costs, max(size, sum(costs) // (MOST_ITEMS - 1) + 1))
            return chain.from_iterable(forked_map(worker.run, batches, min(processes, len(batches))))
    return chain.from_iterable(map(worker.run, _batches(entries, costs, size)))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size(root: str, entry: Entry) -> int:
    try:
        return os.stat(absolute(root, entry.input)).st_size
    except OSError:
        return 0  # reading it will say why


def _batches(entries: Sequence[Entry], costs: list[int], size: int) -> list[list[Entry]]:
    batches: list[list[Entry]] = []
    filled = size
    for entry, cost in zip(entries, costs, strict=True):
        if filled >= size:
            batches.append([])
            filled = 0
        batches[-1].append(entry)
        filled += cost
    return batches
