"""Check the profiler's traces: `python -m fused_kernels.check_trace FILE ...`, all from one process."""

import argparse
import itertools
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fused_kernels._trace import VERSION, Event

_ROUNDING_US = 0.002


def faults(trace: Any) -> list[str]:
    """What is wrong with one parsed trace."""
    try:
        about, events = trace["otherData"], trace["traceEvents"]
        if about["version"] != VERSION:
            return [f"its version is {about['version']!r}, not {VERSION}"]
        return [*_time_faults(events, about["duration_us"]), *_ownership_faults(events, about["session"])]
    except (AttributeError, KeyError, TypeError) as error:
        return [f"it is not a trace of this profiler ({type(error).__name__}: {error})"]


def _slices(events: Sequence[Event], category: str) -> list[Event]:
    return [event for event in events if event["ph"] == "X" and event["cat"] == category]


def _time_faults(events: Sequence[Event], duration_us: float) -> Iterator[str]:
    for event in events:
        if not 0 <= event["ts"] <= event["ts"] + event.get("dur", 0) <= duration_us + _ROUNDING_US:
            yield f"{event['name']} at {event['ts']} us is outside the session, which lasted {duration_us} us"
    for earlier, later in itertools.pairwise(events):
        if later["ts"] < earlier["ts"]:
            yield f"time decreases from {earlier['ts']} to {later['ts']} us"
    for earlier, later in itertools.pairwise(_slices(events, "kernel")):
        if later["ts"] + _ROUNDING_US < earlier["ts"] + earlier["dur"]:
            yield f"the kernels at {earlier['ts']} and {later['ts']} us overlap"


def _ownership_faults(events: Sequence[Event], session: str) -> Iterator[str]:
    calls, kernels = _slices(events, "call"), _slices(events, "kernel")
    for event in calls + kernels:
        if event["args"]["session"] != session:
            yield f"{event['name']} at {event['ts']} us belongs to another session"
        if not event["args"].get("shapes"):
            yield f"{event['name']} at {event['ts']} us has no shapes"
    called, launched = (Counter(event["args"]["call"] for event in group) for group in (calls, kernels))
    for call in called | launched:
        if (called[call], launched[call]) != (1, 1):
            yield f"call {call} has {called[call]} host events and {launched[call]} kernels, not one of each"
    began = {event["args"]["call"]: event["ts"] for event in calls}
    for kernel in kernels:
        if kernel["ts"] < began.get(kernel["args"]["call"], 0):
            yield f"{kernel['name']} at {kernel['ts']} us starts before its call"


def _file_faults(path: Path, owners: dict[int, Path]) -> list[str]:
    try:
        trace = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        return [f"it cannot be read: {error}"]
    if found := faults(trace):
        return found
    calls = [event["args"]["call"] for event in _slices(trace["traceEvents"], "call")]
    return [f"call {call} is also in {owners[call]}" for call in calls if owners.setdefault(call, path) != path]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m fused_kernels.check_trace", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    owners: dict[int, Path] = {}
    status = 0
    for path in parser.parse_args(arguments).files:
        found = _file_faults(path, owners)
        print(*(f"{path}: {line}" for line in found or ["ok"]), sep="\n")
        status |= bool(found)
    return status


if __name__ == "__main__":
    sys.exit(main())
