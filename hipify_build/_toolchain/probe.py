"""Ask the machine: run a program, or list its GPUs."""

import glob
import os
import re
import subprocess

_AMD_NODES = "/sys/class/kfd/kfd/topology/nodes"


def output_of(*command: str, **environment: str) -> str:
    """What the program prints; nothing if it cannot be run."""
    try:
        done = subprocess.run(
            command, capture_output=True, timeout=60, env=os.environ | environment, stdin=subprocess.DEVNULL
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout)


def amd_gpus(nodes: str = _AMD_NODES) -> list[str]:
    """From the kernel driver, which gives gfx90a as 90010; else from ROCm's own tool, as under WSL."""
    names = []
    for path in sorted(glob.glob(f"{nodes}/*/properties")):
        try:
            with open(path, encoding="ascii") as file:
                found = re.search(r"^gfx_target_version ([1-9]\d*)(\d\d)(\d\d)$", file.read(), re.MULTILINE)
        except OSError:
            continue  # a container may read only the GPUs that it was given
        names += [f"gfx{found[1]}{int(found[2]):x}{int(found[3]):x}"] if found else []
    return [*dict.fromkeys(names or re.findall(r"^gfx[1-9]\w+", output_of("amdgpu-arch"), re.MULTILINE))]


def nvidia_gpus() -> list[str]:
    listed = output_of("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader")
    return [*dict.fromkeys(major + minor for major, minor in re.findall(r"^(\d+)\.(\d)\s*$", listed, re.MULTILINE))]
