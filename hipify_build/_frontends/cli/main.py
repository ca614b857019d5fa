"""The command line: it prints, and sets the exit status. What an ordinary run does not need is imported late."""

import gc
import io
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import NoReturn

from hipify_build._base import package
from hipify_build._base.errors import SettingsError
from hipify_build._base.findings import checked_code, explanation
from hipify_build._base.paths import from_root
from hipify_build._frontends.boundary import exit_on_error
from hipify_build._frontends.cli.arguments import parser
from hipify_build._report import for_people
from hipify_build._settings.load import Overrides, load
from hipify_build._settings.model import Settings
from hipify_build._tree.audit import drift
from hipify_build._tree.plan.planner import make_plan
from hipify_build._tree.run import pipeline
from hipify_build._tree.run.pipeline import Outcome


def program() -> NoReturn:
    """`main`, as a process of its own."""
    gc.disable()  # a run makes next to no cycles, and looking for them takes a tenth of its time
    status = main()
    gc.freeze()  # or the interpreter would look once more as it exits
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with exit_on_error():
            return _dispatch(parser().parse_intermixed_args(argv))
    except SystemExit as stop:
        return int(stop.code or 0)


def _dispatch(arguments: Namespace) -> int:
    if arguments.cmake_dir:
        _print([package.CMAKE])
    elif arguments.explain is not None:
        _print([f"{arguments.explain}: {explanation(checked_code(arguments.explain)).rstrip()}"])
    elif arguments.doctor:
        from hipify_build._toolchain.doctor import diagnose

        _print(diagnose(arguments.gpu_targets))
    elif arguments.vendor_cmake is not None:
        from hipify_build._frontends.cli.vendor import vendor_cmake

        _print([vendor_cmake(arguments.vendor_cmake, write=not arguments.dry_run)])
    elif arguments.init:
        from hipify_build._frontends.cli.init import initialise

        _print(initialise(os.path.realpath(arguments.root or "."), write=not arguments.dry_run))
    else:
        settings = load(Overrides(**{name: getattr(arguments, name) for name in Overrides._fields}))
        return _mark_reviewed(settings) if arguments.mark_reviewed else _translate(settings, arguments)
    return 0


def _mark_reviewed(settings: Settings) -> int:
    _print([f"{drift.REVIEWED}: {drift.mark_reviewed(settings, make_plan(settings))} marked as reviewed"])
    return 0


def _translate(settings: Settings, arguments: Namespace) -> int:
    write = not (arguments.dry_run or arguments.diff or arguments.why)
    if arguments.compile and not write:
        raise SettingsError("--compile needs the tree written; leave out --dry-run and --diff, or add -o elsewhere")
    with _ProgressLine("translating") as progress:
        outcome = pipeline.run(settings, write=write, diff=arguments.diff, jobs=arguments.jobs, progress=progress)
    closing = []
    if arguments.compile and not outcome.failed:
        from hipify_build._tree.run.trial_compile import compile_units

        with _ProgressLine("compiling") as progress:
            result = compile_units(outcome, arguments.gpu_targets, arguments.compile_flag, arguments.jobs, progress)
        outcome, closing = outcome._replace(findings=outcome.findings + result.findings), [result.summary]
    _print(_rendered(outcome, arguments, closing))
    return int(outcome.fails_audit(arguments.strict))


def _rendered(outcome: Outcome, arguments: Namespace, closing: list[str]) -> Iterable[str]:
    if arguments.why:
        return for_people.why(outcome, _asked_file(outcome, arguments.why))
    if arguments.format == "text":
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        diffs = [diff.decode(errors="replace").removesuffix("\n") for diff in outcome.diffs]
        return [*diffs, *for_people.report(outcome, verbose=arguments.verbose, colour=colour), *closing]
    from hipify_build._report import machine

    if arguments.format == "github":
        return machine.as_github(outcome)
    return [machine.as_json(outcome) if arguments.format == "json" else machine.as_sarif(outcome)]


def _asked_file(outcome: Outcome, given: str) -> str:
    for path in (given, os.path.join(outcome.settings.root, given)):
        if os.path.isfile(path):
            return from_root(outcome.settings.root, path)
    raise SettingsError(f"{given} is not a file; give its path from here or from the root")


def _print(lines: Iterable[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. Python would try the pipe again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _ProgressLine:
    """A counter on the terminal, once a run has lasted long enough to wonder about."""

    _PATIENCE = 0.5

    def __init__(self, activity: str) -> None:
        self._activity, self._shown = activity, False
        self._due = time.monotonic() + self._PATIENCE if sys.stderr.isatty() else float("inf")

    def __enter__(self) -> "_ProgressLine":
        return self

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due, self._shown = time.monotonic() + 0.1, True
            print(f"\r{self._activity} {done}/{total}", end="", file=sys.stderr, flush=True)

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print("\r" + " " * 40 + "\r", end="", file=sys.stderr, flush=True)
