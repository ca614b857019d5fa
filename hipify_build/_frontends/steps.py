"""Pass on what compilers and linkers said, and their status."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hipify_build._compile.workspace import StepError, Workspace


@contextmanager
def reporting(workspace: Workspace) -> Iterator[None]:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that the scratch folder goes
    try:
        yield
    except StepError as error:
        raise SystemExit(error.status) from None
    finally:
        print_messages(workspace)


def print_messages(workspace: Workspace) -> None:
    sys.stderr.flush()
    sys.stderr.buffer.write(workspace.messages)
    sys.stderr.flush()
    workspace.messages = b""
