"""The variables by which hipify-env takes over the building of PyTorch extensions."""

import os
from collections.abc import Mapping, Sequence

from hipify_build._base import package
from hipify_build._base.text import read_bytes

_STARTUP = os.path.join(package.ROOT, "_frontends", "torch", "startup")
# pip reads its variable as the value of build isolation itself, so 0 turns that off.
_NO_ISOLATION = {"PIP_NO_BUILD_ISOLATION": "0", "UV_NO_BUILD_ISOLATION": "1"}


def variables(command: Sequence[str], environment: Mapping[str, str]) -> dict[str, str]:
    """An isolated build would see neither the hook nor the installed PyTorch, so an extension is built without."""
    folders = dict.fromkeys(filter(None, (_STARTUP, *environment.get("PYTHONPATH", "").split(os.pathsep))))
    hook = {"PYTHONPATH": os.pathsep.join(folders)}
    if any(_is_extension(word.partition("[")[0]) for word in (".", *command[1:])):
        return hook | {name: environment.get(name, value) for name, value in _NO_ISOLATION.items()}
    return hook


def _is_extension(folder: str) -> bool:
    script = os.path.join(folder, "setup.py")
    return os.path.isfile(script) and b"cpp_extension" in read_bytes(script, script)
