"""Build one CUDA codebase for both NVIDIA and AMD GPUs."""

from hipify_build._base.errors import HipifyError, SettingsError
from hipify_build._version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hipify_build._frontends.api import Finding, PlannedFile, Project, Tree

__all__ = ["Finding", "HipifyError", "PlannedFile", "Project", "SettingsError", "Tree", "__version__"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line and the build backend start without it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hipify_build._frontends import api as _api

    return getattr(_api, name)
