"""Share files out in batches, to several processes where that pays."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain

from hipify_build._base.paths import absolute
from hipify_build._settings.model import Settings
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.run.worker import FileResult, Worker

# Work is counted in bytes to translate. Each file costs as much again as this many.
_EACH_FILE = 4000
_EACH_REUSED_FILE = 1200  # it is read, and so is its output
_WORTH_A_PROCESS = 500_000
_THREADS = "/proc/self/task"
_BATCH = 150_000
_ENGINE_BATCH = 2_000_000  # an external engine is slow to start


def run_all(worker: Worker, entries: Sequence[Entry], settings: Settings, jobs: int | None) -> Iterator[FileResult]:
    """In the order of `entries`."""
    costs = [_EACH_FILE + _size(settings.root, each) if worker.is_new(each) else _EACH_REUSED_FILE for each in entries]
    processes = min(jobs or usable_cores(), sum(costs) // _WORTH_A_PROCESS)
    batches = _batches(entries, costs, _BATCH if settings.engine == "builtin" else _ENGINE_BATCH)
    if min(processes, len(batches)) < 2 or not _can_fork():
        return chain.from_iterable(map(worker.run, batches))
    from hipify_build._tree.run.pool import run_batches  # slow to import

    if max(costs) > _EACH_REUSED_FILE:
        worker.prepare()
    return run_batches(worker, batches, min(processes, len(batches)))


def _can_fork() -> bool:
    """Only on Linux, and with no other thread, whose locks a child would inherit held."""
    return os.path.isdir(_THREADS) and len(os.listdir(_THREADS)) == 1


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
