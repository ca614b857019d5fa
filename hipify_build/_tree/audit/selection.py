"""Keep the findings that the user has not chosen to ignore."""

from collections.abc import Container, Iterable

from hipify_build._base.findings import Diagnostic, known_codes
from hipify_build._base.paths import from_root
from hipify_build._base.text import read_text
from hipify_build._project.matching import match
from hipify_build._settings.model import Settings


def is_wanted(settings: Settings, code: str) -> bool:
    return (not settings.select or _covers(settings.select, code)) and not _covers(settings.ignore, code)


def chosen(settings: Settings, findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorted by place. An error cannot be ignored, since the tree cannot be written."""
    kept = {found for found in findings if found.severity == "error" or is_wanted(settings, found.code)}
    ignored = _ignored_codes(settings, {found.file for found in kept})
    kept = {each for each in kept if each.severity == "error" or not _covers(ignored.get(each.file, ()), each.code)}
    return sorted(kept, key=lambda found: (found.file, found.line, found.column, found.code, found.message))


def unknown_codes(settings: Settings) -> list[Diagnostic]:
    """No setting hides these: `select` may hold nothing else."""
    named = {*settings.select, *settings.ignore, *(code for _, codes in settings.ignore_paths for code in codes)}
    unknown = sorted(named - {"*", *known_codes()}) if named else []
    return [_unknown(settings, code) for code in unknown]


def _unknown(settings: Settings, code: str) -> Diagnostic:
    message = f"there is no finding {code} in this version; remove the name"
    for path in settings.inputs:
        for number, line in enumerate(read_text(path, path).split("\n"), 1):
            if code in line:
                return Diagnostic("unknown-code", from_root(settings.root, path), number, line.index(code) + 1, message)
    return Diagnostic("unknown-code", "", 0, 0, message)


def _ignored_codes(settings: Settings, files: set[str]) -> dict[str, set[str]]:
    ignored: dict[str, set[str]] = {}
    for index, hit in match([pattern for pattern, _ in settings.ignore_paths], [*files], "").hits.items():
        pattern, codes = settings.ignore_paths[index]
        for file in () if pattern.text.startswith("!") else hit:
            ignored.setdefault(file, set()).update(codes)
    return ignored


def _covers(codes: Container[str], code: str) -> bool:
    return code in codes or "*" in codes
