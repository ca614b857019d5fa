"""Where errors become a message and an exit status. Every front door runs inside it; bugs keep their traceback."""

import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NoReturn

from hipify_build._base.errors import HipifyError, SettingsError

_FAILED, _BAD_USAGE, _INTERRUPTED = 1, 2, 130


@contextmanager
def exit_on_error(program: str = "hipify-build") -> Iterator[None]:
    try:
        try:
            yield
        finally:
            _flush_output()
    except HipifyError as error:
        print(f"{program}: error: {error}", file=sys.stderr)
        raise SystemExit(_BAD_USAGE if isinstance(error, SettingsError) else _FAILED) from None
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        advice = "Check the space and permissions, and where the output goes."
        print(f"{program}: error: {subject}{error.strerror or error}. {advice}", file=sys.stderr)
        raise SystemExit(_FAILED) from None
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None


def become(command: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    """Replace this process."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], [*command], environment)
    except FileNotFoundError as error:
        raise SettingsError(f"the command {command[0]} was not found; install it, or correct its name") from error
    except OSError as error:
        raise HipifyError(f"cannot run {command[0]}: {error.strerror}") from error


def _flush_output() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if not isinstance(error, BrokenPipeError):  # that reader has seen enough
            raise
