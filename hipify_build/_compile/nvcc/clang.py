"""The flags that make clang do what nvcc's options ask for."""

from collections.abc import Iterator, Sequence
from itertools import chain

from hipify_build._base.errors import SettingsError
from hipify_build._base.patterns import deferred
from hipify_build._compile.command import grouped
from hipify_build._compile.nvcc import option_table
from hipify_build._compile.nvcc.parser import Argument, CommandLine

# nvcc gives these to the host compiler alone; clang would change the device's arithmetic with them.
LOOSE_ARITHMETIC = (
    "-Ofast",
    "-ffast-math",
    "-funsafe-math-optimizations",
    "-ffinite-math-only",
    "-fassociative-math",
    "-freciprocal-math",
    "-fno-signed-zeros",
)
_HOST_ONLY = ("-ffp-contract=", "-fcf-protection", "-fsanitize=", "-frounding-math", "-pg", "--coverage")
# nvcc's device code never sees a machine flag, and clang's refuses some, such as -mtls-dialect.
_MACHINE_FLAG = deferred(
    r"-m(?!llvm|code-object|(?:no-)?(?:unsafe-fp|wavefront|cumode|xnack|sram|tgsplit|amdgpu|printf))"
)
# Flags of gcc's that clang refuses, none of which changes what a program means. One linker cannot read both
# compilers' link-time code.
_GCC_ONLY = (
    "-flto",
    "-fno-fat-lto-objects",
    "-ffat-lto-objects",
    "-fno-gnu-unique",
    "-fconcepts",
    "-fcx-",
    "-fdiagnostics-plain-output",
    "-fgraphite",
    "-fipa-",
    "-floop-",
    "-fopt-info",
    "-ftree-",
    "-fno-tree-",
    "-fvar-tracking",
    "-fno-var-tracking",
    "-fvect-cost-model",
    "-fext-numeric-literals",
)
_CLANG_ONLY = ("-mllvm", "-Xclang", "-Xarch_host", "-Xarch_device")
_COMPILING = {option.name for option in (*option_table.COMMON, *option_table.DEVICE)} | {"device-c"}
_HOST_COMPILING = {option.name for option in option_table.COMMON}
_GIVEN_TO_HOST = ("compiler-options", "unknown")


def device_unit_flags(line: CommandLine) -> list[str]:
    """For clang, compiling a CUDA file."""
    return [*chain.from_iterable(_flags(line, _COMPILING, for_clang=True))]


def translated_host_unit_flags(line: CommandLine) -> list[str]:
    """For clang, compiling a C or C++ file."""
    flags = _flags(line, _HOST_COMPILING, for_clang=True)
    return [word for flag in flags for word in flag if word != "-Xarch_host"]


def host_unit_flags(line: CommandLine) -> list[str]:
    """For the host compiler, which takes -Xcompiler's flags as they are."""
    return _without_clangs(_flags(line, _HOST_COMPILING, for_clang=False))


def host_link_flags(line: CommandLine) -> list[str]:
    """For the host compiler, ahead of the objects that it links."""
    return _without_clangs(_flags(line, {"profile", "shared", "relocatable-link"}, for_clang=False))


def link_flags(line: CommandLine) -> list[str]:
    """For after the objects."""
    arguments = (each for each in line.arguments if each.name in ("library", "library-path", "linker-options"))
    return [word for argument in arguments for flag in translated(argument) for word in flag]


def refuse_impossible(line: CommandLine) -> None:
    for argument in line.arguments:
        if argument.option in option_table.REFUSED:
            raise SettingsError(f"ROCm has no equivalent of nvcc's {argument.words[0]}; leave it out of this build")


def translated(argument: Argument) -> list[list[str]]:
    """Each flag for one argument, as the words that must stay together."""
    if argument.option is None or argument.name == "compiler-options":
        return [*_for_device_unit(argument.values)]
    clang = argument.option.clang
    if not isinstance(clang, str):
        return [[flag] for value in argument.values for flag in clang[value].split()]
    values = ("",) if argument.option.takes == "nothing" else argument.values
    return [[word.replace("{}", value) for word in clang.split()] for value in values if clang]


def in_effect(argument: Argument, line: CommandLine) -> list[list[str]]:
    """The same, without what other arguments of the line overrule."""
    kept = [[argument.option.regardless]] if argument.option and argument.option.regardless else []
    return [*kept, *(translated(argument) if line.is_in_effect(argument) else ())]


def _flags(line: CommandLine, names: set[str], for_clang: bool) -> Iterator[list[str]]:
    """The host compiler's own flags come first, as nvcc puts them."""
    given = line.values(*_GIVEN_TO_HOST)
    yield from _for_device_unit(given) if for_clang else [given]
    for argument in line.arguments:
        if argument.name in names and argument.name not in _GIVEN_TO_HOST:
            yield from in_effect(argument, line)


def _without_clangs(flags: Iterator[list[str]]) -> list[str]:
    """-Xcompiler is a way to reach clang, but the host compiler links, and may be gcc."""
    groups = grouped([*chain.from_iterable(flags)])
    return [word for flag in groups if flag[0] not in _CLANG_ONLY for word in flag]


def _for_device_unit(host_flags: Sequence[str]) -> Iterator[list[str]]:
    for flag in grouped(host_flags):
        if flag[0] == "-Ofast":
            yield ["-O3"]
        elif flag[0].startswith(_HOST_ONLY) or _MACHINE_FLAG.match(flag[0]):
            yield ["-Xarch_host", flag[0]]
        elif flag[0] not in LOOSE_ARITHMETIC and not flag[0].startswith(_GCC_ONLY):
            yield flag
