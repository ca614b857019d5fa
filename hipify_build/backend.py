"""A build backend: scikit-build-core's, with the settings `gpu-backend`, `gpu-targets` and `gpu-local-version`."""

import tempfile as _tempfile

from scikit_build_core import build as _build

from hipify_build._frontends.boundary import exit_on_error as _exit_on_error
from hipify_build._frontends.pip import local_version as _local_version
from hipify_build._frontends.pip.settings import forwarded as _forwarded

_Settings = dict[str, list[str] | str] | None

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]


def build_wheel(wheel_directory: str, config_settings: _Settings = None, metadata_directory: str | None = None) -> str:
    settings, label = _forwarded(config_settings, "wheel")
    if not label:
        return _build.build_wheel(wheel_directory, settings, metadata_directory)
    with _tempfile.TemporaryDirectory() as scratch, _exit_on_error():
        return _local_version.label_wheel(f"{scratch}/{_build.build_wheel(scratch, settings)}", wheel_directory, label)


def build_editable(
    wheel_directory: str, config_settings: _Settings = None, metadata_directory: str | None = None
) -> str:
    return _build.build_editable(wheel_directory, _forwarded(config_settings, "editable").settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: _Settings = None) -> str:
    return _build.build_sdist(sdist_directory, _forwarded(config_settings, "sdist").settings)


def get_requires_for_build_wheel(config_settings: _Settings = None) -> list[str]:
    return _build.get_requires_for_build_wheel(_forwarded(config_settings, "wheel").settings)


def get_requires_for_build_editable(config_settings: _Settings = None) -> list[str]:
    return _build.get_requires_for_build_editable(_forwarded(config_settings, "editable").settings)


def get_requires_for_build_sdist(config_settings: _Settings = None) -> list[str]:
    return _build.get_requires_for_build_sdist(_forwarded(config_settings, "sdist").settings)


# scikit-build-core withholds these two from a project whose metadata can depend on the build.
if hasattr(_build, "prepare_metadata_for_build_wheel"):

    def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: _Settings = None) -> str:
        settings, label = _forwarded(config_settings, "metadata_wheel")
        name = _build.prepare_metadata_for_build_wheel(metadata_directory, settings)
        return _local_version.label_metadata(metadata_directory, name, label) if label else name

    def prepare_metadata_for_build_editable(metadata_directory: str, config_settings: _Settings = None) -> str:
        settings = _forwarded(config_settings, "metadata_editable").settings
        return _build.prepare_metadata_for_build_editable(metadata_directory, settings)

    __all__ += ["prepare_metadata_for_build_editable", "prepare_metadata_for_build_wheel"]
