"""Pass on what compilers and linkers said, and their status."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hipify_build._base.patterns import deferred
from hipify_build._compile.workspace import StepError, Workspace
from hipify_build._vocabulary import libcu
from hipify_build._vocabulary.libraries import LIBRARIES

_NOT_FOUND = deferred(rb"'(\w+)/[\w/.-]+' file not found")
_NOT_IN_OUR_LIBCU = deferred(rb"'cuda/[\w/.]+' file not found|named '\w+' in namespace '(?:::)?cuda[':]")


@contextmanager
def reporting(workspace: Workspace) -> Iterator[None]:
    signal.signal(signal.SIGTERM, _stop)
    try:
        yield
    except StepError as error:
        workspace.messages += _packages_to_install(workspace.messages)
        raise SystemExit(error.status) from None
    finally:
        print_messages(workspace)


def _stop(number: int, _: object) -> None:
    """By an exception, so that the scratch folder goes. subprocess would miss a child that it has only just started."""
    with suppress(OSError), open(f"/proc/self/task/{os.getpid()}/children", "rb") as children:
        for child in children.read().split():
            os.kill(int(child), number)
    sys.exit(128 + number)


def _packages_to_install(said: bytes) -> bytes:
    """For the libraries that the compiler did not find. The user's code names CUDA's."""
    folders = {each.decode() for each in _NOT_FOUND.findall(said)}
    lacking = (each for each in LIBRARIES.values() if each.rocm_header.partition("/")[0] in folders - {"hip"})
    notes = [f"this ROCm lacks {each.rocm_header}; {each.how_to_install}" for each in lacking]
    if _NOT_IN_OUR_LIBCU.search(said):
        notes.append(f"if this is a part of libcu++: {libcu.EXTRA}")
    return "".join(f"hipify-build: note: {note}\n" for note in notes).encode()


def print_messages(workspace: Workspace) -> None:
    sys.stderr.flush()
    sys.stderr.buffer.write(workspace.messages)
    sys.stderr.flush()
    workspace.messages = b""
