"""Turn our config-settings into scikit-build-core's."""

from typing import Any, Literal, NamedTuple

from packaging.version import Version
from scikit_build_core.settings.skbuild_read_settings import SettingsReader

from hipify_build._base.errors import SettingsError, nearest
from hipify_build._frontends.boundary import exit_on_error
from hipify_build._frontends.pip.local_version import local_version
from hipify_build._toolchain.choice import Preference, checked_backend, choose_backend, from_environment

ConfigSettings = dict[str, list[str] | str]
State = Literal["sdist", "wheel", "editable", "metadata_wheel", "metadata_editable"]
_OLDEST_CMAKE = "3.25"
_OURS = {
    "gpu-backend": "HIPIFY_BACKEND",
    "gpu-targets": "HIPIFY_GPU_TARGETS",
    "gpu-local-version": "HIPIFY_LOCAL_VERSION",
}
_TRUE, _FALSE = ("true", "1", "on", "yes"), ("false", "0", "off", "no", "")


class Forwarded(NamedTuple):
    settings: ConfigSettings
    local_version: str  # for a wheel, if one is wanted


def forwarded(given: ConfigSettings | None, state: State) -> Forwarded:
    settings = dict(given or {})
    with exit_on_error():
        backend, targets, local = (_take(settings, key, variable) for key, variable in _OURS.items())
        for key in settings:
            if key.startswith("gpu"):
                raise SettingsError(f"-C {key} is not a setting; {nearest(key, _OURS)}")
        checked_backend(backend)
        theirs = SettingsReader.from_file("pyproject.toml", settings, state=state, verify_conf=False).settings
        label = _label(backend, theirs.cmake.define) if _is_on(local) and state.endswith("wheel") else ""
    # Defined even when empty, since a reused build folder would keep the last build's values.
    for name, preference in (("BACKEND", backend), ("GPU_TARGETS", targets)):
        settings[f"cmake.define._HIPIFY_PIP_{name}"] = preference.value.replace(";", ",")
        settings[f"cmake.define._HIPIFY_PIP_{name}_ORIGIN"] = preference.origin
    key, value = _cmake_requirement(theirs)
    settings.pop(f"skbuild.{key}", None)
    return Forwarded(settings | {key: value}, label)


def _take(settings: ConfigSettings, key: str, variable: str) -> Preference:
    value = settings.pop(key, "")
    if isinstance(value, list):  # the flag was repeated
        value = ",".join(dict.fromkeys(value))
    return Preference(value, f"-C {key}") if value else from_environment(variable)


def _is_on(preference: Preference) -> bool:
    if preference.value.lower() not in (*_TRUE, *_FALSE):
        raise SettingsError(f"{preference.origin} is {preference.value!r}; use true or false")
    return preference.value.lower() in _TRUE


def _label(backend: Preference, defines: dict[str, Any]) -> str:
    """pip asks for the version before CMake has run, so this makes the choice that CMake is going to."""
    variables = {name: str(value) for name, value in defines.items()}
    if "HIPIFY_BACKEND" in variables and not backend.origin.startswith("-C"):
        backend = Preference(variables["HIPIFY_BACKEND"], "HIPIFY_BACKEND")
    name, _, toolkit = choose_backend(backend, variables)
    return local_version(name, toolkit.version)


def _cmake_requirement(theirs: Any) -> tuple[str, str]:
    """The project's own, overrides included, and ours. The setting had another name and form before 0.8."""
    if theirs.minimum_version is not None and theirs.minimum_version < Version("0.8"):
        return "cmake.minimum-version", max(str(theirs.cmake.minimum_version or 0), _OLDEST_CMAKE, key=Version)
    return "cmake.version", f"{theirs.cmake.version or ''},>={_OLDEST_CMAKE}".lstrip(",")
