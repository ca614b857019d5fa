"""Run batches in forked processes, which inherit the worker and its tables."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from hipify_build._base.errors import HipifyError
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.run.worker import FileResult, Worker

_worker: Worker  # in a child only


def run_batches(worker: Worker, batches: Sequence[Sequence[Entry]], processes: int) -> Iterator[FileResult]:
    """Results come in order."""
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (worker,))
    try:
        for results in pool.map(_run, batches):
            yield from results
    except BrokenProcessPool as error:
        raise HipifyError("a worker process was killed, perhaps for lack of memory; try again with -j 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(worker: Worker) -> None:
    global _worker
    _worker = worker
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Or a child of a killed run would keep the tree's lock for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(batch: Sequence[Entry]) -> list[FileResult]:
    return _worker.run(batch)
