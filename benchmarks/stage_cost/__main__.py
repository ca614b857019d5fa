"""python -m benchmarks.stage_cost size ROOT PATTERN | executed COUNTER | time"""

import argparse
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ..compile_rate.programs import find_programs
from . import __doc__ as description
from . import compiling, size

_WAITS = ("lock", "look_back", "swap_loop", "bounds_test")
_SORT = """#include <thrust/device_vector.h>
#include <thrust/sort.h>
void sort(thrust::device_vector<int>& keys) { thrust::sort(keys.begin(), keys.end()); }
"""
_SMALL = "__global__ void scale(float* x, float factor) { x[threadIdx.x] *= factor; }\n"
_LOCK = """__global__ void lock{}(int* held, volatile int* sums, int shift) {{
  while (atomicCAS(held, 0, 1));
  sums[threadIdx.x % 4] += 1 << shift;
  atomicExch(held, 0);
}}
"""


def executed(counter: Sequence[str], arch: str, folder: Path) -> None:
    words = compiling.clang_command(arch) + compiling.translated(
        Path(__file__).with_name("waits.cu").read_text(), folder
    )
    compiling.plain([*words, "--hip-link", "-o", f"{folder}/plain"])
    compiling.staged([*words, "-o", f"{folder}/staged"])

    def count(program: str, *case: str) -> int:
        return int(subprocess.check_output([*counter, f"{folder}/{program}", *case]).split()[-1])

    for case in _WAITS:
        before, after = (count(program, case) - count(program) for program in ("plain", "staged"))
        print(f"{case}: {before} instructions as plain HIP, {after} with the stage: {after / before - 1:+.1%}")


def compile_time(arch: str, runs: int, folder: Path) -> None:
    def seconds(build: Callable[[list[str]], object], words: list[str]) -> tuple[float, float]:
        """In all, and in this process, where the passes run."""
        started = compiling.cpu_seconds(), time.process_time()
        build(words)
        return compiling.cpu_seconds() - started[0], time.process_time() - started[1]

    units = {"one kernel": _SMALL, "Thrust's sort": _SORT}
    units |= {f"{count} kernels with locks": "".join(map(_LOCK.format, range(count))) for count in (30, 300)}
    for name, text in units.items():
        words = [
            *compiling.clang_command(arch),
            "-O3",
            "-c",
            "-o",
            f"{folder}/k.o",
            *compiling.translated(text, folder),
        ]
        pairs = [(seconds(compiling.plain, words)[0], *seconds(compiling.staged, words)) for _ in range(runs)]
        before, after, passes = map(min, zip(*pairs, strict=True))
        print(f"{name}: {before:.2f} CPU seconds as plain HIP, {after / before - 1:+.0%}; the passes take {passes:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stage_cost", description=description)
    parser.add_argument("--arch", default="gfx942")
    measures = parser.add_subparsers(dest="measure", required=True)
    sizes = measures.add_parser("size", help="the growth of each kernel's machine code")
    sizes.add_argument("root", type=Path)
    sizes.add_argument("pattern", help="a glob under ROOT; each match is a program")
    sizes.add_argument("--all", action="store_true", help="list every kernel that changes, not the worst five")
    counts = measures.add_parser("executed", help="the instructions that common waits execute")
    counts.add_argument("counter", type=shlex.split, help="a command that runs a program, and prints that number last")
    measures.add_parser("time", help="compile time").add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.measure == "size":
            root = options.root.resolve()
            size.report(find_programs(root, options.pattern, []), root, options.arch, options.all)
        elif options.measure == "executed":
            executed(options.counter, options.arch, Path(folder))
        else:
            compile_time(options.arch, options.runs, Path(folder))


if __name__ == "__main__":
    main()
