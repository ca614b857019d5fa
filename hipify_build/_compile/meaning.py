"""The flags by which clang gives translated code the meaning that nvcc gives the original."""

import os
import shlex
from collections.abc import Sequence

from hipify_build._base.errors import SettingsError
from hipify_build._base.tree_names import PLAIN_HIP
from hipify_build._compile.command import grouped, is_relocatable
from hipify_build._compile.ir.scheduler import FIRST_TO_HOIST_FROM_ARMS

CLANG_FLAGS_VARIABLE = "HIPIFY_CLANG_FLAGS"
QUICK = "HIPIFY_QUICK"  # a variable, and the macro that tells the stage of it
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
# Rotating loops takes over half of the optimiser's time on a large kernel whose loops stay rolled.
FOR_QUICK_DEVICE = ("-O1", "-mllvm", "-rotation-max-header-size=0")
ONLY_ITS_OWN_SIDE = "-fgpu-defer-diag"  # each pass reports wrong calls only in the functions that it emits
_WIDE_SHIFTS_PASS = "-Wno-error=shift-count-overflow"
_FIRST_WITH_RESERVED_BRANCH_REGISTER = 17


def for_unit(given: Sequence[str], language: str) -> list[str]:
    """All that clang's driver is told of a unit."""
    flags = [word for flag in grouped(given) if not flag[0].lstrip("-").startswith("save-temps") for word in flag]
    if language != "hip":
        return [*_DEFAULTS[language == "c" :], *flags, *users_flags()]
    # nvcc's -O is for the host alone.
    is_chosen = any(flag[0] == "-Xarch_device" and flag[-1].startswith("-O") for flag in grouped(flags))
    optimised = [] if is_chosen else ["-Xarch_device", "-O3"]
    optimised += [f"-D{QUICK}"] * is_quick()
    # Whole code is finished by its own compile, so that nothing optimises it after the device stage.
    whole = [] if is_relocatable(flags) else ["-fno-offload-lto"]
    # It must be an error, so that it is repaired. -w would hide even that.
    flags = [*(flag for flag in flags if flag != "-w"), *["-Wno-everything"] * ("-w" in flags)]
    flags += [] if _WIDE_SHIFTS_PASS in flags else ["-Werror=shift-count-overflow"]
    return [*_DEFAULTS, *AS_LENIENT_AS_NVCC, *flags, *QUIET, *optimised, *whole, *users_flags()]


def for_back_end(clang_version: int, is_scheduled: bool, wakes_lanes: bool) -> list[str]:
    # The register that clang sets aside for a branch of over 128 KiB can be the one that holds the return address.
    options = ["-amdgpu-long-branch-factor=0"] * (clang_version >= _FIRST_WITH_RESERVED_BRANCH_REGISTER)
    # CodeGenPrepare would remove the empty blocks by which the scheduler keeps values from being hoisted.
    options += ["-disable-cgp"] * (is_scheduled and clang_version >= FIRST_TO_HOIST_FROM_ARMS)
    # It would give each thread's locals a place by the number that the hardware gave it, which woken lanes lack.
    options += ["-disable-promote-alloca-to-lds"] * wakes_lanes
    return [word for option in options for word in ("-mllvm", option)]


def with_newer_standard(flags: Sequence[str]) -> list[str] | None:
    """Some of ROCm's libraries need C++17, where CUDA's did not. None if the flags ask for no less."""
    if _OLD_STANDARDS.isdisjoint(flags):
        return None
    return [*(flag[:-2] + "17" if flag in _OLD_STANDARDS else flag for flag in flags), "-Wno-dynamic-exception-spec"]


def with_host_calls_in_kernels(flags: Sequence[str], said: bytes) -> list[str] | None:
    """nvcc's host pass lets a kernel call the host's functions, as it will where `__CUDA_ARCH__` picks the classes."""
    is_in_the_way = b"call to __host__ function from __" in said and b"when compiling for host" in said
    return [*flags, ONLY_ITS_OWN_SIDE] if is_in_the_way and ONLY_ITS_OWN_SIDE not in flags else None


def with_wide_shifts(flags: Sequence[str], said: bytes) -> list[str] | None:
    """Those that no repair took shift a variable, which the stage makes right, or lie in another's header."""
    is_in_the_way = b"-Wshift-count-overflow]" in said and _WIDE_SHIFTS_PASS not in flags
    return [*flags, _WIDE_SHIFTS_PASS] if is_in_the_way else None


def is_quick() -> bool:
    return os.environ.get(QUICK, "0") not in ("", "0")


def from_environment() -> object:
    """All that variables add to a command, for the key of a cache."""
    return users_flags(), is_quick()


def users_flags() -> list[str]:
    try:
        return shlex.split(os.environ.get(CLANG_FLAGS_VARIABLE, ""))
    except ValueError as error:
        raise SettingsError(f"the quotes in {CLANG_FLAGS_VARIABLE} do not pair up; correct them") from error
