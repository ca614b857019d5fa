"""Run the fastest variant for each shape. The switch and the results are shared by all threads."""

import functools
import hashlib
import json
import os
import threading
import warnings
from pathlib import Path

from fused_kernels import _native
from fused_kernels._arrays import DeviceArray
from fused_kernels._problems import Operands, requirements

__all__ = ["TuningWarning", "clear", "disable", "enable", "load", "results", "save"]

_FORMAT_VERSION = 1
_WARMUP, _REPEATS, _ROUNDS = 1, 4, 3

_enabled = False
_fastest: dict[str, str] = {}
# Held to change _fastest, and all through a search, so that a shape is tuned once. Looking up needs no lock.
_lock = threading.RLock()


class TuningWarning(UserWarning):
    """Saved results were ignored."""


def enable() -> None:
    """From now on, the first call for a shape times every variant that supports it."""
    global _enabled
    _enabled = True


def disable() -> None:
    """Go back to the default variants. The results are kept."""
    global _enabled
    _enabled = False


def results() -> dict[str, str]:
    """The fastest variant for each problem that has been tuned or loaded."""
    with _lock:
        return dict(_fastest)


def clear() -> None:
    with _lock:
        _fastest.clear()


def save(path: str | os.PathLike[str]) -> None:
    """Write the results, replacing the file in one step so that no reader sees half of it."""
    document = {"version": _FORMAT_VERSION, **_identity(), "fastest": dict(sorted(results().items()))}
    temporary = Path(f"{os.fspath(path)}.{os.getpid()}.{threading.get_ident()}.tmp")
    try:
        temporary.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def load(path: str | os.PathLike[str]) -> bool:
    """Add saved results. A file that is unreadable, damaged, or from another device or build gives a warning."""
    try:
        fastest = _parse(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        warnings.warn(f"ignoring the tuning results in {path}: {error}", TuningWarning, stacklevel=2)
        return False
    with _lock:
        _fastest.update(fastest)
    return True


@functools.cache
def _identity() -> dict[str, str]:
    device = _native.device()
    binary = hashlib.sha256(Path(_native.__file__).read_bytes()).hexdigest()[:16]
    return {
        "device": f"{device.name}, {device.architecture}, runtime {device.runtime_version}",
        "build": f"{_native.BACKEND} {_native.TOOLKIT}, {binary}",
    }


def _parse(document: object) -> dict[str, str]:
    if not isinstance(document, dict) or not isinstance(fastest := document.get("fastest"), dict):
        raise ValueError("it is not a file of tuning results")
    for field, ours in {"version": _FORMAT_VERSION, **_identity()}.items():
        if document.get(field) != ours:
            raise ValueError(f"its {field} is {document.get(field)!r}, not {ours!r}")
    for key, variant in fastest.items():
        if not _is_variant(key, variant):
            raise ValueError(f"{variant!r} is not a variant for {key!r}")
    return fastest


def _is_variant(key: str, variant: object) -> bool:
    try:
        operator, dtype, _ = key.split(" ", 2)
        return isinstance(variant, str) and variant in requirements(operator, dtype)
    except (KeyError, ValueError):
        return False


def _choose(operands: Operands) -> str:
    if not _enabled:
        return next(iter(operands.problem.variants))
    key = operands.problem.key
    if (variant := _fastest.get(key)) and operands.launch_of(variant):
        return variant
    with _lock:
        # Another thread may have finished the search meanwhile.
        if (variant := _fastest.get(key)) and not operands.launch_of(variant):
            del _fastest[key]
            warnings.warn(f"ignoring the saved {variant}, which cannot run {key}", TuningWarning, stacklevel=5)
        if key not in _fastest:
            _fastest[key] = _search(operands)
        return _fastest[key]


def _search(operands: Operands) -> str:
    # The caller's output may be one of the inputs, so trials write elsewhere.
    scratch = DeviceArray(operands.out.shape, operands.out.dtype)
    launches = operands.launches(scratch)
    if len(launches) == 1:
        return next(iter(launches))
    # Taking turns keeps a GPU that is still raising its clock from favouring the later variants.
    trials = [(launch.time_us(_WARMUP, _REPEATS), name) for _ in range(_ROUNDS) for name, launch in launches.items()]
    return min(trials)[1]
