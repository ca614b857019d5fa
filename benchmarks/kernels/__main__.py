"""Count the instructions of small CUDA kernels after translation, and of the same kernels written by hand for AMD.

These are counts, not times. They include waits, and the load and store round the work: about seven instructions.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

from .. import HIPIFY_CC
from .counting import bodies, way_through

_HERE = Path(__file__).parent
RECORD = _HERE / "counts.json"
GPUS = ("gfx90a", "gfx942", "gfx1100", "gfx1201")
TOPICS = sorted(path.stem for path in _HERE.glob("by_hand/*.hip"))
_KERNEL = re.compile(r"(?m)^KERNEL\((\w+), (\w+), (\w+)\)(?:.*// (\d+) loads(?:, and (\w+))?)?")
_FLAGS = ("-O3", "-std=c++17", "-w")
_FAST_MATH = ("-DHIPIFY_FAST_MATH", "-fgpu-flush-denormals-to-zero")
_NUMBERS = {"bfloat": "bfloat", "hal": "half", "float": "float", "double": "double", "e4m3": "e4m3"}


def translate(folder: Path) -> None:
    command = [sys.executable, "-m", "hipify_build", f"{_HERE}/original", "--root", str(_HERE), "-o", str(folder)]
    subprocess.run(command, check=True, capture_output=True)


class Builds:
    """One topic's kernels for one GPU. `folder` holds the translation."""

    def __init__(self, wrapper: list[str], gpu: str, topic: str, folder: Path) -> None:
        self._wrapper, self._topic, self._folder = wrapper, topic, folder
        self._kernels = _KERNEL.findall((_HERE / f"original/{topic}.cu").read_text())
        hipcc = ["hipcc", f"--offload-arch={gpu}", *_FLAGS, "--cuda-device-only", *_FAST_MATH * (topic == "fast_math")]
        self._ours = [*wrapper, *HIPIFY_CC, *hipcc, f"-I{folder}", f"{folder}/original/{topic}.cu"]
        self._by_hand = [*wrapper, *hipcc, f"{_HERE}/by_hand/{topic}.hip"]

    def translated(self) -> dict[str, tuple[str, ...]]:
        code = _assembly(self._ours)
        return {name: way_through(code[name], int(loads or 0), mark) for name, _, _, loads, mark in self._kernels}

    def by_hand(self) -> dict[str, tuple[str, ...]]:
        code = _assembly(self._by_hand)
        return {name: way_through(code[name]) for name, *_ in self._kernels}

    def agree(self, runner: list[str]) -> bool:
        objects = [f"{self._folder}/ours.co", f"{self._folder}/by_hand.co"]
        for command, path in zip((self._ours, self._by_hand), objects, strict=True):
            subprocess.run([*command, "-c", "-o", path], check=True)
        kernels = [word for name, given, made, *_ in self._kernels for word in (name, _numbers(given), _numbers(made))]
        command = [*self._wrapper, *runner, f"{self._folder}/check", *objects, self._topic, *kernels]
        return subprocess.run(command, check=False).returncode == 0


def _assembly(command: list[str]) -> dict[str, str]:
    return bodies(subprocess.check_output([*command, "-S", "-o", "-"], text=True))


def _build_check(wrapper: list[str], gpus: list[str], folder: Path) -> None:
    hipcc = [*wrapper, *HIPIFY_CC, "hipcc", *(f"--offload-arch={gpu}" for gpu in gpus), *_FLAGS, f"-I{folder}"]
    subprocess.run([*hipcc, f"{folder}/original/check.cu", "-o", f"{folder}/check"], check=True)


def _numbers(type_name: str) -> str:
    return next((kind for part, kind in _NUMBERS.items() if part in type_name), "bits")


def _profile(opcodes: tuple[str, ...]) -> str:
    return ", ".join(f"{count} {opcode}" for opcode, count in Counter(opcodes).most_common())


def _report(rows: dict[str, dict[str, tuple[int, int]]], gpus: list[str]) -> None:
    print(f"{'ours / by hand':24}", *(f"{gpu:>16}" for gpu in gpus))
    for name, row in rows.items():
        print(f"{name:24}", *(f"{f'{ours} / {hand}':>10} {ours / hand:5.2f}" for ours, hand in row.values()))
    ratios = [[row[gpu][0] / row[gpu][1] for row in rows.values()] for gpu in gpus]
    print(f"{'geometric mean':24}", *(f"{geometric_mean(each):16.2f}" for each in ratios))
    print(f"{'greatest':24}", *(f"{max(each):16.2f}" for each in ratios))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wrapper", default="", help="a command that runs its arguments where ROCm is installed")
    parser.add_argument("--arch", nargs="+", default=[*GPUS], help="the GPUs to count for")
    parser.add_argument("--topic", nargs="+", default=TOPICS, choices=TOPICS)
    parser.add_argument("--runner", help="also compare the results, under this command: an emulator, or `env`")
    parser.add_argument("--profile", action="store_true", help="list each kernel's instructions by kind")
    parser.add_argument("--record", action="store_true", help=f"write our counts to {RECORD.name}, which a test reads")
    return parser.parse_args()


def main() -> None:
    options = _options()
    wrapper, rows, is_right = shlex.split(options.wrapper), dict[str, dict[str, tuple[int, int]]](), True
    with tempfile.TemporaryDirectory() as folder:
        translate(Path(folder))
        if options.runner:
            _build_check(wrapper, options.arch, Path(folder))
        for topic, gpu in ((topic, gpu) for topic in options.topic for gpu in options.arch):
            builds = Builds(wrapper, gpu, topic, Path(folder))
            ours, by_hand = builds.translated(), builds.by_hand()
            for name in ours:
                rows.setdefault(name, {})[gpu] = len(ours[name]), len(by_hand[name])
                if options.profile:
                    print(f"{name}, {gpu}\n  ours: {_profile(ours[name])}\n  by hand: {_profile(by_hand[name])}")
            is_right &= not options.runner or builds.agree(shlex.split(options.runner))
    _report(rows, options.arch)
    if options.record:
        recorded = json.loads(RECORD.read_text())
        for name, row in rows.items():
            recorded.setdefault(name, {}).update({gpu: ours for gpu, (ours, _) in row.items()})
        RECORD.write_text(
            "{\n" + ",\n".join(f' "{name}": {json.dumps(row)}' for name, row in recorded.items()) + "\n}\n"
        )
    if options.runner:
        print("Every result agrees.") if is_right else sys.exit("Some results differ.")


if __name__ == "__main__":
    main()
