"""How the machine code of whole programs grows."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from hipify_build._compile.ir.calls import Calls
from hipify_build._compile.ir.module import Module
from hipify_build._compile.workspace import StepError

from ..compile_rate.programs import Program
from ..compile_rate.translators import Setup, TranslationError, hipify_build
from . import compiling

_KERNEL = re.compile(r"(?s)\.amdhsa_kernel (\S+).*?codeLenInByte = (\d+).*?ScratchSize: (\d+)")
_SHIFT_OR_CAST = r"= (?:shl|lshr|ashr) [^,]*, %|fpto[su]i"
_WORST = 5


class Size(NamedTuple):
    code: int  # bytes
    scratch: int


class Kernel(NamedTuple):
    program: str
    name: str
    before: Size
    after: Size
    is_scheduled: bool
    has_shift_or_cast: bool  # by a variable count; from floating point

    @property
    def growth(self) -> float:
        return self.after.code / self.before.code - 1

    def __str__(self) -> str:
        sizes = f"{self.before.code} to {self.after.code} bytes, scratch {self.before.scratch} to {self.after.scratch}"
        notes = ", scheduled" * self.is_scheduled + ", with a shift or cast" * self.has_shift_or_cast
        return f"{self.growth:+.1%} {self.program} {self.name[:60]}: {sizes}{notes}"


def report(programs: list[Program], root: Path, arch: str, lists_all: bool) -> None:
    with ProcessPoolExecutor() as pool:
        results = [*pool.map(partial(_measure, root, compiling.clang_command(arch)), programs)]
    measured = [found for found in results if found]
    kernels = sorted((each for found in measured for each in found), key=lambda each: -each.growth)
    totals = [
        sum(each.after.code for each in found) / sum(each.before.code for each in found) - 1 for found in measured
    ]
    print(f"{len(kernels)} kernels in {len(measured)} of {len(programs)} programs")
    print(
        f"median growth: {median(each.growth for each in kernels):.1%} of a kernel, {median(totals):.1%} of a program"
    )
    print(
        f"scheduled: {sum(each.is_scheduled for each in kernels)}; longer: {sum(each.growth > 0 for each in kernels)}"
    )
    untouched = [each for each in kernels if not (each.is_scheduled or each.has_shift_or_cast)]
    longer, spilling = (sum(each.after[at] > each.before[at] for each in untouched) for at in (0, 1))
    print(f"of {len(untouched)} others with no shift or cast, {longer} are longer and {spilling} use more scratch")
    changed = [each for each in kernels if each.before != each.after]
    print(*(changed if lists_all else changed[:_WORST]), sep="\n")


def _measure(root: Path, clang: list[str], program: Program) -> list[Kernel]:
    with tempfile.TemporaryDirectory() as work:
        try:
            return [*_kernels(program, Setup(root, Path(work), (), None), clang)]
        except StepError:
            print(f"{program.name} compiles only as plain HIP", flush=True)
        except (TranslationError, subprocess.CalledProcessError):
            pass
    return []


def _kernels(program: Program, setup: Setup, clang: list[str]) -> Iterator[Kernel]:
    assembly = setup.work / "unit.s"

    def sizes() -> dict[str, Size]:
        return {name: Size(int(code), int(scratch)) for name, code, scratch in _KERNEL.findall(assembly.read_text())}

    for unit in (unit for unit in hipify_build(program, setup).units if unit.is_cuda):
        words = [*clang, *(flag for flag in unit.flags if flag.startswith("-D")), "--cuda-device-only", "-S"]
        words += [*(f"-I{folder}" for folder in unit.include_dirs), "-o", str(assembly), "-x", "hip", str(unit.path)]
        compiling.plain(words)
        if before := sizes():
            calls = Calls(module := Module(compiling.staged(words)))
            shifting = calls.reaching(_SHIFT_OR_CAST)
            for name, after in sizes().items():
                if name in before:
                    yield Kernel(
                        program.name,
                        name,
                        before[name],
                        after,
                        "hipify.latch" in module.functions[name].body,
                        name in shifting,
                    )
