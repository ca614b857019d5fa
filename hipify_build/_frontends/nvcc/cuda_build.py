"""A project that has never heard of us gets the build that nvcc would give it, and not its own port to ROCm."""

import os
from collections.abc import Sequence

from hipify_build._compile.command import values_of
from hipify_build._frontends.nvcc import nvidia, stand_in_libcu
from hipify_build._frontends.nvcc.project import Project
from hipify_build._frontends.nvcc.stand_in_toolkit import StandIn
from hipify_build._settings.model import Settings

_ASK_FOR_THE_PORT = ("USE_ROCM", "__HIP_PLATFORM_AMD__", "__HIP_PLATFORM_HCC__")


def settings_for(project: Project, unit: str, flags: Sequence[str], stand_in: StandIn) -> Settings:
    hides_hip = not project.has_settings and not asks_for_port([unit], flags)
    options = project.settings.options._replace(hides_hip=hides_hip, libcu=stand_in_libcu.kind(stand_in.libcu))
    if own := _own_libcu(flags, stand_in.folder):
        options = options._replace(libcu="nvidias", withheld=stand_in_libcu.needing_the_driver(own))
    return project.settings._replace(options=options)


def _own_libcu(flags: Sequence[str], stand_in: str) -> str:
    """The include folder of the project's copy, or "". The toolkit's and libhipcxx's are not that."""
    flags = nvidia.redirected(flags, stand_in)
    folders = (*values_of(flags, "-I"), *values_of(flags, "-isystem"))
    has_it = (folder for folder in folders if os.path.isdir(f"{folder}/cuda/std/__cccl"))
    return next((folder for folder in has_it if not os.path.exists(f"{folder}/hip/std") and stand_in not in folder), "")


def asks_for_port(units: Sequence[str], flags: Sequence[str]) -> bool:
    """By a `.hip` file, or by one of ROCm's macros among the flags."""
    macros = {macro.partition("=")[0] for macro in values_of(flags, "-D")}
    return any(unit.lower().endswith(".hip") for unit in units) or not macros.isdisjoint(_ASK_FOR_THE_PORT)
