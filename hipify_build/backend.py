"""A build backend: scikit-build-core's, with the settings `gpu-backend` and `gpu-targets`."""

from collections.abc import Callable as _Callable
from typing import Any as _Any

from scikit_build_core import build as _build

from hipify_build._pip import forwarded as _forwarded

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
    return _build.build_wheel(wheel_directory, _forwarded(config_settings), metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: _Settings = None, metadata_directory: str | None = None
) -> str:
    return _build.build_editable(wheel_directory, _forwarded(config_settings), metadata_directory)


def build_sdist(sdist_directory: str, config_settings: _Settings = None) -> str:
    return _build.build_sdist(sdist_directory, _forwarded(config_settings))


def get_requires_for_build_wheel(config_settings: _Settings = None) -> list[str]:
    return _build.get_requires_for_build_wheel(_forwarded(config_settings))


def get_requires_for_build_editable(config_settings: _Settings = None) -> list[str]:
    return _build.get_requires_for_build_editable(_forwarded(config_settings))


def get_requires_for_build_sdist(config_settings: _Settings = None) -> list[str]:
    return _build.get_requires_for_build_sdist(_forwarded(config_settings))


def _metadata_hook(hook: _Callable[..., _Any]) -> _Callable[..., _Any]:
    def forward(metadata_directory: str, config_settings: _Settings = None) -> _Any:
        return hook(metadata_directory, _forwarded(config_settings))

    return forward


# scikit-build-core withholds these two from a project whose metadata can depend on the build.
if hasattr(_build, "prepare_metadata_for_build_wheel"):
    prepare_metadata_for_build_wheel = _metadata_hook(_build.prepare_metadata_for_build_wheel)
    prepare_metadata_for_build_editable = _metadata_hook(_build.prepare_metadata_for_build_editable)
    __all__ += ["prepare_metadata_for_build_editable", "prepare_metadata_for_build_wheel"]
