"""The header in which a tree records how it was translated.

hipify-cc reads it to translate macros alike. It also has each unit include it, so that builds compile again when the
settings or the tool change.
"""

import json
from typing import Any

from hipify_build._base.errors import HipifyError
from hipify_build._base.text import read_bytes
from hipify_build._settings.model import Settings
from hipify_build._translate.options import Options

_VERSION = 1


def general_options(settings: Settings) -> Options:
    """For what is no file of the project's, such as a macro on the command line."""
    is_native = any(pattern.text == "*" for pattern in settings.shared.native_warp)
    return settings.options._replace(native_warp=is_native, hides_hip=False)


def text(settings: Settings, tool: str) -> bytes:
    options = general_options(settings)._asdict() if settings.engine == "builtin" else None
    record = json.dumps({"version": _VERSION, "tool": tool, "options": options})
    return b"/* %b */\n" % record.replace("/", "\\/").encode()


def read(path: str) -> Options | None:
    """None if another engine translated the tree."""
    try:
        record = json.loads(read_bytes(path, path).splitlines()[1].strip(b"/* "))
        if record["version"] != _VERSION:
            raise ValueError("another version of hipify-build wrote it")
        options = record["options"]
        return Options(**{name: _frozen(options[name]) for name in options}) if options else None
    except (ValueError, LookupError, TypeError) as error:
        raise HipifyError(f"{path} cannot be read ({error}); run hipify-build to write the tree again") from error


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
