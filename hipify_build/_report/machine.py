"""The reports for programs: JSON and GitHub annotations."""

import json
from collections.abc import Iterator
from typing import Any

from hipify_build._base.paths import absolute, from_root
from hipify_build._report import sarif
from hipify_build._report.places import has_file, message, repository_root
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.run.pipeline import Outcome

Json = dict[str, Any]


def as_json(outcome: Outcome) -> str:
    report = {
        "version": 1,
        "files": [_file(entry) for entry in outcome.plan.entries.values()],
        "reached": [_file(entry) for entry in outcome.reached],
        "findings": [found._asdict() for found in outcome.findings],
    }
    if outcome.diffs:
        report["diff"] = b"".join(outcome.diffs).decode(errors="replace")
    return json.dumps(report)


def _file(entry: Entry) -> Json:
    pattern = entry.pattern
    return {
        "source": entry.source,
        "action": entry.action,
        "output": entry.output,
        "pattern": pattern.text if pattern else None,
        "pattern_file": pattern.file if pattern else None,
        "pattern_line": pattern.line if pattern else None,
        "reason": pattern.reason if pattern else None,
        "counterpart": entry.counterpart,
    }


def as_github(outcome: Outcome) -> Iterator[str]:
    workspace = repository_root(outcome.settings.root)
    for found in outcome.findings:
        properties: Json = {}
        if has_file(found):
            file = from_root(workspace, absolute(outcome.settings.root, found.file))
            properties = {
                "file": found.file if file.startswith("../") else file,
                "line": found.line,
                "col": found.column,
            }
        listed = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in (properties | {"title": found.code}).items()
        )
        yield f"::{found.severity.replace('note', 'notice')} {listed}::{_escaped(message(found))}"


def _escaped(text: str, more: str = "") -> str:
    return text.translate({ord(each): f"%{ord(each):02X}" for each in f"%\r\n{more}"})


def as_sarif(outcome: Outcome) -> str:
    return json.dumps(sarif.log(outcome), indent=1)
