"""Device times of kernels, each attached to the call that launched it. Needs a build with SAMPLE_PROFILING."""

import contextlib
import itertools
import json
import os
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Self

from fused_kernels import _native, _trace
from fused_kernels._problems import Problem
from fused_kernels._trace import Call, Record

__all__ = ["Call", "Record", "Session"]

_current: "ContextVar[Session | None]" = ContextVar("fused_kernels.profiler", default=None)
_call_ids = itertools.count(1)


class Session:
    """Records the calls made inside its `with` block, and on other threads inside `attach()`.

    `ondata` gets a Record for each kernel, in launch order and one at a time, on one of the session's threads.
    The default prints it. Where sessions nest, a call belongs to the innermost.
    """

    def __init__(self, name: str = "session", *, ondata: Callable[[Record], object] | None = None) -> None:
        if not _native.PROFILING:
            raise RuntimeError("this build has no profiler; reinstall with -C cmake.define.SAMPLE_PROFILING=ON")
        self.name = name
        self._id = uuid.uuid4().hex
        self._ondata = print if ondata is None else ondata
        self._lock = threading.RLock()
        self._timeline: _native.Timeline | None = None
        self._origin: float | None = None
        self._duration_us: float | None = None
        self._running: deque[Call] = deque()
        self._records: list[Record] = []
        self._delivered = 0

    def __enter__(self) -> Self:
        with self._lock:
            if self._origin is not None:
                raise RuntimeError("a session runs once; other threads join it with `with session.attach():`")
            self._timeline = _native.Timeline()
            self._origin = time.perf_counter()
        self._token = _current.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _current.reset(self._token)
        with self._lock:
            try:
                self._collect(wait=True)
            finally:
                self._timeline = None
                self._duration_us = max([self._us(time.perf_counter()), *(r.end_us for r in self._records[-1:])])
            self._deliver()

    @contextlib.contextmanager
    def attach(self) -> Iterator[Self]:
        """Record this thread's calls too, until the block or the session ends."""
        if self._timeline is None:
            raise RuntimeError("the session is not running; attach to it inside its `with` block")
        with _within(self):
            yield self

    @property
    def records(self) -> list[Record]:
        """Those of the kernels seen to finish so far; after the session, all."""
        with self._lock:
            return list(self._records)

    def write_trace(self, path: str | os.PathLike[str]) -> None:
        """Write the finished session as a Chrome trace."""
        if self._duration_us is None:
            raise RuntimeError("the session has not ended; write its trace after the `with` block")
        trace = _trace.document(self.name, self._id, _native.device().name, self._duration_us, self._records)
        Path(path).write_text(json.dumps(trace) + "\n", encoding="utf-8")

    def _us(self, moment: float) -> float:
        assert self._origin is not None
        return (moment - self._origin) * 1e6

    def _run(self, launch: _native.Launch, problem: Problem, variant: str, began: float) -> None:
        with self._lock:
            if self._timeline is None:
                launch.run()
                return
            self._timeline.run(launch)
            call = Call(
                id=next(_call_ids),
                operator=problem.operator,
                variant=variant,
                dtype=problem.dtype.name,
                shapes=problem.shapes,
                thread=threading.get_native_id(),
                start_us=self._us(began),
                duration_us=(time.perf_counter() - began) * 1e6,
            )
            self._running.append(call)
            self._collect(wait=False)
            self._deliver()

    def _collect(self, wait: bool) -> None:
        assert self._timeline is not None
        for span in self._timeline.collect(wait):
            call = self._running.popleft()
            # The host's clock and the GPU's drift apart, but no kernel starts before its call or the last kernel's end.
            start_us = max(span.start_us, call.start_us, *(record.end_us for record in self._records[-1:]))
            self._records.append(Record(self.name, _native.device().name, call, start_us, span.duration_us))

    def _deliver(self) -> None:
        with _within(None):  # so that a callback may use the operators without feeding itself
            while self._delivered < len(self._records):
                self._delivered += 1
                self._ondata(self._records[self._delivered - 1])


@contextlib.contextmanager
def _within(session: Session | None) -> Iterator[None]:
    token = _current.set(session)
    try:
        yield
    finally:
        _current.reset(token)


def _run(launch: _native.Launch, problem: Problem, variant: str, began: float) -> None:
    _native.push_range(f"{problem.key} {variant}")
    try:
        if session := _current.get():
            session._run(launch, problem, variant, began)
        else:
            launch.run()
    finally:
        _native.pop_range()
