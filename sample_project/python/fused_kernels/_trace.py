"""The profiler's records, and their form in a Chrome trace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

VERSION = 1
HOST_PID, DEVICE_PID = 1, 2

Event: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """The host's side, up to the queuing of the kernel. Times count from the session's start."""

    id: int
    operator: str
    variant: str
    dtype: str
    shapes: dict[str, tuple[int, ...]]
    thread: int
    start_us: float
    duration_us: float


@dataclass(frozen=True)
class Record:
    """One kernel's time on the device."""

    session: str
    device: str
    call: Call
    start_us: float
    duration_us: float

    @property
    def end_us(self) -> float:
        return self.start_us + self.duration_us

    def __str__(self) -> str:
        call = self.call
        shapes = " ".join(f"{name}={'x'.join(map(str, shape))}" for name, shape in call.shapes.items())
        return (
            f"[{self.session}] {call.operator}/{call.variant} {call.dtype} {shapes}: "
            f"{self.duration_us:.1f} us on {self.device}"
        )


def document(name: str, session_id: str, device: str, duration_us: float, records: Sequence[Record]) -> dict[str, Any]:
    tracks = [
        {"ph": "M", "name": "process_name", "ts": 0, "pid": pid, "args": {"name": title}}
        for pid, title in ((HOST_PID, f"Calls in {name}"), (DEVICE_PID, device))
    ]
    events = sorted((event for record in records for event in _events(record, session_id)), key=lambda e: e["ts"])
    about = {"version": VERSION, "name": name, "session": session_id, "device": device, "duration_us": duration_us}
    return {"traceEvents": tracks + events, "otherData": about}


def _events(record: Record, session_id: str) -> Iterator[Event]:
    """A slice for the call, one for its kernel, and the arrow between them."""
    call = record.call
    args = {"session": session_id, "call": call.id, "dtype": call.dtype, "shapes": call.shapes}
    host = {"pid": HOST_PID, "tid": call.thread, "ts": _rounded(call.start_us)}
    device = {"pid": DEVICE_PID, "tid": DEVICE_PID, "ts": _rounded(record.start_us)}
    arrow = {"name": "launch", "cat": "launch", "id": call.id}
    yield {
        **host,
        "ph": "X",
        "cat": "call",
        "name": call.operator,
        "dur": _rounded(call.duration_us),
        "args": {**args, "device_us": _rounded(record.duration_us)},
    }
    yield {**host, **arrow, "ph": "s"}
    # Rounding the ends rather than the length keeps a kernel from overlapping the next.
    duration = _rounded(_rounded(record.end_us) - _rounded(record.start_us))
    yield {
        **device,
        "ph": "X",
        "cat": "kernel",
        "name": f"{call.operator}/{call.variant}",
        "dur": duration,
        "args": args,
    }
    yield {**device, **arrow, "ph": "f", "bp": "e"}


def _rounded(us: float) -> float:
    """To the nanosecond, which is all that Perfetto keeps."""
    return round(us, 3)
