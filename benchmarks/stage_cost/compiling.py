"""Compile a translated unit with the stage, or as plain HIP."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from hipify_build._compile import command, launcher, meaning, workspace
from hipify_build._toolchain import choice


def clang_command(arch: str) -> list[str]:
    toolkit = choice.choose_backend(choice.Preference("rocm", "this benchmark"), {})[2]
    return [toolkit.compiler, *toolkit.flags, f"--offload-arch={arch}", "-std=c++17", "-w", "-D__HIP_PLATFORM_AMD__"]


def translated(text: str, folder: Path) -> list[str]:
    """The arguments that name it to clang."""
    (folder / "src").mkdir(exist_ok=True)
    (folder / "src/k.cu").write_text(text)
    words = [sys.executable, "-m", "hipify_build", f"{folder}/src", "--root", str(folder), "-o", f"{folder}/out"]
    subprocess.run(words, check=True, capture_output=True)
    return [f"-I{folder}/out", "-x", "hip", f"{folder}/out/src/k.cu"]


def plain(words: Sequence[str]) -> None:
    subprocess.run([*words, *meaning.WITHOUT_US], check=True, capture_output=True)


def staged(words: Sequence[str]) -> str:
    """Returns the device code's last IR."""
    with workspace.opened() as scratch:
        launcher.run(command.parse(words[0], words[1:]), scratch)
        return scratch.last_device_ir


def cpu_seconds() -> float:
    return sum(os.times()[:4])
