"""Past a limit comes a clear refusal, under a cap on memory and on processor time."""

import os
import resource
import subprocess
import sys

import pytest

from hipify_build._base import limits
from support.toolchains import REPO, run

SET = '[sources.main]\ndirs = ["src"]\n'
DEEP = "d/" * 1100


def capped(project, *arguments, stdout=subprocess.DEVNULL):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [sys.executable, "-m", "hipify_build", *arguments]
    environment = os.environ | {"PYTHONPATH": str(REPO)}
    result = subprocess.run(
        command, cwd=project.root, env=environment, preexec_fn=cap, stdout=stdout, stderr=subprocess.PIPE, text=True
    )
    assert result.returncode in (1, 2) and result.stderr.startswith("hipify-build: error: "), result.stderr
    assert result.stderr.count("\n") == 1
    return result.stderr


@pytest.fixture
def project(project):
    yield project.write({"src/a.cu": ""})
    run("rm", "-rf", project.root)  # too deep for Python's own removal


@pytest.mark.parametrize("top", ["src", "build/amdgpu"])
def test_nested_folders(project, top):
    run("mkdir", "-p", project.root / top / DEEP)
    assert "256 nested folders" in capped(project, "src")


@pytest.mark.parametrize("flag", ["-o", "-I"])
def test_a_deep_path_in_a_flag(project, flag):
    assert "256 nested folders" in capped(project, "src", flag, DEEP)


def test_an_include_that_reaches_deep(project):
    run("mkdir", "-p", project.root / DEEP)
    project.write({"src/a.cu": f'#include "../{DEEP}x.h"', f"{DEEP}x.h": ""})
    assert "256 nested folders" in capped(project, "src")


@pytest.mark.parametrize(("name", "said"), [("src/huge.cu", "in a source"), ("list.txt", "in a settings file or list")])
def test_a_huge_file(project, name, said):
    os.truncate(project.write({name: "", "list.txt": ""}).root / name, 2**32)
    assert said in capped(project, "src", "--exclude-from", "list.txt")


@pytest.mark.parametrize(
    ("line", "count", "said"), [("warpSize;", 10**6, "uses of CUDA's names"), ('asm("");', 250_000, "`asm` statements")]
)
def test_too_much_to_translate(project, line, count, said):
    assert said in capped(project.write({"src/a.cu": line * (count + 1)}), "src")


def test_a_long_pattern(project):
    assert "list.txt:1 is over" in capped(
        project.write({"list.txt": "*a" * 10**6}), "src", "--exclude-from", "list.txt"
    )


@pytest.mark.parametrize(("name", "start"), [("hipify-build.toml", "exclude = "), ("torch.json", "")])
def test_deeply_nested_settings(project, name, start):
    assert name in capped(project.write({name: start + "[" * 100_000}), "--config", name)


def test_too_many_files(project, monkeypatch):
    monkeypatch.setattr(limits, "FILE_COUNT", limits.FILE_COUNT._replace(most=1))
    assert "src is over the limit of 1 files" in project.write({"src/b.cu": ""}).cli("src", expect=1).err


@pytest.mark.parametrize("arguments", [("src",), ("src", "--format", "json", "-v")])
def test_a_full_device_for_the_report(project, arguments):
    with open("/dev/full", "w") as full:
        assert "No space left" in capped(project, *arguments, stdout=full)
