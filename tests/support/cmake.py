"""Configure and build a miniature project with real CMake."""

import json
import re
import sys
from pathlib import Path

from support.toolchains import REPO, Rocm, require, run

HEADING = "cmake_minimum_required(VERSION 3.25)\nproject(app LANGUAGES CXX)\ninclude(HipifyBuild)\n"


def kernel(name, body="*x = 1;"):
    return (
        f"__global__ void {name}_kernel(int* x) {{ {body} }}\nvoid {name}(int* x) {{ {name}_kernel<<<1, 1>>>(x); }}\n"
    )


class Build:
    def __init__(self, project, backend="rocm", generator="Ninja", rocm=None, variables=()):
        self.variables = variables  # a command that sets them, such as env
        self.project, self.backend, self.generator = project, backend, generator
        self.rocm = rocm or Rocm()
        self.folder = project.root / "build"
        require("hipcc" if backend == "rocm" else "nvcc")

    def configure(self, *arguments, **options):
        targets = self.rocm.arch if self.backend == "rocm" else "sm_80"
        python = [] if self.rocm.wrapper else [f"-DHIPIFY_PYTHON={sys.executable}"]
        defines = [f"-DHIPIFY_BACKEND={self.backend}", f"-DHIPIFY_GPU_TARGETS={targets}", *python]
        defines += [f"-DCMAKE_MODULE_PATH={REPO}/hipify_build/cmake", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        # CMake learns the compiler's name from a file that needs none of HIP's headers, which take seconds to read.
        defines += ["-DCMAKE_HIP_COMPILER_ID_FLAGS_ALWAYS=-nogpuinc"] * (self.backend == "rocm")
        return self._cmake(
            "-S", self.project.root, "-B", self.folder, "-G", self.generator, *defines, *arguments, **options
        )

    def refusal(self):
        """What a configure that must fail said."""
        result = self.configure(check=False)
        assert result.returncode != 0, result.stdout
        return " ".join(result.stderr.split())

    def build(self, *arguments, **options):
        return self._cmake("--build", self.folder, "-j", "2", *arguments, **options)

    def compiled(self):
        """Build, and return the names of the sources that were compiled."""
        objects = re.findall(r"Building \w+ object (.*)\.o$", self.build().stdout, re.MULTILINE)
        return sorted(Path(name).name for name in objects)

    def commands(self):
        entries = json.loads((self.folder / "compile_commands.json").read_text())
        return {Path(entry["file"]).name: entry["command"] for entry in entries}

    def install(self, prefix, **options):
        return self._cmake("--install", self.folder, "--prefix", prefix, **options)

    def _cmake(self, *arguments, **options):
        folder = REPO if self.rocm.wrapper else self.project.root  # a wrapper sees only its own top-level folder
        result = run(*self.rocm.wrapper, *self.variables, "cmake", *arguments, **{"cwd": folder, **options})
        result.both = result.stdout + result.stderr
        return result
