"""Count the instructions in the main loop of a half GEMM and of fused attention: in CUDA, and by hand for AMD.

These are counts, not times. Every form does the same multiply-adds in a pass, so the ratios hold per multiply-add.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .. import HIPIFY_CC
from .main_loop import Kernel, kernels, products

_FORMS = {"ByHand": "by hand", "Wmma": "wmma", "MmaSync": "mma.sync"}
_SYMBOL = re.compile(rf"({'|'.join(_FORMS)})Li(\d+)E")
_PROGRAMS = ("gemm", "attention")
_ROW = "{:>13}  {:<9} {:>12} {:>6} {:>7} {:>9} {:>13}"


def _translated(program: str, folder: Path) -> list[str]:
    """hipcc's arguments for it."""
    (folder / "src").mkdir()
    shutil.copy(Path(__file__).with_name(f"{program}.cu"), folder / "src")
    command = [sys.executable, "-m", "hipify_build", f"{folder}/src", "--root", str(folder), "-o", f"{folder}/out"]
    subprocess.run(command, check=True, capture_output=True)
    return [
        "-O3",
        "-std=c++17",
        "-Wno-unused-command-line-argument",
        f"-I{folder}/out",
        f"{folder}/out/src/{program}.cu",
    ]


def _report(program: str, assembly: str, profile: bool) -> None:
    found: dict[tuple[int, str], Kernel] = {}
    for kernel in kernels(assembly):
        if name := _SYMBOL.search(kernel.symbol):
            found[int(name[2]), name[1]] = kernel
    for (side, form), (_, loop, registers, scratch) in found.items():
        ratio = f"{len(loop) / len(found[side, 'ByHand'].loop):.2f}"
        print(_ROW.format(f"{program} {side}", _FORMS[form], len(loop), ratio, products(loop), registers, scratch))
        if profile:
            print(", ".join(f"{count} {opcode}" for opcode, count in Counter(loop).most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wrapper", default="", help="a command that runs its arguments where ROCm is installed")
    parser.add_argument("--arch", default="gfx942", help="gfx90a, gfx942, gfx950, gfx1100 or gfx1201")
    parser.add_argument("--runner", help="also check the products, under this command: an emulator, or `env`")
    parser.add_argument("--profile", action="store_true", help="list each loop's instructions by kind")
    parser.add_argument("--only", choices=_PROGRAMS)
    options = parser.parse_args()
    wrapper = shlex.split(options.wrapper)
    print(_ROW.format("kernel", "form", "instructions", "ratio", "matrix", "registers", "spilled bytes"))
    for program in [options.only] if options.only else _PROGRAMS:
        with tempfile.TemporaryDirectory() as name:
            hipcc = [*wrapper, *HIPIFY_CC, "hipcc", f"--offload-arch={options.arch}", *_translated(program, Path(name))]
            assembly = subprocess.check_output([*hipcc, "-S", "--cuda-device-only", "-o", "-"], text=True)
            _report(program, assembly, options.profile)
            if options.runner:
                subprocess.run([*hipcc, "-o", f"{name}/app"], check=True)
                subprocess.run([*wrapper, *shlex.split(options.runner), f"{name}/app"], check=True)
                print("Every product is right.")


if __name__ == "__main__":
    main()
