"""Run batches of files in several processes, where that pays."""

import os
import sys
from collections.abc import Iterator, Sequence

from hipify_build._errors import HipifyError
from hipify_build._paths import absolute
from hipify_build._plan.model import Entry
from hipify_build._settings.model import Settings
from hipify_build._work import Done, Worker

# Starting processes costs about as much as translating this many bytes with the built-in engine.
_WORTH_PROCESSES = 2 * 2**20
_BATCH_BYTES = 2**20
_BATCH_FILES = 64

_inherited: list[Worker] = []


def run_all(worker: Worker, entries: Sequence[Entry], settings: Settings, jobs: int | None) -> Iterator[Done]:
    """In the order of `entries`."""
    sizes = [_size(settings.root, entry) if worker.is_new(entry) else 0 for entry in entries]
    batches = _batches(entries, sizes)
    pays = sum(sizes) > (_WORTH_PROCESSES if settings.engine == "builtin" else 0)
    processes = min(jobs or usable_cores(), len(batches)) if pays and _can_fork() else 1
    for results in _in_processes(worker, batches, processes) if processes > 1 else map(worker.run, batches):
        yield from results


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    threading = sys.modules.get("threading")
    return sys.platform == "linux" and (threading is None or threading.active_count() == 1)


def _size(root: str, entry: Entry) -> int:
    try:
        return os.stat(absolute(root, entry.input)).st_size
    except OSError:
        return 0  # reading it will say why


def _batches(entries: Sequence[Entry], sizes: list[int]) -> list[list[Entry]]:
    batches: list[list[Entry]] = []
    filled = 0
    for entry, size in zip(entries, sizes, strict=True):
        if not batches or filled >= _BATCH_BYTES or len(batches[-1]) >= _BATCH_FILES:
            batches.append([])
            filled = 0
        batches[-1].append(entry)
        filled += size
    return batches


def _in_processes(worker: Worker, batches: list[list[Entry]], processes: int) -> Iterator[list[Done]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(processes, get_context("fork"), _start_worker, (worker,))
    try:
        yield from pool.map(_run_batch, batches)
    except BrokenProcessPool as error:
        raise HipifyError("a worker process was killed, perhaps for lack of memory; try again with -j 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(worker: Worker) -> None:
    import threading
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        # A worker holds the output folder's lock too, so one that outlived a killed run would block the next.
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    _inherited.append(worker)


def _run_batch(batch: list[Entry]) -> list[Done]:
    return _inherited[0].run(batch)
