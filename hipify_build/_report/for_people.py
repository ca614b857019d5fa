"""The report for people."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import is_within
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.run.pipeline import Outcome

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}
_ACTIONS = {"translate": "translated", "replace": "replaced", "copy": "copied", "exclude": "excluded"}
_SHORT_REPORT = 20
_EXAMPLES = 3


def report(outcome: Outcome, *, verbose: bool, colour: bool) -> Iterator[str]:
    if verbose:
        yield from (describe(entry) for entry in (*outcome.plan.entries.values(), *outcome.reached))
    yield from findings(outcome.findings, verbose=verbose, colour=colour)
    yield from summary(outcome)


def findings(found: Sequence[Diagnostic], *, verbose: bool, colour: bool, root: str = "") -> Iterator[str]:
    """Past one screen, each code gets a few examples. With `root`, paths are absolute."""
    found = sorted(found, key=lambda each: bool(each.only_if))
    if verbose or len(found) <= _SHORT_REPORT:
        yield from (finding(each, colour, root) for each in found)
        return
    by_code: dict[str, list[Diagnostic]] = {}
    for each in sorted(found, key=lambda each: ([*_COLOURS].index(each.severity), each.code)):
        by_code.setdefault(each.code, []).append(each)
    for group in by_code.values():
        examples = group if len(group) <= _EXAMPLES else group[: max(1, 8 // len(by_code))]
        yield from (finding(each, colour, root) for each in examples)
    yield "These are examples; hipify-build --dry-run -v lists every finding, and --explain CODE explains one."


def finding(found: Diagnostic, colour: bool = False, root: str = "") -> str:
    place = (
        f"{os.path.normpath(os.path.join(root, found.file))}:{found.line}:{found.column}"
        if found.file
        else "<command line>"
    )
    severity = f"\x1b[{_COLOURS[found.severity]}m{found.severity}\x1b[0m" if colour else found.severity
    return f"{printable(place)}: {severity}: {printable(found.told)} [{found.code}]"


def summary(outcome: Outcome) -> Iterator[str]:
    actions = Counter[str](entry.action for entry in outcome.plan.entries.values())
    counts = ", ".join(f"{actions[action]} {word}" for action, word in _ACTIONS.items() if action in actions)
    reached = f"; {counted(len(outcome.reached), 'other header')} reached" if outcome.reached else ""
    yield f"{counted(actions.total(), 'source')}: {counts or 'check dirs and suffixes'}{reached}"
    codes = Counter(found.code for found in outcome.findings if not found.only_if)
    listed = ", ".join(f"{count} {code}" for code, count in codes.most_common())
    yield f"{counted(codes.total(), 'finding')}: {listed}" if codes else "No findings"
    if switches := Counter(found.only_if for found in outcome.findings if found.only_if):
        listed = ", ".join(f"{count} under {macro}" for macro, count in switches.most_common())
        yield f"Set apart, since nothing here defines the macro: {listed}"
    if outcome.outputs:
        changes = f"{len(outcome.written)} written, {len(outcome.removed)} removed"
        out = outcome.settings.out.removeprefix(os.getcwd() + os.sep)
        yield f"{printable(out)}: {changes if outcome.written or outcome.removed else 'up to date'}"


def describe(entry: Entry) -> str:
    target = f" -> {entry.output}" if entry.output else ""
    reasons = "; ".join(_reasons(entry))
    return printable(f"{entry.action:<9} {entry.source}{target}" + (f"  ({reasons})" if reasons else ""))


def why(outcome: Outcome, path: str) -> Iterator[str]:
    entries = [
        entry for entry in (*outcome.plan.entries.values(), *outcome.reached) if path in (entry.source, entry.input)
    ]
    for entry in entries:
        yield describe(entry)
        sets = [name for name, members in outcome.plan.members.items() if entry.source in members]
        if sets:
            yield f"  in {', '.join(sets)}" + ("" if entry.pattern else "; no pattern matches it")
    yield from (finding(found) for found in outcome.findings if found.file == path)
    if not entries:
        yield printable(f"{path} is not built: {_why_unplanned(outcome, path)}, and no built file includes it")


def _why_unplanned(outcome: Outcome, path: str) -> str:
    for source_set in outcome.settings.sets:
        if any(is_within(path, folder) for folder in source_set.dirs):
            if not path.lower().endswith(source_set.suffixes):
                return f"its suffix is not among the suffixes of {source_set.name}"
            return "it is hidden, or lies in a hidden or generated folder"
    return "it is outside the dirs of every source set"


def _reasons(entry: Entry) -> Iterator[str]:
    if pattern := entry.pattern:
        yield f"{pattern.text} at {pattern.place}" + (f": {pattern.reason}" if pattern.reason else "")
    if entry.counterpart:
        yield f"hand-written {entry.counterpart}"
    marks = {"ROCm only": entry.rocm_only, "native warps": entry.native_warp, "reached by an include": entry.reached}
    yield from (mark for mark, applies in marks.items() if applies)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """A file's name must not move the cursor or start a line of its own."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
