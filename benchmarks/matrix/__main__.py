"""Count the instructions in the main loop of a tiled half GEMM: with wmma, with mma.sync, and written by hand for AMD.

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
_ROW = "{:>9}  {:<9} {:>12} {:>6} {:>7} {:>9} {:>13}"


def _translated(folder: Path) -> list[str]:
    """hipcc's arguments for the program."""
    (folder / "src").mkdir()
    shutil.copy(Path(__file__).with_name("gemm.cu"), folder / "src")
    command = [sys.executable, "-m", "hipify_build", f"{folder}/src", "--root", str(folder), "-o", f"{folder}/out"]
    subprocess.run(command, check=True, capture_output=True)
    return ["-O3", "-std=c++17", "-Wno-unused-command-line-argument", f"-I{folder}/out", f"{folder}/out/src/gemm.cu"]


def _report(assembly: str, profile: bool) -> None:
    found: dict[tuple[int, str], Kernel] = {}
    for kernel in kernels(assembly):
        if name := _SYMBOL.search(kernel.symbol):
            found[int(name[2]), name[1]] = kernel
    print(_ROW.format("tile", "form", "instructions", "ratio", "matrix", "registers", "spilled bytes"))
    for (side, form), (_, loop, registers, scratch) in found.items():
        ratio = f"{len(loop) / len(found[side, 'ByHand'].loop):.2f}"
        print(_ROW.format(f"{side}x{side}", _FORMS[form], len(loop), ratio, products(loop), registers, scratch))
        if profile:
            print(", ".join(f"{count} {opcode}" for opcode, count in Counter(loop).most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wrapper", default="", help="a command that runs its arguments where ROCm is installed")
    parser.add_argument("--arch", default="gfx942", help="gfx90a, gfx942 or gfx1100")
    parser.add_argument("--runner", help="also check the products, under this command: an emulator, or `env`")
    parser.add_argument("--profile", action="store_true", help="list each loop's instructions by kind")
    options = parser.parse_args()
    wrapper = shlex.split(options.wrapper)
    with tempfile.TemporaryDirectory() as name:
        hipcc = [*wrapper, *HIPIFY_CC, "hipcc", f"--offload-arch={options.arch}"]
        hipcc += _translated(Path(name))
        _report(subprocess.check_output([*hipcc, "-S", "--cuda-device-only", "-o", "-"], text=True), options.profile)
        if options.runner:
            subprocess.run([*hipcc, "-o", f"{name}/gemm"], check=True)
            subprocess.run([*wrapper, *shlex.split(options.runner), f"{name}/gemm"], check=True)
            print("Every product is right.")


if __name__ == "__main__":
    main()
