"""The flags by which clang gives translated code the meaning that nvcc gives the original."""

import os
import shlex
from collections.abc import Sequence

from hipify_build._base.errors import SettingsError
from hipify_build._base.tree_names import PLAIN_HIP
from hipify_build._compile.command import grouped, is_relocatable

CLANG_FLAGS_VARIABLE = "HIPIFY_CLANG_FLAGS"
# nvcc's device code may read memory as another type than wrote it, or fall off the end of a function.
AS_LENIENT_AS_NVCC = ("-fno-strict-aliasing", "-fno-strict-return")
# It may also pass a value that only some threads have set. clang would delete the branch that sets it.
UNSET_VALUES = "-no-enable-noundef-analysis"
FOR_DEVICE = (UNSET_VALUES, "-fno-strict-float-cast-overflow")  # the second makes casts saturate
# HIP marks its error type nodiscard, so calls that nvcc accepts in silence would each give a warning.
QUIET = ("-Wno-unused-result", "-Wno-unused-value")
# As much as flags alone can keep, for a build with no Python.
WITHOUT_US = (f"-D{PLAIN_HIP}", *AS_LENIENT_AS_NVCC, "-Xclang", UNSET_VALUES, "-Xarch_device", "-O3")
_DEFAULTS = (
    "-std=gnu++17",
    "-Wno-unknown-warning-option",  # the project chose its warnings for other compilers
    "-Wno-unused-command-line-argument",
    "-Wno-ignored-optimization-argument",
    "-DROCPRIM_NO_DEPRECATION_WARNINGS",  # hipCUB's own TempStorage sets them off
)
_OLD_STANDARDS = {f"-std={kind}++{year}" for kind in ("c", "gnu") for year in ("03", "11", "14")}
_FIRST_WITH_RESERVED_BRANCH_REGISTER = 17
_FIRST_TO_SPOIL_SCHEDULED_LOOPS = 22


def for_unit(given: Sequence[str], language: str) -> list[str]:
    """All that clang's driver is told of a unit."""
    flags = [word for flag in grouped(given) if not flag[0].lstrip("-").startswith("save-temps") for word in flag]
    if language != "hip":
        return [*_DEFAULTS[language == "c" :], *flags, *users_flags()]
    # nvcc's -O is for the host alone.
    is_chosen = any(flag[0] == "-Xarch_device" and flag[-1].startswith("-O") for flag in grouped(flags))
    optimised = [] if is_chosen else ["-Xarch_device", "-O3"]
    # Whole code is finished by its own compile, so that nothing optimises it after the device stage.
    whole = [] if is_relocatable(flags) else ["-fno-offload-lto"]
    return [*_DEFAULTS, *AS_LENIENT_AS_NVCC, *flags, *QUIET, *optimised, *whole, *users_flags()]


def for_back_end(clang_version: int, is_scheduled: bool) -> list[str]:
    # The register that clang sets aside for a branch of over 128 KiB can be the one that holds the return address.
    options = ["-amdgpu-long-branch-factor=0"] * (clang_version >= _FIRST_WITH_RESERVED_BRANCH_REGISTER)
    # With CodeGenPrepare, a scheduled kernel with many locks has been seen to hang there.
    options += ["-disable-cgp"] * (is_scheduled and clang_version >= _FIRST_TO_SPOIL_SCHEDULED_LOOPS)
    return [word for option in options for word in ("-mllvm", option)]


def with_newer_standard(flags: Sequence[str]) -> list[str] | None:
    """Some of ROCm's libraries need C++17, where CUDA's did not. None if the flags ask for no less."""
    if _OLD_STANDARDS.isdisjoint(flags):
        return None
    return [*(flag[:-2] + "17" if flag in _OLD_STANDARDS else flag for flag in flags), "-Wno-dynamic-exception-spec"]


def users_flags() -> list[str]:
    try:
        return shlex.split(os.environ.get(CLANG_FLAGS_VARIABLE, ""))
    except ValueError as error:
        raise SettingsError(f"the quotes in {CLANG_FLAGS_VARIABLE} do not pair up; correct them") from error
