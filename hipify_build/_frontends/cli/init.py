"""`--init`: look at a project, write its first settings, and say what to add to its build."""

import json
import os
import re
from collections.abc import Iterator

from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._base.limits import FILE_SIZE
from hipify_build._base.paths import absolute, is_within, parent
from hipify_build._base.suffixes import SOURCES
from hipify_build._base.text import encode, read_bytes
from hipify_build._base.walk import Walker
from hipify_build._frontends.cli.advice import advice
from hipify_build._project.matching import match
from hipify_build._settings import lists
from hipify_build._settings.config import OWN_FILE, find_config
from hipify_build._settings.fields import SETTINGS_VERSION

_VENDORED = "builtin:nvidia-only"
_SET = "kernels"


def initialise(root: str, write: bool) -> Iterator[str]:
    files = Walker(root, out="").files("")
    if existing := find_config(root):
        yield f"{os.path.basename(existing)} has the settings already, and is left as it is."
    elif write:
        _create(os.path.join(root, OWN_FILE), _settings(root, files))
        yield f"Wrote {OWN_FILE}. Check it with: hipify-build --dry-run"
    else:
        yield f"{OWN_FILE} would be:\n\n{_settings(root, files)}"
    yield from advice(root, files, _SET)


def _create(path: str, text: str) -> None:
    try:
        with open(path, "xb") as file:
            file.write(encode(text))
    except OSError as error:
        raise HipifyError(f"cannot write {path}: {error.strerror}. Check the space and permissions.") from error


def _settings(root: str, files: list[str]) -> str:
    sources = [file for file in files if file.lower().endswith(SOURCES)]
    vendored = match(lists.read_list(lists.builtin_path(_VENDORED), _VENDORED), sources, "").chosen
    own = [file for file in sources if file not in vendored]
    dirs = _outermost({parent(file) for file in own if file.lower().endswith((".cu", ".cuh"))})
    if not dirs:
        raise SettingsError(f"there is no .cu or .cuh file under {root}; run --init in the project's top folder")
    inside = [file for file in own if any(is_within(file, folder) for folder in dirs)]
    lines = [f"version = {SETTINGS_VERSION}", _assignment("include-dirs", _include_dirs(root, inside, own))]
    lines += ["", f"[sources.{_SET}]", _assignment("dirs", dirs), "exclude = []"]
    if any(is_within(file, folder) for file in vendored for folder in dirs):
        lines.append(_assignment("exclude-from", [_VENDORED]))
    return "\n".join(lines) + "\n"


def _assignment(key: str, values: list[str]) -> str:
    return f"{key} = {json.dumps([value or '.' for value in values], ensure_ascii=False)}"


def _outermost(folders: set[str]) -> list[str]:
    return sorted(each for each in folders if not any(is_within(each, other) for other in folders - {each}))


def _include_dirs(root: str, includers: list[str], files: list[str]) -> list[str]:
    """The folders under which the includes that do not resolve beside their file name exactly one of the project's."""
    by_name: dict[str, list[str]] = {}
    for file in files:
        by_name.setdefault(os.path.basename(file), []).append(f"/{file}")
    folders = set()
    for includer in includers:
        path = absolute(root, includer)
        data = read_bytes(path, includer) if os.path.isfile(path) and os.path.getsize(path) < FILE_SIZE.most else b""
        for quote, written in re.findall(rb'#\s*include\s*([<"])([^>"\n]+)', data):
            name = os.fsdecode(written)
            found = [file for file in by_name.get(os.path.basename(name), ()) if file.endswith(f"/{name}")]
            is_beside = quote == b'"' and os.path.exists(os.path.join(os.path.dirname(path), name))
            may_be_system = quote == b"<" and "/" not in name and not any("/include/" in file for file in found)
            if len(found) == 1 and not is_beside and not may_be_system:
                folders.add(found[0][1 : -len(name)].rstrip("/"))
    return sorted(folders)
