"""What hipify-nvcc, with a warm cache, adds to clang's CPU time on a file of one kernel.

Run it where ROCm is installed: python -m benchmarks.driver_cost
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import hipify_build

KERNEL = "__global__ void scale(float* x, float factor) { x[threadIdx.x] *= factor; }\n"


def cpu_seconds(command: list[str], folder: Path, environment: dict[str, str]) -> tuple[float, float]:
    """The command's own, and its children's. Both come from one run, so other load on the machine weighs on both."""
    with subprocess.Popen(command, cwd=folder, env=environment) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.returncode:
        raise SystemExit("the file did not compile")
    user, system, childrens_user, childrens_system = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15])
    return user + system, childrens_user + childrens_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", default="gfx942")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "k.cu").write_text(KERNEL)
        environment = os.environ | {"HIPIFY_CACHE_DIR": f"{name}/cache", "HIPIFY_GPU_TARGETS": options.arch}
        environment["PYTHONPATH"] = str(Path(hipify_build.__file__).parents[1])
        # As an installed package has its bytecode.
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{name}/bytecode"}
        command = [
            sys.executable,
            "-c",
            "from hipify_build._frontends.nvcc.main import program; program()",
            "-c",
            "k.cu",
        ]
        cpu_seconds(command, folder, environment)
        times = [cpu_seconds(command, folder, environment) for _ in range(options.runs)]
    driver, clang = (sum(column) / options.runs for column in zip(*times, strict=True))
    print(f"clang takes {clang:.2f} CPU seconds; the driver adds {driver:.3f}, or {driver / clang:.1%}")


if __name__ == "__main__":
    main()
