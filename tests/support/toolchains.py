"""The real compilers that tests run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]


def missing(what):
    """Skip on a developer's machine; fail in CI, which installs everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def require(program):
    return shutil.which(program) or missing(program)


def run(*command, check=True, **options):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert not check or result.returncode == 0, f"{shlex.join(result.args)}\n{result.stdout}\n{result.stderr}"
    return result


def compiler_cache():
    """The words to put before a compiler whose results do not depend on the tool."""
    folder = os.environ.get("HIPIFY_TEST_CCACHE")
    return ("env", f"CCACHE_DIR={folder}", "CCACHE_NOHASHDIR=1", "ccache") if folder and shutil.which("ccache") else ()


def nvidia_folder(header):
    """The toolkit or the wheel that has this header of one of NVIDIA's libraries. The test skips without it."""
    wheels = find_spec("nvidia")
    folders = [Path(root, "cu13") for root in wheels.submodule_search_locations] if wheels else []
    folders.append(Path(re.search(r"TOP=(.*)", run(require("nvcc"), "--dryrun", "-c", "-x", "cu", "-").stderr)[1]))
    found = next((folder for folder in folders if (folder / "include" / header).exists()), None)
    return found or pytest.skip(f"NVIDIA's {header} is not installed")


@dataclass(frozen=True)
class Rocm:
    """One ROCm installation: this machine's, or the one that `wrapper` runs a command under."""

    wrapper: tuple[str, ...] = ()

    @property
    def arch(self):
        return "gfx942" if self.wrapper else "gfx90a"

    def run(self, *command, **options):
        return run(*self.wrapper, *command, **{"cwd": REPO, **options})

    def command(self, name):
        """The words that run one of our commands, such as `nvcc`, from this checkout."""
        python = "python3" if self.wrapper else sys.executable
        return ["env", f"PYTHONPATH={REPO}", python, "-m", f"hipify_build._frontends.{name}.main"]

    def hipcc(self, *arguments, arch=None, **options):
        """Run hipcc for AMD, through hipify-cc. Give it absolute paths."""
        return self.run(*self.command("cc"), "hipcc", f"--offload-arch={arch or self.arch}", *arguments, **options)

    def has_header(self, header):
        return self.run("test", "-e", f"/usr/include/{header}", check=False).returncode == 0


WRAPPERS = {
    "6.4": "HIPIFY_TEST_ROCM_WRAPPER",
    "7.2": "HIPIFY_TEST_ROCM7_WRAPPER",
    "clang-23": "HIPIFY_TEST_CLANG23_WRAPPER",
}
MAIN_ROCM = "6.4"
EVERY_ROCM = ("system", *WRAPPERS)


def rocm_named(name):
    if name == "system":
        require("hipcc")
        return Rocm()
    variable = WRAPPERS[name]
    wrapper = os.environ.get(variable) or missing(f"ROCm {name} ({variable} names a command that runs under it)")
    return Rocm(tuple(shlex.split(wrapper)))
