"""Follow the docs' examples on a miniature project."""

import os
import re
import shutil
import sys

import pytest

from support.cmake import kernel
from support.toolchains import REPO, run
from tools import reference

FILES = {
    "hipify-build.toml": '[sources.kernels]\ndirs = ["src/cuda"]\n',
    "src/cuda/a.cu": '#include "cuda_status.h"\n' + kernel("a"),
    "src/cuda/cuda_status.h": "#include <cuda_runtime_api.h>\nconst int CudaStatus = cudaSuccess;",
}
MAIN = "void a(int*);\nint main(int n, char**) { if (n > 1) a(0); }"


def example(page, language, index=0):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / "docs" / page).read_text(), re.DOTALL)[index]


@pytest.fixture
def shell(project, system_rocm):
    project.write({**FILES, "../bin/hipify-build": f'#!/bin/sh\nexec "{sys.executable}" -m hipify_build "$@"\n'})
    project.write({"../bin/hipify-cc": f'#!/bin/sh\nexec "{sys.executable}" -m hipify_build._frontends.cc.main "$@"\n'})
    for name in ("hipify-build", "hipify-cc"):
        (project.root / "../bin" / name).chmod(0o755)
    environment = os.environ | {"PYTHONPATH": str(REPO), "PATH": f"{project.root.parent}/bin:{os.environ['PATH']}"}
    return lambda text: run("sh", "-ec", text, cwd=project.root, env=environment).stdout


@pytest.mark.parametrize(("index", "program"), [(0, "build/app"), (1, "build/bench")])
def test_the_cmake_examples(project, shell, index, program):
    project.write({"CMakeLists.txt": example("building.md", "cmake", index), "bench/main.cpp": MAIN})
    shell(example("building.md", "sh", index) + program)
    assert b"gfx90a" in (project.root / program).read_bytes()


def test_the_onnx_runtime_page(project, shell):
    section = (REPO / "docs/migrating.md").read_text().split("\n## From ONNX Runtime's script\n")[1]
    examples = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", section))
    project.write({"CMakeLists.txt": examples["cmake"], "hipify-build.toml": examples["toml"]})
    project.write({"src/cuda/tensorrt/t.cc": "#include <NvInfer.h>"})
    assert "No findings" in shell(examples["sh"])
    assert "RocmStatus = hipSuccess" in project.output("src/rocm/rocm_status.h")
    assert b"gfx90a" in (project.root / "build/libprovider.a").read_bytes()


def test_the_makefile(project, shell):
    project.write({"Makefile": example("building.md", "make"), "src/cuda/main.cu": MAIN})
    assert shell("make && ./app").count(" -c ") == 2
    project.write({"src/cuda/cuda_status.h": ""})
    assert shell("make").count(" -c ") == 1


def test_the_setuptools_example(project, shell):
    module = """#include <Python.h>
        static PyModuleDef module = {PyModuleDef_HEAD_INIT, "app", "built for ROCm"};
        PyMODINIT_FUNC PyInit_app() { return PyModule_Create(&module); }"""
    project.write({"setup.py": example("building.md", "python"), "src/cuda/module.cpp": module})
    shell(f"'{sys.executable}' -m pip install --no-build-isolation --no-deps --target site .")
    assert shell(f"cd site && '{sys.executable}' -c 'import app; print(app.__doc__)'") == "built for ROCm\n"


def test_the_tutorial(project, shell):
    """CI's ROCm is too old for its GPU, so this builds for another."""
    project.write({"src/sum.cu": example("tutorial.md", "cuda"), "CMakeLists.txt": example("tutorial.md", "cmake")})
    shutil.rmtree(project.root / "src/cuda")
    (project.root / "hipify-build.toml").unlink()
    for session in (example("tutorial.md", "console", index) for index in (0, 1)):
        commands, printed = re.findall(r"(?m)^\$ (.*)", session), re.sub(r"(?m)^\$ .*\n", "", session)
        assert shell("\n".join(commands)) == printed
    shell(example("tutorial.md", "sh").replace("gfx942", "gfx90a"))
    assert b"gfx90a" in (project.root / "build/sum").read_bytes()
    assert (project.root / "build/hipify/amdgpu/src/sum.cu").exists()


def test_each_message_in_troubleshooting_is_one_that_the_tool_gives():
    files = (path for path in (REPO / "hipify_build").rglob("*") if path.suffix in (".py", ".h"))
    joined = "".join(re.sub(r'"\s+f?"', "", path.read_text()) for path in files)
    messages = re.findall(r"(?m)^\| `(.*?)` \|", (REPO / "docs/troubleshooting.md").read_text())
    assert len(messages) > 10 and [each for each in messages if each not in joined] == []


def test_every_switch_that_the_docs_name_is_in_the_list():
    pages = (path for path in (REPO / "docs").glob("*.md") if path.stem not in ("development", "measurements"))
    named = {name for path in pages for name in re.findall(r"HIPIFY_\w+", path.read_text())}
    listed = set(re.findall(r"HIPIFY_\w+", (REPO / "docs/switches.md").read_text()))
    files = (path for path in (REPO / "hipify_build").rglob("*") if path.suffix in (".py", ".h", ".cmake"))
    assert named == listed and listed <= {
        name for path in files for name in re.findall(r"HIPIFY_\w+", path.read_text())
    }


def test_the_reference_pages_match_the_code():
    stale = [path.name for path, text in reference.pages().items() if path.read_text() != text]
    assert not stale, "run python -m tools.reference"


def test_every_link_in_the_docs_leads_to_a_page():
    for page in (REPO / "README.md", *(REPO / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", re.sub(r"(?s)```.*?```", "", page.read_text())):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
