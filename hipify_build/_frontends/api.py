"""The Python front door, for builds that do not use CMake."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from hipify_build._base.errors import HipifyError
from hipify_build._base.suffixes import unit_language
from hipify_build._report.for_people import finding as rendered
from hipify_build._settings.load import Overrides, load
from hipify_build._settings.model import Settings
from hipify_build._tree.plan.outline import Action
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.plan.planner import make_plan
from hipify_build._tree.run import pipeline

StrPath = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class PlannedFile:
    """`source` is relative to the root, and `output` to the tree; both use `/`."""

    source: str
    action: Action
    output: str | None
    pattern: str | None
    rocm_only: bool


@dataclass(frozen=True, kw_only=True)
class Finding:
    code: str
    severity: str
    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message} [{self.code}]"


@dataclass(frozen=True, kw_only=True)
class Tree:
    """A generated tree. Its paths are absolute."""

    path: Path
    device_sources: list[Path]
    host_sources: list[Path]
    include_dirs: list[Path]
    findings: list[Finding]


class Project:
    """The arguments mean what the command line's flags do. Each method reads the files afresh."""

    def __init__(
        self,
        dirs: Iterable[StrPath] = (),
        *,
        root: StrPath | None = None,
        config: StrPath | None = None,
        include_dirs: Iterable[StrPath] = (),
        exclude: Iterable[str] = (),
        exclude_from: Iterable[StrPath] = (),
        engine: str | None = None,
    ) -> None:
        self._flags = Overrides(
            dirs=_strings(dirs),
            root=_string(root),
            config=_string(config),
            include_dirs=_strings(include_dirs),
            exclude=_strings(exclude),
            exclude_from=_strings(exclude_from),
            engine=engine,
        )

    def plan(self) -> list[PlannedFile]:
        """What becomes of each file in the source sets. No source is read."""
        return [
            PlannedFile(
                source=entry.source,
                action=entry.action,
                output=entry.output,
                pattern=entry.pattern.text if entry.pattern else None,
                rocm_only=entry.rocm_only,
            )
            for entry in make_plan(load(self._flags)).entries.values()
        ]

    def findings(self) -> list[Finding]:
        """The audit of `--dry-run`. Nothing is written."""
        return _findings(pipeline.run(load(self._flags), write=False))

    def generate(self, out: StrPath | None = None) -> Tree:
        """Bring the tree up to date."""
        settings = load(self._flags._replace(out=_string(out)))
        outcome = pipeline.run(settings, write=True)
        if outcome.failed:
            raise HipifyError("\n".join(rendered(found) for found in outcome.findings if found.severity == "error"))
        outputs = [entry.output for entry in outcome.plan.entries.values() if entry.output]
        return Tree(
            path=Path(settings.out),
            device_sources=[Path(settings.out, each) for each in outputs if unit_language(each) == "HIP"],
            host_sources=[Path(settings.out, each) for each in outputs if unit_language(each) in ("C", "CXX")],
            include_dirs=_include_dirs(settings, Resolver(settings, outcome.plan)),
            findings=_findings(outcome),
        )


def _include_dirs(settings: Settings, resolver: Resolver) -> list[Path]:
    return [*dict.fromkeys(Path(folder) for each in settings.sets for folder in resolver.compiler_folders(each))]


def _findings(outcome: pipeline.Outcome) -> list[Finding]:
    return [
        Finding(**{field.name: getattr(found, field.name) for field in fields(Finding)}) for found in outcome.findings
    ]


def _string(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)


def _strings(values: Iterable[StrPath]) -> list[str]:
    """One string is one value, not its letters."""
    return [os.fspath(values)] if isinstance(values, str | os.PathLike) else [os.fspath(value) for value in values]
