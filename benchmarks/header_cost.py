"""What the support headers add to the compile time of a file that uses only the runtime."""

import argparse
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

PROGRAM = """\
#include <cuda_runtime.h>
__global__ void scale(float* x, float factor) { x[threadIdx.x] *= factor; }
int main() {
  float* x;
  if (cudaMalloc(&x, 128) != cudaSuccess) return 1;
  scale<<<1, 32>>>(x, 2);
  if (cudaError_t status = cudaFree(x)) return cudaGetErrorString(status)[0];
}
"""


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wrapper", default="", help="a command that runs its arguments where ROCm is installed")
    parser.add_argument("--arch", default="gfx942")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    hipcc = [*shlex.split(options.wrapper), "env", "HIP_PLATFORM=amd", "hipcc", f"--offload-arch={options.arch}"]
    hipcc += [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Wno-unused-command-line-argument",
        "-DHIPIFY_PLAIN_HIP",
        "-Iout",
        "-c",
        "-o",
        "k.o",
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "src").mkdir()
        (folder / "src/k.cu").write_text(PROGRAM)
        (folder / "plain.cu").write_text(PROGRAM.replace("cuda_runtime", "hip/hip_runtime").replace("cuda", "hip"))
        translate = [sys.executable, "-m", "hipify_build", f"{name}/src", "--root", name, "-o", f"{name}/out"]
        subprocess.run(translate, check=True, capture_output=True)
        # Taking turns spreads any other load over both.
        pairs = [
            (cpu_seconds([*hipcc, "plain.cu"], folder), cpu_seconds([*hipcc, "out/src/k.cu"], folder))
            for _ in range(options.runs)
        ]
    extra = median(ours / plain for plain, ours in pairs) - 1
    print(f"plain HIP takes {median(plain for plain, _ in pairs):.2f} CPU seconds; translated, {extra:+.1%}")


if __name__ == "__main__":
    main()
