"""Build one program by each way in: the driver, CMake, and hipify-cc over the tree.

A program is a `.cu` file, or a folder with a `main.cu`. These comments in it say more:

    // nvcc: FLAGS       for nvcc, the driver and CMake
    // hipcc: FLAGS      for hipify-cc
    // clang: FLAGS      for clang, on every route
    // setting: a line of TOML
    // needs: HEADER     it skips where ROCm lacks this header
    // nvidia: HEADER    nvcc needs this header of a library, and skips without it
    // skip GPU: WHY     it is linked for that GPU, but not run
    // finding: CODE     at the end of a line that the audit must report; any other finding fails
"""

import json
import re
import shlex

import pytest

from support import runners
from support.cmake import HEADING, Build
from support.projects import Project
from support.toolchains import REPO

PROGRAMS = REPO / "tests" / "programs"
ROUTES = ("driver", "cmake", "launcher")
_LISTS = """
hipify_target(ALL)
add_executable(app {units})
target_include_directories(app PRIVATE common)
target_compile_options(app PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:{flags}>")
target_link_libraries(app PRIVATE {libraries})
"""


def every_program():
    folders = {main.parent for main in PROGRAMS.rglob("main.cu")}
    return sorted({*folders, *(file for file in PROGRAMS.rglob("*.cu") if folders.isdisjoint(file.parents))})


class Program:
    def __init__(self, path, scratch):
        files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
        home = path if path.is_dir() else path.parent
        self.texts = {f"src/{file.relative_to(home)}": file.read_text() for file in files}
        self.units = sorted(name for name in self.texts if name.endswith((".cu", ".cpp")))
        settings = ['include-dirs = ["common"]', *self.comments("setting"), '[sources.main]\ndirs = ["src", "common"]']
        common = {f"common/{each.name}": each.read_text() for folder in (PROGRAMS, home) for each in folder.glob("*.h")}
        self.project = Project(scratch).write({**common, **self.texts, "hipify-build.toml": "\n".join(settings)})
        self.report = json.loads(self.project.cli("--format", "json").out)

    def comments(self, key):
        return [value for text in self.texts.values() for value in re.findall(rf"(?m)^// {key}: (.*)", text)]

    def flags(self, compiler):
        return shlex.split(" ".join(self.comments(compiler)))

    def expected_findings(self):
        lines = ((name, *each) for name, text in self.texts.items() for each in enumerate(text.splitlines(), 1))
        return {(code, name, number) for name, number, line in lines for code in re.findall(r"// finding: (\S+)", line)}

    def build(self, route, rocm, gpus, *variables):
        """Returns the executable."""
        for header in self.comments("needs"):
            if not rocm.has_header(header):
                pytest.skip(f"this ROCm lacks {header}")
        clang_flags = shlex.join(self.flags("clang") if rocm.wrapper else ())
        variables = ("env", f"HIPIFY_GPU_TARGETS={','.join(gpus)}", f"HIPIFY_CLANG_FLAGS={clang_flags}", *variables)
        executable = getattr(self, f"_by_{route}")(rocm, gpus, variables)
        launches = any("<<<" in text for text in self.texts.values())
        assert all((gpu if launches else "libamdhip64").encode() in executable.read_bytes() for gpu in gpus)
        return executable

    def check(self, executable, rocm, gpu):
        if not self.comments(f"skip {gpu}"):
            tool = (
                self.project.write({"nvcc": f'#!/bin/sh\nexec {shlex.join(rocm.command("nvcc"))} "$@"'}).root / "nvcc"
            )
            tool.chmod(0o755)  # for NVRTC
            printed = rocm.run("env", f"HIPIFY_NVCC={tool}", *runners.runner(gpu), executable).stdout
            assert printed.splitlines()[-1] == "PASSED", gpu

    def _by_driver(self, rocm, gpus, variables):
        root = self.project.root
        words = ["-std=c++17", "-O2", *self.units, *self.flags("nvcc"), "-o", "by-driver"]
        rocm.run("env", "-C", root, *variables, *rocm.command("nvcc"), *words)
        return root / "by-driver"

    def _by_launcher(self, rocm, gpus, variables):
        tree, executable = self.project.out, self.project.root / "by-launcher"
        outputs = {file["source"]: file["output"] for file in self.report["files"]}
        level = "-O2" if any(map(runners.has_runner, gpus)) else "-O0"  # for the host; device code is always optimised
        words = ["-std=c++17", level, *(f"--offload-arch={gpu}" for gpu in gpus), "-I", tree]
        words += [tree / outputs[unit] for unit in self.units]
        words += [flag for flag in self.flags("hipcc") if rocm.wrapper or flag != "-lhiprtc"]  # 5.2's is in the runtime
        rocm.run(*variables, *rocm.command("cc"), "hipcc", *words, "-o", executable)
        return executable

    def _by_cmake(self, rocm, gpus, variables):
        libraries = [flag for flag in self.flags("nvcc") if flag.startswith("-l")]
        flags = ";".join(flag for flag in self.flags("nvcc") if flag not in libraries)
        lists = _LISTS.format(units=" ".join(self.units), flags=flags, libraries=" ".join(libraries))
        build = Build(self.project.write({"CMakeLists.txt": HEADING + lists}), rocm=rocm, variables=variables)
        build.folder = self.project.root / "by-cmake"
        build.configure(f"-DHIPIFY_GPU_TARGETS={';'.join(gpus)}")
        build.build()
        return build.folder / "app"
